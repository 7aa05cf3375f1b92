import { createHmac } from 'node:crypto';
import { LONG_AGO, startShop } from './stand-in.js';

const STATUSES = { unpaid: 'on-hold', paid: 'processing', shipped: 'completed', cancelled: 'cancelled' };
const REGISTERED =
  'any trash auto-draft pending processing on-hold completed cancelled refunded failed'.split(' ');
/** This shop reads `modified_after` in its own zone, whatever `dates_are_gmt` says. */
const ZONE_OFFSET = '-08:00';

const gmt = (time) => (time === null ? null : new Date(time).toISOString().slice(0, 19));

/** WooCommerce's REST API. A SKU such as `SHIRT/L` is a variation of `SHIRT`. `env` holds the secrets that `settings` names. */
export async function startWooCommerce() {
  const env = { WOO_KEY: 'ck_key', WOO_SECRET: 'cs_secret' };
  const shop = await startShop(answer, (seconds) => ({
    status: 429,
    headers: { 'retry-after': `${seconds}` },
  }));
  /** Query parameters that a cache in front of the shop drops. */
  const ignored = new Set<string>();
  /** What a test may change, beside the orders. `refunds` has each order's refunded units of its first line. */
  const setup = { seesTls: true, registered: new Set(REGISTERED), outOfStock: new Set(), refunds: new Map() };
  const skus = [];
  const idOf = (sku) => skus.indexOf(sku) + 1 || skus.push(sku);
  const parentOf = (sku) => sku.split('/')[0];

  const showOrder = (order) => ({
    id: order.id,
    number: order.number,
    status: STATUSES[order.status],
    date_created_gmt: gmt(LONG_AGO),
    date_paid_gmt: gmt(order.paid_at),
    total: '19.90',
    currency: 'USD',
    billing: { first_name: 'Private', phone: '555-0100' },
    refunds: setup.refunds.has(order.id) ? [{ id: 9000 + order.id }] : [],
    line_items: order.lines.map(({ sku, quantity }, index) => ({
      id: 100 * order.id + index,
      product_id: idOf(parentOf(sku)),
      variation_id: sku.includes('/') ? idOf(sku) : 0,
      sku,
      name: `Product ${sku}`,
      quantity,
    })),
    shipping_lines: [{ method_id: order.pickup ? 'local_pickup' : 'flat_rate' }],
    ...order.raw,
  });

  const showProduct = (sku) => ({
    id: idOf(sku),
    virtual: shop.virtual.has(sku),
    stock_status: setup.outOfStock.has(sku) ? 'outofstock' : 'instock',
    manage_stock: shop.stock.has(sku) || (shop.stock.has(parentOf(sku)) && 'parent'),
    stock_quantity: shop.stock.get(sku) ?? null,
  });

  function ordersFor(query) {
    const after = query.has('modified_after') ? Date.parse(query.get('modified_after') + ZONE_OFFSET) : 0;
    const wanted = (query.get('status') ?? 'any').split(',');
    const orders = shop
      .sorted()
      .filter((order) => order.updated_at > after)
      .map(showOrder);
    if (query.get('order') !== 'asc') orders.reverse();
    return orders.filter(
      ({ status }) => wanted.includes(status) || (wanted[0] === 'any' && status !== 'trash'),
    );
  }

  function productsFor(query, parentId) {
    const ids = query.get('include')?.split(',').map(Number);
    return skus
      .filter((sku) => (parentId ? sku.startsWith(`${skus[parentId - 1]}/`) : !sku.includes('/')))
      .map(showProduct)
      .filter(({ id }) => ids?.includes(id) ?? true);
  }

  function hasKey(url, headers) {
    if (
      setup.seesTls &&
      !setup.dropsAuthorization &&
      headers.authorization === `Basic ${btoa('ck_key:cs_secret')}`
    )
      return true;
    const { oauth_signature, ...signed } = Object.fromEntries(url.searchParams);
    const pairs = Object.keys(signed)
      .sort()
      .map((name) => `${name}=${encodeURIComponent(signed[name])}`);
    const text = ['GET', `${setup.seesTls ? 'https' : 'http'}://${url.host}${url.pathname}`, pairs.join('&')]
      .map(encodeURIComponent)
      .join('&');
    return oauth_signature === createHmac('sha256', 'cs_secret&').update(text).digest('base64');
  }

  function refundsOf(id) {
    const meta_data = [{ key: '_refunded_item_id', value: String(100 * id) }];
    return [{ line_items: [{ quantity: -setup.refunds.get(id), meta_data }] }];
  }

  function answer({ url, headers }) {
    const isKnown = hasKey(url, headers);
    const query = url.searchParams;
    for (const name of ignored) query.delete(name);
    const route = /^\/wp-json\/wc\/v3\/(orders|products)(?:\/(\d+))?(\/variations|\/refunds)?$/.exec(
      url.pathname,
    );
    if (!route) return { status: 404, body: { code: 'rest_no_route' } };
    if (!isKnown) {
      return { status: 401, body: { code: 'woocommerce_rest_cannot_view' } };
    }
    const [, list, id, part] = route;
    if (part === '/refunds') return { body: refundsOf(Number(id)) };
    const pick = (row) =>
      Object.fromEntries(
        Object.entries(row).filter(([key]) => query.get('_fields')?.split(',').includes(key) ?? true),
      );
    if (list === 'orders' && id) {
      const order = shop.orders.get(Number(id));
      return order
        ? { body: pick(showOrder(order)) }
        : { status: 404, body: { code: 'woocommerce_rest_shop_order_invalid_id' } };
    }
    const size = Number(query.get('per_page') ?? 10);
    const statuses = query.get('status')?.split(',') ?? [];
    if (size > 100 || statuses.some((status) => !setup.registered.has(status)))
      return { status: 400, body: { code: 'rest_invalid_param' } };
    const rows = list === 'orders' ? ordersFor(query) : productsFor(query, id);
    const offset = Number(query.get('offset'));
    return {
      headers: { 'x-wp-total': `${rows.length}`, 'x-wp-totalpages': `${Math.ceil(rows.length / size)}` },
      body: rows.slice(offset, offset + size).map(pick),
    };
  }

  const settings = { kind: 'woocommerce', url: shop.url, key_env: 'WOO_KEY', secret_env: 'WOO_SECRET' };
  return Object.assign(shop, { settings, env, ignored, setup });
}
