import { wrongStatus } from '../../domain/investigations/investigation.js';
import { CANCELLABLE, CUT_SHORT, OPEN } from '../../domain/investigations/status.js';
import { type InvestigationHead, move } from '../../store/investigations.js';
import type { Operation } from '../context.js';
import { headOf, keyOf, viewOf, viewOnce } from './read.js';
import { cancelWorkflow, signal } from './workflow.js';

export const resume: Operation<'resume'> = async (call, input) => {
  const head = await headOf(call, keyOf(call, input));
  if (head.status === 'investigating' || head.status === 'awaiting_approval')
    throw wrongStatus('resumed', head);
  const isWaiting = head.status === 'approved' || head.status === 'blocked';
  if (isWaiting) await signal(call, head, 'resume');
  const hasEnded = ({ status, rounds }: InvestigationHead): boolean =>
    status === 'blocked' ? !isWaiting || rounds > head.rounds : !OPEN.includes(status);
  const view = OPEN.includes(head.status) ? await viewOnce(call, head, hasEnded) : await viewOf(call, head);
  if (CUT_SHORT.includes(view.status)) throw wrongStatus('resumed', view);
  return view;
};

/** A cancel is written to the row first, so it holds even while Temporal is away. The reconciler passes it on later. */
export const cancel: Operation<'cancel'> = async (call, input) => {
  const head = await headOf(call, keyOf(call, input));
  const { moved, status } = await move(call.db, head, {
    from: CANCELLABLE,
    to: 'cancelled',
    set: { cancel_owed: true },
    actor: call.caller.name,
  });
  if (status !== 'cancelled') throw wrongStatus('cancelled', { ...head, status });
  if (moved) {
    await cancelWorkflow(call, head).catch((err: unknown) =>
      call.log.warn(
        { err, workflow_id: head.workflow_id },
        'Cancelled, but its workflow could not be told yet',
      ),
    );
  }
  return viewOf(call, head);
};
