import { askPlaybooks } from '../notebook/operations/guidance.js';
import { openInvestigations, owedCancels } from '../store/investigations.js';
import { finishSweep, runningSweeps, type SweepKey } from '../store/sweeps.js';
import type { Context } from './context.js';
import { cancelWorkflow, lostWorkflow, reconcileOne } from './investigations/workflow.js';
import { startSweepWorkflow } from './sweeps.js';
import { workflowState } from './temporal.js';

const ROWS_A_ROUND = 50;

async function reconcileSweep(context: Context, key: SweepKey): Promise<void> {
  const state = await workflowState(context, key.sweep_id);
  if (state === 'LOST') await startSweepWorkflow(context, key);
  else if (state !== 'RUNNING')
    await finishSweep(context.db, key, { status: 'failed', error: lostWorkflow(state) });
}

/**
 * Gives a function that compares the next few open investigations with Temporal each time that it is called,
 * so that the cost stays flat however many are waiting.
 */
export function createReconciler(context: Context): () => Promise<void> {
  let after = '';
  return async () => {
    const heads = await openInvestigations(context.db, after, ROWS_A_ROUND);
    const last = heads.length === ROWS_A_ROUND ? heads.at(-1) : undefined;
    after = last?.workflow_id ?? '';
    for (const head of heads) await reconcileOne(context, head);
    for (const key of await owedCancels(context.db, ROWS_A_ROUND)) await cancelWorkflow(context, key);
    for (const sweep of await runningSweeps(context.db)) await reconcileSweep(context, sweep);
    await askPlaybooks(context);
  };
}
