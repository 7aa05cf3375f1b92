import {
  type Workflow,
  WorkflowExecutionAlreadyStartedError,
  WorkflowFailedError,
  type WorkflowHandle,
  WorkflowNotFoundError,
  type WorkflowResultType,
} from '@temporalio/client';
import { ShipwatchError } from '../domain/common/errors.js';
import { fairShare } from '../domain/proposals/gate.js';
import type * as workflows from '../workflows/index.js';
import { QUEUES } from '../workflows/queues.js';
import type { Context } from './context.js';
import { ANSWER_WITHIN_MS } from './waiting.js';

type CoreWorkflows = typeof workflows;

/** An add-on declares its workflows here. */
export interface Workflows extends CoreWorkflows {}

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

/** Starts a workflow, unless its id has been used. A `repeatable` one starts again once its last run has ended. */
export async function startOnce<Type extends keyof Workflows>(
  context: Context,
  type: Type,
  {
    shopId,
    ...options
  }: { shopId?: string; workflowId: string; args: Parameters<Workflows[Type]>; staticSummary: string },
  { repeatable = false } = {},
): Promise<void> {
  const workflowIdReusePolicy = repeatable ? 'ALLOW_DUPLICATE' : 'REJECT_DUPLICATE';
  try {
    await askTemporal(context, () =>
      context.temporal.workflow.start(type, {
        ...options,
        ...fairShare(shopId ?? ''),
        taskQueue: QUEUES.main,
        workflowIdReusePolicy,
      }),
    );
  } catch (error) {
    if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
  }
}

/** Undefined if Temporal has no such workflow. An outage throws, since it proves nothing. */
export function withWorkflow<T>(
  context: Context,
  workflowId: string,
  use: (handle: WorkflowHandle) => Promise<T>,
): Promise<T | undefined> {
  return askTemporal(context, () => use(context.temporal.workflow.getHandle(workflowId))).catch(
    (error: unknown) => (error instanceof WorkflowNotFoundError ? undefined : Promise.reject(error)),
  );
}

/** The workflow's state in Temporal, such as RUNNING, or else LOST. */
export async function workflowState(context: Context, workflowId: string): Promise<string> {
  return (await withWorkflow(context, workflowId, (handle) => handle.describe()))?.status.name ?? 'LOST';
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

/** A page of our namespace in the Temporal UI, if its address is known. */
export function temporalPage({ temporalUi, temporal }: Context, path: string): string | null {
  return temporalUi && `${temporalUi}/namespaces/${encodeURIComponent(temporal.options.namespace)}/${path}`;
}
