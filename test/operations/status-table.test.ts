// Every cell of the table of statuses against decide, resume and cancel, on investigations that really got there.
import { randomUUID } from 'node:crypto';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { workflowIdOf } from '../../src/domain/proposals/ids.js';
import { STATUSES } from '../../src/domain/proposals/status.js';
import { startWebhookReceiver } from '../desks/webhook-receiver.js';
import { paidOrders, type Shipwatch, startShipwatch, suiteLifetime } from '../support/harness.js';

const lifetime = suiteLifetime();
let plain: Shipwatch;
let hasty: Shipwatch;
let blind: Shipwatch;
let desk: Awaited<ReturnType<typeof startWebhookReceiver>>;
let days = 0;

beforeAll(async () => {
  desk = await startWebhookReceiver();
  lifetime.onStop(desk.close);
  [plain, hasty, blind] = await Promise.all([
    startShipwatch(lifetime, {
      settings: { shops: { B: { desk: { ...desk.settings, timeout: '2m' } } } },
      variables: desk.env,
    }),
    startShipwatch(lifetime, { settings: { approval: { expires_after: '1ms' } } }),
    startShipwatch(lifetime, { settings: { verify_tickets: true, browser: { path: '/no/such/browser' } } }),
  ]);
});

const reaches = (on: Shipwatch, id: string, status: string) =>
  vi.waitFor(async () => expect(await on.statusOf(id)).toBe(status), { timeout: 60_000, interval: 100 });

/** An approved investigation of one new order of shop B, whose desk meets it with a fault. */
async function atFaultyDesk(fault) {
  days += 1;
  const [paid_on, prefix] = [`2026-03-${10 + days}`, randomUUID()];
  await plain.upload('B', paidOrders(1, `${paid_on}T12:00:00+08:00`, prefix));
  desk.proxy.inject(fault, { match: ({ body }) => body.includes(prefix) });
  const { workflow_id: id } = await plain.investigate({ shop: 'B', paid_on }, plain.admin);
  await plain.as(plain.shops.B.approver_token)('decide', { workflow_id: id, decision: 'approve' });
  await plain.temporal.workflow.getHandle(id).signal('resume');
  return { on: plain, id, shop: 'B' };
}

async function after(on: Shipwatch, act?: (workflow_id: string) => Promise<unknown>, request = {}) {
  const { workflow_id } = await on.investigate(request);
  await act?.(workflow_id);
  return { on, id: workflow_id };
}

const decided = (decision) => (workflow_id) => plain.approver('decide', { workflow_id, decision });
const approvedOn = (on: Shipwatch) => (workflow_id) =>
  on.approver('decide', { workflow_id, decision: 'approve' });

const ARRANGE = {
  async investigating() {
    // A workflow of that id on a queue that no worker serves.
    const request_id = randomUUID();
    const id = workflowIdOf('inv', 'A', request_id);
    await plain.temporal.workflow.start('investigation', { workflowId: id, taskQueue: 'nobody' });
    const start = plain.investigate({ request_id });
    return { on: plain, id, release: () => plain.agent('cancel', { workflow_id: id }).then(() => start) };
  },
  awaiting_approval: () => after(plain),
  approved: () => after(plain, decided('approve')),
  async ticketing() {
    let release: () => void;
    const until = new Promise<void>((resolve) => {
      release = resolve;
    });
    return { ...(await atFaultyDesk({ kind: 'hold_request', until })), release };
  },
  blocked: () => atFaultyDesk({ kind: 'answer', status: 422 }),
  completed: () => after(plain, approvedOn(plain), { auto_resume: true }),
  unverified: () => after(blind, approvedOn(blind), { auto_resume: true }),
  rejected: () => after(plain, decided('reject')),
  no_action: () => after(plain, undefined, { paid_on: '2026-10-09' }),
  expired: () => after(hasty),
  cancelled: () => after(plain, (workflow_id) => plain.agent('cancel', { workflow_id })),
  failed: () => after(plain, (id) => plain.temporal.workflow.getHandle(id).terminate()),
};

