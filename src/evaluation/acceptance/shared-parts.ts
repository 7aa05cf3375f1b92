import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ensurePostgres } from '../../runtime/embedded/postgres-programs.js';
import { ensureTemporal } from '../../runtime/embedded/temporal-binary.js';
import { startTemporalServer } from '../../runtime/embedded/temporal-server.js';
import type { Environment } from '../../runtime/environment.js';
import { allStarted, type Lifetime } from '../../runtime/lifetime.js';
import type { SharedParts } from './instance.js';
import { describeEnvironment } from './record.js';

export async function startSharedParts(
  environment: Environment,
  say: (line: string) => void,
  lifetime: Lifetime,
): Promise<SharedParts & { temporalProgram: string }> {
  const scratch = mkdtempSync(join(tmpdir(), 'shipwatch-'));
  lifetime.onStop(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
  const program = await ensureTemporal(environment, say);
  const [{ address }, postgres] = await allStarted([
    startTemporalServer({ program, dataDir: scratch, namespace: 'default', port: 0 }, lifetime),
    ensurePostgres(environment, say),
  ]);
  return {
    temporalAddress: address,
    postgresMajor: postgres.major,
    temporalProgram: program,
  };
}

/** What the runs of one command have in common. */
export interface Bench {
  /** Started when a run first needs them, so that a command with no model to call starts nothing. */
  parts: () => Promise<SharedParts>;
  /** For the records. */
  describe: () => Promise<object>;
  variables: Record<string, string>;
  lifetime: Lifetime;
}

export function openBench(environment: Environment, say: (line: string) => void, lifetime: Lifetime): Bench {
  let started: Promise<SharedParts> | undefined;
  return {
    parts() {
      started ??= startSharedParts(environment, say, lifetime);
      return started;
    },
    describe: async () => describeEnvironment(await started),
    variables: environment.variables,
    lifetime,
  };
}
