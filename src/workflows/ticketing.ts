import { CancellationScope, patched, proxyActivities, sleep } from '@temporalio/workflow';
import type { Activities, Key } from '../activities/index.js';
import type { SignalRef } from '../activities/signal-time.js';
import type { Reason } from '../domain/common/reasons.js';
import type { Status } from '../domain/investigations/status.js';
import { causeOf } from './failure.js';
import type { Inbox } from './inbox.js';
import { verifyTickets } from './page-checks.js';
import { record } from './steps.js';

const { deliverTickets } = proxyActivities<Activities>({
  scheduleToCloseTimeout: '30m',
  heartbeatTimeout: '10s',
  retry: { initialInterval: '500ms', maximumInterval: '15s' },
});

const PAUSE_MS = { first: 500, longest: 60_000 };

interface Round {
  key: Key;
  inbox: Inbox;
  /** The newest round of ticketing that is known to have begun. */
  lastRound?: number;
}

/** Keeps at the desk until every order is settled, time is up, or `outer` is cancelled. Gives the error that stopped it, if any. */
async function deliverUntil(
  { key, inbox }: Round,
  deadline: number,
  outer: CancellationScope,
): Promise<Reason | undefined> {
  try {
    for (let pause = PAUSE_MS.first; ; pause = Math.min(2 * pause, PAUSE_MS.longest)) {
      const left = await deliverTickets(key, deadline - Date.now(), Math.min(pause, deadline - Date.now()));
      if (left === 0 || Date.now() >= deadline) return undefined;
      const nextTry = Math.min(Date.now() + pause, deadline);
      inbox.showNextTry(new Date(nextTry));
      await sleep(nextTry - Date.now());
      if (outer.consideredCancelled && patched('no-send-after-a-cancel')) return undefined;
    }
  } catch (error) {
    return causeOf(error);
  }
}

/** A cancel does not cut a round short, since that would leave tickets on the desk that are not on record. */
export function openAndVerifyTickets(round: Round, resume: SignalRef | undefined): Promise<Status> {
  const outer = CancellationScope.current();
  return CancellationScope.nonCancellable(async () => {
    const { key, inbox } = round;
    const opened = await record.openTickets(key, resume, round.lastRound);
    round.lastRound = opened.round;
    let { status, deliver_for_ms } = opened;
    if (status === 'ticketing') inbox.show(status);
    if (deliver_for_ms !== undefined)
      status = await record.finishDelivery(
        key,
        await deliverUntil(round, Date.now() + deliver_for_ms, outer),
      );
    return status === 'ticketing' ? (await verifyTickets(key)).status : status;
  });
}
