import type { Reason } from '../domain/common/reasons.js';
import { HOUR_MS } from '../domain/common/time.js';
import { STATUSES, type Status } from '../domain/investigations/status.js';
import { askPlaybooks } from '../notebook/operations/guidance.js';
import {
  countOpen,
  findHead,
  type InvestigationHead,
  markFailed,
  openInvestigations,
  owedCancels,
} from '../store/investigations.js';
import { finishSweep, runningSweeps, type SweepKey } from '../store/sweeps.js';
import type { InvestigationState } from '../workflows/signals.js';
import type { Context } from './context.js';
import { readiness } from './health.js';
import { cancelWorkflow, lostWorkflow, mendRow, signal } from './investigations/workflow.js';
import { startSweepWorkflow } from './sweeps.js';
import { askTemporal, withWorkflow, workflowState } from './temporal.js';

const ROWS_A_ROUND = 50;
const THOROUGH_EVERY_MS = HOUR_MS;
const RUNNING = "WorkflowType='investigation' AND ExecutionStatus='Running'";

/** How far an open investigation has got. From `approved` on, its workflow can repeat any step. */
const stageOf = (status: Status): number => Math.min(STATUSES.indexOf(status), STATUSES.indexOf('approved'));

/** A workflow shows a status only after the database has it, so one that is ahead of its row means a restore. */
async function catchUp(context: Context, head: InvestigationHead): Promise<void> {
  const state = await withWorkflow(context, head.workflow_id, (handle) =>
    handle.query<InvestigationState>('state'),
  );
  const now = await findHead(context.db, head);
  if (!state || now?.status !== head.status || now.rounds !== head.rounds) return;
  if (stageOf(state.status) > stageOf(head.status)) {
    const reason: Reason = { code: 'database_restored', error: 'DATABASE_RESTORED' };
    await markFailed(context.db, head, reason, [head.status], { cancel_owed: true });
  } else if (state.status === 'blocked' && head.status !== 'blocked') await signal(context, head, 'resume');
}

async function reconcileOne(context: Context, head: InvestigationHead, isThorough: boolean): Promise<void> {
  const described = await withWorkflow(context, head.workflow_id, (handle) => handle.describe());
  await mendRow(context, head, described?.status.name ?? 'LOST');
  if (!isThorough || described?.status.name !== 'RUNNING') return;
  const shown = described.typedSearchAttributes.get({ name: 'InvestigationStatus', type: 'KEYWORD' });
  if (!shown && context.searchable)
    await withWorkflow(context, head.workflow_id, (handle) => handle.signal('searchable'));
  if (shown !== head.status) await catchUp(context, head);
}

async function reconcileSweep(context: Context, key: SweepKey): Promise<void> {
  const state = await workflowState(context, key.sweep_id);
  if (state === 'LOST') await startSweepWorkflow(context, key);
  else if (state !== 'RUNNING')
    await finishSweep(context.db, key, { status: 'failed', reason: lostWorkflow(state) });
}

/** Counts of the open rows and the running workflows, which change whenever one ends. Undefined if Temporal cannot count. */
async function censusOf(context: Context): Promise<string | undefined> {
  const open = await countOpen(context.db);
  if (open.length === 0) return '';
  const running = await askTemporal(context, () => context.temporal.workflow.count(RUNNING)).catch(
    () => undefined,
  );
  return running && JSON.stringify([open, running.count]);
}

/**
 * Gives a function that does one round of comparing the database with Temporal. It goes through the open
 * investigations, a few in each round, only when their counts have changed; and thoroughly at the start and hourly.
 */
export function createReconciler(context: Context): () => Promise<void> {
  const { db, log } = context;
  let pass: { after: string; isThorough: boolean } | undefined;
  let thoroughAt = 0;
  let census: string | undefined;

  /** A row that fails is logged and passed. Only an outage ends the round. */
  async function forEach<Row>(rows: Row[], mend: (row: Row) => Promise<void>): Promise<void> {
    for (const row of rows) {
      await mend(row).catch(async (err: unknown) => {
        log.warn({ err }, 'Could not compare a row with Temporal');
        thoroughAt = Math.min(thoroughAt, Date.now() + 60_000);
        const { database, temporal } = await readiness(context);
        if (!database || !temporal) throw err;
      });
    }
  }

  return async () => {
    await forEach(await owedCancels(db, ROWS_A_ROUND), (key) => cancelWorkflow(context, key));
    await forEach(await runningSweeps(db), (sweep) => reconcileSweep(context, sweep));
    await askPlaybooks(context);
    if (!pass && Date.now() >= thoroughAt)
      [pass, thoroughAt] = [{ after: '', isThorough: true }, Date.now() + THOROUGH_EVERY_MS];
    if (!pass) {
      const last = census;
      census = await censusOf(context);
      if (census !== undefined && census === last) return;
    }
    const { after = '', isThorough = false } = pass ?? {};
    const heads = await openInvestigations(db, after, ROWS_A_ROUND);
    await forEach(heads, (head) => reconcileOne(context, head, isThorough));
    const last = heads[ROWS_A_ROUND - 1];
    pass = last && { after: last.workflow_id, isThorough };
  };
}
