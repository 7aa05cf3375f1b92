import { beforeAll, describe, expect, test } from 'vitest';
import { paidOrders, type Shipwatch, startShipwatch, suiteLifetime } from '../support/harness.js';

const lifetime = suiteLifetime();
let shipwatch: Shipwatch;

beforeAll(async () => {
  shipwatch = await startShipwatch(lifetime);
});

const HEADER = 'order_id,status,paid_at';
const DAY = '2026-09-01 09:00';
const LAST_WEEK = new Date(Date.now() - 7 * 86_400_000).toISOString();
const codesOf = ({ remarks }) => remarks.map(({ code }) => code);
const listOf = async (shop) => (await shop.agent('listOverdue', {})).items.map(({ order_id }) => order_id);
const freshnessOf = async (shop) => (await shop.agent('listOverdue', {})).criteria.freshness;

async function withTickets(count) {
  const shop = await shipwatch.addShop();
  await shipwatch.uploadUndated(shop.id, paidOrders(count));
  const { workflow_id } = await shipwatch.investigate({}, shop.agent);
  await shop.approver('decide', { workflow_id, decision: 'approve' });
  await shop.agent('resume', { workflow_id });
  const resolved = async () =>
    (await shop.agent('listTickets', {})).items.filter(({ resolved_at }) => resolved_at).length;
  return { shop, resolved };
}

describe('freshness', () => {
  test.each([
    ['the same file', `${HEADER}\nA,paid,${DAY}`],
    ['the same orders, saved another way', `${HEADER}\r\nA,paid,${DAY}\r\n`.replaceAll(',', ';')],
    ['a file with only its header', HEADER],
  ])('%s leaves the data as old as it was', async (_name, again) => {
    const shop = await shipwatch.addShop();
    await shipwatch.uploadUndated(shop.id, `${HEADER}\nA,paid,${DAY}`, { exported_at: LAST_WEEK });
    const before = await freshnessOf(shop);
    expect(codesOf(await shipwatch.uploadUndated(shop.id, again))).toContain('no_fresher');
    expect(await freshnessOf(shop)).toEqual({ ...before, stale: true });
  });

  test('someone who dates the same content vouches for it', async () => {
    const shop = await shipwatch.addShop();
    for (const exported_at of [LAST_WEEK, new Date().toISOString()])
      await shipwatch.uploadUndated(shop.id, `${HEADER}\nA,paid,${DAY}`, { exported_at });
    expect((await freshnessOf(shop)).stale).toBe(false);
  });

  test('a shop with no orders says "no data yet"', async () => {
    const shop = await shipwatch.addShop();
    await shipwatch.uploadUndated(shop.id, HEADER);
    const { workflow_id } = await shipwatch.investigate({}, shop.agent);
    const { bytes } = await shop.agent('downloadReport', { workflow_id });
    expect(Buffer.from(bytes).toString()).toContain('No data yet');
  });
});

describe('a corrected mapping', () => {
  const file = `${HEADER}\nA,packed,${DAY}\nB,shipped,${DAY}`;

  test.each([
    ['the same file', file],
    ["the next day's file", `${HEADER}\nA,packed,${DAY}\nB,shipped,${DAY}\nC,unpaid,`],
  ])('applies to %s', async (_name, again) => {
    const shop = await shipwatch.addShop();
    await shipwatch.uploadUndated(shop.id, file, { status: ['packed=shipped'] });
    expect(await shipwatch.uploadUndated(shop.id, again, { status: ['packed=paid'] })).toMatchObject({
      updated: 1,
      outdated: 0,
    });
    expect(await listOf(shop)).toEqual(['A']);
  });

  test('does not let an old file undo what a newer one said', async () => {
    const shop = await shipwatch.addShop();
    await shipwatch.uploadUndated(shop.id, file, { status: ['packed=shipped'], exported_at: LAST_WEEK });
    await shipwatch.upload(shop.id, `${HEADER}\nA,shipped,${DAY}\nC,unpaid,`, {
      status: ['packed=shipped'],
    });
    await shipwatch.uploadUndated(shop.id, file, { status: ['packed=paid'] });
    expect(await listOf(shop)).toEqual([]);
  });
});

describe('an unusual import', () => {
  test('stores nothing when asked to ask first, warns otherwise, and can be undone', async () => {
    const { shop, resolved } = await withTickets(4);
    const unusual = { unusual: true, absent: 4, tickets_resolved: 4 };
    expect(await shipwatch.uploadUndated(shop.id, HEADER, { complete: true, ask_first: true })).toMatchObject(
      {
        ...unusual,
        dry_run: true,
      },
    );
    expect(await resolved()).toBe(0);

    const summary = await shipwatch.uploadUndated(shop.id, HEADER, { complete: true });
    expect(summary).toMatchObject({ ...unusual, dry_run: false });
    expect(summary.notes[0]).toMatch(/^Warning: .*4 of 4 open orders.*import --undo/);
    expect([await listOf(shop), await resolved()]).toEqual([[], 4]);

    await shipwatch.admin('undoImport', { shop: shop.id });
    expect([(await listOf(shop)).length, await resolved()]).toEqual([4, 0]);
    await expect(shipwatch.admin('undoImport', { shop: shop.id })).rejects.toMatchObject({
      code: 'NOT_FOUND',
    });
  });

  test('a usual one does not ask', async () => {
    const shop = await shipwatch.addShop();
    await shipwatch.uploadUndated(shop.id, paidOrders(10));
    expect(
      await shipwatch.uploadUndated(shop.id, paidOrders(6), { complete: true, ask_first: true }),
    ).toMatchObject({
      absent: 4,
      unusual: false,
      dry_run: false,
    });
  });
});

