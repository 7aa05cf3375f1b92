// This loop is the one owner of the outbox's retries. Each pass is tried once, and tries each item once.
import {
  ActivityFailure,
  ApplicationFailure,
  CancellationScope,
  continueAsNew,
  proxyActivities,
  sleep,
} from '@temporalio/workflow';
import type { Activities } from '../activities/index.js';
import type { RoundStart } from '../activities/proposals/rounds.js';
import type { Pass } from '../activities/proposals/send-pass.js';
import type { Reason } from '../domain/common/reasons.js';
import type { GateState, ProposalKey } from '../domain/proposals/gate.js';
import type { Status } from '../domain/proposals/status.js';
import { causeOf } from './failure.js';
import type { Gate } from './gate.js';
import { isHistoryLong, record } from './steps.js';

export const outbox = proxyActivities<Activities>({
  startToCloseTimeout: '24h',
  heartbeatTimeout: '10s',
  retry: { maximumAttempts: 1 },
});

const PAUSE_MS = { first: 500, longest: 60_000 };

interface Sending {
  queue: (key: ProposalKey, start: RoundStart) => Promise<GateState>;
  /** Gives how many items are worth another pass. */
  send: (key: ProposalKey, pass: Pass) => Promise<number>;
  /** Looks for what was sent, where a person would. Gives the status that follows. */
  verify?: (key: ProposalKey) => Promise<{ status: Status }>;
}

const isFinal = (error: unknown): boolean =>
  error instanceof ActivityFailure &&
  error.cause instanceof ApplicationFailure &&
  error.cause.nonRetryable === true;

/** Keeps at it until every item is settled, time is up, or `outer` is cancelled. Gives the error that stopped it, if any. */
async function keepSending(
  gate: Gate,
  send: Sending['send'],
  deadline: number,
  outer: CancellationScope,
): Promise<Reason | undefined> {
  for (let pause = PAUSE_MS.first; ; pause = Math.min(2 * pause, PAUSE_MS.longest)) {
    const withinMs = deadline - Date.now();
    try {
      const left = await send(gate.key, { withinMs, pauseMs: Math.min(pause, withinMs) });
      if (left === 0 || Date.now() >= deadline) return undefined;
    } catch (error) {
      // A pass that died with its worker says nothing about the other side, so the time runs out only after another.
      if (isFinal(error) || withinMs <= 0) return causeOf(error);
    }
    const nextTry = Math.max(Date.now() + 1, Math.min(Date.now() + pause, deadline));
    gate.inbox.showNextTry(new Date(nextTry));
    await sleep(nextTry - Date.now());
    if (outer.consideredCancelled) return undefined;
    if (isHistoryLong()) {
      await gate.waitForNotices();
      await continueAsNew({ shop_id: gate.key.shop_id });
    }
  }
}

/** A cancel does not cut a round short, since that would leave things sent that are not on record. */
export function sendRound(gate: Gate, { queue, send, verify }: Sending): Promise<void> {
  const outer = CancellationScope.current();
  return CancellationScope.nonCancellable(async () => {
    gate.state = await queue(gate.key, { lastRound: gate.state.round, now: Date.now() });
    const { status, give_up_at } = gate.state;
    if (status === 'ticketing') gate.inbox.show(gate.state);
    if (status === 'ticketing' && give_up_at !== undefined) {
      const stoppedBy = await keepSending(gate, send, give_up_at, outer);
      gate.state = await record.endRound(gate.key, Date.now(), stoppedBy);
    }
    if (gate.state.status === 'ticketing' && verify) gate.state.status = (await verify(gate.key)).status;
    gate.inbox.dropResumes();
  });
}
