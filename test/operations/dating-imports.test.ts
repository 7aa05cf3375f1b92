import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startShipwatch, suiteLifetime } from '../support/harness.js';
import { daysAgo, hoursAgo } from '../support/times.js';

const shipwatch = await startShipwatch(suiteLifetime());
const { upload, uploadUndated } = shipwatch;

const csv = (...rows) => ['order_id,status,paid_at', ...rows].join('\n');
const listOf = async (shop) =>
  (await shop.agent('listOverdue', {})).items.map(({ order_id }) => order_id).sort();
const freshnessOf = async (shop) => (await shop.agent('listOverdue', {})).criteria.freshness;
const LONG_AGO = '2026-09-01T09:00:00+08:00';

describe('an export of open orders only', () => {
  const report = (...ids) =>
    ['order-id\tpayments-date\tsku\tquantity-to-ship', ...ids.map((id) => `${id}\t${LONG_AGO}\tPAN\t1`)].join(
      '\n',
    );

  test('sets aside what has left it, and nothing that another export brought', async () => {
    const shop = await shipwatch.addShop();
    await upload(shop.id, csv(`web-1,paid,${LONG_AGO}`));
    await uploadUndated(shop.id, report('111-1', '111-2'));
    expect(await uploadUndated(shop.id, report('111-2'))).toMatchObject({ absent: 1 });
    expect(await listOf(shop)).toEqual(['111-2', 'web-1']);
    await uploadUndated(shop.id, report('111-1', '111-2'));
    expect(await listOf(shop)).toEqual(['111-2', 'web-1']);
  });

  test('an older one brings back nothing, and a shop with several can say so', async () => {
    const shop = await shipwatch.addShop();
    await upload(shop.id, report('111-2'));
    await upload(shop.id, report('111-1', '111-2'), { exported_at: daysAgo(2) });
    await upload(shop.id, report('222-1'), { complete: false });
    expect(await listOf(shop)).toEqual(['111-2', '222-1']);
  });
});

describe('an undated file', () => {
  test('with nothing recent is dated by its newest event, and stops a sweep', async () => {
    const shop = await shipwatch.addShop();
    const file = csv(`1,shipped,${LONG_AGO}`);
    expect(await uploadUndated(shop.id, file, { ask_date: true })).toMatchObject({
      needs_date: true,
      dry_run: true,
    });
    expect(await uploadUndated(shop.id, file)).toMatchObject({ exported_at: LONG_AGO, dry_run: false });
    expect(await freshnessOf(shop)).toMatchObject({ orders_as_of: LONG_AGO, stale: true });
    expect((await shop.agent('startSweep', { request_id: 'now' })).status).toBe('needs_data');
  });

  test('of two such files, the one that is loaded later wins', async () => {
    const shop = await shipwatch.addShop();
    await uploadUndated(shop.id, csv(`1,paid,${LONG_AGO}`, '2,paid,2026-09-05 09:00'));
    expect(
      await uploadUndated(shop.id, `order_id,status,paid_at,amount\n1,paid,${LONG_AGO},5`),
    ).toMatchObject({ updated: 1 });
  });

  test('that is loaded again with its true date makes the data stale, until that is undone', async () => {
    const shop = await shipwatch.addShop();
    const file = csv(`1,paid,${hoursAgo(2)}`);
    await uploadUndated(shop.id, file);
    await shipwatch.admin('setShop', { shop: shop.id, max_data_age_hours: 1 });
    await upload(shop.id, file, { exported_at: hoursAgo(1.5) });
    expect((await freshnessOf(shop)).stale).toBe(true);
    await shipwatch.admin('undoImport', { shop: shop.id });
    expect((await freshnessOf(shop)).stale).toBe(false);
  });
});

test("after a shop's zone is corrected, times with no offset are stale until they are loaded again", async () => {
  const [local, exact] = [await shipwatch.addShop(), await shipwatch.addShop()];
  const file = csv('1,paid,2026-09-01 09:00');
  await upload(local.id, file);
  await upload(exact.id, csv(`1,paid,${LONG_AGO}`));
  for (const { id } of [local, exact])
    await shipwatch.admin('setShop', { shop: id, time_zone: 'America/Sao_Paulo' });
  expect([(await freshnessOf(local)).stale, (await freshnessOf(exact)).stale]).toEqual([true, false]);
  expect((await local.agent('startSweep', { request_id: 'now' })).error.detail).toContain(
    'time zone has changed',
  );

  await uploadUndated(local.id, file);
  expect(await local.agent('listOverdue', {})).toMatchObject({
    items: [{ paid_at: '2026-09-01T09:00:00-03:00' }],
    criteria: { freshness: { stale: false } },
  });
});

test('setup asks for a zone where the times need one, and makes no shop without it', async () => {
  const file = join(shipwatch.environment.cwd, 'local.csv');
  writeFileSync(file, csv('1,paid,2026-09-01 09:00'));
  expect(await shipwatch.cli(['setup', file, '--shop', 'zoneless'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('--tz'),
  });
  expect((await shipwatch.admin('listShops', {})).items.map(({ id }) => id)).not.toContain('zoneless');
});

test('orders that ship with no shipping time leave the backlog when an export first shows it', async () => {
  const shop = await shipwatch.addShop();
  const paid = daysAgo(6);
  const file = (shipped) =>
    csv(...Array.from({ length: 100 }, (_, id) => `${id},${id < shipped ? 'shipped' : 'paid'},${paid}`));
  await upload(shop.id, file(0), { exported_at: daysAgo(4) });
  await upload(shop.id, file(80));
  const waiting = (await shop.agent('getBacklog', { days: 3 })).items.map((point) => point.waiting);
  expect(waiting).toEqual([100, 100, 20]);
});
