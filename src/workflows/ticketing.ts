import { CancellationScope, proxyActivities, sleep } from '@temporalio/workflow';
import type { Activities, Key } from '../activities/index.js';
import type { Failure } from '../domain/investigations/investigation.js';
import type { Status } from '../domain/investigations/status.js';
import { failureOf } from './failure.js';
import { verifyTickets } from './page-checks.js';
import { record } from './steps.js';

const { deliverTickets } = proxyActivities<Activities>({
  scheduleToCloseTimeout: '30m',
  heartbeatTimeout: '10s',
  retry: { initialInterval: '500ms', maximumInterval: '15s' },
});

const PAUSE_MS = { first: 500, longest: 15_000 };

/** Keeps at the desk until every order is settled, or time is up. Gives the error that stopped it early, if any. */
async function deliverUntil(key: Key, deadline: number): Promise<Failure | undefined> {
  try {
    for (let pause = PAUSE_MS.first; ; pause = Math.min(2 * pause, PAUSE_MS.longest)) {
      const left = await deliverTickets(key, deadline - Date.now());
      if (left === 0 || Date.now() >= deadline) return undefined;
      await sleep(Math.min(pause, deadline - Date.now()));
    }
  } catch (error) {
    return failureOf(error, {
      code: 'UNAVAILABLE',
      detail: 'No worker finished sending the tickets in time.',
    });
  }
}

/** Once writing has begun, it runs to its end: a cancel would leave the record short of what was made. */
export function openAndVerifyTickets(key: Key): Promise<Status> {
  return CancellationScope.nonCancellable(async () => {
    let { status, deliver_for_ms } = await record.openTickets(key);
    if (deliver_for_ms !== undefined)
      status = await record.finishDelivery(key, await deliverUntil(key, Date.now() + deliver_for_ms));
    return status === 'ticketing' ? (await verifyTickets(key)).status : status;
  });
}
