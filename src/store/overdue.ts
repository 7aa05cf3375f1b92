// An order's standing in SQL, for lists. It must agree with `domain/orders/standing.ts`.

import { type RawBuilder, type SqlBool, sql } from 'kysely';
import { startOfDay } from '../domain/common/time.js';
import type { LeftOut, LeftOutReason, OverdueSort, Period } from '../domain/orders/criteria.js';
import { dueAt, paymentCutoff } from '../domain/orders/due.js';
import type { Order, PaidOrder } from '../domain/orders/order.js';
import { asPaid } from '../domain/orders/standing.js';
import { methodsThatShip, type Shop } from '../domain/shops/shop.js';
import { anyOf, countAll, type Db } from './db.js';

type Condition = RawBuilder<SqlBool>;

/** A place in the list, which is sorted by payment time and then by id. */
export type Position = Pick<PaidOrder, 'paid_at' | 'order_id'>;

/** The index of open orders has no payment method, so it is not asked for where the shop has named none. */
function hasMethodThatShips(shop: Shop, when: 'before_payment' | 'after_payment'): Condition {
  const methods = methodsThatShip(shop, when);
  return methods.length > 0
    ? sql`coalesce(orders.terms = 'other_method' and orders.payment_method = ${anyOf(methods)}, false)`
    : sql`false`;
}

const hasCountedTerms = (shop: Shop): Condition =>
  sql`(coalesce(orders.terms = any(${shop.also_count}), false) or ${hasMethodThatShips(shop, 'before_payment')})`;

/** When the order's clock starts, as `asPaid` has it; and failing that, the first of these other times. */
function startOr(shop: Shop, others: string[]): RawBuilder<Date> {
  const paid =
    shop.also_count.length + methodsThatShip(shop, 'before_payment').length > 0
      ? sql`coalesce(case when ${hasCountedTerms(shop)} then orders.created_at end, orders.paid_at)`
      : sql`orders.paid_at`;
  const times = [
    sql`greatest(${paid}, orders.opens_at)`,
    ...others.map((column) => sql.id('orders', column)),
  ];
  return sql`coalesce(${sql.join(times)})`;
}

/** The time that the shop's threshold counts from. */
export const paidAt = (shop: Shop): RawBuilder<Date> =>
  startOr(shop, shop.use_order_time ? ['created_at'] : []);

/** The `paid_at` of a listed order, which lists are sorted by. The index `orders_open` holds it. */
export const listedAt = (shop: Shop): RawBuilder<Date> =>
  startOr(shop, ['created_at', 'ship_by', 'line_ship_by']);

export const AWAITS_SHIPPING: Condition = sql`(orders.status = 'paid' or orders.status = 'unpaid' and orders.terms is not null)`;

export const isOpen = (shopId: string): Condition =>
  sql`orders.shop_id = ${shopId} and ${AWAITS_SHIPPING} and not absent`;

export const isCounted = (shop: Shop): Condition => sql`(status = 'paid' or ${hasCountedTerms(shop)})`;

/** Shipped, cancelled or gone from the shop, so that its ticket is resolved. */
export const isOver: Condition = sql`(status in ('shipped', 'cancelled') or absent) and not withdrawn`;

export const FULFILLER: RawBuilder<string | null> = sql`coalesce(orders.fulfiller, orders.line_fulfiller)`;

/** An order whose lines have several fulfillers waits at each of them. */
const waitsAt = (fulfiller: string): Condition => sql`(${FULFILLER} = ${fulfiller} or ${fulfiller} in (
  select fulfiller from order_lines where shop_id = orders.shop_id and order_id = orders.order_id and quantity > 0
))`;

/** Inside `coalesce` this is one hashed look-up, and never a join that stale statistics could spoil. */
const hasTicket = (shop: Shop): Condition =>
  sql`orders.order_id in (select order_id from tickets where shop_id = ${shop.id} and delivery <> 'pending' and resolved_at is null)`;

/** Null for an order that has no time to count from, and no ship-by. */
function isPastDue(shop: Shop, asOf: Date): Condition {
  const pastThreshold = sql<SqlBool>`${paidAt(shop)} < ${paymentCutoff(shop, asOf)}`;
  const stated = [
    ...(shop.line_ship_by ? [sql`line_ship_by`] : []),
    ...(shop.use_ship_by ? [sql`ship_by`] : []),
  ];
  return stated.length > 0
    ? sql`coalesce(coalesce(${sql.join(stated)}) < ${asOf}, ${pastThreshold})`
    : pastThreshold;
}

