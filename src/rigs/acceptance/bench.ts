import type { Environment } from '../../runtime/environment.js';
import { Lifetime } from '../../runtime/lifetime.js';
import type { SharedParts } from './instance.js';
import { describeEnvironment } from './record.js';
import { startSharedParts } from './shared-parts.js';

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
    describe: async () => describeEnvironment((await started)?.temporalAddress),
    variables: environment.variables,
    lifetime,
  };
}

/** What `work` starts is stopped when it ends, or with the bench if that is interrupted. */
export function withOwnLifetime<T>(bench: Bench, work: (lifetime: Lifetime) => Promise<T>): Promise<T> {
  const lifetime = new Lifetime(bench.lifetime.log);
  bench.lifetime.onStop(() => lifetime.stop());
  return work(lifetime).finally(() => lifetime.stop());
}
