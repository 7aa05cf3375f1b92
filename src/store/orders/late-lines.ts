import type { RawBuilder } from 'kysely';
import { sql } from 'kysely';
import { OWN_WAREHOUSE } from '../../domain/chases/answer.js';
import type { Period } from '../../domain/orders/criteria.js';
import type { PaidOrder } from '../../domain/orders/order.js';
import type { Shop } from '../../domain/shops/shop.js';
import type { Db } from '../db.js';

// Lateness belongs to lines. Each of these speaks of the row of `orders` that is in scope.

/** Whose a row of `order_lines`, named `line`, is. */
export const LINE_OWNER = sql`coalesce(line.fulfiller, orders.fulfiller, ${sql.lit(OWN_WAREHOUSE)})`;

const OPEN_LINES = sql`order_lines line where line.shop_id = orders.shop_id and line.order_id = orders.order_id and quantity > 0`;

/** Of a late order's lines, only those that the shop's rule gives a later date of their own are not late. */
const isLateLine = (shop: Pick<Shop, 'line_ship_by'>, asOf: Date): RawBuilder<boolean> =>
  shop.line_ship_by
    ? sql`coalesce(line.ship_by < ${asOf} or line.ship_by = orders.line_ship_by, true)`
    : sql`true`;

/** Those who are late with the order, as an array. For an order that is not late, those who are due first. */
export const lateFulfillers = (shop: Pick<Shop, 'line_ship_by'>, asOf: Date): RawBuilder<string[]> => sql`case
  when orders.is_split then array(select distinct ${LINE_OWNER} from ${OPEN_LINES} and ${isLateLine(shop, asOf)} order by 1)
  else array[coalesce(orders.fulfiller, orders.line_fulfiller, ${sql.lit(OWN_WAREHOUSE)})] end`;

/** One fulfiller's late lines, as JSON, and the earliest `ship_by` among them. */
export const lateLinesAt = (
  shop: Shop,
  asOf: Date,
  fulfiller: RawBuilder<unknown>,
): RawBuilder<unknown> => sql`(
  select coalesce(json_agg(json_build_object('sku', sku, 'name', name, 'quantity', quantity) order by sku), '[]') as lines,
    min(line.ship_by) as ship_by
  from ${OPEN_LINES} and ${isLateLine(shop, asOf)} and ${LINE_OWNER} = ${fulfiller}
)`;

/**
 * Gives each split order the fulfillers that are late with it. Where one alone is, or is asked about, the order is
 * shown as that one's, with its deadline.
 */
export async function withLateFulfillers(
  db: Db,
  shop: Shop,
  orders: PaidOrder[],
  { as_of, fulfiller }: Pick<Period, 'as_of' | 'fulfiller'>,
): Promise<PaidOrder[]> {
  const splitIds = orders.flatMap(({ is_split, order_id }) => (is_split ? order_id : []));
  if (splitIds.length === 0) return orders;
  const { rows } = await sql<{ order_id: string; names: string[]; ship_by: Date | null }>`
    select order_id, ${lateFulfillers(shop, as_of)} as names, own.ship_by
    from orders, lateral ${lateLinesAt(shop, as_of, sql`${fulfiller ?? null}`)} as own
    where shop_id = ${shop.id} and order_id = any(${splitIds})
  `.execute(db);
  const late = new Map(rows.map((row) => [row.order_id, row]));
  return orders.map((order) => {
    const { names, ship_by } = late.get(order.order_id) ?? {};
    if (!names) return order;
    const one = fulfiller ?? (names.length === 1 ? names[0] : undefined);
    return {
      ...order,
      late_fulfillers: names,
      fulfiller: null,
      line_fulfiller: one && one !== OWN_WAREHOUSE ? one : null,
      line_ship_by: ship_by ?? order.line_ship_by,
    };
  });
}

/** Everyone who has a part in an order, late or not. */
export async function fulfillersOfOrder(db: Db, shopId: string, orderId: string): Promise<string[]> {
  const { rows } = await sql<{ name: string }>`
    select distinct ${LINE_OWNER} as name from orders left join order_lines line using (shop_id, order_id)
    where shop_id = ${shopId} and order_id = ${orderId} order by 1
  `.execute(db);
  return rows.map(({ name }) => name);
}

/** Whether the fulfiller still has something to ship of a row of `orders`. */
export const isWaitingAt = (fulfiller: string | RawBuilder<unknown>): RawBuilder<boolean> => sql`
  orders.status in ('paid', 'unpaid') and not orders.absent
    and ${fulfiller} = any(${lateFulfillers({ line_ship_by: false }, new Date())})`;

export async function ordersWaitingAt(
  db: Db,
  shopId: string,
  fulfiller: string,
  orderIds: string[],
): Promise<Set<string>> {
  const { rows } = await sql<{ order_id: string }>`
    select order_id from orders
    where shop_id = ${shopId} and order_id = any(${orderIds}) and ${isWaitingAt(fulfiller)}
  `.execute(db);
  return new Set(rows.map(({ order_id }) => order_id));
}
