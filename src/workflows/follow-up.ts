import { CancellationScope, sleep, startChild } from '@temporalio/workflow';
import type { Key } from '../activities/index.js';
import { sendNotice } from './notices.js';

/** Waits, then raises again those of an investigation's tickets whose orders are still late. It does so once. */
export async function followUp(key: Key, afterMs: number): Promise<void> {
  await sleep(afterMs);
  await sendNotice(key, (steps) => steps.notifyStillLate(key));
}

/** A workflow of its own, so that the investigation can end. */
export async function startFollowUp(key: Key, afterMs: number): Promise<void> {
  await CancellationScope.nonCancellable(() =>
    startChild(followUp, {
      workflowId: `${key.workflow_id}-follow-up`,
      args: [key, afterMs],
      parentClosePolicy: 'ABANDON',
      staticSummary: 'Raise the tickets again if their orders stay late',
    }),
  );
}