// A status means 200 with that status afterwards. A code in capitals means 409 with that code, and no change.
const TABLE = {
  investigating: {
    approve: 'WRONG_STATUS',
    reject: 'WRONG_STATUS',
    resume: 'NOT_DECIDED',
    cancel: 'cancelled',
  },
  awaiting_approval: { approve: 'approved', reject: 'rejected', resume: 'NOT_DECIDED', cancel: 'cancelled' },
  approved: { approve: 'approved', reject: 'DECISION_CONFLICT', resume: 'completed', cancel: 'cancelled' },
  ticketing: {
    approve: 'ticketing',
    reject: 'DECISION_CONFLICT',
    resume: 'completed',
    cancel: 'WRONG_STATUS',
  },
  blocked: { approve: 'blocked', reject: 'DECISION_CONFLICT', resume: 'completed', cancel: 'cancelled' },
  completed: {
    approve: 'completed',
    reject: 'DECISION_CONFLICT',
    resume: 'completed',
    cancel: 'WRONG_STATUS',
  },
  unverified: {
    approve: 'unverified',
    reject: 'DECISION_CONFLICT',
    resume: 'unverified',
    cancel: 'WRONG_STATUS',
  },
  rejected: { approve: 'DECISION_CONFLICT', reject: 'rejected', resume: 'rejected', cancel: 'WRONG_STATUS' },
  no_action: { approve: 'WRONG_STATUS', reject: 'WRONG_STATUS', resume: 'no_action', cancel: 'WRONG_STATUS' },
  expired: {
    approve: 'WRONG_STATUS',
    reject: 'WRONG_STATUS',
    resume: 'WRONG_STATUS',
    cancel: 'WRONG_STATUS',
  },
  cancelled: { approve: 'WRONG_STATUS', reject: 'WRONG_STATUS', resume: 'WRONG_STATUS', cancel: 'cancelled' },
  failed: { approve: 'WRONG_STATUS', reject: 'WRONG_STATUS', resume: 'WRONG_STATUS', cancel: 'WRONG_STATUS' },
};

describe.each(STATUSES)('when %s', (status) => {
  test.concurrent.each(Object.entries(TABLE[status]))('%s gives %s', async (action, expected) => {
    const { on, id, shop = 'A', release } = await ARRANGE[status]();
    await reaches(on, id, status);

    const isDecision = action === 'approve' || action === 'reject';
    const answer = fetch(`${on.url}/v1/investigations/${id}/${isDecision ? 'decision' : action}`, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${on.shops[shop].approver_token}`,
        'content-type': 'application/json',
      },
      body: isDecision ? JSON.stringify({ decision: action }) : undefined,
    });
    if (status === 'ticketing' && action === 'resume') setTimeout(release, 300);
    const response = await answer;

    const isRefusal = /^[A-Z]/.test(expected);
    expect(await response.json()).toMatchObject(
      isRefusal ? { code: expected, retryable: false } : { status: expected },
    );
    expect([response.status, await on.statusOf(id)]).toEqual(isRefusal ? [409, status] : [200, expected]);
    await release?.();
  });
});

test('with no browser the tickets stand, the status is unverified, and looking again writes nothing', async () => {
  const { id: workflow_id } = await ARRANGE.unverified();
  const again = await blind.agent('verifyInvestigation', { workflow_id });
  expect(again).toMatchObject({
    status: 'unverified',
    verification: null,
    error: { code: 'BROWSER_MISSING' },
  });
  expect((await blind.agent('listTickets', {})).total).toBe(3);
});

test('looking again is refused before anything is written', async () => {
  await expect(
    plain.agent('verifyInvestigation', { workflow_id: await plain.approved() }),
  ).rejects.toMatchObject({ code: 'WRONG_STATUS' });
});
