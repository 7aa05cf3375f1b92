// With a time-skipping server these run at their real length. Without one they run on the dev server, in seconds.
import { setTimeout as sleep } from 'node:timers/promises';
import { TestWorkflowEnvironment } from '@temporalio/testing';
import { beforeAll, describe, expect, inject, test } from 'vitest';
import { installRuntime } from '../../src/runtime/temporal/worker.js';
import { startWebhookReceiver } from '../desks/webhook-receiver.js';
import { type Shipwatch, startShipwatch, suiteLifetime } from '../support/harness.js';

const skipper = inject('timeSkipper');
const HOUR = skipper ? 3_600_000 : 250;

describe(skipper ? 'under time skipping' : 'on the dev server, with short timers', () => {
  const lifetime = suiteLifetime();
  let shipwatch: Shipwatch;
  let receiver: Awaited<ReturnType<typeof startWebhookReceiver>>;
  let passHours = (hours: number) => sleep(hours * HOUR);

  beforeAll(async () => {
    receiver = await startWebhookReceiver();
    lifetime.onStop(receiver.close);
    const shops = { A: { notices: [receiver.settings] } };
    if (!skipper) {
      const approval = { expires_after: `${72 * HOUR}ms`, remind_before: `${12 * HOUR}ms` };
      shipwatch = await startShipwatch(lifetime, { settings: { shops, approval }, variables: receiver.env });
      return;
    }
    installRuntime(lifetime.log);
    const environment = await TestWorkflowEnvironment.createTimeSkipping({
      server: { executable: skipper.executable, startupTimeout: '90s' },
    });
    lifetime.onStop(() => environment.teardown());
    passHours = (hours) => environment.sleep(hours * HOUR);
    const variables = {
      ...receiver.env,
      TEMPORAL_ADDRESS: environment.address,
      TEMPORAL_NAMESPACE: 'default',
    };
    shipwatch = await startShipwatch(lifetime, { settings: { shops }, variables });
  });

  /** Every request that reached the receiver, so that a repeat would show. */
  const noticesOf = (id: string) =>
    receiver.proxy.requests
      .filter(({ body }) => body.includes(id))
      .map(({ body }) => JSON.parse(body).type.replace('notice.', ''));

  async function asked() {
    const { workflow_id } = await shipwatch.investigate();
    await expect.poll(() => noticesOf(workflow_id)).toEqual(['approval_wanted']);
    return workflow_id;
  }

  test('with no decision, the reminder fires once at 60 hours and the expiry once at 72', async () => {
    const id = await asked();
    await passHours(skipper ? 59.9 : 40);
    expect(noticesOf(id)).toEqual(['approval_wanted']);
    await passHours(skipper ? 12 : 20);
    await expect.poll(() => noticesOf(id)).toEqual(['approval_wanted', 'reminder']);
    expect(await shipwatch.statusOf(id)).toBe('awaiting_approval');
    await passHours(skipper ? 0.2 : 12);
    await expect.poll(() => shipwatch.statusOf(id)).toBe('expired');
    await expect.poll(() => noticesOf(id)).toEqual(['approval_wanted', 'reminder', 'result']);
    await passHours(skipper ? 200 : 4);
    expect(noticesOf(id)).toHaveLength(3);
  });

  test('an approval that is not used reminds, and expires 72 hours after it was given', async () => {
    const workflow_id = await asked();
    await passHours(30);
    await shipwatch.approver('decide', { workflow_id, decision: 'approve' });
    await passHours(skipper ? 71.9 : 55);
    expect([await shipwatch.statusOf(workflow_id), noticesOf(workflow_id)]).toEqual([
      'approved',
      ['approval_wanted', 'reminder'],
    ]);
    await passHours(skipper ? 0.2 : 17);
    await expect.poll(() => shipwatch.statusOf(workflow_id)).toBe('expired');
    await expect(shipwatch.agent('resume', { workflow_id })).rejects.toMatchObject({ code: 'WRONG_STATUS' });
    expect((await shipwatch.agent('listTickets', {})).total).toBe(0);
  });

  test('a finished investigation is left alone', async () => {
    const workflow_id = await asked();
    await shipwatch.approver('decide', { workflow_id, decision: 'reject' });
    await expect.poll(() => noticesOf(workflow_id)).toEqual(['approval_wanted', 'result']);
    await passHours(75);
    expect([await shipwatch.statusOf(workflow_id), noticesOf(workflow_id).length]).toEqual(['rejected', 2]);
  });
});
