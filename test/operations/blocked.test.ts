import { beforeAll, beforeEach, expect, test } from 'vitest';
import { visitorsOf } from '../console/visitors.js';
import { startBot } from '../desks/bot-stand-in.js';
import { startZendesk } from '../desks/zendesk-stand-in.js';
import { approveNew, outcomesIn, resumed } from '../support/delivery-suite.js';
import { isCreate, isRead } from '../support/fault-proxy.js';
import { type Shipwatch, startShipwatch, suiteLifetime } from '../support/harness.js';
import { query } from '../support/postgres.js';
import { daysAgo } from '../support/times.js';

const lifetime = suiteLifetime();
const [zendesk, bot] = await Promise.all([startZendesk(), startBot('dingtalk')]);
const { proxy } = zendesk;
let shipwatch: Shipwatch;

beforeAll(async () => {
  lifetime.onStop(() => Promise.all([zendesk.close(), bot.close()]));
  const desk = { ...zendesk.settings, give_up_after: '3s' };
  shipwatch = await startShipwatch(lifetime, {
    settings: { shops: { A: { desk }, B: { desk, notices: [bot.settings] } } },
    variables: { ...zendesk.env, ...bot.env },
  });
});
beforeEach(() => proxy.reset());

const heldFor = async (text: string) =>
  (await zendesk.tickets()).filter(({ subject }) => subject.includes(text));

test('a ticket holds the findings with their certainty, the approver and a link back', async () => {
  const { tickets, console_url } = await resumed(shipwatch, await shipwatch.approved());
  const [held] = await heldFor('TK-A1001');
  expect(tickets[0]).toMatchObject({
    ticket_id: 'TK-A1001',
    desk: 'zendesk',
    external_id: `${held.id}`,
    url: expect.stringContaining(`/${held.id}`),
  });
  for (const part of ['Low stock (possible)', 'Approved by local approver', console_url])
    expect(JSON.stringify(held)).toContain(part);
});

test('two shops that share a desk and an order number each get their ticket', async () => {
  const { workflow_id, paid_on, prefix } = await approveNew(shipwatch);
  await resumed(shipwatch, workflow_id);
  await shipwatch.upload('B', `order_id,status,paid_at\n${prefix}1000,paid,${paid_on} 12:00`);
  const other = await shipwatch.investigate({ shop: 'B', paid_on, auto_resume: true }, shipwatch.admin);
  const result = await shipwatch.as(shipwatch.shops.B.approver_token)('decide', {
    workflow_id: other.workflow_id,
    decision: 'approve',
  });
  expect([outcomesIn(result), (await heldFor(prefix)).length]).toEqual([['created'], 2]);
});

test("one order's refusal does not block the others, and resume tries only that one again", async () => {
  const { workflow_id, prefix } = await approveNew(shipwatch, 3);
  proxy.inject({ kind: 'answer', status: 422 });
  const blocked = await resumed(shipwatch, workflow_id);
  expect([blocked.status, outcomesIn(blocked)]).toEqual(['blocked', ['failed', 'created', 'created']]);
  expect(blocked.tickets[0]).toMatchObject({ ticket_id: null, detail: expect.stringContaining('422') });
  expect(await resumed(shipwatch, workflow_id)).toMatchObject({ status: 'completed', error: null });
  expect([proxy.requests.filter(isCreate).length, (await heldFor(prefix)).length]).toEqual([4, 3]);
});

test('bad credentials block it with a clear error, and resume goes on once they are mended', async () => {
  const { workflow_id } = await approveNew(shipwatch, 2);
  proxy.inject({ kind: 'answer', status: 401 }, { times: 50, match: () => true });
  const blocked = await resumed(shipwatch, workflow_id);
  expect([blocked.status, blocked.error.code, outcomesIn(blocked)]).toEqual([
    'blocked',
    'BAD_CREDENTIALS',
    ['failed', 'failed'],
  ]);
  const doctor = await shipwatch.cli(['doctor', '--json']);
  expect(JSON.parse(doctor.stdout).checks).toContainEqual(
    expect.objectContaining({ name: 'desk of A', ok: false }),
  );

  proxy.reset();
  expect((await shipwatch.cli(['doctor'])).stdout).toMatch(/ok +desk of A/);
  expect(proxy.requests.filter(isCreate)).toEqual([]);
  expect(outcomesIn(await resumed(shipwatch, workflow_id))).toEqual(['created', 'created']);
});

