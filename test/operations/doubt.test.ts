// Tickets whose desk is away or silent. Shop A has a webhook, which cannot be asked, and shop B a desk that can.
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeEach, expect, test } from 'vitest';
import { press, startConsole, textOf } from '../console/people.js';
import { startWebhookReceiver } from '../desks/webhook-receiver.js';
import { startZendesk } from '../desks/zendesk-stand-in.js';
import { approveNew, outcomesIn, resumed } from '../support/delivery-suite.js';
import { isCreate, isRead } from '../support/fault-proxy.js';
import { paidOrders, startShipwatch, suiteLifetime, testLifetime } from '../support/harness.js';
import { listen } from '../support/listen.js';

const [hook, zendesk] = await Promise.all([startWebhookReceiver(), startZendesk()]);
suiteLifetime().onStop(() => Promise.all([hook.close(), zendesk.close()]));
const hasty = { give_up_after: '3s' };
const SETTLE_AFTER_MS = 8000;
const { shipwatch, signedIn } = await startConsole({
  settings: {
    shops: {
      A: { desk: { ...hook.settings, ...hasty, settle_after: `${SETTLE_AFTER_MS}ms` } },
      B: { desk: { ...zendesk.settings, ...hasty } },
    },
  },
  variables: { ...hook.env, ...zendesk.env },
});
const { agent, approver } = shipwatch;
beforeEach(() => {
  for (const { proxy } of [hook, zendesk]) proxy.reset();
});

/** Longer than a worker's pause between two rounds of following up. */
const FOLLOW_UP_MS = 12_000;
const sendsOf = (prefix: string) =>
  hook.proxy.requests.filter((seen) => isCreate(seen) && seen.body.includes(prefix));
const ship = (order_id: string) => shipwatch.upload('A', `order_id,status\n${order_id},shipped`);

async function blockedInDoubt(count = 1, fault = { kind: 'drop_reply' }) {
  const made = await approveNew(shipwatch, count);
  hook.proxy.inject(fault, { times: 500, match: ({ body }) => body.includes(made.prefix) });
  const blocked = await resumed(shipwatch, made.workflow_id);
  expect([blocked.status, outcomesIn(blocked)]).toEqual(['blocked', Array(count).fill('unknown')]);
  return made;
}

test('a webhook that drops its replies is tried a few times, and then not at all', async () => {
  const { prefix } = await blockedInDoubt();
  const tries = sendsOf(prefix).length;
  await sleep(FOLLOW_UP_MS);
  expect(sendsOf(prefix)).toHaveLength(tries);
  expect(tries).toBeLessThanOrEqual(4);
  const bodies = [...new Set(sendsOf(prefix).map(({ body }) => String(body)))];
  expect(bodies.map((body) => JSON.parse(body).timestamp)).toEqual([expect.stringMatching(/^20.*Z$/)]);
  expect((await agent('listTickets', { status: 'in_doubt', order_id: `${prefix}1000` })).total).toBe(1);
});

test('after a cancel nothing is opened when the desk returns, and a person can still settle the doubt', async () => {
  const { workflow_id, prefix } = await blockedInDoubt(2, { kind: 'answer', status: 502 });
  await agent('cancel', { workflow_id });
  await ship(`${prefix}1001`);
  hook.proxy.reset();
  await sleep(FOLLOW_UP_MS);
  expect(sendsOf(prefix)).toEqual([]);

  const settled = await approver('settleTicket', { order_id: `${prefix}1000`, on_desk: false });
  expect([settled.status, outcomesIn(settled), sendsOf(prefix)]).toEqual([
    'cancelled',
    ['failed', 'unknown'],
    [],
  ]);
});

