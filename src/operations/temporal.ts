import {
  type Workflow,
  WorkflowExecutionAlreadyStartedError,
  WorkflowFailedError,
  WorkflowNotFoundError,
  type WorkflowResultType,
} from '@temporalio/client';
import { ShipwatchError } from '../domain/common/errors.js';
import { QUEUES } from '../workflows/queues.js';
import type { Context } from './context.js';
import { ANSWER_WITHIN_MS } from './waiting.js';

const CALL_DEADLINE_MS = 5000;

/** One call to Temporal, with a deadline. An outage becomes UNAVAILABLE; Temporal's own answers pass through. */
export async function askTemporal<T>({ temporal }: Context, ask: () => Promise<T>): Promise<T> {
  try {
    return await temporal.withDeadline(Date.now() + CALL_DEADLINE_MS, ask);
  } catch (cause) {
    if (cause instanceof WorkflowNotFoundError || cause instanceof WorkflowExecutionAlreadyStartedError)
      throw cause;
    if (cause instanceof ShipwatchError) throw cause;
    throw new ShipwatchError(
      'UNAVAILABLE',
      'Temporal did not answer, so this may or may not have taken effect. Repeat the same call, with the same request_id if it has one.',
      {},
      { cause },
    );
  }
}

/** Starts a workflow whose id is never reused. One that has been started before is left alone. */
export async function startOnce(
  context: Context,
  type: string,
  options: { workflowId: string; args: unknown[]; staticSummary: string; staticDetails?: string },
): Promise<void> {
  try {
    await askTemporal(context, () =>
      context.temporal.workflow.start(type, {
        ...options,
        taskQueue: QUEUES.main,
        workflowIdReusePolicy: 'REJECT_DUPLICATE',
      }),
    );
  } catch (error) {
    if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
  }
}

/** The workflow's state in Temporal, such as RUNNING, or else LOST. An outage throws, since it proves nothing. */
export async function workflowState(context: Context, workflowId: string): Promise<string> {
  try {
    const handle = context.temporal.workflow.getHandle(workflowId);
    return (await askTemporal(context, () => handle.describe())).status.name;
  } catch (error) {
    if (error instanceof WorkflowNotFoundError) return 'LOST';
    throw error;
  }
}

/** Undefined if the workflow is not seen to end in time. */
export async function resultWithinTime<W extends Workflow>(
  { temporal }: Context,
  workflowId: string,
): Promise<WorkflowResultType<W> | undefined> {
  try {
    const handle = temporal.workflow.getHandle<W>(workflowId);
    return await temporal.withAbortSignal(AbortSignal.timeout(ANSWER_WITHIN_MS), () => handle.result());
  } catch (cause) {
    if (!(cause instanceof WorkflowFailedError)) return undefined;
    throw new ShipwatchError(
      'UNAVAILABLE',
      'Its workflow was stopped in Temporal before it had a result. Try again.',
      {},
      { cause },
    );
  }
}
