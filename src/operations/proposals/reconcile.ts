import type { Reason } from '../../domain/common/reasons.js';
import { HOUR_MS } from '../../domain/common/time.js';
import { fairShare } from '../../domain/proposals/gate.js';
import { isResting, STATUSES, type Status } from '../../domain/proposals/status.js';
import {
  countOpen,
  findProposal,
  markFailed,
  noLongerBlocked,
  openProposals,
  owedCancels,
  type Proposal,
} from '../../store/proposals/proposals.js';
import { findSweep, finishSweep, runningSweeps, type SweepKey } from '../../store/proposals/sweeps.js';
import { answerFollowUpRequests, requestEveryFollowUp } from '../../store/tickets/follow-up-requests.js';
import { QUEUES } from '../../workflows/queues.js';
import type { ShownState } from '../../workflows/signals.js';
import { ADDED_OPERATIONS } from '../add-ons.js';
import type { Context } from '../context.js';
import { readiness } from '../health.js';
import { askTemporal, withWorkflow, workflowState } from '../temporal.js';
import { restartWorkflow } from './restart.js';
import { startSweepWorkflow } from './sweeps.js';
import { CUT_OFF, cancelWorkflow, lostWorkflow, mendRow, OUT_OF_STEP } from './workflow.js';

const ROWS_A_ROUND = 50;
const THOROUGH_EVERY_MS = HOUR_MS;
const RUNNING = "WorkflowType IN ('investigation', 'chase') AND ExecutionStatus='Running'";

/** How far an open proposal has got. From `approved` on, its workflow can repeat any step. */
const stageOf = (status: Status): number => Math.min(STATUSES.indexOf(status), STATUSES.indexOf('approved'));

/**
 * A workflow shows a status only after the database has it, so one that is ahead of its row means a restore.
 * One that rests while its row has moved on is started again.
 */
async function catchUp(context: Context, proposal: Proposal): Promise<void> {
  const state = await withWorkflow(context, proposal.workflow_id, (handle) =>
    handle.query<ShownState>('state'),
  );
  const now = await findProposal(context.db, proposal);
  if (!state || now?.status !== proposal.status || now.rounds !== proposal.rounds) return;
  if (stageOf(state.status) > stageOf(proposal.status)) {
    const reason: Reason = { code: 'database_restored', error: 'DATABASE_RESTORED' };
    await markFailed(context.db, proposal, reason, [proposal.status], { cancel_owed: true });
  } else if (state.status !== now.status && isResting({ ...now, status: state.status }))
    await restartWorkflow(context, now.workflow_id);
}

async function reconcileOne(context: Context, proposal: Proposal, isThorough: boolean): Promise<void> {
  const described = await withWorkflow(context, proposal.workflow_id, (handle) => handle.describe());
  await mendRow(context, proposal, described?.status.name ?? 'LOST');
  if (!isThorough || described?.status.name !== 'RUNNING') return;
  const shown = described.typedSearchAttributes.get({ name: 'InvestigationStatus', type: 'KEYWORD' });

  if (shown !== proposal.status) await catchUp(context, proposal);
}

async function reconcileSweep(context: Context, key: SweepKey): Promise<void> {
  const state = await workflowState(context, key.sweep_id);
  if (OUT_OF_STEP.includes(state) && (await findSweep(context.db, key))?.status === 'running')
    await startSweepWorkflow(context, key, { repeatable: true });
  else if (CUT_OFF.includes(state))
    await finishSweep(context.db, key, { status: 'failed', reason: lostWorkflow(state) });
}

async function wakeFollowUp(context: Context, shop_id: string): Promise<void> {
  await askTemporal(context, () =>
    context.temporal.workflow.signalWithStart('followTickets', {
      ...fairShare(shop_id),
      workflowId: `follow-up-${shop_id}`,
      args: [{ shop_id }],
      taskQueue: QUEUES.main,
      signal: 'look_again',
      staticSummary: `Raise the tickets of shop ${shop_id} as their dates come`,
    }),
  );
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
 * proposals, a few in each round, only when their counts have changed; and thoroughly at the start and hourly.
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
    await forEach(
      await noLongerBlocked(db),
      async ({ workflow_id }) =>
        void (await withWorkflow(context, workflow_id, (handle) => handle.signal('resume'))),
    );
    for (const added of ADDED_OPERATIONS.reconcile) await added(context);
    if (!pass && Date.now() >= thoroughAt) {
      await requestEveryFollowUp(db);
      [pass, thoroughAt] = [{ after: '', isThorough: true }, Date.now() + THOROUGH_EVERY_MS];
    }
    await answerFollowUpRequests(db, (shopId) => wakeFollowUp(context, shopId));
    if (!pass) {
      const last = census;
      census = await censusOf(context);
      if (census !== undefined && census === last) return;
    }
    const { after = '', isThorough = false } = pass ?? {};
    const proposals = await openProposals(db, after, ROWS_A_ROUND);
    await forEach(proposals, (proposal) => reconcileOne(context, proposal, isThorough));
    const last = proposals[ROWS_A_ROUND - 1];
    pass = last && { after: last.workflow_id, isThorough };
  };
}
