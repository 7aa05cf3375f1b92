import { describe, test } from 'vitest';
import { DAY_MS } from '../../src/domain/common/time.js';
import { startWebhookReceiver } from '../desks/webhook-receiver.js';
import { chasingShop, ordersBy } from '../support/chasing.js';
import { startShipwatch, suiteLifetime } from '../support/harness.js';
import { query } from '../support/postgres.js';
import { dayIn, daysAgo } from '../support/times.js';
import { startDesk, webhook } from '../upgrades/data-folder.js';

const lifetime = suiteLifetime();
const [hook, desk] = await Promise.all([
  startWebhookReceiver(),
  startDesk((id, response) => response.writeHead(id === '1' ? 422 : 200).end('{}')),
]);
for (const { close } of [hook, desk]) lifetime.onStop(close);
const told = ['late', 'again', 'promises', 'removed'].map((id) => [id, { notices: [hook.settings] }]);
const refusing = ['refusing', 'one'].map((id) => [id, { desk: webhook(desk.url) }]);
const shipwatch = await startShipwatch(lifetime, {
  settings: { shops: { ...Object.fromEntries([...told, ...refusing]), rounds: { chase: { rounds: 2 } } } },
  variables: hook.env,
});

const orders = (...ids: string[]) => ids.map((id) => ({ id, at: `Seller ${id}` }));
const noticesOf = (shop: string) =>
  hook.notices().filter(({ type, link }) => type === 'notice.still_late' && link.includes(`/${shop}/`));

async function ticketed(id: string, ...ids: string[]) {
  const shop = await chasingShop(shipwatch, id, orders(...ids));
  await shop.ticketAll();
  const raised = async () =>
    Object.fromEntries(
      (await shop.agent('listTickets', { raised: true, status: 'open' })).items.map((each) => [
        each.order_id,
        each.raised_for,
      ]),
    );
  async function askByHand() {
    for (const { message_id } of (await shop.chase()).messages)
      await shop.approver('markMessageSent', { message_id });
  }
  return { ...shop, raised, askByHand };
}

