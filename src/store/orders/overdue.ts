import type { Span } from '../../domain/common/time.js';
import { allOverdue } from '../../domain/orders/criteria.js';
import { lateFulfillers, withLateFulfillers } from './late-lines.js';
// An order's standing in SQL, for lists. It must agree with `domain/orders/standing.ts`.

import { type RawBuilder, type SqlBool, sql } from 'kysely';
import { startOfDay } from '../../domain/common/time.js';
import type { LeftOut, LeftOutReason, OverdueSort, Period } from '../../domain/orders/criteria.js';
import { dueAt, paymentCutoff } from '../../domain/orders/due.js';
import type { Order, PaidOrder } from '../../domain/orders/order.js';
import { asPaid } from '../../domain/orders/standing.js';
import { methodsThatShip, type Shop } from '../../domain/shops/shop.js';
import { anyOf, countAll, type Db } from '../db.js';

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

export const FULFILLER: RawBuilder<string | null> = sql`coalesce(orders.fulfiller, orders.line_fulfiller)`;

/** Inside `coalesce` this is one hashed look-up, and never a join that stale statistics could spoil. */
const hasTicket = (shop: Shop): Condition =>
  sql`orders.order_id in (select order_id from tickets where shop_id = ${shop.id} and resolved_at is null
    union all select item_id from outbox where shop_id = ${shop.id} and kind = 'investigation' and state = 'unknown')`;

const statedDates = (shop: Shop): RawBuilder<unknown>[] => [
  ...(shop.line_ship_by ? [sql`orders.line_ship_by`] : []),
  ...(shop.use_ship_by ? [sql`orders.ship_by`] : []),
];

/** Null for an order that has no time to count from, and no ship-by. */
export function isPastDue(shop: Shop, asOf: Date): Condition {
  const pastThreshold = sql<SqlBool>`${paidAt(shop)} < ${paymentCutoff(shop, asOf)}`;
  const stated = statedDates(shop);
  return stated.length > 0
    ? sql`coalesce(coalesce(${sql.join(stated)}) < ${asOf}, ${pastThreshold})`
    : pastThreshold;
}

export const fellDueIn = (shop: Shop, { from, to }: Span): Condition =>
  sql`${isPastDue(shop, to)} and not ${isPastDue(shop, from)}`;

/** Open, paid within the period, and past its due time. Snoozes and exemptions are not yet applied. */
function isLate(
  shop: Shop,
  { paid_from, paid_to, as_of, fulfiller, search, ticketed, due }: Period,
): Condition {
  const paid = listedAt(shop);
  const conditions = [
    isOpen(shop.id),
    isCounted(shop),
    isPastDue(shop, as_of),
    ...(paid_from ? [sql`${paid} >= ${startOfDay(paid_from, shop.time_zone)}`] : []),
    ...(paid_to ? [sql`${paid} < ${startOfDay(paid_to, shop.time_zone, 1)}`] : []),
    ...(due ? [fellDueIn(shop, due)] : []),
    ...(fulfiller ? [sql`${fulfiller} = any(${lateFulfillers(shop, as_of)})`] : []),
    ...(search ? [sql`strpos(lower(orders.order_id), lower(${search} collate "C")) > 0`] : []),
    ...(ticketed === undefined ? [] : [sql`coalesce(${hasTicket(shop)}, false) = ${ticketed}`]),
  ];
  return sql`${sql.join(conditions, sql` and `)}`;
}

/** For sorting alone: it takes business days for days. */
export function roughDueAt(shop: Shop): RawBuilder<Date> {
  const hours = shop.business_days === null ? shop.threshold_hours : 24 * shop.business_days;
  return sql`coalesce(${sql.join([...statedDates(shop), sql`${paidAt(shop)} + make_interval(secs => ${hours * 3600})`])})`;
}

export const raisesAlarm = ({ as_of }: Period): Condition =>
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

/** Only the orders that the rule cannot judge, which is all that warnings need. It does not read the backlog. */
export async function countUnjudged(db: Db, shop: Shop): Promise<LeftOut> {
  return (await countOverdue(db, shop, { ...allOverdue(new Date()), paid_to: '1970-01-01' })).leftOut;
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

/** An order's priority is high if it is past a ship-by date, or is promised to arrive before `promiseLimit`. */
export interface Urgency {
  isHigh: boolean;
  promiseLimit: Date;
}

const hasUrgency = ({ as_of }: Period, { isHigh, promiseLimit }: Urgency): Condition =>
  sql`coalesce(least(ship_by, line_ship_by) < ${as_of} or deliver_by < ${promiseLimit}, false) = ${isHigh}`;

export async function countUrgent(
  db: Db,
  shop: Shop,
  period: Period,
  urgency: Urgency,
  after?: Position,
): Promise<number> {
  const urgent = db.selectFrom('orders').where(isOverdue(shop, period)).where(hasUrgency(period, urgency));
  return (
    await (after ? urgent.where(isAfter(shop, after)) : urgent)
      .select(countAll.as('count'))
      .executeTakeFirstOrThrow()
  ).count;
}

export interface Slice {
  limit?: number;
  offset?: number;
  after?: Position;
  /** Other orders than by payment go with `offset`, and never with `after`. */
  sort?: OverdueSort;
  /** Only these orders. */
  among?: string[];
  /** Only those of high priority, or only the others. */
  urgency?: Urgency;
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
  if (slice.urgency) query = query.where(hasUrgency(period, slice.urgency));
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
  const orders = (await query.execute()).flatMap((order) => asPaid(shop, order) ?? []);
  return withLateFulfillers(db, shop, orders, period);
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

/** An order counts for each fulfiller that is late with it. */
export async function countByFulfiller(db: Db, shop: Shop, period: Period): Promise<Map<string, number>> {
  const { rows } = await sql<{ name: string; count: number }>`
    select name, count(*)::int from (
      select unnest(${lateFulfillers(shop, period.as_of)}) as name from orders where ${isOverdue(shop, period)}
    ) as late group by name
  `.execute(db);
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
