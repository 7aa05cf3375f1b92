// An order's standing in SQL, for lists. It must agree with `domain/orders/standing.ts`.
import { type RawBuilder, type SqlBool, sql } from 'kysely';
import { startOfDay } from '../domain/common/time.js';
import type { LeftOut, Period } from '../domain/orders/criteria.js';
import { paymentCutoff } from '../domain/orders/due.js';
import type { PaidOrder } from '../domain/orders/order.js';
import type { Shop } from '../domain/shops/shop.js';
import { anyOf, countAll, type Db } from './db.js';

type Condition = RawBuilder<SqlBool>;

/** A place in the list, which is sorted by payment time and then by id. */
export type Position = Pick<PaidOrder, 'paid_at' | 'order_id'>;

export function paidAt(shop: Shop): RawBuilder<Date> {
  return shop.use_order_time ? sql`coalesce(orders.paid_at, orders.created_at)` : sql`orders.paid_at`;
}

const isOpen = (shop: Shop): Condition => sql`orders.shop_id = ${shop.id} and status = 'paid' and not absent`;

/** Shipped, cancelled or absent, so that its ticket is resolved. */
export const isOver: Condition = sql`status in ('shipped', 'cancelled') or (status = 'paid' and absent)`;

/** Open, paid within the period, and past its due time. Snoozes and exemptions are not yet applied. */
function isLate(shop: Shop, { paid_from, paid_to, as_of }: Period): Condition {
  const paid = paidAt(shop);
  const pastThreshold = sql`${paid} < ${paymentCutoff(shop, as_of)}`;
  const conditions = [
    isOpen(shop),
    sql`${paid} is not null`,
    shop.use_ship_by ? sql`coalesce(ship_by < ${as_of}, ${pastThreshold})` : pastThreshold,
    ...(paid_from ? [sql`${paid} >= ${startOfDay(paid_from, shop.time_zone)}`] : []),
    ...(paid_to ? [sql`${paid} < ${startOfDay(paid_to, shop.time_zone, 1)}`] : []),
  ];
  return sql`${sql.join(conditions, sql` and `)}`;
}

const raisesAlarm = ({ as_of }: Period): Condition =>
  sql`exemption is null and (snoozed_until is null or snoozed_until <= ${as_of})`;

export const isOverdue = (shop: Shop, period: Period): Condition =>
  sql`${isLate(shop, period)} and ${raisesAlarm(period)}`;

const isAfter = (shop: Shop, position: Position): Condition =>
  sql`(${paidAt(shop)}, order_id) > (${position.paid_at}, ${position.order_id})`;

export interface OverdueCounts {
  total: number;
  /** How many come after the given position. */
  remaining: number;
  leftOut: LeftOut;
}

export async function countOverdue(
  db: Db,
  shop: Shop,
  period: Period,
  after?: Position,
): Promise<OverdueCounts> {
  const count = (condition: Condition): RawBuilder<number> =>
    sql`(count(*) filter (where ${condition}))::int`;
  const { alarms, late, exempt, passed, no_payment_time } = await db
    .selectFrom('orders')
    .select([
      countAll.as('late'),
      count(raisesAlarm(period)).as('alarms'),
      count(sql`exemption is not null`).as('exempt'),
      (after ? count(sql`${raisesAlarm(period)} and not ${isAfter(shop, after)}`) : sql.lit(0)).as('passed'),
      sql<number>`(
        select count(*)::int from orders where ${isOpen(shop)} and exemption is null and ${paidAt(shop)} is null
      )`.as('no_payment_time'),
    ])
    .where(isLate(shop, period))
    .executeTakeFirstOrThrow();
  return {
    total: alarms,
    remaining: alarms - passed,
    leftOut: { no_payment_time, snoozed: late - alarms - exempt, exempt },
  };
}

export interface Slice {
  limit?: number;
  offset?: number;
  after?: Position;
  /** Only these orders. */
  among?: string[];
}

export function selectOverdue(db: Db, shop: Shop, period: Period, slice: Slice): Promise<PaidOrder[]> {
  let query = db
    .selectFrom('orders')
    .selectAll()
    // Being the later column of that name, it takes the place of the stored time.
    .select(paidAt(shop).as('paid_at'))
    .$narrowType<{ paid_at: Date }>()
    .where(isOverdue(shop, period))
    .orderBy(paidAt(shop))
    .orderBy('order_id');
  if (slice.after) query = query.where(isAfter(shop, slice.after));
  if (slice.among) query = query.where('order_id', '=', anyOf(slice.among));
  if (slice.limit) query = query.limit(slice.limit);
  if (slice.offset) query = query.offset(slice.offset);
  return query.execute();
}

/** How many overdue orders were paid each whole number of days before `as_of`. */
export function countByAge(db: Db, shop: Shop, period: Period): Promise<{ days: number; count: number }[]> {
  const days = sql<number>`floor(extract(epoch from ${period.as_of} - ${paidAt(shop)}) / 86400)::int`;
  return db
    .selectFrom('orders')
    .select([days.as('days'), countAll.as('count')])
    .where(isOverdue(shop, period))
    .groupBy('days')
    .execute();
}
