import type { NativeConnection } from '@temporalio/worker';
import type { Context } from '../operations/context.js';
import type { Environment } from './environment.js';
import type { Lifetime } from './lifetime.js';

export const ADDED_RUNTIME: {
  /** Each loads an add-on's server side, which a command that only calls the API has no use for. */
  load: (() => Promise<unknown>)[];
  /** By the name that `--queues` takes. */
  workers: Record<string, StartWorker>;
} = { load: [], workers: {} };

export const queueNames = (): string[] => ['main', 'pages', ...Object.keys(ADDED_RUNTIME.workers)];

export type StartWorker = (
  context: Context,
  environment: Environment,
  temporal: { connection: NativeConnection; namespace: string },
  lifetime: Lifetime,
) => Promise<void>;