describe.concurrent('a ticket', () => {
  test('is raised after raise_after and then again, and a snooze only puts that off', async ({ expect }) => {
    const shop = await ticketed('late', '1', '2', '3');
    const { created_at, next_at } = await shop.ticket('3');
    expect(Date.parse(next_at) - Date.parse(created_at)).toBe(3 * DAY_MS);
    await shop.statuses({ 1: 'shipped' });
    await shop.approver('snoozeOrder', { order_id: '2', until: dayIn(30), reason: 'agreed' });
    await shop.passDays(3);
    await expect
      .poll(() => noticesOf('late'))
      .toMatchObject([
        { title: 'Still late: 1 ticketed order in shop late', lines: ['TK-3', expect.any(String)] },
      ]);
    await shop.approver('wakeOrder', { order_id: '2' });
    await expect.poll(shop.raised).toEqual({ 2: 'still_late', 3: 'still_late' });
    await shop.passDays(3);
    await expect
      .poll(async () => (await shop.ticket('3')).events)
      .toMatchObject([{ kind: 'raised' }, { kind: 'raised' }]);
  });

  test('is raised for a fulfiller that nobody waits for, whatever another has promised', async ({
    expect,
  }) => {
    const lines = ['1', '2'].flatMap((id) => ['Acme', 'Bolt'].map((at) => ({ id, at, sku: at })));
    const shop = await chasingShop(shipwatch, 'shared', lines);
    await shop.ticketAll();
    for (const [order_id, fulfiller] of [
      ['1', 'Acme'],
      ['2', 'Acme'],
      ['2', 'Bolt'],
    ])
      await shop.approver('recordAnswer', { order_id, fulfiller, answer: 'ships_on', day: dayIn(60) });
    await shop.passDays(3);
    await expect.poll(() => shop.ticket('1')).toMatchObject({ raised_for: 'still_late' });
    expect(await shop.ticket('2')).toMatchObject({ raised_for: null });
  });

  test('is no longer followed once its shop is removed', async ({ expect }) => {
    const shop = await ticketed('removed', '1');
    const state = () =>
      shipwatch.temporal.workflow
        .getHandle('follow-up-removed')
        .describe()
        .then(({ status }) => status.name);
    await expect.poll(state).toBe('RUNNING');
    await shipwatch.admin('removeShop', { shop: shop.id });
    await shop.passDays(3);
    await expect.poll(state).toBe('COMPLETED');
    expect(noticesOf('removed')).toEqual([]);
  });

  test('reopens when its order is unshipped again, and says when one was cancelled', async ({ expect }) => {
    const shop = await ticketed('again', '1', '2', '3');
    await shop.approver('changeTickets', {
      order_ids: ['1', '2'],
      cause: 'already_shipped',
      owner: 'again approver',
    });
    const cancelledAt = daysAgo(0.5);
    await shipwatch.upload('again', `order_id,status,cancelled_at\n1,shipped,\n3,cancelled,${cancelledAt}`);
    const cancelled = await shop.ticket('3');
    expect([cancelled.resolution, Date.parse(cancelled.resolved_at)]).toEqual([
      'cancelled',
      Date.parse(cancelledAt),
    ]);
    await shop.statuses({ 1: 'paid' });
    await expect
      .poll(() => shop.ticket('1'))
      .toMatchObject({ status: 'open', closed_at: null, raised_for: 'late_again' });
    await expect
      .poll(() => noticesOf('again'))
      .toMatchObject([{ lines: ['Late again: TK-1 (again approver)'] }]);
    await shop.passDays(3);
    await expect.poll(() => shop.ticket('2')).toMatchObject({ closed_at: null, raised_for: 'still_late' });
  });

  test('that the desk refuses blocks only itself: the others are followed up, or come back to sweeps', async ({
    expect,
  }) => {
    const shop = await ticketed('refusing', '1', '2');
    await shop.passDays(3);
    await expect.poll(shop.raised).toEqual({ 2: 'still_late' });

    const other = await chasingShop(shipwatch, 'one', orders('1', '2', '3'));
    const { workflow_id } = await other.agent('startInvestigation', { request_id: 'r', auto_resume: true });
    expect(
      await other.approver('decide', { workflow_id, decision: 'approve', order_ids: ['1'] }),
    ).toMatchObject({ status: 'blocked', expires_at: expect.any(String) });
    await query(
      shipwatch.environment.DATABASE_URL,
      `update proposals set decision = jsonb_set(decision::jsonb, '{decided_at}', '"2020-01-01T00:00:00Z"') where workflow_id = $1`,
      [workflow_id],
    );
    expect((await other.agent('startSweep', { request_id: 's' })).counts).toMatchObject({
      in_progress: 1,
      investigated: 2,
    });
  });

  test('is raised for a promise only once newer data shows it broken, and the next chase is proposed', async ({
    expect,
  }) => {
    const shop = await ticketed('promises', 'kept', 'broken', 'claimed', 'silent');
    await shop.askByHand();
    for (const order_id of ['kept', 'broken'])
      await shop.approver('recordAnswer', { order_id, answer: 'ships_on', day: dayIn(0) });
    await shop.approver('recordAnswer', { order_id: 'claimed', answer: 'shipped' });
    await shop.passDays(1);
    expect((await shop.ticket('broken')).inquiries).toMatchObject([{ state: 'cannot_tell' }]);

    await shop.statuses({ kept: 'shipped', broken: 'paid', claimed: 'paid', silent: 'paid' });
    await expect.poll(shop.raised).toEqual({ broken: 'promise_broken' });
    await expect
      .poll(() => noticesOf('promises'))
      .toMatchObject([{ lines: ['The promised day has passed: TK-broken'] }]);
    const [{ workflow_id }] = (await shop.agent('listChases', {})).items;
    await expect
      .poll(async () => ordersBy(await shop.agent('getChase', { workflow_id })))
      .toEqual({ 'Seller broken': ['broken'] });
    expect((await shop.agent('listTickets', { sort: 'attention' })).items[0].order_id).toBe('broken');

    await shop.passDays(1);
    await shop.statuses({ broken: 'paid', claimed: 'paid', silent: 'paid' });
    await expect
      .poll(shop.raised)
      .toEqual({ broken: 'promise_broken', claimed: 'not_in_data', silent: 'no_answer' });
    const scores = (await shop.agent('getScorecard', { sort: 'promises_kept', limit: 2 })).items;
    expect(scores).toMatchObject([
      { fulfiller: 'Seller broken', promises: 1, promises_kept: 0 },
      { fulfiller: 'Seller kept', promises: 1, promises_kept: 1 },
    ]);
  });

  test('asks a person to cancel or refund after the last round, or when its fulfiller cannot ship', async ({
    expect,
  }) => {
    const shop = await ticketed('rounds', '1', '2');
    await shop.approver('recordAnswer', { order_id: '2', answer: 'cannot_ship' });
    for (const raised_for of ['no_answer', 'out_of_rounds']) {
      await shop.askByHand();
      await shop.passDays(2);
      await expect
        .poll(shop.raised)
        .toMatchObject({ 1: raised_for, 2: expect.stringMatching(/cannot_ship|still_late/) });
    }
    expect(await shop.propose()).toMatchObject({ status: 'no_action', not_asked: { given_up: 2 } });
    expect((await shop.agent('getWorklist', {})).counts).toMatchObject({ chase: 0, cancel_or_refund: 2 });
  });

  test("takes an agent's note as an agent's, and a change of many changes all or none", async ({
    expect,
  }) => {
    const shop = await ticketed('many', '1', '2');
    expect((await shop.agent('noteTicket', { order_id: '1', note: 'seen' })).events).toMatchObject([
      { by_agent: true },
    ]);
    await expect(
      shop.approver('changeTickets', { order_ids: ['1', '9'], cause: 'other' }),
    ).rejects.toMatchObject({ code: 'NOT_FOUND' });
    expect((await shop.agent('listTickets', { closed: true })).total).toBe(0);
    expect((await shop.agent('listTickets', { search: 'k-2', fulfiller: 'seller 2' })).items).toMatchObject([
      { fulfillers: ['Seller 2'] },
    ]);
  });
});
