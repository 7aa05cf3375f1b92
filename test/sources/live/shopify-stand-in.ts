import { SOURCE_GUIDES } from '../../../src/sources/live/settings.js';
import { LONG_AGO, startShop } from './stand-in.js';

const iso = (time) => (time === null ? null : `${new Date(time).toISOString().slice(0, 19)}Z`);

function page(nodes, size, after = 0) {
  const end = Number(after) + size;
  return {
    nodes: nodes.slice(Number(after), end),
    pageInfo: { hasNextPage: end < nodes.length, endCursor: `${end}` },
  };
}

function throttled(seconds) {
  const cost = {
    requestedQueryCost: 650,
    throttleStatus: { currentlyAvailable: 650 - seconds * 10, restoreRate: 10 },
  };
  return {
    body: { errors: [{ message: 'Throttled', extensions: { code: 'THROTTLED' } }], extensions: { cost } },
  };
}

function matches(order, term) {
  const [, key, value] = /^(-?\w+):(.*)$/.exec(term);
  if (key === 'id') return order.id > Number(value.slice(1));
  if (key === 'updated_at') return order.updated_at >= Date.parse(value.slice(3, -1));
  if (key === 'name') return order.number.includes(JSON.parse(value));
  if (term === 'status:open') return order.status !== 'cancelled';
  if (term === '-fulfillment_status:fulfilled') return order.status !== 'shipped';
  throw new Error(`The stand-in cannot search by ${term}`);
}

/** Shopify's Admin GraphQL API. `env` holds the secrets that `settings` names. */
export async function startShopify() {
  const env = { SHOPIFY_ID: 'the-id', SHOPIFY_SECRET: 'the-secret', SHOPIFY_TOKEN: 'the-lasting-token' };
  const tokens = new Set([env.SHOPIFY_TOKEN]);
  const scopes = new Set(SOURCE_GUIDES.shopify.scopes.map(({ name }) => name));
  const shop = await startShop(answer, throttled);
  /** A reply that takes the place of the usual one, by the query's name or by `grant`. */
  const replies = new Map();

  const linesOf = (order) =>
    order.lines.map(({ sku, quantity }) => ({
      sku,
      name: `Product ${sku}`,
      unfulfilledQuantity: order.status === 'shipped' ? 0 : quantity,
      requiresShipping: !shop.virtual.has(sku),
      variant: {
        inventoryQuantity: shop.stock.get(sku) ?? 0,
        inventoryItem: { tracked: shop.stock.has(sku) },
      },
    }));

  /** A parcel for each line, and any hold on the last. */
  const parcelsOf = (order) =>
    order.lines.map((_, index) => {
      const held = order.hold && index === order.lines.length - 1;
      return {
        status: order.status === 'shipped' ? 'CLOSED' : held ? 'ON_HOLD' : 'OPEN',
        createdAt: iso(LONG_AGO),
        updatedAt: iso(order.updated_at),
        fulfillBy: null,
        deliveryMethod: { methodType: order.pickup ? 'PICK_UP' : 'SHIPPING' },
        fulfillmentHolds: held ? [{ reason: order.hold }] : [],
      };
    });

  const show = (order) => ({
    legacyResourceId: String(order.id),
    name: order.number,
    test: false,
    tags: [],
    createdAt: iso(LONG_AGO),
    cancelledAt: order.status === 'cancelled' ? iso(order.updated_at) : null,
    requiresShipping: order.lines.some(({ sku }) => !shop.virtual.has(sku)),
    displayFinancialStatus: order.status === 'unpaid' ? 'PENDING' : 'PAID',
    displayFulfillmentStatus:
      order.status === 'shipped' ? 'FULFILLED' : order.hold ? 'ON_HOLD' : 'UNFULFILLED',
    totalPriceSet: { shopMoney: { amount: '19.90', currencyCode: 'USD' } },
    transactions: [
      { kind: 'AUTHORIZATION', status: 'SUCCESS', processedAt: iso(LONG_AGO - 60_000) },
      ...(order.paid_at === null
        ? []
        : [{ kind: 'CAPTURE', status: 'SUCCESS', processedAt: iso(order.paid_at) }]),
      { kind: 'SALE', status: 'FAILURE', processedAt: iso(LONG_AGO + 60_000) },
    ],
    lineItems: page(linesOf(order), 5),
    fulfillmentOrders: page(parcelsOf(order), 3),
    ...order.raw,
  });

  function grant(form) {
    const given = [form.get('grant_type'), form.get('client_id'), form.get('client_secret')].join();
    if (given !== 'client_credentials,the-id,the-secret')
      return { status: 400, body: { error: 'invalid_client' } };
    const access_token = crypto.randomUUID();
    tokens.add(access_token);
    return { body: { access_token, scope: [...scopes].join(), expires_in: 86399 } };
  }

  function dataFor(operation, { id, after, search }) {
    if (operation === 'Scopes') {
      return { currentAppInstallation: { accessScopes: [...scopes].map((handle) => ({ handle })) } };
    }
    if (operation === 'Orders') {
      const found = page(
        shop.sorted().filter((order) => search.split(' ').every((term) => matches(order, term))),
        20,
      );
      return { orders: { ...found, nodes: found.nodes.map(show) } };
    }
    const order = shop.orders.get(Number(id.replace('gid://shopify/Order/', '')));
    if (!order) return { order: null };
    if (operation === 'OneOrder') return { order: show(order) };
    return {
      order: {
        more:
          operation === 'MoreLines' ? page(linesOf(order), 100, after) : page(parcelsOf(order), 50, after),
      },
    };
  }

  function answer({ url, headers, body }) {
    if (url.pathname === '/admin/oauth/access_token')
      return replies.get('grant') ?? grant(new URLSearchParams(body));
    if (url.pathname !== '/admin/api/2026-10/graphql.json')
      return { status: 404, body: { errors: 'Not Found' } };
    if (!tokens.has(headers['x-shopify-access-token']))
      return { status: 401, body: { errors: 'Invalid token' } };
    const { operationName, variables } = JSON.parse(body);
    if (operationName !== 'Scopes' && !scopes.has('read_orders')) {
      return {
        body: { data: null, errors: [{ message: 'Access denied', extensions: { code: 'ACCESS_DENIED' } }] },
      };
    }
    const { status, ...instead } = replies.get(operationName) ?? {};
    return { status, body: { data: dataFor(operationName, variables), ...instead } };
  }

  const settings = {
    kind: 'shopify',
    url: shop.url,
    client_id_env: 'SHOPIFY_ID',
    client_secret_env: 'SHOPIFY_SECRET',
  };
  return Object.assign(shop, { settings, env, tokens, scopes, replies });
}
