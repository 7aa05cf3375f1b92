import { ShipwatchError } from '../../domain/common/errors.js';
import { shellWord } from '../../domain/common/text.js';
import {
  choiceOf,
  type DecideSignal,
  type Decision,
  isOnRecord,
  signProof,
} from '../../domain/investigations/decision.js';
import { wrongStatus } from '../../domain/investigations/investigation.js';
import { CUT_SHORT, isResting } from '../../domain/investigations/status.js';
import { timelineOf } from '../../store/audit.js';
import type { InvestigationHead } from '../../store/investigations.js';
import type { Call, Operation } from '../context.js';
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
    token_id: caller.token_id,
    approver: caller.name,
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

/** A signal that was ignored will never be carried out, so "accepted" would be untrue. */
async function requireNotIgnored({ db }: Call, head: InvestigationHead, sentAt: Date): Promise<void> {
  const wasIgnored = (await timelineOf(db, head)).some(
    ({ action, at }) => action === 'signal_ignored' && at >= sentAt,
  );
  if (!wasIgnored) return;
  throw new ShipwatchError(
    'BAD_SETTINGS',
    'No decision is on record: a worker ignored the signal, and the timeline says why. See that the API and the workers have the same SHIPWATCH_SECRET, then decide again.',
  );
}

/** Sends the same signal as the Temporal UI would, then answers from whichever decision was recorded. */
export const decide: Operation<'decide'> = async (call, asked) => {
  const head = await headOf(call, keyOf(call, asked));
  const isOpenToDecision = head.status === 'awaiting_approval';
  const sentAt = new Date();
  if (isOpenToDecision) await signal(call, head, 'decide', signed(call, head, asked));
  const view = isOpenToDecision
    ? await viewOnce(call, head, (now) => now.status !== 'awaiting_approval' && isResting(now))
    : await viewOf(call, head);
  if (isOpenToDecision && view.status === 'awaiting_approval') {
    await requireNotIgnored(call, head, sentAt);
    return view;
  }
  if (!view.decision || CUT_SHORT.includes(view.status)) throw wrongStatus('decided', view);
  requireOnRecord(asked, view.decision, head.order_ids ?? []);
  return view;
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
  const namespace = encodeURIComponent(call.temporal.options.namespace);
  return {
    temporal_ui:
      call.temporalUi && `${call.temporalUi}/namespaces/${namespace}/workflows/${head.workflow_id}`,
    approve: wayToSend({ decision: 'approve', order_ids: input.order_ids }),
    reject: wayToSend({ decision: 'reject' }),
  };
};
