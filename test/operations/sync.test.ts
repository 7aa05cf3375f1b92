import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { startShopify } from '../sources/live/shopify-stand-in.js';
import { startWooCommerce } from '../sources/live/woocommerce-stand-in.js';
import { outcomesIn, resumed } from '../support/delivery-suite.js';
import {
  newEnvironment,
  type Shipwatch,
  spawnShipwatch,
  startShipwatch,
  suiteLifetime,
  testLifetime,
} from '../support/harness.js';
import { query } from '../support/postgres.js';

const PAID_ON = '2026-09-01';

test('syncs that are killed half-way end with the same data as clean ones', async () => {
  const lifetime = testLifetime();
  const [shopify, woo] = await Promise.all([startShopify(), startWooCommerce()]);
  for (const [platform, count] of [
    [shopify, 70],
    [woo, 230],
  ] as const) {
    lifetime.onStop(platform.close);
    platform.stock.set('MUG', -2);
    for (let id = 1; id <= count; id += 1)
      platform.add(id, {
        status: id % 3 ? 'paid' : 'shipped',
        hold: id % 10 ? undefined : 'INCORRECT_ADDRESS',
      });
  }
  const sources = { shopify: shopify.settings, woo: woo.settings };
  const shops = Object.fromEntries(
    Object.entries(sources).flatMap(([name, source]) => [
      [`${name}-killed`, { source }],
      [`${name}-clean`, { source }],
    ]),
  );
  const { environment } = await newEnvironment(lifetime, {
    settings: { shops },
    variables: { ...shopify.env, ...woo.env },
  });
  const first = await spawnShipwatch(environment, lifetime);
  for (const id of Object.keys(shops)) await first.addShop({ id });

  shopify.faults.push(null, null, 'throttle', null, 'hang');
  woo.faults.push(null, 'throttle', null, null, 'hang');
  for (const name of Object.keys(sources))
    first.admin('syncShop', { shop: `${name}-killed` }).catch(() => {});
  await expect.poll(() => shopify.faults.length + woo.faults.length).toBe(0);
  for (const name of Object.keys(sources)) {
    expect(await first.admin('listOverdue', { shop: `${name}-killed` })).toMatchObject({
      total: expect.toSatisfy((total) => total > 0),
      criteria: { freshness: { stale: true } },
    });
  }
  await first.kill();

  const { admin } = await spawnShipwatch(environment, lifetime);
  async function dataOf(shop: string) {
    await expect
      .poll(async () => (await admin('listOverdue', { shop })).criteria.freshness.stale)
      .toBe(false);
    const { bytes } = await admin('downloadOverdue', { shop, as_of: '2026-10-01T00:00:00Z' });
    const { orders_as_of } = (await admin('listOverdue', { shop })).criteria.freshness;
    return Buffer.from(bytes)
      .toString()
      .replaceAll(orders_as_of, 'the time of the sync')
      .trim()
      .split('\r\n');
  }
  for (const [name, open] of [
    ['shopify', 47],
    ['woo', 154],
  ] as const) {
    await admin('syncShop', { shop: `${name}-clean` });
    const clean = await dataOf(`${name}-clean`);
    expect(clean).toHaveLength(open + 1);
    expect(await dataOf(`${name}-killed`)).toEqual(clean);
  }
});

