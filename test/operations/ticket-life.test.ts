import { describe, expect, test } from 'vitest';
import { startWebhookReceiver } from '../desks/webhook-receiver.js';
import { approveNew, resumed } from '../support/delivery-suite.js';
import { paidOrders, startShipwatch, suiteLifetime } from '../support/harness.js';

const lifetime = suiteLifetime();
const hook = await startWebhookReceiver();
lifetime.onStop(hook.close);
const unset = { kind: 'slack', url_env: 'NOT_SET' };
const shipwatch = await startShipwatch(lifetime, {
  settings: {
    shops: {
      A: { notices: [hook.settings], raise_after: '5s' },
      B: { desk: hook.settings, notices: [unset] },
    },
  },
  variables: hook.env,
});
const { agent, approver, admin } = shipwatch;

async function ticketed(count: number) {
  const { workflow_id, prefix } = await approveNew(shipwatch, count);
  await resumed(shipwatch, workflow_id);
  return { workflow_id, ids: Array.from({ length: count }, (_, place) => `${prefix}${1000 + place}`) };
}

describe('a ticket', () => {
  test('gets an owner, notes and a cause, which an agent reads and cannot change', async () => {
    const [order_id] = (await ticketed(1)).ids;
    await expect(approver('assignTicket', { order_id, owner: 'a stranger' })).rejects.toMatchObject({
      code: 'VALIDATION_FAILED',
    });
    await expect(approver('noteTicket', { order_id, note: '  ' })).rejects.toMatchObject({
      code: 'VALIDATION_FAILED',
    });
    await expect(agent('closeTicket', { order_id, cause: 'other' })).rejects.toMatchObject({
      code: 'FORBIDDEN',
    });
    await approver('assignTicket', { order_id, owner: 'local approver' });
    await approver('noteTicket', { order_id, note: 'Rang the depot' });
    const closing = () => approver('closeTicket', { order_id, cause: 'carrier' });
    await Promise.all([closing(), closing()]);
    await expect(approver('closeTicket', { order_id, cause: 'other' })).rejects.toMatchObject({
      code: 'WRONG_STATUS',
    });

    const { events, ...ticket } = await agent('getTicket', { order_id });
    expect(ticket).toMatchObject({ status: 'open', owner: 'local approver', cause: 'carrier' });
    expect(events.filter(({ kind }) => kind !== 'raised')).toMatchObject([
      { kind: 'assigned', owner: 'local approver' },
      { kind: 'noted', note: 'Rang the depot' },
      { kind: 'closed', cause: 'carrier', actor: 'local approver' },
    ]);
    expect((await agent('listTickets', { closed: true, owner: 'local approver' })).items).toMatchObject([
      { order_id },
    ]);
    const { stdout } = await shipwatch.cli(['ticket', 'reopen', order_id, '--shop', 'A']);
    expect(stdout).toMatch(/open\. Owner: local approver.*Rang the depot.*reopened/s);
  });

  test('on an outside desk is worked on there', async () => {
    await shipwatch.upload('B', paidOrders(1, '2026-05-05T12:00:00+08:00'));
    const { workflow_id } = await shipwatch.investigate(
      { shop: 'B', paid_on: '2026-05-05', auto_resume: true },
      admin,
    );
    await shipwatch.as(shipwatch.shops.B.approver_token)('decide', { workflow_id, decision: 'approve' });
    await expect(admin('noteTicket', { shop: 'B', order_id: 'N1000', note: 'here' })).rejects.toMatchObject({
      code: 'WRONG_STATUS',
      message: expect.stringContaining('is on webhook'),
    });
  });
});

test('a test sends a notice, opens no ticket, and says what is missing', async () => {
  const tried = (shop: string, name: string) => admin('testConnection', { shop, name });
  const tickets = hook.tickets().length;
  expect(
    await Promise.all([
      tried('A', 'desk'),
      tried('A', 'notice-1'),
      tried('B', 'desk'),
      tried('B', 'notice-1'),
    ]),
  ).toMatchObject([
    { result: 'works' },
    { result: 'works' },
    { result: 'not_tried' },
    { result: 'failed', error: { detail: expect.stringContaining('NOT_SET') } },
  ]);
  expect(hook.notices().filter(({ type }) => type === 'notice.test')).toHaveLength(1);
  expect(hook.tickets()).toHaveLength(tickets);
  const listed = JSON.stringify(await admin('listConnections', { shop: 'B' }));
  expect([listed.includes('DESK_SECRET'), listed.includes(hook.env.DESK_SECRET)]).toEqual([true, false]);
});

test('the backlog is worked back from payments and shipments', async () => {
  const shop = await shipwatch.addShop();
  const rows = [
    'order_id,status,paid_at,shipped_at',
    'slow,shipped,2026-03-01 10:00,2026-03-04 10:00',
    'quick,shipped,2026-03-02 23:00,2026-03-03 09:00',
    'open,paid,2026-03-03 12:00,',
    'void,cancelled,2026-03-01 12:00,',
  ];
  await shipwatch.upload(shop.id, rows.join('\n'), { exported_at: '2026-03-04T18:00:00+08:00' });
  expect((await shop.agent('getBacklog', { days: 4 })).items).toEqual([
    { day: '2026-03-01', waiting: 1, overdue: 0 },
    { day: '2026-03-02', waiting: 2, overdue: 1 },
    { day: '2026-03-03', waiting: 2, overdue: 1 },
    { day: '2026-03-04', waiting: 1, overdue: 1 },
  ]);
});
