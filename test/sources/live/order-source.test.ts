import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { openShop } from './harness.js';
import { startShopify } from './shopify-stand-in.js';
import { LONG_AGO } from './stand-in.js';
import { sync } from './sync.js';
import { startWooCommerce } from './woocommerce-stand-in.js';

const FIRST_PAGE = { since: null, cursor: null };
const ids = (count) => Array.from({ length: count }, (_, index) => index + 1);

describe.each([
  ['Shopify', startShopify],
  ['WooCommerce', startWooCommerce],
])('%s', (_name, start) => {
  test('a first sync gives each order with its status, payment time and lines', async () => {
    const { shop, source } = await openShop(start);
    shop.add(1, { lines: [{ sku: 'MUG', quantity: 3 }] });
    shop.add(2, { status: 'unpaid', paid_at: null });
    shop.add(3, { status: 'shipped' });
    shop.add(4, { status: 'cancelled' });
    shop.add(5, { paid_at: null });
    const { orders, lines, events } = await sync(source);
    expect(orders[0]).toMatchObject({
      order_id: '#1001',
      status: 'paid',
      paid_at: LONG_AGO,
      created_at: LONG_AGO,
      ship_by: null,
      amount: '19.90',
      currency: 'USD',
      partly_shipped: false,
      refund_requested: false,
      exemption: null,
      source_id: '1',
    });
    expect(orders.map((order) => order.status)).toEqual(['paid', 'unpaid', 'shipped', 'cancelled', 'paid']);
    expect(orders[4].paid_at).toBeNull();
    expect(lines.map((line) => line.quantity)).toEqual([3, 1, 0, 0, 1]);
    expect(events).toEqual([]);
    // Of an address, only the shop's verdict on it is asked.
    const asked = shop.requests.join().replaceAll('shippingAddress { validationResultSummary }', '');
    expect(asked).not.toMatch(/customer|address|phone|email|billing/i);
  });

  test('pick-ups and goods that need no shipping are exempt', async () => {
    const { shop, source } = await openShop(start);
    shop.virtual.add('EBOOK');
    const ebook = { sku: 'EBOOK', quantity: 1 };
    shop.add(1, { pickup: true });
    shop.add(2, { lines: [ebook] });
    shop.add(3, { lines: [ebook, { sku: 'MUG', quantity: 1 }] });
    expect((await sync(source)).orders.map((order) => order.exemption)).toEqual([
      'pickup',
      'no_shipping',
      null,
    ]);
  });

  test('trap 10: stock is net of orders, and untracked stock gives no row', async () => {
    const { shop, source } = await openShop(start);
    shop.stock.set('MUG', 0).set('SHIRT/L', -2);
    shop.add(1, { lines: ['MUG', 'SHIRT/L', 'UNTRACKED'].map((sku) => ({ sku, quantity: 1 })) });
    shop.add(2);
    expect((await sync(source)).stock).toEqual([
      { sku: 'MUG', available: 0, net_of_orders: true, counted_at: null },
      { sku: 'SHIRT/L', available: -2, net_of_orders: true, counted_at: null },
    ]);
  });

  test('a later sync gives changed orders and the stock of open ones, and leaves the rest', async () => {
    const { shop, source } = await openShop(start);
    shop.add(1, { status: 'shipped' });
    shop.add(2);
    shop.add(3);
    const since = Date.now();
    shop.change(2, { status: 'shipped', updated_at: since - 60_000 });
    shop.stock.set('MUG', -4);
    const { orders, stock } = await sync(source, since);
    expect(orders.map((order) => `${order.order_id} ${order.status}`)).toEqual([
      '#1002 shipped',
      '#1003 paid',
    ]);
    expect(stock).toMatchObject([{ sku: 'MUG', available: -4 }]);
  });

  test('a sync that fails and resumes from its cursor on a new connection equals a clean one', async () => {
    const { shop, source, connect } = await openShop(start);
    for (const id of ids(230)) shop.add(id);
    const clean = await sync(source);
    expect(clean.orders.map((order) => Number(order.source_id))).toEqual(ids(230));
    const flaky = {
      async fetchPage(request) {
        expect(request.cursor ?? '').toMatch(/^[\d:]{0,40}$/);
        shop.faults.push('hang_up');
        await expect(connect().fetchPage(request)).rejects.toMatchObject({ code: 'UNAVAILABLE' });
        return connect().fetchPage(request);
      },
    };
    expect(await sync(flaky)).toEqual(clean);
  });

  test('orders that leave the listing between pages make it skip no other', async () => {
    const { shop, source } = await openShop(start);
    const leavers = fc.array(fc.tuple(fc.integer({ min: 1, max: 250 }), fc.integer({ min: 1, max: 120 })), {
      minLength: 1,
      maxLength: 3,
    });
    await fc.assert(
      fc.asyncProperty(leavers, async (runs) => {
        for (const id of ids(250)) shop.add(id);
        const coming = [...runs];
        const { orders } = await sync(source, Date.now(), ({ batch }) => {
          const [first, count] = (batch.orders.length > 0 && coming.shift()) || [0, 0];
          for (const step of ids(count)) shop.orders.delete(first + step - 1);
        });
        const seen = new Set(orders.map((order) => Number(order.source_id)));
        expect([...shop.orders.keys()].filter((id) => !seen.has(id))).toEqual([]);
      }),
      { seed: 6, numRuns: 8 },
    );
  }, 30_000);

  test('an order is read again as it now stands, and is null once deleted', async () => {
    const { shop, source } = await openShop(start);
    const order = { order_id: '#1001', source_id: '1' };
    shop.add(1, { status: 'shipped' });
    expect(await source.readOrder(order)).toMatchObject({ ...order, status: 'shipped' });
    shop.down = true;
    await expect(source.readOrder(order)).rejects.toMatchObject({ code: 'UNAVAILABLE' });
    shop.down = false;
    shop.orders.clear();
    expect(await source.readOrder(order)).toBeNull();
  });

  test('a short throttle is waited out, and a long one says how long to wait', async () => {
    const { shop, source } = await openShop(start);
    shop.add(1);
    expect(await source.check()).toEqual([]);
    shop.faults.push('throttle', 'throttle');
    expect((await source.fetchPage(FIRST_PAGE)).batch.orders).toHaveLength(1);
    shop.faults.push('long_throttle');
    await expect(source.fetchPage(FIRST_PAGE)).rejects.toMatchObject({
      code: 'RATE_LIMITED',
      extra: { retry_after_ms: 60_000 },
    });
  });

  test.each(['web_page', 'redirect'])('a %s is refused, and never read as no orders', async (fault) => {
    const { shop, source } = await openShop(start);
    await source.check();
    shop.faults.push(fault);
    await expect(source.fetchPage(FIRST_PAGE)).rejects.toMatchObject({ code: 'UPSTREAM_REFUSED' });
  });

  test('wrong credentials are named by their variable, and not shown', async () => {
    const { shop, source } = await openShop(start);
    for (const name of Object.keys(shop.env)) shop.env[name] = 'wrong-value';
    const error = await source.check().catch((thrown) => thrown);
    expect(error).toMatchObject({ code: 'BAD_CREDENTIALS', message: expect.stringContaining('_SECRET') });
    expect(error.message).not.toContain('wrong-value');
  });

  test('a request that hangs ends when it is cancelled', async () => {
    const { shop, source } = await openShop(start);
    const stop = new AbortController();
    shop.faults.push('hang');
    const page = source.fetchPage(FIRST_PAGE, stop.signal);
    await vi.waitUntil(() => shop.requests.length > 0, 4000);
    stop.abort(new Error('cancelled'));
    await expect(page).rejects.toThrow('cancelled');
  });
});
