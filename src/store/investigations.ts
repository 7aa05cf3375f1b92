import { type Insertable, type Selectable, sql, type UpdateObject } from 'kysely';
import type { Reason } from '../domain/common/reasons.js';
import { EXPIRABLE, OPEN, type Status } from '../domain/investigations/status.js';
import { SYSTEM } from './audit.js';
import { anyOf, countAll, type Db } from './db.js';
import type { Tables } from './tables.js';

export interface InvestigationKey {
  shop_id: string;
  workflow_id: string;
}

export type StoredInvestigation = Selectable<Tables['investigations']>;

const HEAD = [
  'workflow_id',
  'shop_id',
  'request_id',
  'request_hash',
  'auto_resume',
  'status',
  'order_ids',
  'report_digest',
  'decision',
  'approver_id',
  'rounds',
  'criteria',
  'reason',
  'sweep_id',
  'created_at',
  'expires_at',
  'pruned_at',
] as const;

/** The row without its report: cheap enough to poll. */
export type InvestigationHead = Pick<StoredInvestigation, (typeof HEAD)[number]>;

function byKey(db: Db, key: InvestigationKey) {
  return db
    .selectFrom('investigations')
    .where('shop_id', '=', key.shop_id)
    .where('workflow_id', '=', key.workflow_id);
}

export function findHead(db: Db, key: InvestigationKey): Promise<InvestigationHead | undefined> {
  return byKey(db, key).select(HEAD).executeTakeFirst();
}

/** Holds the status and the round as they are, to the end of the transaction. */
export function lockRound(
  tx: Db,
  key: InvestigationKey,
): Promise<Pick<InvestigationHead, 'status' | 'rounds'> | undefined> {
  return byKey(tx, key).select(['status', 'rounds']).forNoKeyUpdate().executeTakeFirst();
}

/** A report that was frozen before there were signs has none. */
const UNRANKED = { fulfiller: null, signs: [], signs_lack: [], priority: 'normal', priority_signs: [] };

export async function findInvestigation(
  db: Db,
  key: InvestigationKey,
): Promise<StoredInvestigation | undefined> {
  const row = await byKey(db, key).selectAll().executeTakeFirst();
  return row && { ...row, report: row.report?.map((item) => ({ ...UNRANKED, ...item })) ?? null };
}

/** Gives undefined if the request id was claimed before. */
export function claimInvestigation(
  db: Db,
  row: Insertable<Tables['investigations']>,
  actor: string,
): Promise<InvestigationHead | undefined> {
  return db
    .with('claimed', (query) =>
      query
        .insertInto('investigations')
        .values(row)
        .onConflict((conflict) => conflict.doNothing())
        .returning(HEAD),
    )
    .with(
      'logged',
      () => sql`(
      insert into audit_log (shop_id, workflow_id, actor, action)
      select shop_id, workflow_id, ${actor}, status from claimed
    )`,
    )
    .selectFrom('claimed')
    .selectAll()
    .executeTakeFirst();
}

export interface Move {
  from: readonly Status[];
  to: Status;
  set?: UpdateObject<Tables, 'investigations'>;
  actor?: string;
  /** For the timeline. */
  reason?: Reason;
}

/**
 * The one compare-and-set through which every status changes, with its audit entry.
 * Gives whether this call made the move, and the status that now stands.
 */
export async function move(
  db: Db,
  key: InvestigationKey,
  { from, to, set, actor = SYSTEM, reason }: Move,
): Promise<{ moved: boolean; status: Status }> {
  const moved = await db
    .with('moved', (query) =>
      query
        .updateTable('investigations')
        .set({ expires_at: null, ...set, status: to })
        .where('shop_id', '=', key.shop_id)
        .where('workflow_id', '=', key.workflow_id)
        .where('status', '=', anyOf(from))
        .returning(['shop_id', 'workflow_id', 'status']),
    )
    .with(
      'logged',
      () => sql`(
      insert into audit_log (shop_id, workflow_id, actor, action, reason)
      select shop_id, workflow_id, ${actor}, status, ${reason ?? null}::jsonb from moved
    )`,
    )
    .selectFrom('moved')
    .select('status')
    .executeTakeFirst();
  if (moved) return { moved: true, status: to };
  // No row means that the database was restored to a time before this investigation.
  return { moved: false, status: (await findHead(db, key))?.status ?? 'failed' };
}

