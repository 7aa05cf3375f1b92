import { expect, test } from 'vitest';
import { followCursor } from '../../src/contract/endpoint.js';
import { startWebhookReceiver } from '../desks/webhook-receiver.js';
import { startShipwatch, suiteLifetime, testLifetime } from '../support/harness.js';
import { dayIn, daysAgo } from '../support/times.js';

const shipwatch = await startShipwatch(suiteLifetime());

/** Each time is in days ago. */
function file(
  orders: Record<
    string,
    {
      status?: string;
      paid?: number;
      shipped?: number;
      promised?: number;
      delivered?: number;
      at?: string;
      more?: string;
    }
  >,
) {
  const time = (days?: number) => (days === undefined ? '' : daysAgo(days));
  const rows = Object.entries(orders).map(
    ([id, { paid = 9, shipped, promised, delivered, at = 'Acme', status, more = ',' }]) =>
      [
        id,
        status ?? (shipped === undefined ? 'paid' : 'shipped'),
        time(paid),
        time(shipped),
        time(promised),
        time(delivered),
        at,
        more,
      ].join(),
  );
  return [
    'order_id,status,paid_at,shipped_at,deliver_by,delivered_at,fulfiller,carrier,tracking',
    ...rows,
  ].join('\n');
}

async function shopWith(orders: Parameters<typeof file>[0], rules = {}) {
  const shop = await shipwatch.addShop(rules);
  await shipwatch.upload(shop.id, file(orders));
  return shop;
}

const LET_DOWN = {
  far: { promised: -20 },
  near: { promised: -6 },
  risk: { promised: -1.5 },
  old: { paid: 40 },
  transit: { shipped: 7, promised: 1, more: 'DHL,JD01' },
  arrived: { shipped: 7, promised: 1, delivered: 2 },
  express: { paid: 0.2, promised: -1 },
  cancelled: { status: 'cancelled', promised: 1 },
};

test('each problem has one next action, those that can be saved come first, and pages join up', async () => {
  const shop = await shopWith({ ...LET_DOWN, word: { promised: -9 }, cannot: {} });
  await shop.approver('recordAnswer', { order_id: 'word', answer: 'ships_on', day: dayIn(1) });
  await shop.approver('recordAnswer', { order_id: 'cannot', answer: 'cannot_ship' });
  const list = async (input = {}) => {
    const page = (cursor?: string) => shop.agent('getWorklist', { limit: 3, cursor, ...input });
    return (await followCursor(await page(), page)).map(
      ({ order_id, next_action, because }) => `${order_id} ${next_action} ${because}`,
    );
  };
  expect(await list()).toEqual([
    'near chase not_asked',
    'far chase not_asked',
    'word wait promised',
    'risk tell_customer promise_at_risk',
    'transit tell_customer promise_passed',
    'old tell_customer unshipped_30_days',
    'cannot cancel_or_refund cannot_ship',
  ]);
  expect(await list({ chased: false })).toHaveLength(4);
  await shop.approver('markCustomersTold', { order_ids: ['risk', 'transit', 'old'] });
  expect(await list()).toEqual(
    expect.arrayContaining(['risk chase not_asked', 'old cancel_or_refund told_and_unshipped']),
  );
  expect((await shop.agent('getWorklist', {})).total).toBe(6);
});

test('a draft states only what is on record, and a told customer is listed apart', async () => {
  const shop = await shopWith(LET_DOWN, { name: 'Tea House' });
  await shop.approver('recordAnswer', { order_id: 'risk', answer: 'ships_on', day: dayIn(1) });
  await shop.approver('recordAnswer', { order_id: 'old', answer: 'shipped', tracking: 'HEARSAY' });
  const [risk, transit, old] = (await shop.agent('listCustomersToTell', {})).items;
  expect(risk.draft).toContain(
    `We expect it to ship on ${dayIn(1)}, though we cannot be certain. If you would rather not wait`,
  );
  expect(transit.draft).toMatch(
    /It shipped on .* The carrier is DHL\. Its tracking number is JD01\.\n\nTea House$/,
  );
  expect(old.draft).toMatch(/more than 30 days.*has not shipped yet\. If you would rather/);
  await shop.approver('markCustomersTold', { order_ids: ['old'] });
  expect((await shop.agent('listCustomersToTell', { told: true })).items).toMatchObject([
    { order_id: 'old', told: { by: `${shop.id} approver` } },
  ]);
  expect(new TextDecoder().decode((await shop.agent('downloadCustomersToTell', {})).bytes)).toMatch(
    /risk,promise_at_risk.*transit,promise_passed/s,
  );
});

test('customers are judged by what was known at as_of, and shipped orders only where deliveries are recorded', async () => {
  const shop = await shopWith({ late: { paid: 20, shipped: 19, promised: 10, delivered: 5 } });
  const whyAt = async (days: number) =>
    (await shop.agent('listCustomersToTell', { as_of: daysAgo(days) })).items.map(({ why }) => why);
  expect([await whyAt(15), await whyAt(11), await whyAt(7), await whyAt(0)]).toEqual([
    [],
    ['promise_at_risk'],
    ['promise_passed'],
    [],
  ]);
  const blind = await shopWith({ transit: LET_DOWN.transit });
  expect(await blind.agent('listCustomersToTell', {})).toMatchObject({
    total: 0,
    judges_shipped: false,
    warnings: [expect.stringContaining('no deliveries')],
  });
});

