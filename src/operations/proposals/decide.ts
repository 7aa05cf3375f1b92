import { randomUUID } from 'node:crypto';
import type { Output } from '../../contract/index.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import { ReasonError } from '../../domain/common/reasons.js';
import { shellWord } from '../../domain/common/text.js';
import { wrongStatus } from '../../domain/investigations/investigation.js';
import type { AskedDecision, DecideSignal, Decision } from '../../domain/proposals/decision.js';
import { choiceOf, isOnRecord, signProof } from '../../domain/proposals/decision.js';
import type { ProposalKind } from '../../domain/proposals/gate.js';
import { CUT_SHORT, isResting } from '../../domain/proposals/status.js';
import { en } from '../../domain/words/en.js';
import { audit, wasIgnored } from '../../store/audit.js';
import type { Proposal } from '../../store/proposals/proposals.js';
import type { Call } from '../context.js';
import { temporalPage } from '../temporal.js';
import type { ProposalRef, View, Viewing } from './gate.js';
import { proposalKey, requireProposal, viewOnce } from './gate.js';
import { signal } from './workflow.js';

function signed({ caller, secret }: Call, proposal: Proposal, asked: AskedDecision): DecideSignal {
  const { decision, note, order_ids, message_ids } = asked;
  const proof = signProof(secret, {
    ...choiceOf(asked, proposal),
    workflow_id: proposal.workflow_id,
    digest: proposal.digest ?? '',
    member_id: caller.member_id,
    approver: caller.name,
    note,
  });
  const optional = {
    ...(note && { note }),
    ...(order_ids && { order_ids }),
    ...(message_ids && { message_ids }),
  };
  return { decision, approver: caller.name, proof, ...optional };
}

/** Sends the signal, and waits for the next resting status. A worker that ignores the signal says so under its id. */
async function sendDecision<V extends View>(
  call: Call,
  viewing: Viewing<V>,
  proposal: Proposal,
  asked: AskedDecision,
): Promise<V> {
  const id = randomUUID();
  await signal(call, proposal, 'decide', signed(call, proposal, asked), id);
  return viewOnce(call, viewing, proposal, async (now) => {
    if (now.status !== 'awaiting_approval') return isResting(now);
    if (!(await wasIgnored(call.db, proposal.workflow_id, id))) return false;
    throw new ShipwatchError(
      'BAD_SETTINGS',
      'No decision is on record: a worker ignored the signal, and the timeline says why. See that the API and the workers have the same SHIPWATCH_SECRET, then decide again.',
    );
  });
}

/** The stored decision that a view shows. */
function recordIn({ decision }: Decided): Decision | undefined {
  return decision ? { ...decision, item_ids: decision.order_ids ?? decision.message_ids ?? [] } : undefined;
}

interface Decided extends View {
  decision: (Omit<Decision, 'item_ids'> & { order_ids?: string[]; message_ids?: string[] }) | null;
}

/** Sends the same signal as the Temporal UI would, then answers from whichever decision was recorded. */
export async function decideProposal<V extends Decided>(
  call: Call,
  viewing: Viewing<V>,
  asked: ProposalRef & AskedDecision,
): Promise<V> {
  const proposal = await requireProposal(call, viewing.kind, proposalKey(call, asked));
  const isOpen = proposal.status === 'awaiting_approval';
  const view = await (isOpen ? sendDecision(call, viewing, proposal, asked) : viewing.view(call, proposal));
  if (isOpen && view.status === 'awaiting_approval') return view;
  const record = recordIn(view);
  if (!record || CUT_SHORT.includes(view.status))
    throw wrongStatus('decided', { ...proposal, status: view.status });

  const { approver, note, decision, item_ids } = record;
  const isSame = isOnRecord(asked, record, proposal);
  if (isSame && approver === call.caller.name && (!asked.note || asked.note === note)) return view;
  const entry = { shop_id: proposal.shop_id, workflow_id: proposal.workflow_id, actor: call.caller.name };
  await audit(call.db, {
    ...entry,
    action: isSame ? 'decision_repeated' : 'decision_overruled',
    detail: asked.note || null,
  });
  if (isSame)
    return {
      ...view,
      already_decided: true,
      next_step: `${en.report.alreadyDecided(approver)} ${view.next_step}`,
    };
  const approved = decision === 'approve' ? item_ids.length : 0;
  throw new ReasonError('DECISION_CONFLICT', {
    code: 'decided_otherwise',
    approver,
    approved,
    kind: proposal.kind,
  });
}

export async function signalsFor(
  call: Call,
  kind: ProposalKind,
  input: ProposalRef & Omit<AskedDecision, 'decision'>,
): Promise<Output<'prepareSignal'>> {
  const proposal = await requireProposal(call, kind, proposalKey(call, input));
  if (proposal.status !== 'awaiting_approval') throw wrongStatus('decided', proposal);

  const wayToSend = (asked: AskedDecision): { input: DecideSignal; command: string } => {
    const body = signed(call, proposal, asked);
    const [program = 'temporal', ...connection] = call.temporalCommand;
    const words = [program, 'workflow', 'signal', ...connection, '--workflow-id', proposal.workflow_id];
    return {
      input: body,
      command: [...words, '--name', 'decide', '--input', JSON.stringify(body)].map(shellWord).join(' '),
    };
  };
  return {
    temporal_ui: temporalPage(call, `workflows/${proposal.workflow_id}`),
    approve: wayToSend({ ...input, decision: 'approve' }),
    reject: wayToSend({ decision: 'reject', note: input.note }),
  };
}
