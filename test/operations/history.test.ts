import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { startWebhookReceiver } from '../desks/webhook-receiver.js';
import { paidOrders, type Shipwatch, startShipwatch, suiteLifetime } from '../support/harness.js';

const HOUR = 3_600_000;
const NOW = Math.floor(Date.now() / HOUR) * HOUR;
const as_of = new Date(NOW).toISOString();
const lifetime = suiteLifetime();
const receiver = await startWebhookReceiver();
let shipwatch: Shipwatch;

beforeAll(async () => {
  lifetime.onStop(receiver.close);
  shipwatch = await startShipwatch(lifetime, {
    settings: { shops: { soon: { notices: [receiver.settings], due_soon: '6h' } } },
    variables: receiver.env,
  });
});

/** Each time is given in hours before now. */
function csvOf(orders) {
  const ago = (hours) =>
    hours === undefined || hours === null ? '' : new Date(NOW - hours * HOUR + 1000).toISOString();
  const rows = orders.map(({ id, at = '', paid, shipped, shipBy, promised, delivered }) => [
    id,
    ago(shipped) ? 'shipped' : 'paid',
    ...[paid, shipped, shipBy, promised, delivered].map(ago),
    at,
  ]);
  return ['order_id,status,paid_at,shipped_at,ship_by,deliver_by,delivered_at,fulfiller', ...rows].join('\n');
}

/** A shipment a day, each `took` hours after its payment, and delivered 48 hours later. */
const shipments = (at, { count = 10, took = 40, last = 50 } = {}) =>
  Array.from({ length: count }, (_, place) => {
    const shipped = last + 24 * place;
    return { id: `${at}-${place}`, at, paid: shipped + took, shipped, delivered: shipped - 48 };
  });

async function shopWith(orders, rules = {}) {
  const shop = await shipwatch.addShop({ use_ship_by: false, ...rules });
  await shipwatch.upload(shop.id, csvOf(orders));
  const list = async (input = {}) =>
    (await shop.agent('listOverdue', { as_of, with_evidence: true, ...input })).items;
  return { ...shop, list };
}
const ids = (items) => items.map(({ order_id }) => order_id);

describe('a shop with history', () => {
  const OPEN = [
    { id: 'skipped', at: 'North', paid: 130 },
    ...[1, 2, 3].map((place) => ({ id: `quiet${place}`, at: 'South', paid: 36 - place })),
    { id: 'usual', at: 'North', paid: 30 },
    { id: 'deadline', at: 'North', paid: 28, shipBy: 2 },
    { id: 'promise', at: 'Newcomer', paid: 26, promised: -30 },
  ];
  let shop: Awaited<ReturnType<typeof shopWith>>;
  beforeAll(async () => {
    shop = await shopWith([...shipments('North'), ...shipments('South', { last: 200 }), ...OPEN]);
  });

  test('each order gets its signs and a priority that names them, and its cause stays unknown', async () => {
    const items = await shop.list();
    expect(
      items.map(({ order_id, priority, priority_signs, signs }) =>
        [order_id, priority, `(${priority_signs})`, ...signs.map(({ code }) => code)].join(' '),
      ),
    ).toEqual([
      'skipped normal (passed_over,slower_than_usual) passed_over slower_than_usual',
      ...[1, 2, 3].map((place) => `quiet${place} normal (fulfiller_quiet) fulfiller_quiet within_usual_pace`),
      'usual low (within_usual_pace) within_usual_pace',
      'deadline high (past_ship_by) past_ship_by within_usual_pace',
      'promise high (promise_at_risk) promise_at_risk within_usual_pace',
    ]);
    expect(new Set(items.flatMap(({ findings }) => findings.map(({ code }) => code)))).toEqual(
      new Set(['unknown']),
    );
    expect(items[0].signs[0].evidence).toEqual({
      fulfiller: 'North',
      count: 2,
      order_ids: ['North-0', 'North-1'],
      sample_size: 10,
    });
    expect(items[0].advice).toContain('Ask North why it shipped 2 later orders first.');
    // A fulfiller with no history of its own is measured against the shop's.
    expect(items[6].signs[1].evidence).toMatchObject({ fulfiller: null, sample_size: 20, usual_hours: 40 });
    expect((await shop.agent('getEvidence', { order_id: 'skipped', as_of })).signs).toEqual(items[0].signs);
  });

  test('the list filters by priority and fulfiller, and pages in order of priority', async () => {
    expect(ids(await shop.list({ priority: 'high', fulfiller: 'North' }))).toEqual(['deadline']);
    const seen = [];
    let cursor: string | undefined;
    do {
      const page = await shop.agent('listOverdue', { as_of, sort: 'priority', limit: 2, cursor });
      seen.push(...ids(page.items));
      cursor = page.next_cursor ?? undefined;
    } while (cursor);
    expect(seen.join(' ')).toBe('deadline promise skipped quiet1 quiet2 quiet3 usual');
  });

  test('a report opens with its summary, and check_report refuses a sign as a cause', async () => {
    const { workflow_id, report } = await shop.agent('startInvestigation', {
      request_id: randomUUID(),
      as_of,
    });
    expect(report.summary).toBe(
      '7 overdue orders by priority: 2 high, 4 normal and 1 low. 6 of 7 wait at 2 fulfillers: North (3), South (3).',
    );
    const orders = OPEN.map(({ id }) => ({ order_id: id }));
    const claim = {
      order_id: 'skipped',
      causes: [{ code: 'Passed over', certainty: 'possible' }],
      signs: ['past_ship_by'],
    };
    const { issues } = await shop.agent('checkReport', { workflow_id, orders: orders.with(0, claim) });
    expect(issues.map(({ code }) => code)).toEqual(['sign_as_cause', 'sign_without_evidence']);
    await shop.agent('cancel', { workflow_id });
  });

  test('an investigation, a sweep and a schedule can be narrowed', async () => {
    const narrowed = await shop.agent('startInvestigation', {
      request_id: randomUUID(),
      as_of,
      fulfiller: 'South',
    });
    expect(ids(narrowed.report.items)).toEqual(['quiet1', 'quiet2', 'quiet3']);
    const { investigations } = await shop.agent('startSweep', { request_id: randomUUID(), priority: 'high' });
    const { report } = await shop.agent('getInvestigation', { workflow_id: investigations[0].workflow_id });
    expect(ids(report.items)).toEqual(['deadline', 'promise']);
    const focus = { priority: 'high', fulfiller: 'North' };
    expect(
      await shipwatch.admin('addSchedule', { shop: shop.id, name: 'urgent', cron: '0 8 1 1 *', ...focus }),
    ).toMatchObject(focus);
  });

  test("the scorecard gives each fulfiller's record", async () => {
    expect((await shop.agent('getScorecard', {})).items).toMatchObject([
      { fulfiller: 'North', shipments: 10, on_time_share: 0, usual_handling_hours: 40, open_late: 3 },
      { fulfiller: 'South', shipments: 10, on_time_share: 0, usual_handling_hours: 40, open_late: 3 },
      { fulfiller: 'Newcomer', shipments: 0, on_time_share: 0, usual_handling_hours: null, open_late: 1 },
    ]);
  });
});

