import { expect, test } from 'vitest';
import { startShipwatch, suiteLifetime } from '../support/harness.js';
import { dayIn, daysAgo } from '../support/times.js';
import { shopWithLateOrders } from './people.js';
import { send, visitorsOf } from './visitors.js';

const lifetime = suiteLifetime();
const shipwatch = await startShipwatch(lifetime);
const { holderOf } = visitorsOf(shipwatch, lifetime);
const client = await holderOf(shipwatch.admin_token);

test('Today finds the urgent orders, however many have waited longer', async () => {
  const shop = await shipwatch.addShop({ use_ship_by: false });
  const rows = Array.from({ length: 2000 }, (_, id) =>
    id < 1900 ? `old-${id},paid,${daysAgo(9)},` : `new-${id},paid,${daysAgo(3)},${daysAgo(1)}`,
  );
  await shipwatch.upload(shop.id, ['order_id,status,paid_at,ship_by', ...rows].join('\n'));
  expect(await (await client.get(`/console/${shop.id}/today`)).text()).toContain('new-19');
  expect((await shop.agent('searchOverdue', { priority: 'high' })).total).toBe(100);
});

test("a shop that is made in the console goes by its lines' ship-by dates, as with setup", async () => {
  await send(client, '/console/shops?do=add', { name: 'Lines', time_zone: 'UTC' });
  await shipwatch.upload('lines', `order_id,status,paid_at\n1,paid,${daysAgo(3)}\n2,paid,${daysAgo(3)}`);
  await shipwatch.upload('lines', `order_id,sku,ship_by\n1,S,${daysAgo(1)}\n2,S,${daysAgo(-1)}`);
  expect((await shipwatch.admin('listOverdue', { shop: 'lines' })).items).toMatchObject([{ order_id: '1' }]);
});

test('an order that has changed when the report is approved was not turned down', async () => {
  const shop = await shopWithLateOrders(shipwatch, 3);
  const { workflow_id, console_url } = await shop.investigate();
  await shipwatch.upload(shop.id, 'order_id,status\nN1000,shipped');
  await shop.approver('snoozeOrder', { order_id: 'N1001', until: dayIn(5), reason: 'agreed' });
  await send(await holderOf(shop.tokens.approver), `${console_url}?do=decide`, {
    decision: 'approve',
    [workflow_id]: 'N1002',
  });
  expect((await shop.agent('getInvestigation', { workflow_id })).tickets).toMatchObject([
    { outcome: 'skipped_changed', reason: 'shipped' },
    { outcome: 'skipped_changed', reason: 'snoozed' },
    { outcome: 'created' },
  ]);
  await shop.approver('wakeOrder', { order_id: 'N1001' });
  expect((await shop.agent('startSweep', { request_id: 'next' })).counts).toMatchObject({
    investigated: 1,
    turned_down: 0,
  });
});

test('the preview asks when an old file was exported, and the undo names the file', async () => {
  const { id } = await shipwatch.addShop();
  const { location } = (await send(client, `/console/${id}/import?do=upload`, {})).headers();
  const preview = await (await client.get(location)).text();
  expect(preview).toContain('When was this file exported?');
  const previewed = /name="previewed" value="(.+?)"/.exec(preview)[1].replaceAll('&quot;', '"');
  await send(client, `${location}?do=load`, { previewed, exported_at: '2026-10-12T09:00' });
  expect((await shipwatch.admin('listOverdue', { shop: id })).criteria.freshness.orders_as_of).toBe(
    '2026-10-12T09:00:00+08:00',
  );
  expect(await (await client.get(`/console/${id}/import`)).text()).toMatch(
    /“orders.csv”, imported at 20.*Rows read: 1. New: 1/,
  );
});
