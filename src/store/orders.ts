import { formatTime } from '../domain/common/time.js';
import type { OrderEvidence } from '../domain/orders/order.js';
import type { Shop } from '../domain/shops/shop.js';
import { anyOf, type Db } from './db.js';
import type { Tables } from './tables.js';

export type StoredOrder = Tables['orders'];

export function findOrder(db: Db, shopId: string, orderId: string): Promise<StoredOrder | undefined> {
  return db
    .selectFrom('orders')
    .selectAll()
    .where('shop_id', '=', shopId)
    .where('order_id', '=', orderId)
    .executeTakeFirst();
}

export async function setSnooze(db: Db, order: StoredOrder): Promise<void> {
  await db
    .updateTable('orders')
    .set({ snoozed_until: order.snoozed_until, snooze_reason: order.snooze_reason })
    .where('shop_id', '=', order.shop_id)
    .where('order_id', '=', order.order_id)
    .execute();
}

/** Loads the evidence of any number of orders in two statements, and gives a look-up by order id. */
export async function loadEvidence(
  db: Db,
  shop: Shop,
  orderIds: string[],
): Promise<(orderId: string) => OrderEvidence> {
  const [lines, events] = await Promise.all([
    db
      .selectFrom('order_lines as line')
      // By key, whatever the statistics say of the shop's stock.
      .leftJoinLateral(
        (query) =>
          query
            .selectFrom('stock')
            .select(['available', 'net_of_orders', 'counted_at'])
            .where('stock.shop_id', '=', shop.id)
            .whereRef('stock.sku', '=', 'line.sku')
            .limit(1)
            .as('counted'),
        (join) => join.onTrue(),
      )
      .select(['order_id', 'line.sku', 'name', 'quantity', 'available', 'net_of_orders', 'counted_at'])
      .where('line.shop_id', '=', shop.id)
      .where('order_id', '=', anyOf(orderIds))
      .orderBy('line.sku')
      .execute(),
    db
      .selectFrom('fulfilment_events')
      .select(['order_id', 'type', 'at', 'note'])
      .where('shop_id', '=', shop.id)
      .where('order_id', '=', anyOf(orderIds))
      .orderBy('at')
      .orderBy('type')
      .execute(),
  ]);
  return (orderId) => ({
    lines: lines
      .filter((line) => line.order_id === orderId)
      .map(({ order_id: _, ...line }) => ({
        ...line,
        net_of_orders: line.net_of_orders ?? false,
        counted_at: formatTime(line.counted_at, shop.time_zone),
      })),
    events: events
      .filter((event) => event.order_id === orderId)
      .map(({ type, at, note }) => ({ type, at: formatTime(at, shop.time_zone), note })),
  });
}

export async function setAside(db: Db, { shop_id, order_id }: StoredOrder): Promise<void> {
  await db
    .updateTable('orders')
    .set({ absent: true })
    .where((where) => where.and({ shop_id, order_id }))
    .execute();
}
