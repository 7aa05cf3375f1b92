// A workflow's state is all in its rows, so one whose history no longer fits is simply started again.
import { arrayFromPayloads, defaultPayloadConverter, RawValue } from '@temporalio/common';
import { fairShare } from '../../domain/proposals/gate.js';
import { shopOfWorkflowId } from '../../domain/proposals/ids.js';
import { restartWorkflowsOnce } from '../../store/installation.js';
import { openProposals } from '../../store/proposals/proposals.js';
import { runningSweeps } from '../../store/proposals/sweeps.js';
import { QUEUES } from '../../workflows/queues.js';
import type { Context } from '../context.js';
import { withWorkflow } from '../temporal.js';

/** Their work is done by other workflows now. */
const RETIRED_TYPES = ['followUp'];

/** Replaces a running workflow with a new one of the same input, and passes on the signals that it had not read yet. */
export async function restartWorkflow(context: Context, workflowId: string): Promise<void> {
  await withWorkflow(context, workflowId, async (handle) => {
    const described = await handle.describe();
    if (described.status.name !== 'RUNNING') return;
    if (RETIRED_TYPES.includes(described.type))
      return void (await handle.terminate('Its tickets are followed up from their rows.'));

    const events = (await handle.fetchHistory()).events ?? [];
    const args = arrayFromPayloads(
      defaultPayloadConverter,
      events[0]?.workflowExecutionStartedEventAttributes?.input?.payloads,
    );
    const restarted = await context.temporal.workflow.start(described.type, {
      ...fairShare(shopOfWorkflowId(workflowId) ?? ''),
      workflowId,
      args,
      taskQueue: QUEUES.main,
      workflowIdConflictPolicy: 'TERMINATE_EXISTING',
      staticSummary: await described.staticSummary(),
      staticDetails: await described.staticDetails(),
    });
    const lastTask = events.findLast(
      (event) => event.workflowTaskCompletedEventAttributes,
    )?.workflowTaskCompletedEventAttributes;
    for (const { workflowExecutionSignaledEventAttributes: unread } of events.slice(
      Number(lastTask?.startedEventId ?? 0),
    )) {
      const given = unread?.input?.payloads?.map((payload) => RawValue.fromPayload(payload)) ?? [];
      if (unread?.signalName === 'decide' || unread?.signalName === 'resume')
        await restarted.signal(unread.signalName, ...given);
    }
  });
}

/** After an upgrade that has changed the workflows' steps, and before any worker of this process takes one up. */
export function restartAfterUpgrade(context: Context): Promise<void> {
  const { db, temporal } = context;
  return restartWorkflowsOnce(db, async () => {
    // Temporal's list can lag behind, so the open rows are gone through too.
    const ids = new Set([
      ...(await openProposals(db, '', 1_000_000)).map(({ workflow_id }) => workflow_id),
      ...(await runningSweeps(db)).map(({ sweep_id }) => sweep_id),
    ]);
    for await (const { workflowId } of temporal.workflow.list({
      query: `ExecutionStatus='Running' AND TaskQueue='${QUEUES.main}'`,
    }))
      ids.add(workflowId);
    for (const id of ids) await restartWorkflow(context, id);
  });
}
