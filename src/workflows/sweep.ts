import { isCancellation, proxyActivities, startChild, workflowInfo } from '@temporalio/workflow';
import type { Activities } from '../activities/index.js';
import type { InvestigationStart } from '../domain/investigations/start.js';
import { causeOf } from './failure.js';
import { investigation } from './investigation.js';
import { sendNotice } from './notices.js';
import { record } from './steps.js';

const { syncShop } = proxyActivities<Activities>({
  scheduleToCloseTimeout: '6h',
  heartbeatTimeout: '10s',
  retry: { initialInterval: '1s', maximumInterval: '1m', maximumAttempts: 8 },
});

/** A failure is kept with the shop, where every list and report shows it. */
export async function sync({ shop_id }: { shop_id: string }): Promise<'done' | 'failed'> {
  try {
    await syncShop(shop_id);
    return 'done';
  } catch (error) {
    if (isCancellation(error)) throw error;
    await record.recordSyncFailure(shop_id, causeOf(error));
    return 'failed';
  }
}

/** Starts an investigation for each batch of overdue orders, and ends without waiting for anyone's approval. */
export async function sweep({ shop_id }: { shop_id: string }): Promise<void> {
  const key = { shop_id, sweep_id: workflowInfo().workflowId };
  const { hasSource, hasNotices } = await record.beginSweep(key);
  if (hasSource) await sync({ shop_id });
  const batches = await record.planSweep(key);
  await Promise.all(batches.map(startInvestigation));
  if (hasNotices) await sendNotice({ shop_id, workflow_id: key.sweep_id }, (steps) => steps.notifySweep(key));
}

async function startInvestigation(start: InvestigationStart): Promise<void> {
  const detached = { parentClosePolicy: 'ABANDON', cancellationType: 'ABANDON' } as const;
  try {
    await startChild(investigation, { ...start, ...detached, workflowIdReusePolicy: 'REJECT_DUPLICATE' });
  } catch (error) {
    // The reconciler may have started it first.
    if (!(error instanceof Error && error.name === 'WorkflowExecutionAlreadyStartedError')) throw error;
  }
}
