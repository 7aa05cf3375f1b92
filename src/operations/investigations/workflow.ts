import { WorkflowNotFoundError } from '@temporalio/client';
import type { Failure } from '../../domain/investigations/investigation.js';
import { CANCELLABLE } from '../../domain/investigations/status.js';
import { startOf } from '../../settings/investigation-start.js';
import {
  type InvestigationHead,
  type InvestigationKey,
  markCancelDelivered,
  markFailed,
  move,
} from '../../store/investigations.js';
import type { Context } from '../context.js';
import { askTemporal, startOnce, workflowState } from '../temporal.js';

export function startWorkflow(context: Context, head: InvestigationHead): Promise<void> {
  return startOnce(context, 'investigation', startOf(head, context.settings));
}

export function lostWorkflow(state: string): Failure {
  const detail =
    state === 'LOST'
      ? 'Temporal no longer has its workflow.'
      : `Its workflow ended early in Temporal, as ${state.toLowerCase()}.`;
  return { code: 'WORKFLOW_LOST', detail };
}

/** Brings one open row into line with its workflow. */
export async function reconcileOne(context: Context, head: InvestigationHead): Promise<void> {
  const state = await workflowState(context, head.workflow_id);
  if (state === 'RUNNING') return;
  if (state === 'LOST' && head.status === 'investigating') return startWorkflow(context, head);
  if (state === 'CANCELLED')
    await move(context.db, head, { from: CANCELLABLE, to: 'cancelled', actor: 'Temporal' });
  // Both moves need an open row, so a workflow that has simply finished meanwhile is left as it is.
  await markFailed(context.db, head, lostWorkflow(state));
}

/** Sends a signal. If the workflow has gone, the row is put right, and the caller finds that out by reading it. */
export async function signal(
  context: Context,
  head: InvestigationHead,
  name: string,
  ...args: unknown[]
): Promise<void> {
  try {
    await askTemporal(context, () =>
      context.temporal.workflow.getHandle(head.workflow_id).signal(name, ...args),
    );
  } catch (error) {
    if (!(error instanceof WorkflowNotFoundError)) throw error;
    await reconcileOne(context, head);
  }
}

export async function cancelWorkflow(context: Context, key: InvestigationKey): Promise<void> {
  try {
    await askTemporal(context, () => context.temporal.workflow.getHandle(key.workflow_id).cancel());
  } catch (error) {
    if (!(error instanceof WorkflowNotFoundError)) throw error;
  }
  await markCancelDelivered(context.db, key);
}
