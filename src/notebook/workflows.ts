import { CancellationScope, proxyActivities, sleep } from '@temporalio/workflow';
import type { Bound } from '../activities/bind.js';
import { causeOf } from '../workflows/failure.js';
import { QUEUES } from '../workflows/queues.js';
import { record } from '../workflows/steps.js';
import type * as steps from './activities/drive.js';
import type { NotebookRound } from './schemas.js';

/** One operation on NotebookLM. Its question and answer are in the database. */
export async function notebookRequest(key: NotebookRound, attemptMs: number): Promise<void> {
  const { driveNotebook } = proxyActivities<Bound<typeof steps>>({
    taskQueue: QUEUES.notebook,
    scheduleToStartTimeout: '1h',
    startToCloseTimeout: attemptMs,
    heartbeatTimeout: '8s',
    retry: { initialInterval: '1s', maximumAttempts: 3 },
  });
  try {
    while ((await driveNotebook(key)) === 'wait') await sleep('3s');
  } catch (error) {
    await CancellationScope.nonCancellable(() => record.failNotebookRequest(key, causeOf(error)));
  }
}
