import { beforeAll, describe, expect, test } from 'vitest';
import { perform } from '../../src/operations/index.js';
import { read } from '../sources/files/harness.js';
import { BASELINE, paidOrders, type Shipwatch, startShipwatch, suiteLifetime } from '../support/harness.js';
import { query } from '../support/postgres.js';

const lifetime = suiteLifetime();
let shipwatch: Shipwatch;

beforeAll(async () => {
  shipwatch = await startShipwatch(lifetime);
});

/** A new shop with one file loaded. */
async function shopWith(file: string, input = {}, rules = {}) {
  const shop = await shipwatch.addShop(rules);
  const load = (content: string, more = {}) => shipwatch.upload(shop.id, content, more);
  const list = (query = {}) => shop.agent('listOverdue', query);
  const ids = async (query = {}) => (await list(query)).items.map(({ order_id }) => order_id);
  return { ...shop, load, list, ids, summary: await load(file, input) };
}

const csv = (...rows: string[]) => ['order_id,status,paid_at', ...rows].join('\n');
const UNDATED = { exported_at: undefined };
const PAID = 'paid,2026-10-10 09:00';

describe('importing', () => {
  test('a repeat changes nothing, and the summary says which evidence is missing', async () => {
    const shop = await shopWith(paidOrders(3));
    expect(shop.summary).toMatchObject({ read: 3, created: 3, updated: 0, unchanged: 0, skipped: 0 });
    expect(shop.summary.missing_evidence).toEqual(
      ['items', 'stock', 'events'].map((kind) => expect.stringContaining(`--kind ${kind}`)),
    );
    expect(await shop.load(paidOrders(3))).toMatchObject({ created: 0, updated: 0, unchanged: 3 });
  });

  test.each([
    ['an unknown status', 'Z,lost in the post,', /lost in the post.*--status/s],
    ['an order that comes twice with two statuses', 'N1000,shipped,', /N1000/],
  ])('%s after many good rows stores nothing', async (_name, lastRow, message) => {
    const shop = await shopWith(csv(`first,${PAID}`));
    await expect(shop.load(`${paidOrders(6000)}\n${lastRow}`)).rejects.toMatchObject({
      code: 'VALIDATION_FAILED',
      message: expect.stringMatching(message),
    });
    expect(await shop.ids()).toEqual(['first']);
  });

  test('a dry run shows how the columns were read, and stores nothing', async () => {
    const shop = await shopWith(csv(`1,${PAID}`), { dry_run: true });
    expect(shop.summary).toMatchObject({
      dry_run: true,
      created: 1,
      columns: expect.arrayContaining([{ column: 'order_id', field: 'order_id', example: '1' }]),
    });
    expect(await shop.list()).toMatchObject({
      total: 0,
      criteria: {
        freshness: { orders_as_of: null, stale: true },
        warnings: [expect.stringMatching(/No orders have been loaded/)],
      },
    });
  });

  test('a mapping can be saved and used again', async () => {
    const flags = {
      map: ['order_id=Ref', 'status=State', 'paid_at=When'],
      status: ['open=paid'],
      date_order: 'dmy',
    };
    const shop = await shopWith('Ref;State;When\nR1;open;01/02/2026 10:00', {
      ...flags,
      save_mapping: 'erp',
    });
    await shop.load('Ref;State;When\nR2;open;03/02/2026 10:00', { mapping: 'erp' });
    expect((await shop.list()).items.map(({ paid_at }) => paid_at)).toEqual([
      '2026-02-01T10:00:00+08:00',
      '2026-02-03T10:00:00+08:00',
    ]);
    await expect(shop.load('x', { mapping: 'other' })).rejects.toThrow(/Saved: erp/);
  });

  test('trap 2: an id with # or / survives in URLs, ticket ids and commands', async () => {
    const shop = await shopWith(csv(`#1001/a?b,${PAID}`));
    expect(await shop.agent('getEvidence', { order_id: '#1001/a?b' })).toMatchObject({
      order_id: '#1001/a?b',
    });
    const { workflow_id } = await shipwatch.investigate({ auto_resume: true }, shop.agent);
    const { stdout } = await shipwatch.cli(['approve', workflow_id, '--order', '#1001/a?b', '--yes']);
    expect(stdout).toContain('TK-#1001/a?b');
  });

  test("trap 4: a paid order with no payment time is counted, and may go by the order's time", async () => {
    const shop = await shopWith(
      'order_id,status,paid_at,created_at\ncod,paid,,2026-10-10 09:00\nnever,unpaid,,2026-10-10 09:00',
    );
    expect(shop.summary.no_payment_time).toBe(1);
    expect(await shop.list()).toMatchObject({
      total: 0,
      criteria: { left_out: { no_payment_time: 1 }, warnings: [expect.stringContaining('--use-order-time')] },
    });
    await shipwatch.admin('setShop', { shop: shop.id, use_order_time: true });
    expect(await shop.ids(BASELINE)).toEqual(['cod']);
  });

  test('trap 5: a complete file sets aside the paid orders that it drops, until a later file names them', async () => {
    const shop = await shopWith(csv(`1,${PAID}`, `2,${PAID}`));
    expect(
      await shop.load(csv(`2,${PAID}`), { complete: true, exported_at: '2026-01-01T00:00:00Z' }),
    ).toMatchObject({ absent: 0 });
    expect(await shop.load(csv(`2,${PAID}`, '3,unpaid,'), { complete: true })).toMatchObject({ absent: 1 });
    expect(await shop.ids()).toEqual(['2']);
    await shop.load(csv(`1,${PAID}`));
    expect(await shop.ids()).toEqual(['1', '2']);
  });

  test('an older export does not quietly turn a shipped order back to paid', async () => {
    const shop = await shopWith(csv('1,shipped,2026-10-10 09:00'));
    expect(await shop.load(csv(`1,${PAID}`), UNDATED)).toMatchObject({
      updated: 0,
      skipped: 1,
      notes: [expect.stringContaining('--exported-at')],
    });
    expect(await shop.ids()).toEqual([]);
  });

  test('data is as fresh as its export, and an order that fell due after that is unconfirmed', async () => {
    const shop = await shopWith(csv(`before,${PAID}`, 'after,paid,2026-10-10 11:00'), {
      exported_at: '2026-10-11T10:00:00+08:00',
    });
    expect(await shop.list()).toMatchObject({
      items: [{ unconfirmed: false }, { unconfirmed: true }],
      criteria: {
        freshness: { orders_as_of: '2026-10-11T10:00:00+08:00', stale: true },
        warnings: [expect.stringContaining('2026-10-11 10:00')],
      },
    });
  });

  test('an undated file that shows itself to be older makes nothing fresher, and sets nothing aside', async () => {
    const shop = await shopWith(csv('1,shipped,', `2,${PAID}`, `9,${PAID}`), {
      exported_at: '2026-10-20T00:00:00Z',
    });
    await shop.load(csv(`1,${PAID}`, `2,${PAID}`), { ...UNDATED, complete: true });
    expect(await shop.list()).toMatchObject({ total: 2, criteria: { freshness: { stale: true } } });
  });

  test('an undated, older file confirms its orders only as of its own last payment', async () => {
    const shop = await shopWith(csv('1,shipped,'));
    expect(await shop.load(csv(`1,${PAID}`, `2,${PAID}`), UNDATED)).toMatchObject({
      exported_at: '2026-10-10T09:00:00+08:00',
    });
    expect((await shop.list()).items).toMatchObject([{ order_id: '2', unconfirmed: true }]);
  });

  test('an undated file with a payment after the last export is newer, even if one order in it went back', async () => {
    const shop = await shopWith(csv('reopened,shipped,', `gone,${PAID}`), {
      exported_at: '2026-10-11T00:00:00Z',
      complete: true,
    });
    const file = csv(`reopened,${PAID}`, 'new,paid,2026-10-12 09:00');
    expect(await shop.load(file, { ...UNDATED, complete: true })).toMatchObject({
      outdated: 1,
      notes: expect.arrayContaining([expect.stringContaining('--exported-at')]),
    });
    expect(await shop.list()).toMatchObject({
      items: [{ order_id: 'new' }],
      criteria: { freshness: { orders_as_of: '2026-10-12T09:00:00+08:00' } },
    });
  });

  test('a file dated by a clock that runs ahead does not outrank the next one', async () => {
    const exported_at = new Date(Date.now() + 4 * 60_000).toISOString();
    const shop = await shopWith(csv(`1,${PAID}`), { exported_at, complete: true });
    await shop.load(csv(`2,${PAID}`));
    expect(await shop.ids()).toEqual(['1', '2']);
  });

  test('a new file ends the failure of a source that the shop no longer has', async () => {
    const shop = await shopWith(csv(`1,${PAID}`));
    const failed = `update shops set sync_reason = '{"code": "no_worker"}' where id = $1`;
    await query(shipwatch.environment.DATABASE_URL, failed, [shop.id]);
    await shop.load('sku,available\nX,1');
    expect((await shop.list()).criteria.freshness.stale).toBe(true);
    await shop.load(csv(`1,${PAID}`));
    expect((await shop.list()).criteria.freshness).toMatchObject({ stale: false, sync_error: null });
  });

  test('an empty ship-by date ends the stored one, and a file without that column keeps it', async () => {
    const withShipBy = (date) => `order_id,status,paid_at,ship_by\n1,${PAID},${date}`;
    const shop = await shopWith(withShipBy('2050-01-01'));
    await shop.load(csv(`1,${PAID}`));
    expect(await shop.ids()).toEqual([]);
    await shop.load(withShipBy(''));
    expect(await shop.ids()).toEqual(['1']);
  });

  test("one line's amount does not pass for its order's, where the lines stand apart", async () => {
    const rows = [`X,${PAID},a,5`, `Y,${PAID},a,7`, `X,${PAID},b,6`];
    const shop = await shopWith(['order_id,status,paid_at,sku,amount', ...rows].join('\n'));
    expect((await shop.list()).items.map(({ amount }) => amount)).toEqual([null, '7']);
  });

  test("events without a note column do not erase a hold's note", async () => {
    const shop = await shopWith(csv(`1,${PAID}`));
    await shop.load('order_id,type,at,note\n1,warehouse_hold,2026-10-10 10:00,wet box');
    expect(await shop.load('order_id,type,at\n1,warehouse_hold,2026-10-10 10:00')).toMatchObject({
      unchanged: 1,
    });
    expect(JSON.stringify(await shop.agent('getEvidence', { order_id: '1' }))).toContain('wet box');
  });

  test('an older file adds no open order that a newer, complete one does not have', async () => {
    const shop = await shopWith(csv(`1,${PAID}`), { complete: true });
    expect(await shop.load(csv(`7,${PAID}`), { exported_at: '2026-10-20T00:00:00Z' })).toMatchObject({
      created: 1,
      absent: 1,
    });
    expect(await shop.ids()).toEqual(['1']);
  });

  test('an order that recent exports leave out is unconfirmed', async () => {
    const shop = await shopWith(csv(`1,${PAID}`, `2,${PAID}`), { exported_at: '2026-10-20T00:00:00Z' });
    await shop.load(csv(`1,${PAID}`, '3,unpaid,'));
    expect((await shop.list()).items).toMatchObject([{ unconfirmed: false }, { unconfirmed: true }]);
  });

  test("an order's rows mean the same apart as together", async () => {
    const rows = [
      `X,${PAID},2050-01-01,a`,
      `Y,${PAID},2050-01-01,a`,
      `Y,${PAID},2026-10-12,b`,
      `X,${PAID},2026-10-12,b`,
    ];
    expect(await (await shopWith(['order_id,status,paid_at,ship_by,sku', ...rows].join('\n'))).ids()).toEqual(
      ['X', 'Y'],
    );
  });

  test('an export with no refund column does not erase a refund request', async () => {
    const order = '1,买家已付款，等待卖家发货,2026-10-10 09:00:00';
    const shop = await shopWith(
      `主订单编号,订单状态,订单付款时间,商家编码,退款状态\n${order},X,买家已经申请退款，等待卖家同意`,
    );
    await shop.load(`订单编号,订单状态,订单付款时间\n${order}`);
    expect((await shop.agent('getEvidence', { order_id: '1' })).findings).toMatchObject([
      { code: 'refund_requested' },
    ]);
  });

  test('evidence that is older, dated in the future or matches no order is not taken quietly', async () => {
    const shop = await shopWith(`order_id,status,paid_at,sku\n1,${PAID},NEW`);
    expect(await shop.load('order_id,sku\n1,OLD', { exported_at: '2026-01-01T00:00:00Z' })).toMatchObject({
      skipped: 1,
    });
    expect((await shop.agent('getInventory', { order_id: '1' })).lines).toMatchObject([{ sku: 'NEW' }]);
    await expect(shop.load('sku,available,counted_at\nNEW,1,2062-01-01')).rejects.toThrow(
      /in the future: NEW/,
    );
    expect(await shop.load('order_id,type,at\n#1,warehouse_hold,2026-10-10 10:00')).toMatchObject({
      unknown_orders: 1,
      notes: [expect.stringContaining('leading #')],
    });
  });

  test("customers' names and addresses are not kept", async () => {
    const shop = await shopWith(
      `order_id,status,paid_at,customer,address\n1,${PAID},Buyer One,1 Example Street`,
    );
    const told = [
      shop.summary,
      await shop.list({ with_evidence: true }),
      await shop.agent('getEvidence', { order_id: '1' }),
    ];
    expect(JSON.stringify(told)).not.toMatch(/Buyer One|Example Street/);
  });
});

