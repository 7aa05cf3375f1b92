import type { ServiceAccess } from '../../../domain/common/connection.js';
import { emptyBatch } from '../../../domain/imports/records.js';
import { cursorAfterPass, cursorAt, type Position, readCursor } from '../cursor.js';
import { refused } from '../http.js';
import { NO_ORDER_READ, type OrderSource } from '../order-source.js';
import type { WooCommerceSettings } from '../settings.js';
import { type Client, PAGE_SIZE, wooCommerceClient } from './client.js';
import {
  addOrder,
  lessRefunds,
  Order,
  orderRow,
  Product,
  type Products,
  Refund,
  type Statuses,
  statusOf,
} from './order.js';

/** Some shops read `modified_after` in their own zone whatever they are told, and a zone is at most 14 h off. */
const OVERLAP_MS = 15 * 3_600_000;

export function wooCommerceSource(settings: WooCommerceSettings, access: ServiceAccess): OrderSource {
  const client = wooCommerceClient(settings, access);
  // WooCommerce's database puts "wc-" before each status, and its API does not.
  const statuses: Statuses = Object.fromEntries(
    Object.entries(settings.statuses ?? {}).map(([word, status]) => [word.replace(/^wc-/, ''), status]),
  );
  const paid = (order: Order): boolean => statusOf(order, statuses) === 'paid';

  async function withoutRefunded(order: Order, signal?: AbortSignal): Promise<Order> {
    if (!paid(order) || order.refunds.length === 0) return order;
    return lessRefunds(order, (await client.list(`orders/${order.id}/refunds`, {}, Refund, signal)).rows);
  }

  return {
    states: [],
    hasHolds: false,

    async check(signal) {
      const { rows } = await client.list('orders', {}, Order, signal);
      await client.list('products', { per_page: '1' }, Product, signal);
      const untimed = rows.filter(paid).filter((order) => order.date_paid_gmt === null).length;
      const warning = `Among the latest orders, ${untimed} to be shipped have no payment time, as with cash on delivery. To count those: shipwatch shop set --also-count cod`;
      return [...(rows.length === 0 ? [NO_ORDER_READ] : []), ...(untimed > 0 ? [warning] : [])];
    },

    async fetchPage({ since, cursor }, signal) {
      const passes = filtersSince(since, statuses);
      const position = readCursor(cursor, passes.length);
      const { orders, reached } = await ordersAfter(client, passes[position.pass] ?? {}, position, signal);
      const products = await productsOf(client, orders.filter(paid), signal);
      const batch = emptyBatch();
      for (const order of orders) addOrder(batch, await withoutRefunded(order, signal), products, statuses);
      return { batch, next: reached ? cursorAt(reached) : cursorAfterPass(position.pass, passes.length) };
    },

    async readOrder({ order_id, source_id }, signal) {
      const id = source_id ?? order_id;
      const isId = /^\d+$/.test(id);
      const order = isId ? await client.order(id, Order, signal) : null;
      if (order?.number === order_id) {
        return orderRow(
          await withoutRefunded(order, signal),
          await productsOf(client, [order].filter(paid), signal),
          statuses,
        );
      }
      // With a plug-in's own numbering, an order's number is not its id, and a miss proves nothing.
      if (!order && isId && source_id !== null) return null;
      throw refused(`WooCommerce's id for order ${order_id} is not known. Sync the shop, then try again.`);
    },
  };
}

function filtersSince(since: number | null, statuses: Statuses): Record<string, string>[] {
  const changed: Record<string, string> =
    since === null
      ? {}
      : { modified_after: new Date(since - OVERLAP_MS).toISOString().slice(0, 19), dates_are_gmt: 'true' };
  // "any" leaves out the trash.
  const passes = ['any', 'trash'].map((status) => ({ ...changed, status }));
  if (since === null) return passes;
  const open = Object.keys(statuses).filter((word) => statuses[word] === 'paid');
  // One pass each, since one status that the shop has not registered would fail a joint one.
  return [...passes, ...[...new Set(['processing', 'on-hold', ...open])].map((status) => ({ status }))];
}

/**
 * The API pages by offset, and a listing shifts as orders leave it. So a page must begin with an order that was
 * already seen; if it does not, some may have slipped past, and the page is asked for from further back.
 */
async function ordersAfter(
  client: Client,
  filter: Record<string, string>,
  position: Position,
  signal?: AbortSignal,
): Promise<{ orders: Order[]; reached: Position | null }> {
  const lastId = Number(position.lastId);
  for (let start = Math.max(position.offset - 1, 0); ; start = Math.max(start - PAGE_SIZE / 2, 0)) {
    const query = { ...filter, orderby: 'id', order: 'asc', offset: String(start) };
    const { rows, total } = await client.list('orders', query, Order, signal);
    if (start > 0 && (rows[0]?.id ?? Infinity) > lastId) continue;
    const orders = rows.filter(({ id }) => id > lastId);
    const offset = start + rows.length;
    const last = total === null ? rows.length < PAGE_SIZE : offset >= total;
    // A page with nothing new may mean that the shop sends its first page whatever it is asked.
    if (orders.length === 0 && start > 0 && rows.length > 1) {
      const first = await client.list('orders', { ...query, offset: '0', per_page: '1' }, Order, signal);
      if (first.rows[0]?.id === rows[0]?.id) throw badPaging();
    }
    if (last) return { orders, reached: null };
    if (rows.length < 2 || rows.some(({ id }, at) => id <= (rows[at - 1]?.id ?? 0))) throw badPaging();
    return { orders, reached: { pass: position.pass, lastId: String(orders.at(-1)?.id ?? lastId), offset } };
  }
}

function badPaging(): Error {
  return refused(
    'WooCommerce does not page its orders as asked. Look for a cache or plug-in in front of /wp-json.',
  );
}

async function productsOf(client: Client, orders: Order[], signal?: AbortSignal): Promise<Products> {
  const products: Products = new Map();
  async function load(path: string, ids: number[]): Promise<void> {
    // A deleted product's id is 0.
    const wanted = [...new Set(ids)].filter((id) => id > 0);
    while (wanted.length > 0) {
      const { rows } = await client.list(
        path,
        { include: wanted.splice(0, PAGE_SIZE).join(',') },
        Product,
        signal,
      );
      for (const product of rows) products.set(product.id, product);
    }
  }
  const lines = orders.flatMap((order) => order.line_items);
  await load(
    'products',
    lines.map((line) => line.product_id),
  );
  for (const parent of [...products.keys()]) {
    const variations = lines.filter((line) => line.product_id === parent).map((line) => line.variation_id);
    await load(`products/${parent}/variations`, variations);
  }
  return products;
}
