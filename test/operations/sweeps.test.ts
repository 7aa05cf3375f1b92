import { randomUUID } from 'node:crypto';
import { beforeAll, expect, test } from 'vitest';
import { startWebhookReceiver } from '../desks/webhook-receiver.js';
import {
  paidOrders,
  type Shipwatch,
  startShipwatch,
  suiteLifetime,
  testLifetime,
} from '../support/harness.js';

const lifetime = suiteLifetime();
const receiver = await startWebhookReceiver();
let shipwatch: Shipwatch;

beforeAll(async () => {
  lifetime.onStop(receiver.close);
  shipwatch = await startShipwatch(lifetime, {
    settings: {
      shops: {
        big: { notices: [receiver.settings] },
        flood: { notices: [receiver.settings] },
        cut: { notices: [receiver.settings] },
        unheard: { notices: [receiver.settings] },
      },
    },
    variables: receiver.env,
  });
});

async function shopWith(count: number, rules = {}) {
  const shop = await shipwatch.addShop(rules);
  await shipwatch.upload(shop.id, paidOrders(count));
  return { ...shop, sweep: (request_id = randomUUID()) => shop.agent('startSweep', { request_id }) };
}

test('a sweep over 250 orders makes three investigations that cover each once, with one notice; a second makes none', async () => {
  const shop = await shopWith(250, { id: 'big' });
  await expect(shipwatch.investigate({}, shop.agent)).rejects.toThrow(/250 orders.*start_sweep/);
  const sweep = await shop.sweep('first');
  expect(sweep.investigations).toMatchObject(
    [100, 100, 50].map((order_count) => ({ order_count, status: 'awaiting_approval', auto_resume: true })),
  );
  const reports = await Promise.all(
    sweep.investigations.map(({ workflow_id }) => shop.agent('getInvestigation', { workflow_id })),
  );
  expect(reports.flatMap(({ report }) => report.items.map(({ order_id }) => order_id))).toEqual(
    Array.from({ length: 250 }, (_, index) => `N${1000 + index}`),
  );

  await shipwatch.temporal.workflow.getHandle(sweep.sweep_id).result();
  expect(receiver.notices()).toMatchObject([
    { type: 'notice.sweep', link: sweep.console_url, title: expect.stringContaining('250') },
  ]);
  expect(await shop.sweep('first')).toEqual(sweep);
  expect(await shop.sweep()).toMatchObject({
    status: 'done',
    investigations: [],
    counts: { overdue: 250, in_progress: 250 },
  });
  const approved = await shop.approver('decide', {
    workflow_id: sweep.investigations[2].workflow_id,
    decision: 'approve',
  });
  expect(approved).toMatchObject({ status: 'completed', tickets: { length: 50 } });
});

test('a sweep leaves out orders that are ticketed or were just turned down, and takes back cancelled ones', async () => {
  const shop = await shopWith(3);
  const idOf = async () => (await shop.sweep()).investigations[0].workflow_id;
  await shop.agent('cancel', { workflow_id: await idOf() });
  await shop.approver('decide', { workflow_id: await idOf(), decision: 'approve', order_ids: ['N1000'] });
  await shipwatch.upload(shop.id, paidOrders(4));
  await shop.approver('decide', { workflow_id: await idOf(), decision: 'reject' });
  expect((await shop.sweep()).counts).toMatchObject({
    overdue: 4,
    investigated: 0,
    ticketed: 1,
    turned_down: 3,
  });
});

test('a sweep that could not judge some orders says so', async () => {
  const shop = await shopWith(1);
  await shipwatch.upload(shop.id, 'order_id,status,paid_at\nN1000,shipped,\ncod,paid,');
  expect(await shop.sweep()).toMatchObject({
    status: 'done',
    counts: { overdue: 0 },
    error: { code: 'ORDERS_NOT_JUDGED' },
    next_step: expect.stringContaining('may have missed orders'),
  });
  await shipwatch.upload(shop.id, paidOrders(2));
  expect((await shop.sweep()).next_step).toMatch(/review it.*may have missed orders/);
});

test('a sweep whose notice failed says so', async () => {
  const shop = await shopWith(1, { id: 'unheard' });
  receiver.proxy.inject(
    { kind: 'answer', status: 401 },
    { match: ({ body }) => body.includes('notice.sweep') },
  );
  const { sweep_id } = await shop.sweep();
  await expect
    .poll(async () => (await shop.agent('getSweep', { sweep_id })).next_step)
    .toMatch(/A notice failed.*webhook.*401/);
});

test('two sweeps at once do not take the same order', async () => {
  const shop = await shopWith(120);
  const sweeps = await Promise.all([shop.sweep(), shop.sweep()]);
  expect(sweeps.map(({ counts }) => counts.investigated).sort()).toEqual([0, 120]);
});

test("on data past the shop's age limit, a sweep asks for a new file", async () => {
  const { id } = await shipwatch.addShop();
  await shipwatch.upload(id, paidOrders(3), { exported_at: '2026-10-12T00:00:00Z' });
  const { exitCode, stdout } = await shipwatch.cli(['sweep', '--shop', id, '--json']);
  expect([exitCode, JSON.parse(stdout)]).toMatchObject([
    3,
    {
      status: 'needs_data',
      counts: null,
      investigations: [],
      error: { detail: expect.stringContaining('Import a new export') },
    },
  ]);
});