/** Open, paid within the period, and past its due time. Snoozes and exemptions are not yet applied. */
function isLate(shop: Shop, { paid_from, paid_to, as_of, fulfiller, search, ticketed }: Period): Condition {
  const paid = listedAt(shop);
  const conditions = [
    isOpen(shop.id),
    isCounted(shop),
    isPastDue(shop, as_of),
    ...(paid_from ? [sql`${paid} >= ${startOfDay(paid_from, shop.time_zone)}`] : []),
    ...(paid_to ? [sql`${paid} < ${startOfDay(paid_to, shop.time_zone, 1)}`] : []),
    ...(fulfiller ? [waitsAt(fulfiller)] : []),
    ...(search ? [sql`strpos(lower(orders.order_id), lower(${search} collate "C")) > 0`] : []),
    ...(ticketed === undefined ? [] : [sql`coalesce(${hasTicket(shop)}, false) = ${ticketed}`]),
  ];
  return sql`${sql.join(conditions, sql` and `)}`;
}

const raisesAlarm = ({ as_of }: Period): Condition =>
  sql`exemption is null and (snoozed_until is null or snoozed_until <= ${as_of})`;

export const isOverdue = (shop: Shop, period: Period): Condition =>
  sql`${isLate(shop, period)} and ${raisesAlarm(period)}`;

const isAfter = (shop: Shop, position: Position): Condition =>
  sql`(${listedAt(shop)}, order_id) > (${position.paid_at}, ${position.order_id})`;

/** Open, and neither late nor in time, since the shop's rule cannot tell. */
const isUnjudged = (shop: Shop, { as_of }: Period): Condition => sql`
  ${isOpen(shop.id)} and (orders.paid_at is null or status = 'unpaid')
  and not (status = 'unpaid' and ${hasMethodThatShips(shop, 'after_payment')})
  and (not ${isCounted(shop)} or (${isPastDue(shop, as_of)}) is null)`;

/** The late and the unjudged orders, each with the `reason` for leaving it out. An overdue order has none. */
function withReasons(shop: Shop, period: Period, columns: RawBuilder<unknown>): RawBuilder<unknown> {
  const exempt = sql`when exemption = 'out_of_sight' then exemption when exemption is not null then 'exempt'`;
  return sql`(
    select ${columns}, case ${exempt} when snoozed_until > ${period.as_of} then 'snoozed' end as reason
    from orders where ${isLate(shop, period)}
    union all
    select ${columns}, case ${exempt} when ${isCounted(shop)} then 'no_payment_time' else terms end
    from orders where ${isUnjudged(shop, period)}
  ) as orders`;
}

export interface OverdueCounts {
  total: number;
  /** How many come after the given position. */
  remaining: number;
  leftOut: LeftOut;
}

const METHODS_NAMED = 10;

async function countByMethod(db: Db, shop: Shop, period: Period): Promise<LeftOut['methods']> {
  const { rows } = await sql<{ name: string; count: number }>`
    select payment_method as name, count(*)::int from ${withReasons(shop, period, sql`payment_method`)}
    where reason = 'other_method' group by 1 order by 2 desc, 1 limit ${METHODS_NAMED}
  `.execute(db);
  return rows;
}

export async function countOverdue(
  db: Db,
  shop: Shop,
  period: Period,
  after?: Position,
): Promise<OverdueCounts> {
  const isAhead = sql`${after ? isAfter(shop, after) : sql`true`} as is_ahead`;
  const { rows } = await sql<{ reason: LeftOutReason | null; count: number; ahead: number }>`
    select reason, count(*)::int, (count(*) filter (where is_ahead))::int as ahead
    from ${withReasons(shop, period, isAhead)} group by reason order by reason
  `.execute(db);
  const overdue = rows.find(({ reason }) => reason === null);
  const leftOut: LeftOut = { no_payment_time: 0, snoozed: 0, exempt: 0 };
  for (const { reason, count } of rows) if (reason) leftOut[reason] = count;
  if (leftOut.other_method) leftOut.methods = await countByMethod(db, shop, period);
  return { total: overdue?.count ?? 0, remaining: overdue?.ahead ?? 0, leftOut };
}