test('a promise that has passed is no longer called at risk', async () => {
  const shop = await shopWith({ passed: { promised: 1 } });
  expect((await shop.agent('listOverdue', {})).items).toMatchObject([
    { priority: 'high', priority_signs: ['promise_passed'] },
  ]);
});

const MONTH = {
  inTime: { paid: 4, shipped: 3.5 },
  shippedLate: { paid: 4, shipped: 1, at: 'Bolt' },
  waiting: { paid: 4, at: 'Bolt' },
  cancelled: { paid: 4, status: 'cancelled' },
  earlier: { paid: 12, shipped: 8, promised: 5, delivered: 2 },
  tomorrow: { paid: 0.5 },
  untimed: { paid: 4, status: 'shipped' },
};

test('the late-shipment rate counts what fell due, and says what missing the next day would make it', async () => {
  const shop = await shopWith(MONTH, { late_rate_limit: 2.5 });
  expect(await shop.agent('getLateShipmentRate', {})).toMatchObject({
    windows: [
      { days: 10, due: 3, late: 2, rate_if_missed: 0.75 },
      { days: 30, due: 4, late: 3, rate: 0.75 },
    ],
    limit: 0.025,
    due_next_day: 1,
    warnings: [expect.stringContaining('1 order')],
  });
});

test('results stand beside the period before, and the scorecard finds the worst of a period', async () => {
  const shop = await shopWith(MONTH);
  expect(await shop.agent('getResults', {})).toMatchObject({
    period: {
      counts: { late_or_cancelled: 2, late_shipped: 1, late_waiting: 1, delivered: 1, delivered_in_time: 0 },
    },
    before: { counts: { late_or_cancelled: 1 } },
    late_by_day: { length: 7 },
  });
  const names = async (input) =>
    (await shop.agent('getScorecard', input)).items.map(({ fulfiller }) => fulfiller);
  expect(await names({ from: dayIn(-6), sort: 'late' })).toEqual(['Bolt', 'Acme']);
  expect(await names({ sort: 'usual_handling_hours', min_orders: 2 })).toEqual(['Acme']);
  expect(await names({ search: 'OL' })).toEqual(['Bolt']);
  await expect(shop.agent('getResults', { from: dayIn(1), to: dayIn(0) })).rejects.toMatchObject({
    code: 'VALIDATION_FAILED',
  });
});

test("a shop that asks for it is sent last week's results once", async () => {
  const lifetime = testLifetime();
  const hook = await startWebhookReceiver();
  lifetime.onStop(hook.close);
  const shops = { A: { notices: [hook.settings] }, B: { notices: [hook.settings] } };
  const own = await startShipwatch(lifetime, { settings: { shops }, variables: hook.env });
  await own.admin('setShop', { shop: 'A', weekly_notice: true });
  await expect
    .poll(() =>
      own.temporal.schedule
        .getHandle('chores')
        .describe()
        .catch(() => undefined),
    )
    .toMatchObject({ action: { workflowType: 'chores' } });
  for (const workflowId of ['one', 'two'])
    await own.temporal.workflow.execute('chores', { workflowId, taskQueue: 'shipwatch' });
  expect(hook.notices()).toMatchObject([
    { type: 'notice.results', title: expect.stringContaining('Results of shop A') },
  ]);
});

test('an order that fell due after the export is not counted as late', async () => {
  const shop = await shipwatch.addShop();
  await shipwatch.upload(shop.id, file({ before: { paid: 3 }, after: { paid: 1.2 } }), {
    exported_at: daysAgo(0.5),
  });
  expect(await shop.agent('getLateShipmentRate', {})).toMatchObject({
    windows: [{ due: 1, late: 1 }, {}],
    warnings: [expect.stringContaining('1 order')],
  });
});

test('an order that recent exports leave out is unconfirmed in the worklist, and among the customers', async () => {
  const shop = await shipwatch.addShop();
  await shipwatch.upload(shop.id, file({ left: { paid: 40 } }), { exported_at: daysAgo(20) });
  await shipwatch.upload(shop.id, file({ named: { paid: 40 } }));
  for (const name of ['getWorklist', 'listCustomersToTell']) {
    const { items } = await shop.agent(name, {});
    expect([items.length, items.filter((each) => each.unconfirmed)]).toMatchObject([
      2,
      [{ order_id: 'left' }],
    ]);
  }
});

test('a late order that only leaves the list of open orders is not said to have shipped', async () => {
  const shop = await shopWith({ gone: { paid: 4 }, stays: { paid: 4 } });
  await shipwatch.upload(shop.id, file({ stays: { paid: 4 } }), { complete: true });
  expect((await shop.agent('getResults', {})).period.counts).toMatchObject({
    late_shipped: 0,
    late_absent: 1,
    late_waiting: 1,
  });
});