test("a schedule keeps the shop's time of day, also when its zone changes", async () => {
  const { id: shop } = await shipwatch.addShop();
  const { stdout } = await shipwatch.cli([
    'schedule',
    'add',
    '--shop',
    shop,
    '--at',
    '07:30',
    '--days',
    'mon-fri',
    '--json',
  ]);
  expect(JSON.parse(stdout)).toMatchObject({
    name: 'daily',
    state: 'active',
    next_run: expect.stringMatching(/T07:30:00\+08:00$/),
  });
  await expect(
    shipwatch.admin('addSchedule', { shop, name: 'daily', cron: '0 9 * * *' }),
  ).rejects.toMatchObject({ code: 'ALREADY_EXISTS' });
  await expect(
    shipwatch.admin('addSchedule', { shop, name: 'odd', cron: '99 99 * * *' }),
  ).rejects.toMatchObject({ code: 'VALIDATION_FAILED' });

  await shipwatch.admin('setShop', { shop, time_zone: 'Asia/Tokyo' });
  const list = async () => (await shipwatch.admin('listSchedules', { shop })).items;
  await expect.poll(list).toMatchObject([{ next_run: expect.stringMatching(/T07:30:00\+09:00$/) }]);
  await shipwatch.admin('pauseSchedule', { shop, name: 'daily', paused: true });
  await expect.poll(list).toMatchObject([{ state: 'paused', next_run: null }]);
  await shipwatch.admin('removeSchedule', { shop, name: 'daily' });
  expect(await list()).toEqual([]);
});

test('a schedule really sweeps', async () => {
  const shop = await shopWith(2);
  await shipwatch.admin('addSchedule', { shop: shop.id, name: 'often', cron: '* * * * * * *' });
  await expect
    .poll(async () => (await shop.agent('listSweeps', {})).items.at(-1))
    .toMatchObject({ status: 'done', counts: { investigated: 2 } });
  await shipwatch.admin('removeSchedule', { shop: shop.id, name: 'often' });
});

test('runs that were missed and fall due at once make one sweep', async () => {
  const shop = await shopWith(2);
  // Leap days, so that no run of its own falls into the test.
  await shipwatch.admin('addSchedule', { shop: shop.id, name: 'rare', cron: '0 8 29 2 *' });
  const schedule = shipwatch.temporal.schedule.getHandle(`sweep.${shop.id}.rare`);
  // A backfill hands the schedule its missed runs as the end of a downtime does, but whatever their age.
  await schedule.backfill({ start: new Date('2016-01-01'), end: new Date('2025-01-01') });
  await expect
    .poll(() => schedule.describe())
    .toMatchObject({
      info: { numActionsTaken: 1, numActionsSkippedOverlap: 2 },
      policies: { catchupWindow: 365 * 86_400_000 },
    });
  await expect
    .poll(async () => (await shop.agent('listSweeps', {})).items)
    .toMatchObject([{ status: 'done', counts: { investigated: 2 } }]);
});

test.each([
  ['flood', 'decided at once', [/^600 /]],
  ['cut', 'cancelled last', [/^600 /, /^$/]],
])(
  "a large sweep's batches tell their result once between them: in %s, the seventh is %s",
  async (id, _, lines) => {
    const shop = await shopWith(601, { id });
    const batches = (await shop.sweep()).investigations.map(({ workflow_id }) => workflow_id);
    const ended = (ids: string[]) =>
      Promise.allSettled(ids.map((each) => shipwatch.temporal.workflow.getHandle(each).result()));
    const decided = id === 'flood' ? batches : batches.slice(0, 6);
    await Promise.all(
      decided.map((workflow_id, place) =>
        shop.approver('decide', { workflow_id, decision: place === 6 ? 'reject' : 'approve' }),
      ),
    );
    await ended(decided);
    if (id === 'cut') await shop.approver('cancel', { workflow_id: batches[6] });
    await ended(batches);
    const results = receiver.notices().filter((each) => each.shop === id && each.type === 'notice.result');
    expect(results.map((each) => each.lines.join())).toEqual(
      lines.map((line) => expect.stringMatching(line)),
    );
  },
);

test("a sweep's batches remind once between them, and tell once that they have expired", async () => {
  const settings = { approval: { expires_after: '12s' }, shops: { hasty: { notices: [receiver.settings] } } };
  const hasty = await startShipwatch(testLifetime(), { settings, variables: receiver.env });
  const shop = await hasty.addShop({ id: 'hasty' });
  await hasty.upload(shop.id, paidOrders(201));
  for (const { workflow_id } of (await shop.agent('startSweep', { request_id: 'three' })).investigations)
    expect(await hasty.temporal.workflow.getHandle(workflow_id).result()).toBe('expired');
  const told = receiver.notices().filter((each) => each.shop === 'hasty');
  expect(told.map(({ type }) => type).sort()).toEqual(['notice.reminder', 'notice.result', 'notice.sweep']);
});
