import type { Context } from '../../operations/context.js';
import { startOnce, workflowState } from '../../operations/temporal.js';
import type { NotebookSettings } from '../settings.js';
import { failRequest, type NotebookRequest } from '../store/requests.js';

import type { notebookRequest } from '../workflows.js';

declare module '../../operations/temporal.js' {
  interface Workflows {
    notebookRequest: typeof notebookRequest;
  }
}

/** For the wait for the profile, the browser's start and the citations. */
const SPARE_MS = 5 * 60_000;

/** Sees that an open request has a workflow: starts it, or records that it was stopped from outside. */
export async function keepRunning(
  context: Context,
  { load_timeout, answer_timeout, source_timeout }: NotebookSettings,
  { id, round, kind }: NotebookRequest,
): Promise<void> {
  const workflowId = `${id}-${round}`;
  const state = await workflowState(context, workflowId);
  if (state === 'RUNNING') return;
  if (state === 'LOST') {
    const attemptMs = 2 * load_timeout + Math.max(answer_timeout, source_timeout) + SPARE_MS;
    const staticSummary = `NotebookLM: ${kind}`;
    return startOnce(context, 'notebookRequest', {
      workflowId,
      args: [{ id, round }, attemptMs],
      staticSummary,
    });
  }
  // Only an open request can be failed, so one that has just finished keeps its result.
  const detail = 'Its workflow was stopped in Temporal before it had a result. Repeat the same call.';
  await failRequest(context.db, { id, round }, { code: 'UNAVAILABLE', detail });
}
