import { cpSync, existsSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startPglite } from '../../runtime/embedded/pglite.js';
import { ensurePostgres } from '../../runtime/embedded/postgres-programs.js';
import { ensureTemporal } from '../../runtime/embedded/temporal-binary.js';
import { startTemporalServer } from '../../runtime/embedded/temporal-server.js';
import type { Environment } from '../../runtime/environment.js';
import { allStarted, Lifetime } from '../../runtime/lifetime.js';
import { PGLITE_VERSION } from '../../runtime/package.js';
import type { SharedParts } from './instance.js';
import { describeEnvironment } from './record.js';

/** Making a PGlite database takes seconds, so one empty one is kept in the cache. */
async function emptyDatabase({ cacheDir }: Environment, scratch: string, { log }: Lifetime): Promise<string> {
  const cached = join(cacheDir, `empty-database-${PGLITE_VERSION}`);
  if (existsSync(cached)) return cached;
  const making = new Lifetime(log);
  await startPglite(scratch, making).finally(() => making.stop());
  cpSync(join(scratch, 'database'), `${cached}.${process.pid}`, { recursive: true });
  if (!existsSync(cached)) renameSync(`${cached}.${process.pid}`, cached);
  return cached;
}

export async function startSharedParts(
  environment: Environment,
  say: (line: string) => void,
  lifetime: Lifetime,
): Promise<SharedParts & { temporalProgram: string }> {
  const scratch = mkdtempSync(join(tmpdir(), 'shipwatch-'));
  lifetime.onStop(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
  const program = await ensureTemporal(environment, say);
  const [{ address }, database, postgres] = await allStarted([
    startTemporalServer({ program, dataDir: scratch, namespace: 'default', port: 0 }, lifetime),
    emptyDatabase(environment, scratch, lifetime),
    ensurePostgres(environment, say).catch(() => undefined),
  ]);
  return {
    temporalAddress: address,
    emptyDatabase: database,
    postgresMajor: postgres?.major,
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
