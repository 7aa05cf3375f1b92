import type { Reason } from '../../domain/common/reasons.js';
import type { ProposalKey } from '../../domain/proposals/gate.js';
import { proposalStart } from '../../domain/proposals/gate.js';
import { CANCELLABLE, OPEN } from '../../domain/proposals/status.js';
import { doubtPending } from '../../store/proposals/outbox.js';
import type { Proposal } from '../../store/proposals/proposals.js';
import {
  expireIfDue,
  findProposal,
  markCancelDelivered,
  markFailed,
  move,
} from '../../store/proposals/proposals.js';
import type { Context } from '../context.js';
import { startOnce, withWorkflow, workflowState } from '../temporal.js';
// Keeps a proposal's row and its workflow together.

export function startWorkflow(
  context: Context,
  proposal: Proposal,
  options = { repeatable: false },
): Promise<void> {
  const { kind, ...start } = proposalStart(proposal);
  return startOnce(context, kind, { ...start, shopId: proposal.shop_id }, options);
}

export function lostWorkflow(state: string): Reason {
  const error = 'WORKFLOW_LOST';
  return state === 'LOST'
    ? { code: 'workflow_lost', error }
    : { code: 'workflow_ended', state: state.toLowerCase(), error };
}

/** The states in which a person, or a fault, has ended a workflow before its time. */
export const CUT_OFF = ['TERMINATED', 'CANCELLED', 'FAILED', 'TIMED_OUT'];

/** The states in which Temporal knows less than the row, or more, as after a restore of either. */
export const OUT_OF_STEP = ['LOST', 'COMPLETED'];

/** Mail cannot be looked up. So whatever an approved chase may have sent before it was lost is left to a person. */
async function distrustChase({ db }: Context, chase: Proposal): Promise<void> {
  await markFailed(db, chase, { code: 'maybe_sent', error: 'WORKFLOW_LOST' }, ['approved']);
  await doubtPending(db, chase.workflow_id);
}

/** Open work whose workflow is lost gets a new one. Work whose workflow was ended on purpose ends too. */
export async function mendRow(context: Context, key: ProposalKey, state: string): Promise<void> {
  const { db } = context;
  if (state === 'CANCELLED') await move(db, key, { from: CANCELLABLE, to: 'cancelled', actor: 'Temporal' });
  if (CUT_OFF.includes(state)) await markFailed(db, key, lostWorkflow(state));
  if (!OUT_OF_STEP.includes(state)) return;
  // Read again, since the workflow may simply have finished meanwhile.
  const proposal = await findProposal(db, key);
  if (!proposal || !OPEN.includes(proposal.status)) return;
  if (proposal.kind === 'chase') await distrustChase(context, proposal);
  await startWorkflow(context, proposal, { repeatable: true });
}

/** Sends a signal, unless it is too late for one, or the workflow was ended. The row then says so. */
export async function signal(
  context: Context,
  proposal: Proposal,
  name: 'decide' | 'resume',
  ...args: unknown[]
): Promise<void> {
  const { expires_at, workflow_id } = proposal;
  const now = new Date();
  // The workflow's own timer cannot act while no worker runs.
  if (expires_at && expires_at < now && (await expireIfDue(context.db, proposal, now)).status === 'expired')
    return;
  const send = (): Promise<true | undefined> =>
    withWorkflow(context, workflow_id, (handle) => handle.signal(name, ...args).then(() => true as const));
  if (await send()) return;
  await mendRow(context, proposal, await workflowState(context, workflow_id));
  await send();
}

export async function cancelWorkflow(context: Context, key: ProposalKey): Promise<void> {
  await withWorkflow(context, key.workflow_id, (handle) => handle.cancel());
  await markCancelDelivered(context.db, key);
}
