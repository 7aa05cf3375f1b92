import { CancellationScope, proxyActivities, proxyLocalActivities, sleep } from '@temporalio/workflow';
import type { Bound } from '../activities/bind.js';
import { causeOf } from '../workflows/failure.js';
import { SHORT_STEP } from '../workflows/steps.js';
import type * as steps from './activities/drive.js';
import { NOTEBOOK_QUEUE } from './queue.js';
import type { NotebookRound } from './schemas.js';

const record = proxyLocalActivities<Bound<typeof steps>>(SHORT_STEP);

/** One operation on NotebookLM. Its question and answer are in the database. */
export async function notebookRequest(key: NotebookRound, attemptMs: number): Promise<void> {
  const { driveNotebook } = proxyActivities<Bound<typeof steps>>({
    taskQueue: NOTEBOOK_QUEUE,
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
