import { resolve } from 'node:path';
import type { NativeConnection } from '@temporalio/worker';
import { bindSteps } from '../../activities/bind.js';
import type { Context } from '../../operations/context.js';
import type { Environment } from '../../runtime/environment.js';
import type { Lifetime } from '../../runtime/lifetime.js';
import { settingsPath } from '../../runtime/settings-file.js';
import { runWorker } from '../../runtime/temporal-worker.js';
import { QUEUES } from '../../workflows/queues.js';
import type { Driver } from '../driver/driver.js';
import { profileOf } from './profile.js';

export async function startNotebookWorker(
  { db, settings }: Context,
  environment: Environment,
  temporal: { connection: NativeConnection; namespace: string },
  lifetime: Lifetime,
): Promise<void> {
  const { notebook } = settings;
  if (!notebook) return;
  const [steps, { loadSelectors }] = await Promise.all([
    import('../activities/drive.js'),
    import('../driver/selectors.js'),
  ]);
  const overrides = notebook.selectors && resolve(settingsPath(environment), '..', notebook.selectors);
  const driver: Driver = {
    profile: profileOf(environment, settings),
    site: { baseUrl: notebook.base_url, selectors: loadSelectors(overrides) },
    timings: {
      check: notebook.check_interval,
      quiet: 3 * notebook.check_interval,
      optional: 3000,
      load: notebook.load_timeout,
      answer: notebook.answer_timeout,
      source: notebook.source_timeout,
    },
  };
  await runWorker(
    {
      ...temporal,
      taskQueue: QUEUES.notebook,
      activities: bindSteps({ ...steps }, { db, driver }),
      // There is one browser profile.
      maxConcurrentActivityTaskExecutions: 1,
      maxConcurrentActivityTaskPolls: 1,
      maxHeartbeatThrottleInterval: '1s',
    },
    lifetime,
  );
}
