import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { DateTime } from 'luxon';
import { beforeAll, expect, test } from 'vitest';
import { paidOrders, type Shipwatch, startShipwatch, suiteLifetime } from '../support/harness.js';

const HOUR = 3_600_000;
const lifetime = suiteLifetime();
let shipwatch: Shipwatch;

beforeAll(async () => {
  shipwatch = await startShipwatch(lifetime);
});

const inDays = (days: number) => new Date(Date.now() + days * 24 * HOUR).toISOString().slice(0, 10);

/** Shopify's layout, since it can say that an order is a pre-order or a pick-up. */
function exportOf(orders) {
  const rows = orders.map(({ id, status = 'paid', paid, created = '', shipBy = '', opens, exemption }) => [
    id,
    { unpaid: 'pending', shipped: 'paid' }[status] ?? status,
    status === 'shipped' ? 'fulfilled' : 'unfulfilled',
    paid ?? '',
    created,
    shipBy ?? '',
    exemption === 'preorder' ? 'pre-order' : '',
    exemption === 'pickup' ? 'Local pickup' : '',
    'MUG',
    opens ?? '',
  ]);
  const header =
    'Name,Financial Status,Fulfillment Status,Paid at,Created at,Due,Tags,Shipping Method,Lineitem sku,Opens';
  return [header, ...rows].join('\n');
}
const load = (shop, orders) =>
  shipwatch.upload(shop.id, exportOf(orders), { map: ['ship_by=Due', 'opens_at=Opens'], trust_dates: true });

test('an order that is snoozed, becomes a pre-order or gets a later ship-by after approval is skipped, with the reason', async () => {
  const shop = await shipwatch.addShop();
  const paid = '2026-10-10 09:00';
  await load(
    shop,
    ['1', '2', '3', '4'].map((id) => ({ id, paid })),
  );
  const { workflow_id } = await shipwatch.investigate({}, shop.agent);
  await shop.approver('decide', { workflow_id, decision: 'approve' });
  await shop.approver('snoozeOrder', { order_id: '1', until: inDays(5), reason: 'agreed' });
  await load(shop, [
    { id: '2', paid, exemption: 'preorder' },
    { id: '3', paid, shipBy: '2026-10-20 18:00' },
  ]);
  expect((await shop.agent('resume', { workflow_id })).tickets).toMatchObject([
    { outcome: 'skipped_changed', reason: 'snoozed', detail: `now snoozed until ${inDays(5)} 00:00` },
    { outcome: 'skipped_changed', reason: 'exempt', detail: 'now a pre-order' },
    { outcome: 'skipped_changed', reason: 'not_due', detail: 'now due at 2026-10-20 18:00' },
    { outcome: 'created' },
  ]);
  const inChinese = await shop.agent('getInvestigation', { workflow_id, lang: 'zh-CN' });
  expect(inChinese.tickets[1].detail).toBe('已改为预售');
});

test('a report that awaits approval marks an order that has been snoozed since, until it is woken', async () => {
  const shop = await shipwatch.addShop();
  await shipwatch.upload(shop.id, paidOrders(2));
  const { workflow_id, report } = await shipwatch.investigate({}, shop.agent);
  const read = async () => (await shop.agent('getInvestigation', { workflow_id })).report;
  await shop.approver('snoozeOrder', { order_id: 'N1001', until: inDays(5), reason: 'agreed' });
  expect(await read()).toMatchObject({
    digest: report.digest,
    items: [{ changed: null }, { changed: { code: 'snoozed' } }],
  });
  const { bytes } = await shop.agent('downloadReport', { workflow_id });
  expect(Buffer.from(bytes).toString()).toContain('Changed since the report:** now snoozed');
  await shop.approver('wakeOrder', { order_id: 'N1001' });
  expect(await read()).toEqual(report);
});

test('where a shop counts from the order time, the list and the evidence give one payment time', async () => {
  const shop = await shipwatch.addShop({ use_order_time: true });
  await load(shop, [{ id: '1', created: '2026-10-10 09:00' }]);
  const [listed] = (await shop.agent('listOverdue', {})).items;
  expect((await shop.agent('getEvidence', { order_id: '1' })).paid_at).toBe(listed.paid_at);
});

