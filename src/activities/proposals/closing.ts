import type { Reason } from '../../domain/common/reasons.js';
import type { GateState, ProposalKey } from '../../domain/proposals/gate.js';
import { CANCELLABLE } from '../../domain/proposals/status.js';
import { expireIfDue, markFailed, move } from '../../store/proposals/proposals.js';
import type { Dependencies } from '../dependencies.js';
import { gateState, laterClock } from './state.js';
export async function expire(dependencies: Dependencies, key: ProposalKey, now: number): Promise<GateState> {
  return gateState(dependencies, (await expireIfDue(dependencies.db, key, laterClock(now))).proposal);
}

export async function cancel(dependencies: Dependencies, key: ProposalKey): Promise<GateState> {
  const { proposal } = await move(dependencies.db, key, {
    from: CANCELLABLE,
    to: 'cancelled',
    actor: 'Temporal',
  });
  return gateState(dependencies, proposal);
}

export async function fail(dependencies: Dependencies, key: ProposalKey, reason: Reason): Promise<GateState> {
  return gateState(
    dependencies,
    (await markFailed(dependencies.db, key, reason, ['investigating'])).proposal,
  );
}