describe('with a live source', async () => {
  const lifetime = suiteLifetime();
  const shopify = await startShopify();
  let shipwatch: Shipwatch;
  const sync = () => shipwatch.admin('syncShop', { shop: 'A' });

  beforeAll(async () => {
    lifetime.onStop(shopify.close);
    const A = { source: shopify.settings, desk: { kind: 'builtin', timeout: '500ms', give_up_after: '2s' } };
    const shops = { A, late: A, aging: A, boxes: A };
    shipwatch = await startShipwatch(lifetime, { settings: { shops }, variables: shopify.env });
    for (const id of [1, 2, 3]) shopify.add(id);
  });

  test('holds and stock come as evidence, and go when the shop drops them', async () => {
    const findings = async () =>
      (await shipwatch.agent('getEvidence', { order_id: '#1001' })).findings.map(({ code }) => code);
    shopify.change(1, { hold: 'HIGH_RISK_OF_FRAUD' });
    shopify.stock.set('MUG', -1);
    expect(await sync()).toMatchObject({ status: 'done', freshness: { stale: false } });
    expect(await findings()).toEqual(['warehouse_hold', 'low_stock']);
    shopify.change(1, { hold: undefined, updated_at: Date.now() + 1000 });
    shopify.stock.clear();
    await sync();
    expect(await findings()).toEqual(['unknown']);
  });

  test('each order is re-read before its ticket, and while the shop is away nothing is guessed', async () => {
    const workflow_id = await shipwatch.approved({ paid_on: PAID_ON });
    shopify.change(2, { status: 'shipped' });
    shopify.down = true;
    expect((await resumed(shipwatch, workflow_id)).status).toBe('blocked');
    expect((await shipwatch.agent('listTickets', {})).total).toBe(0);
    shopify.down = false;
    expect(outcomesIn(await resumed(shipwatch, workflow_id))).toEqual([
      'created',
      'skipped_changed',
      'created',
    ]);
  });

  test('a failed sync shows in criteria, in the report and in a sweep, until one succeeds', async () => {
    shopify.scopes.delete('read_orders');
    const sweep = await shipwatch.agent('startSweep', { request_id: 'after a failure' });
    expect(sweep.error).toMatchObject({ code: 'SYNC_FAILED' });
    await shipwatch.upload('A', 'order_id,status\nA1005,shipped');
    const { criteria } = await shipwatch.investigate({ paid_on: '2026-01-01' });
    expect(criteria).toMatchObject({
      freshness: { stale: true, sync_error: expect.stringContaining('BAD_CREDENTIALS') },
    });
    expect(criteria.warnings[0]).toContain('The last sync with the shop failed');
    shopify.scopes.add('read_orders');
    expect((await sync()).freshness).toMatchObject({ stale: false, sync_error: null });
  });

  test('an order that grows too old for the shop to show is left out and counted, and blocks nothing', async () => {
    const shop = await shipwatch.addShop({ id: 'aging' });
    const syncIt = () => shipwatch.admin('syncShop', { shop: 'aging' });
    for (const id of [60, 61]) shopify.add(id, { raw: { createdAt: '2026-01-01T00:00:00Z' } });
    await syncIt();
    const { workflow_id } = await shop.agent('startInvestigation', { request_id: 'old' });
    await shop.approver('decide', { workflow_id, decision: 'approve', order_ids: ['#1060'] });

    shopify.scopes.delete('read_all_orders');
    for (const id of [60, 61]) shopify.orders.delete(id);
    const { status, tickets } = await shop.agent('resume', { workflow_id });
    expect(status).not.toBe('blocked');
    expect(tickets.find(({ order_id }) => order_id === '#1060')).toMatchObject({
      outcome: 'skipped_changed',
    });
    await syncIt();
    const { criteria } = await shop.agent('listOverdue', {});
    expect(criteria).toMatchObject({
      left_out: { out_of_sight: 2 },
      warnings: [expect.stringContaining('read_all_orders')],
    });
    shopify.scopes.add('read_all_orders');
  });

  test('a scheduled box counts from when it opened', async () => {
    const shop = await shipwatch.addShop({ id: 'boxes' });
    const opened = '2026-10-01T10:00:00Z';
    const parcel = {
      status: 'OPEN',
      createdAt: opened,
      updatedAt: opened,
      fulfillAt: opened,
      fulfillBy: null,
      deliveryMethod: null,
      fulfillmentHolds: [],
    };
    shopify.add(70, {
      raw: { fulfillmentOrders: { nodes: [parcel], pageInfo: { hasNextPage: false, endCursor: null } } },
    });
    await shipwatch.admin('syncShop', { shop: 'boxes' });
    const listedAt = async (as_of) =>
      (await shop.agent('listOverdue', { as_of })).items.find(({ order_id }) => order_id === '#1070');
    expect(await listedAt('2026-10-01T11:00:00Z')).toBeUndefined();
    expect(await listedAt('2026-10-02T11:00:00Z')).toMatchObject({ overdue_hours: 1, paid_at_is: 'opening' });
  });

  test('a sync that goes on after days of failure leaves the data fresh', async () => {
    const shop = await shipwatch.addShop({ id: 'late' });
    shopify.scopes.delete('read_orders');
    await shipwatch.admin('syncShop', { shop: 'late' });
    await query(
      shipwatch.environment.DATABASE_URL,
      "update syncs set started_at = started_at - interval '3 days' where shop_id = 'late'",
    );
    shopify.scopes.add('read_orders');
    expect(await shop.agent('startSweep', { request_id: 'mended' })).toMatchObject({
      status: 'done',
      error: null,
    });
  });

  test('a ship-by date that the shop no longer has stops hiding its order', async () => {
    const isListed = async () =>
      (await shipwatch.agent('listOverdue', {})).items.some(({ order_id }) => order_id === '#1003');
    await shipwatch.upload('A', 'order_id,status,ship_by\n#1003,paid,2050-01-01');
    expect(await isListed()).toBe(false);
    await sync();
    expect(await isListed()).toBe(true);
  });

  test('`source add` names the scopes, and saves the source only once its credentials work', async () => {
    const file = join(shipwatch.environment.cwd, 'other.yaml');
    const add = (env) =>
      shipwatch.cli(['source', 'add', 'shopify', '--shop', 'B'], {
        input: `${shopify.url}\n`,
        env: { SHIPWATCH_CONFIG: file, ...env },
      });
    writeFileSync(file, '# mine\nverify_tickets: false\n');
    expect(await add({ SHOPIFY_CLIENT_ID: 'the-id', SHOPIFY_CLIENT_SECRET: 'wrong' })).toMatchObject({
      exitCode: 3,
      stderr: expect.stringMatching(/read_orders.*BAD_CREDENTIALS/s),
    });
    expect(parse(readFileSync(file, 'utf8')).shops).toBeUndefined();
    expect(await add({ SHOPIFY_CLIENT_ID: 'the-id', SHOPIFY_CLIENT_SECRET: 'the-secret' })).toMatchObject({
      exitCode: 0,
    });
    expect(readFileSync(file, 'utf8')).toMatch(/^# mine.*kind: shopify/s);
  });
});