test('too little history gives no sign and says so, and a report names the columns that would tell more', async () => {
  const thin = await shopWith([
    ...shipments('North', { count: 4, last: 100 }),
    { id: 'late', at: 'North', paid: 30 },
  ]);
  expect(await thin.list()).toMatchObject([
    { signs: [], priority: 'normal', signs_note: expect.stringContaining('Too little history') },
  ]);
  const bare = await shipwatch.addShop();
  await shipwatch.upload(bare.id, paidOrders(1));
  const { report } = await shipwatch.investigate({}, bare.agent);
  expect(report.summary).toMatch(/would tell more: `shipped_at`.*`fulfiller`.*`ship_by`.*`deliver_by`/);
});

test("other orders' shipments after as_of never change an order's signs", async () => {
  const CUT = 300;
  const other = fc.record({
    at: fc.constantFrom('North', 'North', 'South', ''),
    paid: fc.integer({ min: 150, max: 900 }),
    took: fc.integer({ min: 0, max: 250 }),
    travelled: fc.integer({ min: 1, max: 150 }),
  });
  const codes = new Set();
  const property = fc.asyncProperty(fc.array(other, { minLength: 25, maxLength: 40 }), async (drawn) => {
    const watched = ['North', 'South', ''].flatMap((at) =>
      [30, 120, 400].map((waited) => ({ id: `w${at}${waited}`, at, paid: CUT + waited, promised: CUT - 50 })),
    );
    const all = drawn.map(({ at, paid, took, travelled }, place) => {
      const shipped = Math.max(1, paid - took);
      return { id: `o${place}`, at, paid, shipped, delivered: Math.max(1, shipped - travelled) };
    });
    const known = (hours) => (hours > CUT ? hours : null);
    const then = all
      .filter(({ paid }) => known(paid))
      .map((order) => ({ ...order, shipped: known(order.shipped), delivered: known(order.delivered) }));
    const [early, late] = await Promise.all(
      [then, all].map(async (others) => {
        const shop = await shopWith([...watched, ...others]);
        const items = await shop.list({ as_of: new Date(NOW - CUT * HOUR).toISOString(), limit: 100 });
        return items.filter(({ order_id }) => order_id[0] === 'w').map(({ signs }) => signs);
      }),
    );
    expect(late).toEqual(early);
    for (const { code } of early.flat()) codes.add(code);
  });
  await fc.assert(property, { seed: 13, numRuns: 15 });
  expect([...codes].sort().join()).toBe(
    'fulfiller_quiet,passed_over,promise_at_risk,slower_than_usual,within_usual_pace',
  );
});

