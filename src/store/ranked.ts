import { Priority, promiseLimit, signsOf } from '../domain/history/signs.js';
import type { Period } from '../domain/orders/criteria.js';
import { fulfillerOf, type PaidOrder } from '../domain/orders/order.js';
import type { RankedOrder } from '../domain/reports/report.js';
import type { Shop } from '../domain/shops/shop.js';
import type { Db } from './db.js';
import { loadHistory } from './history.js';
import { countOverdue, type OverdueCounts, type Position, type Slice, selectOverdue } from './overdue.js';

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

/** Ids compare byte by byte, as they do in the database. */
function compare(a: Position & { priority?: Priority }, b: typeof a, byPriority = false): number {
  const rank = ({ priority = 'high' }: typeof a): number =>
    byPriority ? Priority.options.indexOf(priority) : 0;
  return (
    rank(a) - rank(b) ||
    +a.paid_at - +b.paid_at ||
    Buffer.compare(Buffer.from(a.order_id), Buffer.from(b.order_id))
  );
}

export async function findOverdue(
  db: Db,
  shop: Shop,
  period: Period,
  slice: RankedSlice,
): Promise<OverdueCounts & { orders: RankedOrder[] }> {
  const { after, among, byPriority, sort, offset = 0, limit = Infinity } = slice;
  const needsAll = byPriority || period.priority;
  const urgentBefore =
    period.priority === 'high'
      ? promiseLimit(await loadHistory(db, shop, [], period.as_of), period.as_of)
      : undefined;
  const counting = countOverdue(db, shop, period, after);
  // A search that finds nothing would read the whole backlog twice.
  const findsNothing = period.search && (await counting).total === 0;
  const [counts, rows] = await Promise.all([
    counting,
    findsNothing ? [] : selectOverdue(db, shop, period, needsAll ? { among, sort, urgentBefore } : slice),
  ]);
  const ranked = await withSigns(db, shop, rows, period.as_of);
  if (!needsAll) return { ...counts, orders: ranked };

  const placed = ranked
    .filter(({ priority }) => priority === (period.priority ?? priority))
    .map((each) => ({
      each,
      paid_at: each.order.paid_at,
      order_id: each.order.order_id,
      priority: each.priority,
    }));
  if (byPriority) placed.sort((a, b) => compare(a, b, true));
  const rest = placed.filter((place) => !after || compare(place, after, byPriority) > 0);
  const orders = rest.slice(offset, offset + limit).map(({ each }) => each);
  return { total: placed.length, remaining: rest.length, leftOut: counts.leftOut, orders };
}
