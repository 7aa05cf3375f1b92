import { expect, test } from 'vitest';
import { openShop } from './harness.js';
import { sync } from './sync.js';
import { startWooCommerce } from './woocommerce-stand-in.js';

test("a plug-in's status is refused until the settings say what it means", async () => {
  const { shop, source, connect } = await openShop(startWooCommerce);
  shop.setup.registered.add('packing');
  shop.add(1, { raw: { status: 'packing' } });
  await expect(sync(source)).rejects.toThrow(/"packing".*statuses/);
  const told = connect({ ...shop.settings, statuses: { 'wc-packing': 'paid' } });
  expect((await sync(told, Date.now())).orders).toMatchObject([{ status: 'paid' }]);
});

test.each(['on-hold', 'wc-on-hold'])("the settings' %s outranks the built-in meaning", async (word) => {
  const { shop, connect } = await openShop(startWooCommerce);
  shop.add(1, { status: 'unpaid' });
  const told = connect({ ...shop.settings, statuses: { [word]: 'paid' } });
  expect((await sync(told)).orders).toMatchObject([{ status: 'paid' }]);
});

test('an order in the trash comes as cancelled', async () => {
  const { shop, source } = await openShop(startWooCommerce);
  const since = Date.now();
  shop.change(1, { raw: { status: 'trash' } });
  expect((await sync(source, since)).orders).toMatchObject([{ status: 'cancelled' }]);
});

test("a variation may draw on its parent's stock", async () => {
  const { shop, source } = await openShop(startWooCommerce);
  shop.stock.set('SHIRT', -1);
  shop.add(1, { lines: [{ sku: 'SHIRT/L', quantity: 1 }] });
  expect((await sync(source)).stock).toMatchObject([{ sku: 'SHIRT/L', available: -1 }]);
});

test('a missing route does not mean a missing order', async () => {
  const { shop, connect } = await openShop(startWooCommerce);
  const source = connect({ ...shop.settings, url: `${shop.url}/blog` });
  await expect(source.readOrder({ order_id: '1', source_id: '1' })).rejects.toThrow('rest_no_route');
});

test("an order's number is not mistaken for another order's id", async () => {
  const { shop, source } = await openShop(startWooCommerce);
  shop.add(7, { number: '8' });
  shop.add(9, { number: '9' });
  for (const order_id of ['7', '8']) {
    await expect(source.readOrder({ order_id, source_id: null })).rejects.toThrow('Sync the shop');
  }
  expect(await source.readOrder({ order_id: '9', source_id: null })).toMatchObject({ source_id: '9' });
});

test('the check warns of orders with no payment time', async () => {
  const { shop, source } = await openShop(startWooCommerce);
  shop.add(1, { paid_at: null });
  expect(await source.check()).toEqual([expect.stringContaining('cash on delivery')]);
});

test.each(['offset', 'order'])('a shop that ignores %s is refused, not half read', async (name) => {
  const { shop, source } = await openShop(startWooCommerce);
  for (let id = 1; id <= 150; id++) shop.add(id);
  shop.ignored.add(name);
  await expect(sync(source)).rejects.toThrow('does not page');
});

const fulfilment = (value) => ({ meta_data: [{ key: '_fulfillment_status', value }] });

test.each([
  ['on hold with a payment time', { status: 'on-hold' }, { status: 'paid', stated_causes: ['on_hold'] }],
  ['on hold with none', { status: 'on-hold', date_paid_gmt: null }, { status: 'unpaid' }],
  [
    'on hold once completed',
    { status: 'on-hold', date_completed_gmt: '2026-09-02T10:00:00' },
    { status: 'shipped' },
  ],
  ['fulfilled, and still processing', fulfilment('fulfilled'), { status: 'shipped' }],
  ['partly fulfilled', fulfilment('partially_fulfilled'), { status: 'paid', partly_shipped: true }],
  [
    'to be paid on delivery',
    { payment_method: 'cod', date_paid_gmt: null },
    { status: 'paid', terms: 'cod' },
  ],
])('an order that is %s', async (_name, raw, expected) => {
  const { shop, source } = await openShop(startWooCommerce);
  shop.add(1, { raw });
  expect((await sync(source)).orders).toMatchObject([expected]);
});

test('"out of stock" is a finding only where the stock is not counted', async () => {
  const { shop, source } = await openShop(startWooCommerce);
  shop.setup.outOfStock.add('MUG').add('POT');
  shop.stock.set('POT', 0);
  shop.add(1);
  shop.add(2, { lines: [{ sku: 'POT', quantity: 1 }] });
  expect((await sync(source)).orders).toMatchObject([{ stated_causes: ['oversold'] }, { stated_causes: [] }]);
});

test('refunded goods are not waited for', async () => {
  const { shop, source } = await openShop(startWooCommerce);
  shop.add(1);
  shop.add(2, { lines: [{ sku: 'MUG', quantity: 3 }] });
  shop.setup.refunds.set(1, 1).set(2, 1);
  expect(await sync(source)).toMatchObject({
    orders: [{ exemption: 'no_shipping' }, { exemption: null }],
    lines: [{ quantity: 0 }, { quantity: 2 }],
  });
});

test('a status in the settings that the shop has not registered stops no sync', async () => {
  const { shop, connect } = await openShop(startWooCommerce);
  shop.add(1);
  const source = connect({ ...shop.settings, statuses: { packing: 'paid' } });
  expect((await sync(source, Date.now())).orders).toHaveLength(1);
});

test.each([
  ['sees no TLS', { seesTls: false }],
  ['sees TLS and drops the Authorization header', { dropsAuthorization: true }],
])('a shop that %s is read with signed requests, which do not hold the secret', async (_, setup) => {
  const { shop, source } = await openShop(startWooCommerce);
  Object.assign(shop.setup, setup);
  shop.add(1);
  expect((await sync(source, Date.now())).orders).toHaveLength(1);
  expect(shop.requests.join()).not.toContain('cs_secret');
});
