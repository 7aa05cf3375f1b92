import { z } from 'zod';
import type { ServiceAccess } from '../../../domain/common/connection.js';
import { ShipwatchError } from '../../../domain/common/errors.js';
import { DAY_MS } from '../../../domain/common/time.js';
import { emptyBatch } from '../../../domain/imports/records.js';
import { cursorAfterPass, cursorAt, readCursor } from '../cursor.js';
import { refused } from '../http.js';
import { NO_ORDER_READ, type OrderSource } from '../order-source.js';
import { type ShopifySettings, SOURCE_GUIDES } from '../settings.js';
import { type Ask, shopifyClient } from './client.js';
import { addOrder, orderRow } from './order.js';
import { type Connection, connectionOf, Line, Order, Parcel } from './shapes.js';

/** Covers clocks that differ, and a search index that lags. */
const OVERLAP_MS = 15 * 60_000;

/** Without the scope read_all_orders. */
const SHOWN_FOR_MS = 60 * DAY_MS;

const Scopes = z.object({
  currentAppInstallation: z.object({ accessScopes: z.array(z.object({ handle: z.string() })) }),
});
const Orders = z.object({ orders: connectionOf(Order) });
const OneOrder = z.object({ order: Order.nullable() });

export function shopifySource(settings: ShopifySettings, access: ServiceAccess): OrderSource {
  const ask = shopifyClient(settings, access);
  return {
    states: ['ship_by', 'fulfiller', 'opens_at'],
    hasHolds: true,

    async oldestShown(signal) {
      return (await grantedScopes(ask, signal)).has('read_all_orders')
        ? null
        : new Date(Date.now() - SHOWN_FOR_MS);
    },

    async check(signal) {
      const granted = await grantedScopes(ask, signal);
      const missing = SOURCE_GUIDES.shopify.scopes.filter(({ name }) => !granted.has(name));
      const needed = missing.filter(({ required }) => required).map(({ name }) => name);
      if (needed.length > 0) {
        throw new ShipwatchError(
          'BAD_CREDENTIALS',
          `The app lacks the scopes ${needed.join(', ')}. Add them, and approve them in the store.`,
        );
      }
      const { orders } = await ask('Orders', { search: 'id:>0' }, Orders, signal);
      return [
        ...(orders.nodes.length === 0 ? [NO_ORDER_READ] : []),
        ...missing.map(({ name, why }) => `Without the scope ${name}, shipwatch cannot see ${why}.`),
      ];
    },

    async fetchPage({ since, cursor }, signal) {
      const passes = searchesSince(since);
      const { pass, lastId } = readCursor(cursor, passes.length);
      // Ids only rise, so starting after one skips nothing, however the orders change meanwhile.
      const { orders } = await ask(
        'Orders',
        { search: `id:>${lastId} ${passes[pass]}`.trim() },
        Orders,
        signal,
      );
      const batch = emptyBatch();
      for (const order of orders.nodes) if (!order.test) addOrder(batch, await complete(ask, order, signal));
      if (!orders.pageInfo.hasNextPage) return { batch, next: cursorAfterPass(pass, passes.length) };
      const reached = orders.nodes.at(-1)?.legacyResourceId ?? lastId;
      if (BigInt(reached) <= BigInt(lastId))
        throw refused('Shopify sent the same page again. Import an export instead.');
      return { batch, next: cursorAt({ pass, lastId: reached, offset: 0 }) };
    },

    async readOrder({ order_id, source_id }, signal) {
      const byId = /^\d+$/.test(source_id ?? '')
        ? await ask('OneOrder', { id: gid(source_id) }, OneOrder, signal)
        : null;
      const order = byId?.order?.name === order_id ? byId.order : await findByName(ask, order_id, signal);
      return order ? orderRow(await complete(ask, order, signal)) : null;
    },
  };
}

function searchesSince(since: number | null): string[] {
  if (since === null) return [''];
  const from = `${new Date(since - OVERLAP_MS).toISOString().slice(0, 19)}Z`;
  return [`updated_at:>='${from}'`, 'status:open -fulfillment_status:fulfilled'];
}

function gid(id: string | null): string {
  return `gid://shopify/Order/${id}`;
}

async function grantedScopes(ask: Ask, signal?: AbortSignal): Promise<Set<string>> {
  const { accessScopes } = (await ask('Scopes', {}, Scopes, signal)).currentAppInstallation;
  // A scope to write includes reading.
  return new Set(accessScopes.map(({ handle }) => handle.replace(/^write_/, 'read_')));
}

async function findByName(ask: Ask, name: string, signal?: AbortSignal): Promise<Order | undefined> {
  const { orders } = await ask('Orders', { search: `name:${JSON.stringify(name)}` }, Orders, signal);
  const [order, twin] = orders.nodes.filter((one) => one.name === name);
  if (twin || (!order && orders.pageInfo.hasNextPage)) {
    throw refused(
      `Shopify has several orders that match ${name}. Sync the shop, so that the order is known by its id.`,
    );
  }
  return order;
}

/** Fetches the rest of an order's nested lists. */
async function complete(ask: Ask, order: Order, signal?: AbortSignal): Promise<Order> {
  async function rest<T>(
    query: 'MoreLines' | 'MoreParcels',
    node: z.ZodType<T>,
    list: Connection<T>,
  ): Promise<void> {
    while (list.pageInfo.hasNextPage) {
      const variables = { id: gid(order.legacyResourceId), after: list.pageInfo.endCursor };
      const shape = z.object({ order: z.object({ more: connectionOf(node) }).nullable() });
      const more = (await ask(query, variables, shape, signal)).order?.more;
      if (!more || (more.pageInfo.hasNextPage && more.pageInfo.endCursor === variables.after)) {
        throw new ShipwatchError(
          'UNAVAILABLE',
          `Order ${order.name} changed while it was being read. Try again.`,
        );
      }
      list.nodes.push(...more.nodes);
      list.pageInfo = more.pageInfo;
    }
  }
  await rest('MoreLines', Line, order.lineItems);
  await rest('MoreParcels', Parcel, order.fulfillmentOrders);
  return order;
}
