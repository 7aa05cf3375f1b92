import { Priority, promiseLimit, signsOf } from '../../domain/history/signs.js';
import type { Period } from '../../domain/orders/criteria.js';
import { fulfillerOf, type PaidOrder } from '../../domain/orders/order.js';
import type { RankedOrder } from '../../domain/reports/report.js';
import type { Shop } from '../../domain/shops/shop.js';
import type { Db } from '../db.js';
import { loadHistory } from './history.js';
import {
  countOverdue,
  countUrgent,
  type OverdueCounts,
  type Position,
  type Slice,
  selectOverdue,
} from './overdue.js';

// Overdue orders with their signs. A priority is worked out here and not in SQL, so a list that is filtered or
// sorted by it reads every order that could match first.

export async function withSigns(db: Db, shop: Shop, orders: PaidOrder[], asOf: Date): Promise<RankedOrder[]> {
  if (orders.length === 0) return [];
  const history = await loadHistory(
    db,
    shop,
    [...new Set(orders.flatMap((order) => fulfillerOf(order) ?? []))],
    asOf,
  );
  return orders.map((order) => ({ order, ...signsOf(order, history, asOf, shop.time_zone) }));
}

export interface RankedSlice extends Slice {
  byPriority?: boolean;

  after?: Position & { priority?: Priority };
}

const CHUNKS = { first: 100, most: 5000 };

/** The first so many of one priority, oldest payment first. It ranks only as many orders as it takes to find them. */
async function firstWithPriority(
  db: Db,
  shop: Shop,
  period: Period,
  {
    priority,
    wanted,
    promiseLimit,
    ...slice
  }: Pick<Slice, 'after' | 'among' | 'sort'> & { priority: Priority; wanted: number; promiseLimit: Date },
): Promise<RankedOrder[]> {
  const urgency = { isHigh: priority === 'high', promiseLimit };
  const found: RankedOrder[] = [];
  for (let [offset, limit] = [0, Math.min(wanted, CHUNKS.most)]; found.length < wanted; ) {
    const orders = await selectOverdue(db, shop, period, { ...slice, urgency, offset, limit });
    const ranked = await withSigns(db, shop, orders, period.as_of);
    for (const each of ranked) if (urgency.isHigh || each.priority === priority) found.push(each);
    if (orders.length < limit) break;
    [offset, limit] = [offset + limit, Math.min(Math.max(4 * limit, CHUNKS.first), CHUNKS.most)];
  }
  return found.slice(0, wanted);
}

export async function findOverdue(
  db: Db,
  shop: Shop,
  period: Period,
  slice: RankedSlice,
): Promise<OverdueCounts & { orders: RankedOrder[] }> {
  const { after, among, byPriority, sort, offset = 0, limit = Infinity } = slice;
  const counts = await countOverdue(db, shop, period, after);
  if (counts.total === 0) return { ...counts, orders: [] };
  if (!byPriority && !period.priority)
    return {
      ...counts,
      orders: await withSigns(db, shop, await selectOverdue(db, shop, period, slice), period.as_of),
    };

  const narrowing = {
    among,
    sort,
    promiseLimit: promiseLimit(await loadHistory(db, shop, [], period.as_of), period.as_of),
  };
  const first = (priority: Priority, wanted: number, from?: Position): Promise<RankedOrder[]> =>
    firstWithPriority(db, shop, period, { ...narrowing, priority, wanted, after: from });
  const count = async (priority: Priority, from?: Position): Promise<number> =>
    priority === 'high'
      ? countUrgent(db, shop, period, { isHigh: true, promiseLimit: narrowing.promiseLimit }, from)
      : (await first(priority, Infinity, from)).length;

  const priorities = period.priority
    ? [period.priority]
    : Priority.options.slice(Priority.options.indexOf(after?.priority ?? 'high'));
  const orders: RankedOrder[] = [];
  for (const [place, priority] of priorities.entries())
    orders.push(...(await first(priority, offset + limit - orders.length, place === 0 ? after : undefined)));

  const total = period.priority ? await count(period.priority) : counts.total;
  let remaining = after ? 0 : total;
  for (const [place, priority] of after ? priorities.entries() : [])
    remaining += await count(priority, place === 0 ? after : undefined);
  return { total, remaining, leftOut: counts.leftOut, orders: orders.slice(offset) };
}
