import { expect, test } from 'vitest';
import { SourceSettings } from '../../../src/sources/live/settings.js';
import { openShop, sync } from './harness.js';
import { startShopify } from './shopify-stand-in.js';
import { LONG_AGO } from './stand-in.js';

test('a granted token is kept, and replaced once it has expired', async () => {
  const { shop, source } = await openShop(startShopify);
  const grants = () => shop.requests.filter((request) => request.includes('access_token')).length;
  await source.check();
  await source.check();
  expect(grants()).toBe(1);
  shop.tokens.clear();
  await source.check();
  expect(grants()).toBe(2);
});

test("an older app's lasting token works", async () => {
  const { shop, connect } = await openShop(startShopify);
  expect(await connect({ kind: 'shopify', url: shop.url, token_env: 'SHOPIFY_TOKEN' }).check()).toEqual([]);
});

test.each([
  { url: 'https://a.myshopify.com' },
  { url: 'https://a.myshopify.com', token_env: 'shpat_abc' },
  { url: 'https://a.myshopify.com', token_env: 'A', client_id_env: 'B' },
  { url: 'http://a.myshopify.com', token_env: 'A' },
])('the settings %o are refused', (settings) => {
  expect(SourceSettings.safeParse({ kind: 'shopify', ...settings }).success).toBe(false);
});

test('a missing scope is an error if it is needed, and else a warning', async () => {
  const { shop, source } = await openShop(startShopify);
  shop.scopes.delete('read_all_orders');
  expect(await source.check()).toEqual([expect.stringMatching(/read_all_orders.*60 days/)]);
  shop.scopes.delete('read_orders');
  await expect(source.check()).rejects.toThrow('lacks the scopes read_orders');
  await expect(sync(source)).rejects.toMatchObject({ code: 'BAD_CREDENTIALS' });
});

test('an order that may only be too old to see is not called deleted', async () => {
  const { shop, source } = await openShop(startShopify);
  shop.scopes.delete('read_all_orders');
  await expect(source.readOrder({ order_id: '#1001', source_id: '1' })).rejects.toThrow('read_all_orders');
});

test('trap 2: an order from a file is found by its exact name, # included', async () => {
  const { shop, source } = await openShop(startShopify);
  shop.add(1, { number: '#10010' });
  shop.add(2, { number: '#1001' });
  for (const source_id of [null, '1']) {
    expect(await source.readOrder({ order_id: '#1001', source_id })).toMatchObject({ source_id: '2' });
  }
});

test("an order's lines and holds are read past their first page", async () => {
  const { shop, source } = await openShop(startShopify);
  const lines = Array.from({ length: 130 }, (_, index) => ({ sku: `S${index}`, quantity: 1 }));
  shop.add(1, { lines, hold: 'HIGH_RISK_OF_FRAUD' });
  const all = await sync(source);
  expect(all.lines).toMatchObject(lines);
  expect(all.events).toMatchObject([{ type: 'warehouse_hold', note: 'Shopify hold: high risk of fraud' }]);
});

test('a hold reads the same each time, and its release comes later', async () => {
  const { shop, source } = await openShop(startShopify);
  shop.add(1, { hold: 'INCORRECT_ADDRESS' });
  const { events } = await sync(source);
  expect(events).toMatchObject([{ order_id: '#1001', type: 'warehouse_hold', at: LONG_AGO }]);
  expect((await sync(source, Date.now())).events).toEqual(events);
  shop.change(1, { hold: undefined, updated_at: LONG_AGO + 5000 });
  expect((await sync(source, Date.now())).events).toMatchObject([
    { type: 'hold_released', at: LONG_AGO + 5000 },
  ]);
});

test('partial and scheduled fulfilment are told, and test orders are left out', async () => {
  const { shop, source } = await openShop(startShopify);
  shop.add(1, { raw: { displayFulfillmentStatus: 'PARTIALLY_FULFILLED' } });
  shop.add(2, { raw: { displayFulfillmentStatus: 'SCHEDULED' } });
  shop.add(3, { raw: { test: true } });
  expect((await sync(source)).orders).toMatchObject([{ partly_shipped: true }, { exemption: 'preorder' }]);
});

test('a status that Shopify adds later is refused, not taken for paid', async () => {
  const { shop, source } = await openShop(startShopify);
  shop.add(1, { raw: { displayFinancialStatus: 'DISPUTED' } });
  await expect(sync(source)).rejects.toThrow('displayFinancialStatus');
});