test('a ticket in doubt is not sent again once its order has shipped, even on a resume', async () => {
  const { workflow_id, prefix } = await blockedInDoubt(2, { kind: 'answer', status: 502 });
  await ship(`${prefix}1000`);
  hook.proxy.reset();
  expect(outcomesIn(await resumed(shipwatch, workflow_id))).toEqual(['unknown', 'created']);
  const page = await signedIn(shipwatch.shops.A.approver_token, `/console/A/investigations/${workflow_id}`);
  expect(await textOf(page, '.notice.bad')).toMatch(
    /confirmed\. It may have arrived.*settle it.*now shipped/,
  );
  await sleep(SETTLE_AFTER_MS);
  const settled = await approver('settleTicket', { order_id: `${prefix}1000`, on_desk: false });
  expect([settled.status, outcomesIn(settled)]).toEqual(['completed', ['skipped_changed', 'created']]);
  expect(sendsOf(`${prefix}1000`)).toEqual([]);
});

test('nobody can say that a ticket is not on the desk while its request may still land', async () => {
  const { prefix } = await blockedInDoubt(1, { kind: 'answer', status: 502 });
  await expect(approver('settleTicket', { order_id: `${prefix}1000`, on_desk: false })).rejects.toMatchObject(
    {
      code: 'WRONG_STATUS',
      message: expect.stringContaining('may still reach the desk'),
    },
  );
  await approver('settleTicket', { order_id: `${prefix}1000`, on_desk: true });
});

test('an order that is snoozed while earlier tickets are on their way is not sent', async () => {
  const { workflow_id, prefix } = await approveNew(shipwatch, 2);
  hook.proxy.onMade(() =>
    approver('snoozeOrder', { order_id: `${prefix}1001`, until: '2999-01-01', reason: 'agreed' }),
  );
  expect(outcomesIn(await resumed(shipwatch, workflow_id))).toEqual(['created', 'skipped_changed']);
});

test('one form settles several, keeps what is typed after a refusal, and says which order has shipped', async () => {
  const { workflow_id, prefix } = await blockedInDoubt(3, { kind: 'answer', status: 502 });
  const [shipped, missing, found] = [1000, 1001, 1002].map((number) => `${prefix}${number}`);
  const report = `/console/A/investigations/${workflow_id}`;
  const page = await signedIn(
    shipwatch.shops.A.approver_token,
    `/console/A/tickets?investigation=${workflow_id}`,
  );
  const rowOf = (id: string) => page.getByRole('group', { name: `TK-${id}` });
  const say = (id: string, said: string) => rowOf(id).locator('select').selectOption(said);
  await ship(shipped);
  await sleep(SETTLE_AFTER_MS);
  await page.reload();
  expect([await rowOf(shipped).innerText(), await rowOf(found).innerText()]).toEqual([
    expect.stringContaining('no longer late'),
    expect.not.stringContaining('no longer late'),
  ]);

  await say(missing, 'missing');
  await say(found, 'missing');
  await rowOf(found).getByRole('textbox').fill('4712');
  await press(page, 'Settle these');
  expect(await page.getByRole('alert').first().innerText()).toContain(
    `${found} is not settled. It has an id`,
  );
  expect([await rowOf(missing).count(), await rowOf(found).getByRole('textbox').inputValue()]).toEqual([
    0,
    '4712',
  ]);
  const other = await page.context().newPage();
  await other.goto(report);
  expect(await other.locator('.outcomes .badge').nth(1).innerText()).toBe(
    'waits for the others to be settled',
  );

  hook.proxy.reset();
  await say(found, 'there');
  await say(shipped, 'missing');
  await press(page, 'Settle these');
  expect(outcomesIn(await agent('getInvestigation', { workflow_id }))).toEqual([
    'skipped_changed',
    'created',
    'created',
  ]);
});

