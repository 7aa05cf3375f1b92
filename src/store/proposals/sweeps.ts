import { type Selectable, sql } from 'kysely';
import type { Reason } from '../../domain/common/reasons.js';
import type { SweepCounts, SweepFocus, SweepStatus } from '../../domain/investigations/sweep.js';
import type { Period } from '../../domain/orders/criteria.js';
import { OPEN } from '../../domain/proposals/status.js';
import type { Shop } from '../../domain/shops/shop.js';
import { countAll, type Db } from '../db.js';
import { isOverdue, listedAt } from '../orders/overdue.js';
import type { Tables } from '../tables.js';

export interface SweepKey {
  shop_id: string;
  sweep_id: string;
}

export type StoredSweep = Selectable<Tables['sweeps']>;

/** Gives whether it is new. */
export async function claimSweep(
  db: Db,
  key: SweepKey,
  requestId: string | null,
  { priority, fulfiller, chase = false }: SweepFocus,
): Promise<boolean> {
  const claimed = await db
    .insertInto('sweeps')
    .values({ ...key, request_id: requestId, priority, fulfiller, chase })
    .onConflict((conflict) => conflict.doNothing())
    .returning('sweep_id')
    .executeTakeFirst();
  return claimed !== undefined;
}

export function findSweep(db: Db, { shop_id, sweep_id }: SweepKey): Promise<StoredSweep | undefined> {
  return db
    .selectFrom('sweeps')
    .selectAll()
    .where((where) => where.and({ shop_id, sweep_id }))
    .executeTakeFirst();
}

export async function finishSweep(
  db: Db,
  { shop_id, sweep_id }: SweepKey,
  { status, counts, reason }: { status: SweepStatus; counts?: SweepCounts; reason?: Reason },
): Promise<void> {
  await db
    .updateTable('sweeps')
    .set({ status, counts: counts && JSON.stringify(counts), reason: reason && JSON.stringify(reason) })
    .where((where) => where.and({ shop_id, sweep_id, status: 'running' }))
    .execute();
}

export async function pageOfSweeps(
  db: Db,
  shopId: string,
  limit: number,
  offset: number,
): Promise<{ total: number; rows: StoredSweep[] }> {
  const all = db.selectFrom('sweeps').where('shop_id', '=', shopId);
  const [{ total }, rows] = await Promise.all([
    all.select(countAll.as('total')).executeTakeFirstOrThrow(),
    all.selectAll().orderBy('created_at', 'desc').limit(limit).offset(offset).execute(),
  ]);
  return { total, rows };
}

export function runningSweeps(db: Db): Promise<StoredSweep[]> {
  return db.selectFrom('sweeps').selectAll().where('status', '=', 'running').execute();
}

/** Held to the end of the transaction, so that two sweeps cannot take the same order. */
export async function lockSweeps(tx: Db, shopId: string): Promise<void> {
  await sql`select pg_advisory_xact_lock(hashtext(${`sweep ${shopId}`}))`.execute(tx);
}

export interface SweptOrder {
  order_id: string;
  /** Null for an order that nobody has dealt with. */
  left_out: 'ticketed' | 'in_progress' | 'turned_down' | null;
}

/** Every overdue order, oldest payment first, with why a sweep should leave it out. */
export async function sweepOrders(
  db: Db,
  shop: Shop,
  period: Period,
  turnedDownSince: Date,
): Promise<SweptOrder[]> {
  const ofShop = sql`shop_id = ${shop.id} and kind = 'investigation'`;
  const { rows } = await sql<SweptOrder>`
    select order_id, case
      when order_id in (
        select order_id from tickets where shop_id = ${shop.id}
      ) then 'ticketed'
      when order_id in (
        select id from proposals, unnest(item_ids) as id where ${ofShop} and status = any(${OPEN}) and not exists (
          select from outcomes where workflow_id = proposals.workflow_id and item_id = id and outcome not in ('unknown', 'failed'))
      ) then 'in_progress'
      when order_id in (
        select item_id from proposals join outcomes using (workflow_id)
        where ${ofShop} and (decision->>'decided_at')::timestamptz > ${turnedDownSince}
          and outcome = 'not_approved'
      ) then 'turned_down'
    end as left_out
    from orders
    where ${isOverdue(shop, period)}
    order by ${listedAt(shop)}, order_id
  `.execute(db);
  return rows;
}