test('Retry-After is honoured, even past the point of giving up', async () => {
  const { workflow_id } = await approveNew(shipwatch, 2);
  proxy.inject({ kind: 'answer', status: 429, retry_after: '600' });
  expect(outcomesIn(await resumed(shipwatch, workflow_id))).toEqual(['failed', 'failed']);
  expect(proxy.requests.filter(isCreate)).toHaveLength(1);
});

test('a send with no answer is unknown, never failed, and is settled even after a cancel', async () => {
  const { workflow_id, prefix } = await approveNew(shipwatch);
  proxy.inject({ kind: 'drop_reply' });
  proxy.onMade(() => proxy.inject({ kind: 'answer', status: 503 }, { times: 500, match: isRead }));
  const blocked = await resumed(shipwatch, workflow_id);
  expect([blocked.status, outcomesIn(blocked)]).toEqual(['blocked', ['unknown']]);
  expect((await shipwatch.agent('listTickets', { order_id: `${prefix}1000` })).total).toBe(0);

  await shipwatch.agent('cancel', { workflow_id });
  proxy.reset();
  await expect
    .poll(() => shipwatch.agent('getInvestigation', { workflow_id }))
    .toMatchObject({ status: 'cancelled', tickets: [{ outcome: 'created' }] });
  expect([proxy.requests.filter(isCreate), (await heldFor(prefix)).length]).toEqual([[], 1]);
});

test('a database that has forgotten a ticket finds it, after the key has lapsed', async () => {
  const { workflow_id, paid_on, prefix } = await approveNew(shipwatch);
  await resumed(shipwatch, workflow_id);
  for (const table of ['tickets', 'outbox'])
    await query(shipwatch.environment.DATABASE_URL, `delete from ${table} where workflow_id = $1`, [
      workflow_id,
    ]);
  zendesk.forgetKeys();
  expect(outcomesIn(await resumed(shipwatch, await shipwatch.approved({ paid_on })))).toEqual(['existing']);
  expect(await heldFor(prefix)).toHaveLength(1);
});

test('a notice that fails shows on the timeline, and the investigation goes on', async () => {
  await expect.poll(() => bot.texts().join()).toContain('Completed');
  bot.proxy.inject({ kind: 'answer', status: 200, body: '{"errcode":310000,"errmsg":"sign not match"}' });
  const { workflow_id, console_url } = await shipwatch.investigate({ shop: 'B' }, shipwatch.admin);
  const notices = async () =>
    (await shipwatch.admin('getTimeline', { workflow_id })).items
      .map(({ action }) => action)
      .filter((action) => action.startsWith('notice'));
  await expect.poll(notices).toEqual(['notice_failed']);
  await shipwatch.as(shipwatch.shops.B.approver_token)('decide', { workflow_id, decision: 'reject' });
  await expect.poll(notices).toEqual(['notice_failed', 'notice_sent']);
  expect(bot.texts().at(-1)).toContain(console_url);
});

test('a sweep says that a batch is blocked, and an import does not count its unsent tickets as resolved', async () => {
  await shipwatch.upload('B', `order_id,status,paid_at\nrefused,paid,${daysAgo(5)}\nB1001,shipped,`, {
    complete: true,
  });
  const { sweep_id, console_url, investigations } = await shipwatch.admin('startSweep', {
    shop: 'B',
    request_id: 'blocked',
  });
  const [{ workflow_id }] = investigations;
  proxy.inject({ kind: 'answer', status: 422 });
  await shipwatch.as(shipwatch.shops.B.approver_token)('decide', { workflow_id, decision: 'approve' });
  expect((await shipwatch.admin('getSweep', { shop: 'B', sweep_id })).next_step).toContain(
    `${workflow_id} is blocked`,
  );
  const page = await (
    await (await visitorsOf(shipwatch, lifetime).holderOf(shipwatch.admin_token)).get(console_url)
  ).text();
  expect([page.includes('>Done<'), page.includes('do=resume')]).toEqual([false, true]);
  expect((await shipwatch.upload('B', 'order_id,status\nrefused,shipped')).tickets_resolved).toBe(0);
  await shipwatch.admin('cancel', { workflow_id });
});
