import { condition, continueAsNew, setHandler, workflowInfo } from '@temporalio/workflow';
import { startProposal } from './gate.js';
import { sendNotice } from './notices.js';
import { lookAgainSignal } from './signals.js';
import { isHistoryLong, record, work } from './steps.js';

/** Sleeps until the next date among a shop's open tickets, or until something has changed that may move one. */
export async function followTickets({ shop_id }: { shop_id: string }): Promise<void> {
  const key = { shop_id, workflow_id: workflowInfo().workflowId };
  let hasChanged = false;
  setHandler(lookAgainSignal, () => {
    hasChanged = true;
  });

  while (!isHistoryLong()) {
    hasChanged = false;
    const { untold_at, next_at } = await work.raiseTickets(shop_id, Date.now());
    if (untold_at) {
      const nextChase = await work.proposeNextChase(shop_id, untold_at);
      if (nextChase) await startProposal(nextChase);
      await sendNotice(key, (activities) => activities.notifyRaised(key, untold_at));
      await record.finishRaising(shop_id, untold_at);
    }
    if (next_at) await condition(() => hasChanged, Math.max(1, next_at - Date.now()));
    else if (!hasChanged) return;
  }
  await continueAsNew({ shop_id });
}