/** The orders that `countOverdue` counts as left out, oldest first. */
export async function selectLeftOut(
  db: Db,
  shop: Shop,
  period: Period,
  { reason, limit, offset = 0 }: { reason?: LeftOutReason; limit: number; offset?: number },
): Promise<(Order & { reason: LeftOutReason })[]> {
  const { rows } = await sql<Order & { reason: LeftOutReason }>`
    select * from ${withReasons(shop, period, sql`*`)} where reason = coalesce(${reason ?? null}, reason)
    order by ${listedAt(shop)}, order_id limit ${limit} offset ${offset}
  `.execute(db);
  return rows;
}

export interface Slice {
  limit?: number;
  offset?: number;
  after?: Position;
  /** Other orders than by payment go with `offset`, and never with `after`. */
  sort?: OverdueSort;
  /** Only these orders. */
  among?: string[];
  /** Only those that are past a ship-by date, or are promised to arrive before this time. */
  urgentBefore?: Date;
  /** Only those that were paid by then, and not yet due. */
  notDueAt?: Date;
}

export async function selectOverdue(db: Db, shop: Shop, period: Period, slice: Slice): Promise<PaidOrder[]> {
  const direction = slice.sort === 'newest' ? 'desc' : 'asc';
  const sorted = db
    .selectFrom('orders')
    .selectAll()
    .$if(slice.sort === 'amount', (all) => all.orderBy(sql`amount desc nulls last`))
    .orderBy(listedAt(shop), direction)
    .orderBy('order_id', direction);
  let query = sorted.where(isOverdue(shop, period));
  if (slice.after) query = query.where(isAfter(shop, slice.after));
  if (slice.among) query = query.where('order_id', '=', anyOf(slice.among));
  if (slice.urgentBefore)
    query = query.where(
      sql<SqlBool>`(least(ship_by, line_ship_by) < ${period.as_of} or deliver_by <= ${slice.urgentBefore})`,
    );
  if (slice.notDueAt)
    query = query
      .where(sql<SqlBool>`coalesce(${paidAt(shop)} <= ${slice.notDueAt}, true)`)
      .where(sql<SqlBool>`not ${isPastDue(shop, slice.notDueAt)}`);
  if (slice.limit) query = query.limit(slice.limit);
  if (slice.offset) query = query.offset(slice.offset);
  // A search passes over most of the backlog, which is quick only while the index alone is read.
  if (period.search && slice.limit) {
    const ids = query.clearSelect().select('order_id');
    query = sorted.where('shop_id', '=', shop.id).where(sql<SqlBool>`order_id = any(array${ids})`);
  }
  return (await query.execute()).flatMap((order) => asPaid(shop, order) ?? []);
}

/** How many overdue orders were paid each whole number of days before `as_of`. */
export function countByAge(db: Db, shop: Shop, period: Period): Promise<{ days: number; count: number }[]> {
  const days = sql<number>`floor(extract(epoch from ${period.as_of} - ${listedAt(shop)}) / 86400)::int`;
  return db
    .selectFrom('orders')
    .select([days.as('days'), countAll.as('count')])
    .where(isOverdue(shop, period))
    .groupBy('days')
    .execute();
}

export async function countByFulfiller(
  db: Db,
  shop: Shop,
  period: Period,
): Promise<Map<string | null, number>> {
  const overdue = db.selectFrom('orders').where(isOverdue(shop, period));
  const rows = await overdue
    .select([FULFILLER.as('name'), countAll.as('count')])
    .groupBy('name')
    .execute();
  return new Map(rows.map(({ name, count }) => [name, count]));
}

/** The orders that are not yet due at `as_of`, and will be overdue within so long. The soonest come first. */
export async function selectDueSoon(
  db: Db,
  shop: Shop,
  period: Period,
  withinMs: number,
): Promise<(PaidOrder & { due_at: Date })[]> {
  // One millisecond more, since an order is overdue only strictly after its due time.
  const as_of = new Date(period.as_of.getTime() + withinMs + 1);
  const orders = await selectOverdue(db, shop, { ...period, as_of }, { notDueAt: period.as_of });
  return orders
    .map((order) => ({ ...order, due_at: dueAt(shop, order) }))
    .sort((a, b) => +a.due_at - +b.due_at);
}

export async function countOpenOrders(db: Db, shopId: string): Promise<number> {
  return (
    await db.selectFrom('orders').select(countAll.as('count')).where(isOpen(shopId)).executeTakeFirstOrThrow()
  ).count;
}
