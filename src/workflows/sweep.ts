import { isCancellation, proxyActivities, workflowInfo } from '@temporalio/workflow';
import type { Activities } from '../activities/index.js';
import type { SweepFocus } from '../domain/investigations/sweep.js';
import { causeOf } from './failure.js';
import { startProposal } from './gate.js';
import { sendNotice } from './notices.js';
import { record, work } from './steps.js';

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

/** Starts an investigation for each batch of overdue orders, and a chase if asked to. It ends without waiting for anyone's approval. */
export async function sweep({ shop_id, ...focus }: { shop_id: string } & SweepFocus): Promise<void> {
  const key = { shop_id, sweep_id: workflowInfo().workflowId };
  const { hasSource, hasNotices } = await record.beginSweep(key, focus);
  if (hasSource) await sync({ shop_id });
  const proposals = await work.planSweep(key);
  await Promise.all(proposals.map(startProposal));
  if (hasNotices) await sendNotice({ shop_id, workflow_id: key.sweep_id }, (steps) => steps.notifySweep(key));
}