describe('the overdue list', () => {
  test('a cursor skips nothing when an order ships between pages', async () => {
    const shop = await shopWith(paidOrders(4));
    const { next_cursor } = await shop.list({ limit: 2 });
    await shop.load(csv('N1000,shipped,'));
    expect(await shop.list({ limit: 1, cursor: next_cursor })).toMatchObject({
      total: 3,
      items: [{ order_id: 'N1002' }],
      next_offset: 2,
    });
  });

  test('it gives the hours past the due time, and a range of days', async () => {
    const { items } = await shipwatch.agent('listOverdue', {
      paid_from: '2026-10-09',
      paid_to: '2026-10-10',
      as_of: BASELINE.as_of,
    });
    expect(items[0]).toMatchObject({
      due_at: '2026-10-11T09:00:00+08:00',
      overdue_hours: 3,
      hours_since_payment: 27,
    });
  });

  test('a clock in the future comes with a warning', async () => {
    expect(
      (await shipwatch.agent('listOverdue', { as_of: '2999-01-01T00:00:00Z' })).criteria.warnings,
    ).toContainEqual(expect.stringContaining('has not come yet'));
  });

  test('a snoozed order raises no alarm before its day, and is counted', async () => {
    const shop = await shopWith(csv(`1,${PAID}`));
    await shop.approver('snoozeOrder', { order_id: '1', until: '2999-01-02', reason: 'customer is away' });
    expect(await shop.list()).toMatchObject({ total: 0, criteria: { left_out: { snoozed: 1 } } });
    expect(await shop.ids({ as_of: '2999-01-02T00:00:00+08:00' })).toEqual(['1']);
    await expect(shop.agent('wakeOrder', { order_id: '1' })).rejects.toMatchObject({ code: 'FORBIDDEN' });
    await shop.approver('wakeOrder', { order_id: '1' });
    expect(await shop.ids()).toEqual(['1']);
  });

  test('business days and ship-by dates move the due time', async () => {
    const file =
      'order_id,status,paid_at,ship_by\nfriday,paid,2026-10-09 15:00,\npromised,paid,2026-10-01 15:00,2026-10-20 12:00';
    const shop = await shopWith(file, {}, { business_days: 1 });
    expect(await shop.ids({ as_of: '2026-10-12T15:00:00+08:00' })).toEqual([]);
    expect(await shop.ids({ as_of: '2026-10-12T15:00:01+08:00' })).toEqual(['friday']);
    expect(await shop.ids({ as_of: '2026-10-20T12:00:01+08:00' })).toEqual(['promised', 'friday']);
  });

  test('goods that need no shipping raise no alarm, and are counted', async () => {
    const header =
      'Name,Financial Status,Paid at,Fulfillment Status,Lineitem quantity,Lineitem sku,Lineitem requires shipping';
    const row = (name, ships) => `${name},paid,2026-10-10 09:00:00 +0800,unfulfilled,1,X,${ships}`;
    const shop = await shopWith([header, row('#1', true), row('#2', false)].join('\n'));
    expect(await shop.list()).toMatchObject({
      items: [{ order_id: '#1' }],
      criteria: { left_out: { exempt: 1 } },
    });
  });

  test('S04: a page out of range is refused before any query runs', async () => {
    const withNoDatabase = { caller: { role: 'agent', shop_id: 'A' } };
    await expect(perform(withNoDatabase, 'listOverdue', { limit: 101 })).rejects.toMatchObject({
      code: 'VALIDATION_FAILED',
    });
  });
});

