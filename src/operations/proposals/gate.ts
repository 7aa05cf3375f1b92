import { ShipwatchError } from '../../domain/common/errors.js';
import { stillWorking, wrongStatus } from '../../domain/investigations/investigation.js';
import type { ProposalKey, ProposalKind } from '../../domain/proposals/gate.js';
import { shopOfWorkflowId } from '../../domain/proposals/ids.js';
import type { Status } from '../../domain/proposals/status.js';
import { CANCELLABLE, CUT_SHORT, OPEN } from '../../domain/proposals/status.js';
import type { Proposal } from '../../store/proposals/proposals.js';
import { findProposal, move } from '../../store/proposals/proposals.js';
import { shopIdOf } from '../access.js';
import type { Call } from '../context.js';
import { readUntil } from '../waiting.js';
import { cancelWorkflow, signal, startWorkflow } from './workflow.js';

export interface ProposalRef {
  shop?: string;
  workflow_id: string;
}

export interface View {
  status: Status;
  request_pending: boolean;
  next_try_at: string | null;
  already_decided?: boolean;
  next_step: string;
}

export interface Viewing<V extends View> {
  kind: ProposalKind;
  view: (call: Call, key: ProposalKey) => Promise<V>;
}

export function proposalKey({ caller }: Call, { shop, workflow_id }: ProposalRef): ProposalKey {
  const named = shop ?? (caller.shop_id === null ? (shopOfWorkflowId(workflow_id) ?? '') : undefined);
  return { shop_id: shopIdOf(caller, named), workflow_id };
}

export function noSuchProposal(kind: ProposalKind, { shop_id }: ProposalKey): ShipwatchError {
  const shop = `--shop ${shop_id || 'ID'}`;
  const lists =
    kind === 'chase' ? `\`shipwatch chases ${shop}\`` : `list_investigations (\`shipwatch list ${shop}\`)`;
  return new ShipwatchError('NOT_FOUND', `This shop has no such ${kind}. ${lists} shows the ids.`);
}

export async function requireProposal({ db }: Call, kind: ProposalKind, key: ProposalKey): Promise<Proposal> {
  const proposal = await findProposal(db, key);
  if (proposal?.kind === kind) return proposal;
  throw noSuchProposal(kind, key);
}

/** Long enough for a hiccup of the other side to pass. After that the caller would rather be told of the delay. */
const SIT_OUT_DELAY_MS = 4000;

/** Waits for the workflow to get somewhere. If it does not in time, the answer says that it is still working. */
export async function viewOnce<V extends View>(
  call: Call,
  { kind, view }: Viewing<V>,
  key: ProposalKey,
  isDone: (proposal: Proposal) => boolean | Promise<boolean>,
): Promise<V> {
  const tellDelayAt = Date.now() + SIT_OUT_DELAY_MS;
  const { done } = await readUntil(call, {
    id: key.workflow_id,
    read: () =>
      requireProposal(call, kind, key).then(async (now) => ({ done: await isDone(now), reason: now.reason })),
    isDone: ({ done, reason }) => done || (reason?.code === 'delayed' && Date.now() > tellDelayAt),
  });
  if (done) return view(call, key);
  call.markAs('accepted');
  return stillWorking(await view(call, key), kind);
}

/** Answers a request that has been claimed, now or earlier. Its workflow is started if that is still to do. */
export async function answerRequest<V extends View>(
  call: Call,
  viewing: Viewing<V>,
  proposal: Proposal,
  hash: string,
): Promise<V> {
  if (proposal.request_hash !== hash) {
    throw new ShipwatchError(
      'REQUEST_CONFLICT',
      'This request_id was used with other parameters. Repeat those, or take a new request_id for a new task.',
      { workflow_id: proposal.workflow_id },
    );
  }
  if (proposal.status !== 'investigating') return viewing.view(call, proposal);
  await startWorkflow(call, proposal);
  return viewOnce(call, viewing, proposal, ({ status }) => status !== 'investigating');
}

export async function resumeProposal<V extends View>(
  call: Call,
  viewing: Viewing<V>,
  ref: ProposalRef,
): Promise<V> {
  const proposal = await requireProposal(call, viewing.kind, proposalKey(call, ref));
  if (proposal.status === 'investigating' || proposal.status === 'awaiting_approval')
    throw wrongStatus('resumed', proposal);
  const isWaiting = proposal.status === 'approved' || proposal.status === 'blocked';
  if (isWaiting) await signal(call, proposal, 'resume');

  const hasEnded = ({ status, rounds }: Proposal): boolean =>
    status === 'blocked' ? !isWaiting || rounds > proposal.rounds : !OPEN.includes(status);
  const view = OPEN.includes(proposal.status)
    ? await viewOnce(call, viewing, proposal, hasEnded)
    : await viewing.view(call, proposal);
  if (CUT_SHORT.includes(view.status)) throw wrongStatus('resumed', { ...proposal, status: view.status });
  return view;
}

/** A cancel is written to the row first, so it holds even while Temporal is away. The supervisor passes it on later. */
export async function cancelProposal<V extends View>(
  call: Call,
  viewing: Viewing<V>,
  ref: ProposalRef,
): Promise<V> {
  const proposal = await requireProposal(call, viewing.kind, proposalKey(call, ref));
  const { moved, status } = await move(call.db, proposal, {
    from: CANCELLABLE,
    to: 'cancelled',
    set: { cancel_owed: true },
    actor: call.caller.name,
  });
  if (status !== 'cancelled') throw wrongStatus('cancelled', { ...proposal, status });
  if (moved) {
    await cancelWorkflow(call, proposal).catch((err: unknown) =>
      call.log.warn(
        { err, workflow_id: proposal.workflow_id },
        'Cancelled, but its workflow could not be told yet',
      ),
    );
  }
  return viewing.view(call, proposal);
}
