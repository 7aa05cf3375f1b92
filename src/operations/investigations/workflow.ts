import type { Reason } from '../../domain/common/reasons.js';
import { CANCELLABLE } from '../../domain/investigations/status.js';
import { startOf } from '../../settings/investigation-start.js';
import {
  type InvestigationHead,
  type InvestigationKey,
  markCancelDelivered,
  markExpired,
  markFailed,
  move,
} from '../../store/investigations.js';
import type { Context } from '../context.js';
import { startOnce, withWorkflow, workflowState } from '../temporal.js';

export function startWorkflow(context: Context, head: InvestigationHead): Promise<void> {
  return startOnce(context, 'investigation', startOf(head, context.settings, context.searchable));
}

export function lostWorkflow(state: string): Reason {
  const error = 'WORKFLOW_LOST';
  return state === 'LOST'
    ? { code: 'workflow_lost', error }
    : { code: 'workflow_ended', state: state.toLowerCase(), error };
}

/** Puts an open row right when its workflow is not running. */
export async function mendRow(context: Context, head: InvestigationHead, state: string): Promise<void> {
  if (state === 'RUNNING') return;
  if (state === 'LOST' && head.status === 'investigating') return startWorkflow(context, head);
  if (state === 'CANCELLED')
    await move(context.db, head, { from: CANCELLABLE, to: 'cancelled', actor: 'Temporal' });
  // Both moves need an open row, so a workflow that has simply finished meanwhile is left as it is.
  await markFailed(context.db, head, lostWorkflow(state));
}

/** Sends a signal, unless it is too late for one. If so, or if the workflow has gone, the row then says that. */
export async function signal(
  context: Context,
  head: InvestigationHead,
  name: 'decide' | 'resume',
  ...args: unknown[]
): Promise<void> {
  // The workflow's own timer cannot act while no worker runs.
  if (head.expires_at && head.expires_at < new Date() && (await markExpired(context.db, head)) === 'expired')
    return;
  const sent = await withWorkflow(context, head.workflow_id, (handle) =>
    handle.signal(name, ...args).then(() => true),
  );
  if (!sent) await mendRow(context, head, await workflowState(context, head.workflow_id));
}

export async function cancelWorkflow(context: Context, key: InvestigationKey): Promise<void> {
  await withWorkflow(context, key.workflow_id, (handle) => handle.cancel());
  await markCancelDelivered(context.db, key);
}
