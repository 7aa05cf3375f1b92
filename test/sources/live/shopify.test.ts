import { expect, test } from 'vitest';
import { SourceSettings } from '../../../src/sources/live/settings.js';
import { openShop } from './harness.js';
import { startShopify } from './shopify-stand-in.js';
import { LONG_AGO } from './stand-in.js';
import { sync } from './sync.js';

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
  shop.add(1);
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
  shop.add(1);
  shop.scopes.delete('read_all_orders');
  expect(await source.check()).toEqual([expect.stringMatching(/read_all_orders.*60 days/)]);
  shop.scopes.delete('read_orders');
  await expect(source.check()).rejects.toThrow('lacks the scopes read_orders');
  await expect(sync(source)).rejects.toMatchObject({ code: 'BAD_CREDENTIALS' });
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

const money = (amount) => ({ shopMoney: { amount: String(amount) } });
const iso = (time) => new Date(time).toISOString();
const paid = (amount, time) => ({
  kind: 'SALE',
  status: 'SUCCESS',
  processedAt: iso(time),
  amountSet: money(amount),
});
const one = (node) => ({ nodes: [node], pageInfo: { hasNextPage: false, endCursor: null } });
const DAY = 86_400_000;
const PARCEL = {
  status: 'OPEN',
  createdAt: iso(LONG_AGO),
  updatedAt: iso(LONG_AGO),
  fulfillBy: null,
  deliveryMethod: null,
  fulfillmentHolds: [],
};
const NO_SKU = { sku: null, name: 'Mug', unfulfilledQuantity: 1, requiresShipping: true };
const stock = (inventoryQuantity) => ({ inventoryQuantity, inventoryItem: { tracked: true } });

test.each([
  ['authorized', { displayFinancialStatus: 'AUTHORIZED' }, { status: 'unpaid', terms: 'authorized' }],
  ['partly paid', { displayFinancialStatus: 'PARTIALLY_PAID' }, { status: 'unpaid', terms: 'deposit' }],
  [
    'to be paid on delivery',
    { displayFinancialStatus: 'PENDING', paymentGatewayNames: ['Cash on Delivery (COD)'] },
    { terms: 'cod' },
  ],
  [
    'awaiting a transfer',
    { displayFinancialStatus: 'PENDING', paymentGatewayNames: ['Bank Deposit'] },
    { terms: null },
  ],
  [
    'topped up later',
    { originalTotalPriceSet: money(10), transactions: [paid(9.9, LONG_AGO + DAY), paid(10, LONG_AGO)] },
    { paid_at: LONG_AGO },
  ],
  [
    'paid in two parts',
    { transactions: [paid(10, LONG_AGO), paid(9.9, LONG_AGO + DAY)] },
    { paid_at: LONG_AGO + DAY },
  ],
  [
    'opened on a later day',
    { fulfillmentOrders: one({ ...PARCEL, fulfillAt: iso(LONG_AGO + 30 * DAY) }) },
    { paid_at: LONG_AGO, opens_at: LONG_AGO + 30 * DAY },
  ],
  [
    'open from the start',
    { fulfillmentOrders: one({ ...PARCEL, fulfillAt: iso(LONG_AGO) }) },
    { opens_at: null },
  ],
  ['archived', { closed: true }, { exemption: 'archived' }],
  [
    'asked to be cancelled',
    { displayRequestedEditStatus: 'REQUESTED' },
    { stated_causes: ['cancel_requested'] },
  ],
  ['no longer asked to be', { displayRequestedEditStatus: 'DECLINED' }, { stated_causes: [] }],
  ['declined', { displayFulfillmentStatus: 'REQUEST_DECLINED' }, { stated_causes: ['fulfillment_declined'] }],
  ['held out of our sight', { displayFulfillmentStatus: 'ON_HOLD' }, { stated_causes: ['on_hold'] }],
  ['risky', { risk: { recommendation: 'INVESTIGATE' } }, { stated_causes: ['fraud_review'] }],
  [
    'badly addressed',
    { shippingAddress: { validationResultSummary: 'ERROR' } },
    { stated_causes: ['bad_address'] },
  ],
  [
    'oversold, with no SKU',
    { lineItems: one({ ...NO_SKU, variant: stock(-1) }) },
    { stated_causes: ['oversold'] },
  ],
  [
    'the last in stock, with no SKU',
    { lineItems: one({ ...NO_SKU, variant: stock(0) }) },
    { stated_causes: [] },
  ],
  [
    'paid, by a new word',
    { displayFinancialStatus: 'NEW', transactions: [paid(19.9, LONG_AGO)] },
    { status: 'paid' },
  ],
  ['unpaid, by a new word', { displayFinancialStatus: 'NEW', transactions: [] }, { status: 'unpaid' }],
  ['unshipped, by a new word', { displayFulfillmentStatus: 'NEW' }, { status: 'paid' }],
  [
    'shipped, by a new word',
    { displayFulfillmentStatus: 'NEW', lineItems: one({ ...NO_SKU, unfulfilledQuantity: 0, variant: null }) },
    { status: 'shipped' },
  ],
])('an order that is %s', async (_name, raw, expected) => {
  const { shop, source } = await openShop(startShopify);
  shop.add(1, { raw });
  expect((await sync(source)).orders).toMatchObject([expected]);
});

const denied = (message, path) => ({ errors: [{ message, path, extensions: { code: 'ACCESS_DENIED' } }] });

test.each([
  [
    'Orders',
    denied('This app is not approved to access the Order object.', ['orders']),
    /protected customer data.*level 1/,
  ],
  ['Scopes', { status: 403 }, /IP allowlist/],
  ['grant', { status: 400, body: { error: 'shop_not_permitted' } }, /different organisations/],
])('the check names the true cause when %s is refused', async (name, reply, cause) => {
  const { shop, source } = await openShop(startShopify);
  shop.replies.set(name, reply);
  await expect(source.check()).rejects.toThrow(cause);
});

test('the check says when it had no order to read', async () => {
  const { source } = await openShop(startShopify);
  expect(await source.check()).toEqual([expect.stringContaining('shows no orders')]);
});

test('an app that is denied the address still reads the order', async () => {
  const { shop, source } = await openShop(startShopify);
  shop.add(1);
  shop.replies.set(
    'Orders',
    denied('This app is not approved to access it.', ['orders', 'nodes', 0, 'shippingAddress']),
  );
  expect((await sync(source)).orders).toHaveLength(1);
});