/** Ticketing, a cancel and expiry all compete for the row, and one of them wins. */
export async function beginTicketing(db: Db, key: InvestigationKey): Promise<Status> {
  const set = { rounds: sql<number>`rounds + 1`, reason: null };
  return (await move(db, key, { from: ['approved', 'blocked'], to: 'ticketing', set })).status;
}

export async function markFailed(
  db: Db,
  key: InvestigationKey,
  reason: Reason,
  from = OPEN,
  also: Move['set'] = {},
): Promise<Status> {
  const set = { ...also, reason: JSON.stringify(reason) };
  return (await move(db, key, { from, to: 'failed', set, reason })).status;
}

export async function markExpired(db: Db, key: InvestigationKey): Promise<Status> {
  return (await move(db, key, { from: EXPIRABLE, to: 'expired' })).status;
}

/** Says what ticketing waits for, or with null that it waits no longer. */
export async function noteDelay(
  db: Db,
  { workflow_id }: InvestigationKey,
  delay: Reason | null,
): Promise<void> {
  const row = db
    .updateTable('investigations')
    .where((where) => where.and({ workflow_id, status: 'ticketing' }));
  await row.set({ reason: delay && JSON.stringify(delay) }).execute();
}

/** Blocked investigations whose tickets have all been confirmed since. */
export function noLongerBlocked(db: Db): Promise<{ workflow_id: string }[]> {
  return db
    .selectFrom('investigations')
    .select('workflow_id')
    .where('status', '=', 'blocked')
    .where('reason', 'is', null)
    .execute();
}

export async function pageOfInvestigations(
  db: Db,
  shopId: string,
  { status, order_id, limit, offset }: { status?: Status; order_id?: string; limit: number; offset: number },
): Promise<{ total: number; rows: InvestigationHead[] }> {
  let chosen = db.selectFrom('investigations').where('shop_id', '=', shopId);
  if (status) chosen = chosen.where('status', '=', status);
  if (order_id) chosen = chosen.where(sql<boolean>`${order_id} = any(order_ids)`);
  const [{ total }, rows] = await Promise.all([
    chosen.select(countAll.as('total')).executeTakeFirstOrThrow(),
    chosen
      .select(HEAD)
      .orderBy('created_at', 'desc')
      .orderBy('workflow_id')
      .limit(limit)
      .offset(offset)
      .execute(),
  ]);
  return { total, rows };
}

/** The next open investigations of every shop, for the reconciler's round. */
export function openInvestigations(db: Db, afterId: string, limit: number): Promise<InvestigationHead[]> {
  return db
    .selectFrom('investigations')
    .select(HEAD)
    .where('status', '=', anyOf(OPEN))
    .where('workflow_id', '>', afterId)
    .orderBy('workflow_id')
    .limit(limit)
    .execute();
}

export function investigationsOfSweep(
  db: Db,
  key: { shop_id: string; sweep_id: string },
): Promise<InvestigationHead[]> {
  return db
    .selectFrom('investigations')
    .select(HEAD)
    .where('shop_id', '=', key.shop_id)
    .where('sweep_id', '=', key.sweep_id)
    .orderBy('request_id')
    .execute();
}

export function countOpen(db: Db): Promise<{ shop_id: string; status: Status; count: number }[]> {
  return db
    .selectFrom('investigations')
    .select(['shop_id', 'status', countAll.as('count')])
    .where('status', '=', anyOf(OPEN))
    .groupBy(['shop_id', 'status'])
    .orderBy('shop_id')
    .orderBy('status')
    .execute();
}

export function owedCancels(db: Db, limit: number): Promise<InvestigationKey[]> {
  return db
    .selectFrom('investigations')
    .select(['shop_id', 'workflow_id'])
    .where(sql<boolean>`cancel_owed`)
    .limit(limit)
    .execute();
}

export async function markCancelDelivered(db: Db, { shop_id, workflow_id }: InvestigationKey): Promise<void> {
  await db
    .updateTable('investigations')
    .set({ cancel_owed: false })
    .where((where) => where.and({ shop_id, workflow_id }))
    .execute();
}
