import './tables.js';
import { workflowIdOf } from '../../domain/proposals/ids.js';
// A request's id derives from its shop, so every statement by id is scoped to that shop.

import { createHash } from 'node:crypto';
import { type NotNull, type Selectable, sql, type UpdateObject } from 'kysely';
import type { Failure } from '../../domain/common/errors.js';
import { FindingCode } from '../../domain/orders/findings.js';
import type { ItemFacts } from '../../domain/reports/report.js';
import { anyOf, type Db } from '../../store/db.js';
import type { Tables } from '../../store/tables.js';
import type { NotebookJob, NotebookRound, Receipt } from '../schemas.js';

type Row = Selectable<Tables['notebook_requests']>;

const HEAD = [
  'id',
  'kind',
  'job_hash',
  'round',
  'status',
  'result',
  'error',
  'error_told',
  'started_at',
] as const;

/** The row without its job, which may hold a file. */
export type NotebookRequest = Pick<Row, (typeof HEAD)[number]>;

export const hashOfJob = (job: NotebookJob): string =>
  createHash('sha256').update(JSON.stringify(job)).digest('hex');

export function findRequests(db: Db, ids: string[]): Promise<NotebookRequest[]> {
  return db.selectFrom('notebook_requests').select(HEAD).where('id', '=', anyOf(ids)).execute();
}

export function getRequest(db: Db, id: string): Promise<NotebookRequest> {
  return db.selectFrom('notebook_requests').select(HEAD).where('id', '=', id).executeTakeFirstOrThrow();
}

/** Gives the request under this id: the new one, or the one that was there first. */
export async function claimRequest(
  db: Db,
  id: string,
  shopId: string | null,
  job: NotebookJob,
): Promise<NotebookRequest> {
  const notebook_id = 'notebook_id' in job ? job.notebook_id : null;
  await db
    .insertInto('notebook_requests')
    .values({
      id,
      shop_id: shopId,
      kind: job.kind,
      notebook_id,
      job: JSON.stringify(job),
      job_hash: hashOfJob(job),
    })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  return getRequest(db, id);
}

/** Begins the next round of a closed request. Unless `afresh`, it keeps the note, and so sends nothing twice. */
export async function reopenRequest(
  db: Db,
  { id, round }: NotebookRound,
  { afresh = false } = {},
): Promise<NotebookRequest> {
  await db
    .updateTable('notebook_requests')
    .set({
      round: round + 1,
      status: 'working',
      result: null,
      error: null,
      error_told: false,
      started_at: sql`now()`,
    })
    .$if(afresh, (query) => query.set({ note: null, noted_at: null }))
    .where((row) => row.and({ id, round }))
    .where('status', '!=', 'working')
    .where('job', 'is not', null)
    .execute();
  return getRequest(db, id);
}

export async function markErrorTold(db: Db, { id, round }: NotebookRound): Promise<void> {
  await db
    .updateTable('notebook_requests')
    .set({ error_told: true })
    .where((row) => row.and({ id, round }))
    .execute();
}

/** Undefined once this round is over. */
export function findOpenJob(
  db: Db,
  { id, round }: NotebookRound,
): Promise<(Pick<Row, 'note' | 'noted_at'> & { job: NotebookJob }) | undefined> {
  return db
    .selectFrom('notebook_requests')
    .select(['job', 'note', 'noted_at'])
    .where((row) => row.and({ id, round, status: 'working' }))
    .$narrowType<{ job: NotNull }>()
    .executeTakeFirst();
}

function updateOpen(
  db: Db,
  { id, round }: NotebookRound,
  changes: UpdateObject<Tables, 'notebook_requests'>,
) {
  return db
    .updateTable('notebook_requests')
    .set(changes)
    .where((row) => row.and({ id, round, status: 'working' }));
}

/** Compare-and-set: of all attempts at a request, this is true for one. */
export async function noteOnce(db: Db, key: NotebookRound, note: string | string[]): Promise<boolean> {
  const { numUpdatedRows } = await updateOpen(db, key, { note: JSON.stringify(note), noted_at: sql`now()` })
    .where('noted_at', 'is', null)
    .executeTakeFirstOrThrow();
  return numUpdatedRows > 0n;
}

/** A later receipt takes the place of an earlier one. */
export async function keepReceipt(db: Db, key: NotebookRound, receipt: Receipt): Promise<void> {
  const note = sql<string>`json_build_object('sent', coalesce(note -> 'sent', note), 'receipt', ${JSON.stringify(receipt)}::json)`;
  await updateOpen(db, key, { note }).execute();
}

export async function finishRequest(db: Db, key: NotebookRound, result: object): Promise<void> {
  const job = sql<string | null>`case when kind <> 'add' then job end`;
  await updateOpen(db, key, { status: 'done', result: JSON.stringify(result), job }).execute();
}

export async function failRequest(db: Db, key: NotebookRound, error: Failure): Promise<void> {
  await updateOpen(db, key, { status: 'failed', error: JSON.stringify(error) }).execute();
}

/**
 * Erases what closed requests held. The row stays, done and with no result, so that its request id can never send
 * anything again. Guidance has a lifetime of its own.
 */
export async function eraseRequests(db: Db, before: Date): Promise<void> {
  await db
    .updateTable('notebook_requests')
    .set({ status: 'done', job: null, note: null, result: null, error: null, error_told: false })
    .where('started_at', '<', before)
    .where('status', '!=', 'working')
    .where('id', 'not like', 'guidance-%')
    .where((row) => row.or([row('job', 'is not', null), row('result', 'is not', null)]))
    .execute();
}

/** The other requests, of any shop, that have sent a source to this notebook since then. */
export function addsSentSince(
  db: Db,
  id: string,
  notebookId: string,
  since: Date,
): Promise<Pick<Row, 'status'>[]> {
  return db
    .selectFrom('notebook_requests')
    .select('status')
    .where((row) => row.and({ kind: 'add', notebook_id: notebookId }))
    .where('id', '!=', id)
    .where('noted_at', '>', since)
    .execute();
}

/** The id of the cached playbook answer for each kind of finding in a report. */
export function guidanceIds(
  shopId: string,
  notebookId: string,
  report: ItemFacts[],
): Map<FindingCode, string> {
  const found = new Set(report.flatMap(({ findings }) => findings.map(({ code }) => code)));
  const codes = FindingCode.options.filter((code) => found.has(code));
  return new Map(codes.map((code) => [code, workflowIdOf('guidance', shopId, `${notebookId} ${code}`)]));
}

export function openGuidanceRequests(db: Db): Promise<NotebookRequest[]> {
  return db
    .selectFrom('notebook_requests')
    .select(HEAD)
    .where('status', '=', 'working')
    .where('id', 'like', 'guidance-%')
    .execute();
}
