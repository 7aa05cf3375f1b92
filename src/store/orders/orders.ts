import { sql } from 'kysely';
import { formatTime } from '../../domain/common/time.js';
import type { Order, OrderEvidence } from '../../domain/orders/order.js';
import { type Change, standingOf } from '../../domain/orders/standing.js';
import type { Shop } from '../../domain/shops/shop.js';
import { loadAnswers } from '../chases/answers.js';
import { anyOf, type Db } from '../db.js';
import { requestFollowUp } from '../tickets/follow-up-requests.js';
import { byOrder } from './by-order.js';

export async function findOrders(db: Db, shopId: string, orderIds: string[]): Promise<Order[]> {
  // A lateral join reads each by its key, whatever the planner's statistics say of the shop.
  const { rows } = await sql<Order>`
    select orders.* from unnest(${orderIds}::text[]) as id,
      lateral (select * from orders where shop_id = ${shopId} and order_id = id limit 1) as orders
  `.execute(db);
  return rows;
}

export async function findOrder(db: Db, shopId: string, orderId: string): Promise<Order | undefined> {
  return (await findOrders(db, shopId, [orderId]))[0];
}

/** Each beginning is one short walk along the key, however many orders the shop has. */
export async function ordersBeginningWith(
  db: Db,
  shopId: string,
  beginnings: string[],
  limit: number,
): Promise<Order[]> {
  const { rows } = await sql<Order>`
    select distinct on (order_id) orders.* from unnest(${beginnings}::text[]) as beginning, lateral (
      select * from orders where shop_id = ${shopId} and order_id >= beginning order by order_id limit ${limit}
    ) as orders
    where starts_with(order_id, beginning) order by order_id limit ${limit}
  `.execute(db);
  return rows;
}

/** This reads every id of the shop. */
export async function ordersHolding(db: Db, shopId: string, part: string, limit: number): Promise<Order[]> {
  const { rows } = await sql<{ order_id: string }>`
    select order_id from orders where shop_id = ${shopId} and strpos(lower(order_id), lower(${part} collate "C")) > 0
    order by order_id limit ${limit}
  `.execute(db);
  return findOrders(
    db,
    shopId,
    rows.map(({ order_id }) => order_id),
  );
}

/** Those of the orders that are not overdue at `asOf`, each with the reason. */
export async function changesOf(
  db: Db,
  shop: Shop,
  orderIds: string[],
  asOf: Date,
): Promise<Map<string, Change>> {
  const changes = new Map<string, Change>();
  const stored = new Map((await findOrders(db, shop.id, orderIds)).map((order) => [order.order_id, order]));
  for (const id of orderIds) {
    const order = stored.get(id);
    // An order is gone once the import that made it is undone.
    const standing = order ? standingOf(shop, order, asOf) : { code: 'absent' as const, withdrawn: true };
    if (standing.code !== 'overdue') changes.set(id, standing);
  }
  return changes;
}

export async function updateOrder(
  db: Db,
  { shop_id, order_id }: Order,
  changes: Partial<Order>,
): Promise<void> {
  await db
    .updateTable('orders')
    .set(changes)
    .where((where) => where.and({ shop_id, order_id }))
    .execute();
  await requestFollowUp(db, shop_id);
}

/** Loads the evidence of any number of orders in three statements, and gives a look-up by order id. */
export async function loadEvidence(
  db: Db,
  shop: Shop,
  orderIds: string[],
): Promise<(orderId: string) => OrderEvidence> {
  const [answersTo, lines, events] = await Promise.all([
    loadAnswers(db, shop, orderIds),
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
      .select(['fulfiller', 'ship_by'])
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
      .orderBy('type', 'desc')
      .execute(),
  ]);
  const [linesOf, eventsOf] = [byOrder(lines), byOrder(events)];
  return (orderId) => ({
    answers: answersTo(orderId),
    lines: linesOf(orderId).map(({ order_id: _, ...line }) => ({
      ...line,
      net_of_orders: line.net_of_orders ?? false,
      ship_by: formatTime(line.ship_by, shop.time_zone),
      counted_at: formatTime(line.counted_at, shop.time_zone),
    })),
    events: eventsOf(orderId).map(({ type, at, note }) => ({
      type,
      at: formatTime(at, shop.time_zone),
      note,
    })),
  });
}