const rules = fc.record({
  time_zone: fc.constantFrom('Asia/Shanghai', 'America/Sao_Paulo', 'Europe/London', 'Pacific/Auckland'),
  threshold_hours: fc.constantFrom(1, 24, 72.5),
  business_days: fc.constantFrom(null, 1, 3),
  weekend: fc.constantFrom(['sat', 'sun'], ['fri'], []),
  holidays: fc.subarray([-3, -1, 1].map(inDays)),
  use_ship_by: fc.boolean(),
  line_ship_by: fc.boolean(),
  use_order_time: fc.boolean(),
  also_count: fc.subarray(['authorized', 'deposit']),
});
const hoursAgo = (min: number, max: number) => fc.option(fc.integer({ min, max }), { freq: 4 });
const order = fc.record({
  status: fc.constantFrom(
    'paid',
    'paid',
    'paid',
    'paid',
    'paid',
    'shipped',
    'unpaid',
    'authorized',
    'partially_paid',
  ),
  paid: hoursAgo(0, 200),
  created: fc.integer({ min: 0, max: 200 }),
  shipBy: fc.oneof(fc.constant(null), hoursAgo(-48, 48)),
  opens: fc.oneof(fc.constant(null), fc.constant(null), hoursAgo(0, 200)),
  exemption: fc.constantFrom(null, null, null, null, 'preorder', 'pickup'),
  snoozeDays: fc.constantFrom(null, null, null, 2, 5),
});

test('the list, the report, the evidence and ticketing give one answer on which orders are overdue', async () => {
  const standings = new Set();
  const orders = fc.array(order, { minLength: 16, maxLength: 16 });
  const property = fc.asyncProperty(rules, orders, fc.constantFrom(1, 73), async (rule, drawn, hoursBack) => {
    const shop = await shipwatch.addShop(rule);
    // Deadlines fall on the hour or the half hour, so the clock passes none while this run takes its seconds.
    const hour = DateTime.utc().startOf('hour').minus({ hours: hoursBack });
    const as_of = hour.plus({ minutes: 10 }).toISO();
    const ago = (hours) => (hours === null ? null : hour.minus({ hours }).toISO());
    const ids = drawn.map((_, index) => `o${10 + index}`);

    // This one is approved while every order is overdue, so that ticketing has to judge each afresh.
    await load(
      shop,
      ids.map((id) => ({ id, paid: ago(1000), shipBy: ago(900) })),
    );
    const early = await shop.agent('startInvestigation', { request_id: randomUUID(), as_of });
    const { workflow_id } = early;
    await shop.approver('decide', { workflow_id, decision: 'approve' });

    const changed = drawn.map(({ paid, created, shipBy, opens, ...rest }, index) => {
      return {
        ...rest,
        id: ids[index],
        paid: ago(paid),
        created: ago(created),
        shipBy: ago(shipBy),
        opens: ago(opens),
      };
    });
    const other = await shipwatch.addShop(rule);
    for (const each of [shop, other]) {
      const exported_at = new Date().toISOString();
      await shipwatch.upload(each.id, exportOf(changed), {
        map: ['ship_by=Due', 'opens_at=Opens'],
        exported_at,
        // The times are drawn at random, and an order with no payment time is to keep none.
        mapping_json: JSON.stringify({ trust_dates: true, paid_when_blank: false }),
      });
      for (const { id, snoozeDays } of changed.filter(({ snoozeDays }) => snoozeDays))
        await each.approver('snoozeOrder', { order_id: id, until: inDays(snoozeDays), reason: 'agreed' });
    }

    // The other shop never had the earlier payment times, so some of its orders have none.
    for (const each of [other, shop]) {
      const { items } = await each.agent('listOverdue', { as_of, limit: 100 });
      const evidence = await Promise.all(
        ids.map((order_id) => each.agent('getEvidence', { order_id, as_of })),
      );
      const { report } = await each.agent('startInvestigation', { request_id: randomUUID(), as_of });
      const brief = (list) => list.map(({ order_id, paid_at, due_at }) => [order_id, paid_at, due_at]).sort();
      expect(brief(evidence.filter(({ standing }) => standing === 'overdue'))).toEqual(brief(items));
      expect(brief(report.items)).toEqual(brief(items));
      const leftOut = await each.agent('listLeftOut', { as_of, limit: 100 });
      const accounted = [...items, ...leftOut.items].map(({ order_id }) => order_id);
      const unjudged = evidence.filter(
        ({ standing, terms }) => standing === 'no_payment_time' || (standing === 'unpaid' && terms),
      );
      expect(accounted).toEqual(expect.arrayContaining(unjudged.map(({ order_id }) => order_id)));
      expect(new Set(accounted).size).toBe(accounted.length);
      expect(leftOut.total).toBe(leftOut.items.length);
      for (const { standing } of evidence) standings.add(standing);
      if (each === other) continue;

      const expected = evidence.map(({ standing }) => standing);
      const marked = (await shop.agent('getInvestigation', { workflow_id })).report.items;
      expect(marked.map(({ changed }) => changed?.code ?? 'overdue')).toEqual(expected);
      const { tickets } = await shop.agent('resume', { workflow_id });
      expect(tickets.map(({ outcome, reason }) => (outcome === 'created' ? 'overdue' : reason))).toEqual(
        expected,
      );
    }
  });
  await fc.assert(property, { seed: 12, numRuns: 20, endOnFailure: true });
  expect([...standings].sort().join()).toBe('exempt,no_payment_time,not_due,overdue,shipped,snoozed,unpaid');
});
