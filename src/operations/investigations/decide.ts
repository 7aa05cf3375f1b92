import { randomUUID } from 'node:crypto';
import { ShipwatchError } from '../../domain/common/errors.js';
import { shellWord } from '../../domain/common/text.js';
import {
  choiceOf,
  type DecideSignal,
  type Decision,
  isOnRecord,
  signProof,
} from '../../domain/investigations/decision.js';
import { type Investigation, wrongStatus } from '../../domain/investigations/investigation.js';
import { CUT_SHORT, isResting } from '../../domain/investigations/status.js';
import { en } from '../../domain/words/en.js';
import { audit, wasIgnored } from '../../store/audit.js';
import type { InvestigationHead } from '../../store/investigations.js';
import type { Call, Operation } from '../context.js';
import { temporalPage } from '../temporal.js';
import { headOf, keyOf, viewOf, viewOnce } from './read.js';
import { signal } from './workflow.js';

type Asked = Pick<DecideSignal, 'decision' | 'note' | 'order_ids'>;

function signed(
  { caller, secret }: Call,
  head: InvestigationHead,
  { decision, note, order_ids }: Asked,
): DecideSignal {
  const proof = signProof(secret, {
    ...choiceOf({ decision, order_ids }, head.order_ids ?? []),
    workflow_id: head.workflow_id,
    report_digest: head.report_digest ?? '',
    member_id: caller.member_id,
    approver: caller.name,
    note,
  });
  return { decision, approver: caller.name, proof, ...(note && { note }), ...(order_ids && { order_ids }) };
}

function requireOnRecord(asked: Asked, record: Decision, reportOrderIds: string[]): void {
  if (isOnRecord(asked, record, reportOrderIds)) return;
  const verb =
    record.decision === 'approve' ? `approved ${record.order_ids.length} of its orders` : 'rejected it';
  throw new ShipwatchError(
    'DECISION_CONFLICT',
    `${record.approver} has already ${verb}, and the first decision stands. For another outcome, start a new investigation.`,
  );
}

/** Sends the signal, and waits for the next resting status. A worker that ignores the signal says so under its id. */
async function sendDecision(call: Call, head: InvestigationHead, asked: Asked): Promise<Investigation> {
  const id = randomUUID();
  await signal(call, head, 'decide', signed(call, head, asked), id);
  return viewOnce(call, head, async (now) => {
    if (now.status !== 'awaiting_approval') return isResting(now);
    if (!(await wasIgnored(call.db, head.workflow_id, id))) return false;
    throw new ShipwatchError(
      'BAD_SETTINGS',
      'No decision is on record: a worker ignored the signal, and the timeline says why. See that the API and the workers have the same SHIPWATCH_SECRET, then decide again.',
    );
  });
}

/** Sends the same signal as the Temporal UI would, then answers from whichever decision was recorded. */
export const decide: Operation<'decide'> = async (call, asked) => {
  const head = await headOf(call, keyOf(call, asked));
  const isOpen = head.status === 'awaiting_approval';
  const view = await (isOpen ? sendDecision(call, head, asked) : viewOf(call, head));
  if (isOpen && view.status === 'awaiting_approval') return view;
  if (!view.decision || CUT_SHORT.includes(view.status)) throw wrongStatus('decided', view);
  requireOnRecord(asked, view.decision, head.order_ids ?? []);

  const { approver, note } = view.decision;
  if (approver === call.caller.name && (!asked.note || asked.note === note)) return view;
  const entry = { shop_id: head.shop_id, workflow_id: head.workflow_id, actor: call.caller.name };
  await audit(call.db, { ...entry, action: 'decision_repeated', detail: asked.note || null });
  return {
    ...view,
    already_decided: true,
    next_step: `${en.report.alreadyDecided(approver)} ${view.next_step}`,
  };
};

export const prepareSignal: Operation<'prepareSignal'> = async (call, input) => {
  const head = await headOf(call, keyOf(call, input));
  if (head.status !== 'awaiting_approval') throw wrongStatus('decided', head);
  const wayToSend = (asked: Asked): { input: DecideSignal; command: string } => {
    const body = signed(call, head, asked);
    const [program = 'temporal', ...connection] = call.temporalCommand;
    const words = [program, 'workflow', 'signal', ...connection, '--workflow-id', head.workflow_id];
    return {
      input: body,
      command: [...words, '--name', 'decide', '--input', JSON.stringify(body)].map(shellWord).join(' '),
    };
  };
  return {
    temporal_ui: temporalPage(call, `workflows/${head.workflow_id}`),
    approve: wayToSend({ decision: 'approve', order_ids: input.order_ids, note: input.note }),
    reject: wayToSend({ decision: 'reject', note: input.note }),
  };
};
