import { CancellationScope, proxyActivities } from '@temporalio/workflow';
import type { Activities } from '../activities/index.js';
import { causeOf } from './failure.js';
import { record } from './steps.js';

const channels = proxyActivities<Activities>({
  // Long enough to outlast a bot that is barred for ten minutes, three times.
  scheduleToCloseTimeout: '35m',
  heartbeatTimeout: '10s',
  retry: { initialInterval: '1s', backoffCoefficient: 3, maximumAttempts: 4 },
});

/** A notice that fails goes on the timeline, and never fails the workflow. */
export function sendNotice(
  key: { shop_id: string; workflow_id: string },
  send: (steps: Activities) => Promise<void>,
): Promise<void> {
  return CancellationScope.nonCancellable(async () => {
    try {
      await send(channels);
    } catch (error) {
      await record.recordNoticeFailure(key, causeOf(error));
    }
  });
}