describe('reports for people', () => {
  const textOf = ({ bytes }) => Buffer.from(bytes).toString();

  test('Markdown states the days, zone, rule and freshness, in both languages', async () => {
    const { workflow_id } = await shipwatch.investigate();
    const [english, chinese] = await Promise.all(
      ['en', 'zh-CN'].map(async (lang) =>
        textOf(await shipwatch.agent('downloadReport', { workflow_id, lang })),
      ),
    );
    for (const part of [
      'Paid: 2026-10-10',
      'Asia/Shanghai',
      'more than 24 hours',
      'Data as of: orders 20',
      '**Low stock** (possible)',
    ])
      expect(english).toContain(part);
    for (const part of [
      '付款日期: 2026-10-10',
      'Asia/Shanghai',
      '超过 24 小时',
      '数据截至',
      '**库存不足** (可能)',
    ])
      expect(chinese).toContain(part);
  });

  test("an order's text stays text in Markdown, CSV and XLSX", async () => {
    const shop = await shopWith(
      JSON.stringify([
        { order_id: '=SUM(1)<b>[x](y)', status: 'paid', paid_at: '2026-10-10T09:00:00+08:00' },
      ]),
    );
    const { workflow_id } = await shipwatch.investigate({}, shop.agent);
    expect(textOf(await shop.agent('downloadReport', { workflow_id }))).toContain(
      '## =SUM(1)\\<b\\>\\[x\\](y)',
    );
    expect(textOf(await shop.agent('downloadOverdue', { format: 'csv' }))).toContain(
      `\n"'=SUM(1)<b>[x](y)",`,
    );

    const { bytes } = await shop.agent('downloadReport', { workflow_id, format: 'xlsx' });
    const asStock = { kind: 'stock', map: { sku: 'order_id', available: 'overdue_hours' } };
    const { stock: cells } = await read(bytes, asStock);
    expect(cells).toMatchObject([{ sku: '=SUM(1)<b>[x](y)', available: 3 }]);
  });
});
