import type { Reason } from '../../domain/common/reasons.js';
import type { GateState, ProposalKey } from '../../domain/proposals/gate.js';
import type { Db } from '../../store/db.js';
import { forgetFailures, giveUpOn, kindsOfOutcome, settleConfirmed } from '../../store/proposals/outcomes.js';
import type { Move, Proposal } from '../../store/proposals/proposals.js';
import { lockRound, move, noteDelay } from '../../store/proposals/proposals.js';
import type { Dependencies } from '../dependencies.js';
import { gateState, waitEnds } from './state.js';

// A round sends a proposal's approved items. It ends with all of them settled, or with the proposal blocked.

/** Only tickets have a page to check. The proposal stays `ticketing` until that is done. */
const needsPageCheck = ({ settings }: Dependencies, { kind }: Proposal): boolean =>
  kind === 'investigation' && settings.verify_tickets;

/** The caller holds `lockRound`, or a new round could clear the failures just before they are counted. */
async function conclude(
  dependencies: Dependencies,
  tx: Db,
  proposal: Proposal,
  now: number,
  stoppedBy?: Reason,
): Promise<GateState> {
  const end = async (ending: Omit<Move, 'from'>): Promise<GateState> =>
    gateState(dependencies, (await move(tx, proposal, { from: ['ticketing'], ...ending })).proposal);
  const kinds = await kindsOfOutcome(tx, proposal.workflow_id);
  const unsettled = kinds.find(({ outcome }) => outcome === 'unknown' || outcome === 'failed');
  if (unsettled) {
    const because = unsettled.reason ?? undefined;
    const reason: Reason =
      stoppedBy ??
      (proposal.kind === 'chase'
        ? { code: 'unsent', error: 'MESSAGES_UNCONFIRMED', because }
        : { code: 'unconfirmed', error: 'TICKETS_UNCONFIRMED', because });
    return end({
      to: 'blocked',
      set: { reason: JSON.stringify(reason), expires_at: waitEnds(dependencies, now) },
      reason,
    });
  }
  const hasSent = kinds.some(({ outcome }) => outcome === 'created' || outcome === 'existing');
  if (!hasSent || !needsPageCheck(dependencies, proposal)) return end({ to: 'completed' });
  return gateState(dependencies, { ...proposal, give_up_at: null });
}

export interface RoundStart {
  /** The newest round that the workflow knows of. */
  lastRound: number;
  now: number;
}

/**
 * Begins a round in one transaction, in which `queue` fills the outbox. If that leaves nothing to send, the round ends
 * there too. Otherwise the state has a `give_up_at`. A cancel and the expiry compete for the same row, and one wins.
 */
export function beginRound(
  dependencies: Dependencies,
  key: ProposalKey,
  { lastRound, now, tryForMs }: RoundStart & { tryForMs: number },
  queue: (tx: Db, proposal: Proposal) => Promise<unknown>,
): Promise<GateState> {
  return dependencies.db.transaction().execute(async (tx) => {
    const before = await lockRound(tx, key);
    // A frozen worker may run this after its round is over. It must not begin one that no workflow would finish.
    if (!before || (before.status === 'blocked' && before.rounds > lastRound))
      return gateState(dependencies, before);

    const give_up_at = new Date(now + tryForMs);
    const set = { rounds: before.rounds + 1, reason: null, give_up_at };
    const { proposal } = await move(tx, key, { from: ['approved', 'blocked'], to: 'ticketing', set });
    if (proposal?.status !== 'ticketing') return gateState(dependencies, proposal);

    if (before.rounds > 0) await forgetFailures(tx, key.workflow_id);
    await queue(tx, proposal);
    const hasMoreToSend = (await settleConfirmed(tx, key)).length > 0;
    return hasMoreToSend ? gateState(dependencies, proposal) : conclude(dependencies, tx, proposal, now);
  });
}

export function endRound(
  dependencies: Dependencies,
  key: ProposalKey,
  now: number,
  stoppedBy?: Reason,
): Promise<GateState> {
  return dependencies.db.transaction().execute(async (tx) => {
    const proposal = await lockRound(tx, key);
    if (proposal?.status !== 'ticketing') return gateState(dependencies, proposal);
    await noteDelay(tx, key, null);
    await giveUpOn(tx, proposal, await settleConfirmed(tx, key), stoppedBy);
    return conclude(dependencies, tx, proposal, now, stoppedBy);
  });
}
