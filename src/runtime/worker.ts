import { NativeConnection } from '@temporalio/worker';
import { ADDED_ACTIVITIES } from '../activities/add-ons.js';
import { bindSteps } from '../activities/bind.js';
import { STEPS } from '../activities/index.js';
import type { Context } from '../operations/context.js';
import { markAlive } from '../store/installation.js';
import { QUEUES } from '../workflows/queues.js';
import type { StartWorker } from './add-ons.js';
import { ADDED_RUNTIME } from './add-ons.js';
import type { Wiring } from './context.js';
import { createDependencies } from './dependencies.js';
import { allStarted, type Lifetime } from './lifetime.js';
import { builtFile } from './package.js';
import { supervise } from './supervisor.js';
import { installRuntime, runWorker } from './temporal/worker.js';

const CHECKS_AT_ONCE = 4;

export async function startWorkers(
  context: Context,
  wiring: Wiring,
  queues: string[],
  lifetime: Lifetime,
): Promise<void> {
  installRuntime(lifetime.log, wiring.metricsAt);
  const dependencies = createDependencies(context, wiring.environment, wiring.ownUrl, lifetime);
  const activities = bindSteps({ ...STEPS, ...ADDED_ACTIVITIES.steps }, dependencies);
  const connection = await NativeConnection.connect(wiring.temporal.connection);
  lifetime.onStop(() => connection.close().catch(() => {}));
  const shared = { connection, namespace: wiring.temporal.namespace };

  async function keepSigningIn(column: 'worker_seen_at' | 'browser_seen_at'): Promise<void> {
    await markAlive(context.db, column);
    lifetime.every(2000, 'record that this worker is alive', () => markAlive(context.db, column));
  }

  const starters: Record<string, StartWorker> = {
    async main() {
      await runWorker(
        {
          ...shared,
          taskQueue: QUEUES.main,
          activities,
          workflowBundle: { codePath: builtFile('workflows.js') },
          // Waiting investigations beyond these are replayed when they wake, which keeps memory flat.
          maxCachedWorkflows: 300,
          // A shop's passes wait for their turn inside a slot, and one sweep may have a hundred of them.
          maxConcurrentActivityTaskExecutions: 1000,
          // How long a killed worker's workflows wait before another takes them.
          stickyQueueScheduleToStartTimeout: '2s',
        },
        lifetime,
      );
      await keepSigningIn('worker_seen_at');
      supervise(context, dependencies, lifetime);
    },
    async pages() {
      const limit = { maxConcurrentActivityTaskExecutions: CHECKS_AT_ONCE };
      await runWorker({ ...shared, ...limit, taskQueue: QUEUES.pages, activities }, lifetime);
      await keepSigningIn('browser_seen_at');
    },
    ...ADDED_RUNTIME.workers,
  };
  await allStarted(queues.map((queue) => starters[queue]?.(context, wiring.environment, shared, lifetime)));
}