describe('undo', () => {
  test('leaves tickets open, says nothing of shipping, and lets the file be loaded again', async () => {
    const { shop, resolved } = await withTickets(2);
    expect(await shipwatch.admin('undoImport', { shop: shop.id })).toMatchObject({
      kept: 2,
      orders_as_of: null,
    });
    expect([await listOf(shop), await resolved()]).toEqual([[], 0]);
    expect(await shop.agent('getEvidence', { order_id: 'N1000' })).toMatchObject({
      withdrawn: true,
      paid_at: null,
    });
    await shipwatch.uploadUndated(shop.id, paidOrders(2));
    expect([(await listOf(shop)).length, await resolved()]).toEqual([2, 0]);
  });

  test('keeps a snooze that was set since', async () => {
    const shop = await shipwatch.addShop();
    await shipwatch.uploadUndated(shop.id, `${HEADER}\nA,paid,${DAY}`);
    await shipwatch.uploadUndated(shop.id, `${HEADER},amount\nA,paid,${DAY},5`);
    const until = new Date(Date.now() + 5 * 86_400_000).toISOString().slice(0, 10);
    await shop.approver('snoozeOrder', { order_id: 'A', until, reason: 'agreed' });
    await shipwatch.admin('undoImport', { shop: shop.id });
    expect(await shop.agent('getEvidence', { order_id: 'A' })).toMatchObject({
      standing: 'snoozed',
      amount: null,
    });
  });
});

describe('orders that are left out', () => {
  const file = [
    'Name,Financial Status,Fulfillment Status,Paid at,Created at,Payment Method,Risk Level',
    `1,authorized,unfulfilled,,${DAY},Card,High`,
    `2,pending,unfulfilled,,${DAY},Cash on Delivery (COD),`,
    `3,partially_paid,unfulfilled,,${DAY},Card,`,
    `4,pending,unfulfilled,,${DAY},Bank Deposit,`,
    '5,paid,unfulfilled,,,Card,',
  ].join('\n');

  test('are counted by reason and listed, until the rule counts them', async () => {
    const shop = await shipwatch.addShop();
    await shipwatch.uploadUndated(shop.id, file);
    const { total, criteria } = await shop.agent('listOverdue', {});
    expect([total, criteria.left_out]).toMatchObject([
      0,
      { authorized: 1, cod: 1, deposit: 1, no_payment_time: 1 },
    ]);
    expect(criteria.warnings.join()).toContain('--also-count authorized,cod,deposit');
    const { items } = await shop.agent('listLeftOut', {});
    expect(items.map(({ order_id, reason }) => `${order_id} ${reason}`).join()).toBe(
      '1 authorized,2 cod,3 deposit,5 no_payment_time',
    );

    await shipwatch.admin('setShop', { shop: shop.id, also_count: ['authorized', 'cod'] });
    expect((await shop.agent('listOverdue', { with_evidence: true })).items).toMatchObject([
      {
        order_id: '1',
        paid_at_is: 'order_time',
        findings: [{ code: 'fraud_review', certainty: 'observed' }],
      },
      { order_id: '2', findings: [{ code: 'unknown' }] },
    ]);
  });

  test('paying the rest of a counted deposit does not restart its clock', async () => {
    const shop = await shipwatch.addShop({ also_count: ['deposit'] });
    await shipwatch.uploadUndated(shop.id, file);
    await shipwatch.uploadUndated(
      shop.id,
      file.replace('partially_paid,unfulfilled,', `paid,unfulfilled,${new Date().toISOString()}`),
    );
    expect(await listOf(shop)).toEqual(['3']);
  });
});

test('text that means something to the database is stored as it was written', async () => {
  const shop = await shipwatch.addShop();
  const names = ['a\tb', 'a\n\\.\nb', '\\N', 'C:\\new'];
  const items = names.map((name, at) => ({ order_id: '1', sku: `S${at}`, name }));
  await shipwatch.upload(shop.id, `order_id,status,paid_at\n1,paid,${DAY}\n`);
  await shipwatch.upload(shop.id, JSON.stringify(items));
  expect((await shop.agent('getEvidence', { order_id: '1' })).lines.map(({ name }) => name)).toEqual(names);
});