test('a person settles one ticket at a terminal and another in the console, and an agent cannot', async () => {
  const { workflow_id, prefix } = await blockedInDoubt(2, { kind: 'answer', status: 502 });
  const [first, second] = [`${prefix}1000`, `${prefix}1001`];
  hook.proxy.reset();
  await expect(agent('settleTicket', { order_id: first, on_desk: true })).rejects.toMatchObject({
    code: 'FORBIDDEN',
  });
  expect((await shipwatch.cli(['settle', first, '--shop', 'A', '--found', '4711'])).stdout).toContain(
    'is blocked',
  );

  await sleep(SETTLE_AFTER_MS);
  const page = await signedIn(shipwatch.shops.A.approver_token, '/console/A/investigations');
  await page
    .getByRole('group', { name: `TK-${second}` })
    .getByLabel('On the desk', { exact: true })
    .selectOption('missing');
  await press(page, 'Settle these');
  await page.goto(`/console/A/investigations/${workflow_id}`);
  expect(await textOf(page)).toContain(`${first}: the desk has it`);
  expect(await agent('getInvestigation', { workflow_id })).toMatchObject({
    status: 'completed',
    error: null,
    tickets: [{ outcome: 'created', external_id: '4711' }, { outcome: 'created' }],
  });
  expect([sendsOf(first).length, sendsOf(second).length]).toEqual([0, 1]);
  await expect(approver('settleTicket', { order_id: first, on_desk: false })).rejects.toMatchObject({
    code: 'WRONG_STATUS',
  });
});

test('once a look-up finds the tickets, the problem is cleared and the investigation completes', async () => {
  await shipwatch.upload('B', paidOrders(1, '2026-05-05T12:00:00+08:00'));
  const request = { shop: 'B', paid_on: '2026-05-05', auto_resume: true };
  const { workflow_id } = await shipwatch.investigate(request, shipwatch.admin);
  const approverOfB = shipwatch.as(shipwatch.shops.B.approver_token);
  zendesk.proxy.inject({ kind: 'drop_reply' });
  zendesk.proxy.onMade(() =>
    zendesk.proxy.inject({ kind: 'answer', status: 503 }, { times: 500, match: isRead }),
  );
  await approverOfB('decide', { workflow_id, decision: 'approve' });
  const read = () => shipwatch.admin('getInvestigation', { workflow_id });
  await expect.poll(read).toMatchObject({ status: 'blocked', error: { code: 'TICKETS_UNCONFIRMED' } });
  zendesk.proxy.reset();
  await expect
    .poll(read)
    .toMatchObject({ status: 'completed', error: null, tickets: [{ outcome: 'created' }] });
});

test('a resume that is sent twice during a round does not start another', async () => {
  const { workflow_id, prefix } = await approveNew(shipwatch);
  hook.proxy.inject({ kind: 'drop_reply' }, { times: 500 });
  const handle = shipwatch.temporal.workflow.getHandle(workflow_id);
  await handle.signal('resume');
  await expect.poll(() => sendsOf(prefix).length).toBeGreaterThan(0);
  await handle.signal('resume');
  await expect.poll(async () => (await handle.query('state')).status).toBe('blocked');
  const { items } = await agent('getTimeline', { workflow_id });
  expect(items.filter(({ action }) => action === 'ticketing')).toHaveLength(1);
});

test('while the desk is away the investigation says so, with the next try, and a cancel in Temporal ends the tries', async () => {
  const gone = await listen(() => {});
  await gone.close();
  const away = await startShipwatch(testLifetime(), {
    settings: { shops: { A: { desk: { ...hook.settings, url: gone.url } } } },
    variables: hook.env,
  });
  const workflow_id = await away.approved();
  const saysSo = expect.stringMatching(/next try at .* The desk is not answering\. .*ECONNREFUSED/);
  const delayed = { status: 'ticketing', error: { detail: saysSo }, next_try_at: expect.any(String) };
  expect(await away.agent('resume', { workflow_id })).toMatchObject({ ...delayed, request_pending: true });
  expect((await away.agent('listInvestigations', {})).items).toMatchObject([delayed]);
  expect((await away.cli(['list', '--shop', 'A'])).stdout).toEqual(saysSo);
  expect((await away.cli(['show', workflow_id, '--lang', 'zh-CN'])).stdout).toContain('工单系统没有响应');
  const handle = away.temporal.workflow.getHandle(workflow_id);
  expect((await handle.query('__temporal_workflow_metadata')).currentDetails).toContain('next try at');

  await handle.cancel();
  await expect.poll(() => away.statusOf(workflow_id)).toBe('cancelled');
});
