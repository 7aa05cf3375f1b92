import { NativeConnection } from '@temporalio/worker';
import { bindSteps } from '../activities/bind.js';
import { followUpDoubts } from '../activities/delivery.js';
import { STEPS } from '../activities/index.js';
import { HOUR_MS } from '../domain/common/time.js';
import { startNotebookWorker } from '../notebook/runtime.js';
import { eraseRequests } from '../notebook/store/requests.js';
import type { Context } from '../operations/context.js';
import { pruneConsoleSessions } from '../store/console-sessions.js';
import { dropAbandonedStaging } from '../store/imports/staging.js';
import { markAlive } from '../store/installation.js';
import { pruneLooks } from '../store/looks.js';
import { pruneInvestigations, pruneOrders } from '../store/retention.js';
import { pruneUploads } from '../store/uploads.js';
import { QUEUES } from '../workflows/queues.js';
import type { Wiring } from './context.js';
import { createDependencies } from './dependencies.js';
import { allStarted, type Lifetime } from './lifetime.js';
import { builtFile } from './package.js';
import { installRuntime, runWorker } from './temporal-worker.js';

export type Queue = keyof typeof QUEUES;

const CHECKS_AT_ONCE = 4;

export async function tidyUp({ db, settings }: Pick<Context, 'db' | 'settings'>): Promise<void> {
  const ago = (ms: number): Date => new Date(Date.now() - ms);
  await pruneLooks(db, { screenshots: ago(settings.browser.keep_screenshots), looks: ago(HOUR_MS) });
  await pruneConsoleSessions(db);
  await pruneUploads(db);
  const keepAnswers = settings.notebook?.keep_answers;
  if (keepAnswers !== undefined) await eraseRequests(db, ago(keepAnswers));
  await dropAbandonedStaging(db);
  for (const [shopId, { retention = {} }] of Object.entries(settings.shops)) {
    if (retention.investigations !== undefined)
      await pruneInvestigations(db, shopId, ago(retention.investigations));
    if (retention.orders !== undefined) await pruneOrders(db, shopId, ago(retention.orders));
  }
}

export async function startWorkers(
  context: Context,
  wiring: Wiring,
  queues: Queue[],
  lifetime: Lifetime,
): Promise<void> {
  installRuntime(lifetime.log, wiring.metricsAt);
  const dependencies = createDependencies(context, wiring.environment, wiring.ownUrl, lifetime);
  const activities = bindSteps(STEPS, dependencies);
  const connection = await NativeConnection.connect(wiring.temporal.connection);
  lifetime.onStop(() => connection.close().catch(() => {}));
  const shared = { connection, namespace: wiring.temporal.namespace };

  async function keepSigningIn(column: 'worker_seen_at' | 'browser_seen_at'): Promise<void> {
    await markAlive(context.db, column);
    lifetime.every(2000, 'record that this worker is alive', () => markAlive(context.db, column));
  }

  const starters: Record<Queue, () => Promise<void>> = {
    async main() {
      await runWorker(
        {
          ...shared,
          taskQueue: QUEUES.main,
          activities,
          workflowBundle: { codePath: builtFile('workflows.js') },
          // Waiting investigations beyond these are replayed when they wake, which keeps memory flat.
          maxCachedWorkflows: 300,
          // How long a killed worker's workflows wait before another takes them.
          stickyQueueScheduleToStartTimeout: '2s',
        },
        lifetime,
      );
      await keepSigningIn('worker_seen_at');
      lifetime.every(5000, 'look for tickets in doubt', (signal) => followUpDoubts(dependencies, signal));
      lifetime.every(HOUR_MS, 'tidy up', () => tidyUp(context));
    },
    async pages() {
      const limit = { maxConcurrentActivityTaskExecutions: CHECKS_AT_ONCE };
      await runWorker({ ...shared, ...limit, taskQueue: QUEUES.pages, activities }, lifetime);
      await keepSigningIn('browser_seen_at');
    },
    notebook: () => startNotebookWorker(context, wiring.environment, shared, lifetime),
  };
  await allStarted(queues.map((queue) => starters[queue]()));
}
