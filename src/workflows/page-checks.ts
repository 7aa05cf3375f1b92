import { ActivityFailure, proxyActivities, TimeoutFailure } from '@temporalio/workflow';
import type { Activities } from '../activities/index.js';
import type { Viewer } from '../activities/tickets/check-pages.js';
import type { Reason } from '../domain/common/reasons.js';
import type { ProposalKey } from '../domain/proposals/gate.js';
import type { Status } from '../domain/proposals/status.js';
import { causeOf } from './failure.js';
import { QUEUES } from './queues.js';
import { record } from './steps.js';

const browser = proxyActivities<Activities>({
  taskQueue: QUEUES.pages,
  scheduleToStartTimeout: '2m',
  startToCloseTimeout: '1h',
  heartbeatTimeout: '10s',
  retry: { initialInterval: '500ms', maximumAttempts: 4 },
});

const NO_BROWSER: Reason = { code: 'no_browser', error: 'COULD_NOT_LOOK' };
const LONGEST_QUEUE_MS = 6 * 3_600_000;

/** A check that no worker took in two minutes queues again, unless that is because no worker has a browser. */
async function inTurn<T>(check: () => Promise<T>): Promise<T> {
  for (const since = Date.now(); ; ) {
    try {
      return await check();
    } catch (error) {
      const timeout =
        error instanceof ActivityFailure && error.cause instanceof TimeoutFailure && error.cause;
      const wasQueued = timeout && timeout.timeoutType === 'SCHEDULE_TO_START';
      const mayWait = wasQueued && Date.now() - since < LONGEST_QUEUE_MS;
      if (!mayWait || !(await record.hasBrowserWorker())) throw error;
    }
  }
}

/** One check that a caller asked for. Its request and answer are in the database. */
export async function pageCheck(key: { shop_id: string; id: string }): Promise<void> {
  try {
    await inTurn(() => browser.lookAtPage(key));
  } catch (error) {
    await record.failLook(key, causeOf(error, NO_BROWSER));
  }
}

/** An investigation's last step, and a workflow of its own for looking again. It retries the look, never the write. */
export async function verifyTickets(
  key: ProposalKey,
  asker?: Viewer,
): Promise<{ status: Status; reason?: Reason }> {
  try {
    return { status: await inTurn(() => browser.checkTickets(key, asker)) };
  } catch (error) {
    const reason = causeOf(error, NO_BROWSER);
    return { status: await record.recordNoLook(key, reason), reason };
  }
}