test('due-soon lists what is about to be overdue, and a sweep tells of it where the shop asks', async () => {
  const shop = await shopWith(
    [
      { id: 'late', paid: 30 },
      { id: 'soon', paid: 20 },
      { id: 'later', paid: 5 },
    ],
    { id: 'soon' },
  );
  const soon = (within) => shop.agent('listDueSoon', { as_of, within });
  expect((await soon('6h')).items).toMatchObject([{ order_id: 'soon', hours_left: 4 }]);
  expect(ids((await soon('24h')).items)).toEqual(['soon', 'later']);
  const { sweep_id } = await shop.agent('startSweep', { request_id: randomUUID() });
  await shipwatch.temporal.workflow.getHandle(sweep_id).result();
  expect(receiver.notices().filter(({ type }) => type === 'notice.due_soon')).toMatchObject([
    { title: 'Due soon: 1 order in shop soon must ship within 6 hours' },
  ]);
});

test('a backtest counts what each rule would have caught, and recommends the one whose alarms were right', async () => {
  const orders = Array.from({ length: 50 }, (_, place) => {
    const [paid, took] = [2000 - place, place < 10 ? 200 : place < 40 ? 30 : 5];
    return { id: `o${place}`, paid, shipped: paid - took, promised: paid - 168, delivered: paid - took - 48 };
  });
  const shop = await shopWith(orders);
  const { late_deliveries, rules, recommended } = await shop.agent('backtest', {});
  expect(late_deliveries).toBe(10);
  expect(rules.slice(0, 2)).toMatchObject([
    {
      rule: '24h',
      flagged_share: 0.8,
      shipped_within_a_day_share: 0.75,
      ended_late_share: 0.25,
      late_caught_share: 1,
      median_warning_hours: 144,
    },
    {
      rule: '48h',
      flagged_share: 0.2,
      shipped_within_a_day_share: 0,
      ended_late_share: 1,
      late_caught_share: 1,
    },
  ]);
  expect((await shipwatch.cli(recommended.command.split(' ').slice(1))).exitCode).toBe(0);
  expect((await shop.agent('backtest', {})).rules[0]).toMatchObject({ rule: '48h', is_current: true });
});

test("setup turns on the lines' deadlines for a new shop, and only suggests them to one that exists", async () => {
  const write = (name, content) => {
    writeFileSync(join(shipwatch.environment.cwd, name), content);
    return name;
  };
  const files = [
    write('orders.csv', paidOrders(2)),
    write(
      'items.csv',
      'order_id,sku,quantity,ship_by\nN1000,a,1,2099-01-01\nN1000,b,1,2026-10-12\nN1001,a,1,2099-01-01\nN1001,b,0,2026-10-12',
    ),
  ];
  const setUp = async (shop) => {
    const { stdout, stderr } = await shipwatch.cli([
      'setup',
      ...files,
      '--shop',
      shop,
      '--tz',
      'UTC',
      '--json',
    ]);
    return { ...JSON.parse(stdout), stderr };
  };
  const [made, added] = await Promise.all([setUp('lines'), setUp((await shipwatch.addShop()).id)]);
  expect(made.overdue.items).toMatchObject([{ order_id: 'N1000', due_at: '2026-10-12T23:59:59Z' }]);
  expect(made.stderr).toContain('--line-ship-by is on');
  expect(added).toMatchObject({ shop: { line_ship_by: false }, overdue: { total: 2 } });
});

test('the tour shows every sign, and has enough history for a backtest', async () => {
  const { items } = await shipwatch.admin('listOverdue', { shop: 'tour', with_evidence: true });
  expect(new Set(items.flatMap(({ signs }) => signs.map(({ code }) => code))).size).toBe(6);
  expect(items.map(({ priority }) => priority)).toEqual(['high', 'normal', 'low']);
  expect((await shipwatch.admin('backtest', { shop: 'tour' })).recommended).not.toBeNull();
});

test('overdue orders count against the on-time share, and the median of two is their middle', async () => {
  const shop = await shipwatch.addShop();
  const row = (id, fulfiller, hours?) =>
    `${id},${hours ? 'shipped' : 'paid'},2026-09-01T00:00:00Z,${hours ? new Date(Date.UTC(2026, 8, 1, hours)).toISOString() : ''},${fulfiller}`;
  const rows = [row(1, 'Acme', 2), row(2, 'Acme'), row(3, 'Acme'), row(4, 'Bolt', 2), row(5, 'Bolt', 200)];
  await shipwatch.upload(shop.id, ['order_id,status,paid_at,shipped_at,fulfiller', ...rows].join('\n'));
  expect((await shop.agent('getScorecard', {})).items).toMatchObject([
    { fulfiller: 'Acme', on_time_share: expect.closeTo(1 / 3) },
    { fulfiller: 'Bolt', usual_handling_hours: 101 },
  ]);
});
