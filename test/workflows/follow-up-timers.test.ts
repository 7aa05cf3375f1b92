// These timers run at their real length, so each test needs a time-skipping server of its own.
import { TestWorkflowEnvironment } from '@temporalio/testing';
import { expect, inject, test } from 'vitest';
import { HOUR_MS } from '../../src/domain/common/time.js';
import { freePort } from '../../src/runtime/embedded/ports.js';
import { installRuntime } from '../../src/runtime/temporal/worker.js';
import { startWebhookReceiver } from '../desks/webhook-receiver.js';
import { chasingShop } from '../support/chasing.js';
import { startShipwatch, testLifetime } from '../support/harness.js';
import { query } from '../support/postgres.js';
import { dayIn } from '../support/times.js';
import { webhook } from '../upgrades/data-folder.js';

async function underTimeSkipping(ofShop: (receiver) => object) {
  const skipper = inject('timeSkipper');
  if (!skipper)
    throw new Error(
      'There is no time-skipping server, so these timers cannot be tested. It needs Maven and Java.',
    );
  const lifetime = testLifetime();
  const receiver = await startWebhookReceiver();
  lifetime.onStop(receiver.close);
  installRuntime(lifetime.log);
  const server = await TestWorkflowEnvironment.createTimeSkipping({
    server: { executable: skipper.executable, startupTimeout: '90s' },
  });
  lifetime.onStop(() => server.teardown());
  const shipwatch = await startShipwatch(lifetime, {
    settings: { shops: { timed: { notices: [receiver.settings], ...ofShop(receiver) } } },
    variables: {
      ...receiver.env,
      TEMPORAL_ADDRESS: server.address,
      TEMPORAL_NAMESPACE: 'default',
    },
  });
  const notices = (type: string) => receiver.notices().filter((each) => each.type === `notice.${type}`);
  return {
    shipwatch,
    temporal: server.client,
    notices,
    passHours: (hours: number) => server.sleep(hours * HOUR_MS),
  };
}

test('the time to answer, a promise, a "has shipped", the first wait and a draft each end when they should', async () => {
  const { shipwatch, passHours } = await underTimeSkipping(() => ({}));
  const ids = ['silent', 'promised', 'claimed', 'unasked'];
  const shop = await chasingShop(
    shipwatch,
    'timed',
    ids.map((id) => ({ id, at: id })),
    { max_data_age_hours: 12 },
  );
  await shop.ticketAll();
  const [{ message_id }] = (await shop.chase({ fulfiller: 'silent' })).messages;
  await shop.approver('markMessageSent', { message_id });
  await shop.approver('recordAnswer', { order_id: 'promised', answer: 'ships_on', day: dayIn(4) });
  await shop.approver('recordAnswer', { order_id: 'claimed', answer: 'shipped' });
  const draft = await shop.propose({ fulfiller: 'unasked' });
  const pending = async () =>
    (await query(shipwatch.environment.DATABASE_URL, 'select from follow_up_requests')).length;
  await expect.poll(pending).toBe(0);

  const firstRaises = async () =>
    Object.fromEntries(
      await Promise.all(ids.map(async (id) => [id, (await shop.ticket(id)).events[0]?.raised_for])),
    );
  const expected = {};
  for (const [hours, raised] of [
    [47.9, {}],
    [0.2, { silent: 'no_answer' }],
    [12, { claimed: 'cannot_tell' }],
    [11.8, {}],
    [0.2, { unasked: 'still_late' }],
    [35.8, {}],
    [24.2, { promised: 'cannot_tell' }],
  ]) {
    await passHours(hours);
    await expect.poll(firstRaises).toEqual(Object.assign(expected, raised));
  }
  expect((await shop.agent('getChase', { workflow_id: draft.workflow_id })).status).toBe('expired');
});

test('a desk that stays away for hours does not fill the history, and what it blocks reminds and expires', async () => {
  const desk = { ...webhook(`http://127.0.0.1:${await freePort()}/`), give_up_after: '2h' };
  const { shipwatch, temporal, notices, passHours } = await underTimeSkipping(() => ({ desk }));
  const shop = await chasingShop(shipwatch, 'timed', [{ id: '1' }]);
  const { workflow_id } = await shop.ticketAll();
  const { workflow } = temporal;
  const firstRun = workflow.getHandle(workflow_id, (await workflow.getHandle(workflow_id).describe()).runId);
  await passHours(2.1);
  await expect.poll(() => shipwatch.statusOf(workflow_id)).toBe('blocked');
  expect(await firstRun.describe()).toMatchObject({ status: { name: 'CONTINUED_AS_NEW' } });

  await passHours(59);
  expect(notices('reminder')).toEqual([]);
  await passHours(1);
  await expect
    .poll(() => notices('reminder'))
    .toMatchObject([{ title: expect.stringContaining('not finished (Blocked)') }]);
  await passHours(12);
  await expect.poll(() => shipwatch.statusOf(workflow_id)).toBe('expired');
  expect((await shop.agent('startSweep', { request_id: 'after' })).counts).toMatchObject({ investigated: 1 });
});
