import { proxyActivities } from '@temporalio/workflow';
import type { Activities, Key } from '../activities/index.js';
import type { Failure } from '../domain/investigations/investigation.js';
import type { Status } from '../domain/investigations/status.js';
import { failureOf } from './failure.js';
import { QUEUES } from './queues.js';
import { record } from './steps.js';

const browser = proxyActivities<Activities>({
  taskQueue: QUEUES.pages,
  scheduleToStartTimeout: '2m',
  startToCloseTimeout: '10m',
  heartbeatTimeout: '10s',
  retry: { initialInterval: '500ms', maximumAttempts: 4 },
});

const NO_BROWSER: Failure = {
  code: 'COULD_NOT_LOOK',
  detail:
    'No browser worker finished the check in time. See that a worker runs the pages queue, then look again.',
};

/** One look that a caller asked for. Its request and answer are in the database. */
export async function pageCheck(key: { shop_id: string; id: string }): Promise<void> {
  try {
    await browser.lookAtPage(key);
  } catch (error) {
    await record.failLook(key, failureOf(error, NO_BROWSER));
  }
}

/** An investigation's last step, and a workflow of its own for looking again. It retries the look, never the write. */
export async function verifyTickets(key: Key): Promise<{ status: Status; failure?: Failure }> {
  try {
    return { status: await browser.checkTickets(key) };
  } catch (error) {
    const failure = failureOf(error, NO_BROWSER);
    return { status: await record.recordNoLook(key, failure), failure };
  }
}
