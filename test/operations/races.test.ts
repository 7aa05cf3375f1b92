import { randomUUID } from 'node:crypto';
import { beforeAll, expect, test } from 'vitest';
import { BASELINE, paidOrders, type Shipwatch, startShipwatch, suiteLifetime } from '../support/harness.js';

const times = <T>(count: number, make: (index: number) => Promise<T>) =>
  Promise.all(Array.from({ length: count }, (_, index) => make(index)));

const lifetime = suiteLifetime();
let shipwatch: Shipwatch;

beforeAll(async () => {
  shipwatch = await startShipwatch(lifetime);
});

test('20 starts at once with one request id make one workflow', async () => {
  const headers = {
    authorization: `Bearer ${shipwatch.shops.A.agent_token}`,
    'content-type': 'application/json',
  };
  const body = JSON.stringify({ request_id: randomUUID(), paid_on: BASELINE.paid_on });
  const responses = await times(20, () =>
    fetch(`${shipwatch.url}/v1/investigations`, { method: 'POST', headers, body }),
  );
  expect(responses.map(({ status }) => status).sort()).toEqual([...Array(19).fill(200), 201]);
  const answers = await Promise.all(responses.map((response) => response.json()));
  expect(new Set(answers.map(({ workflow_id, criteria }) => `${workflow_id} ${criteria.as_of}`)).size).toBe(
    1,
  );
  await expect.poll(async () => (await shipwatch.temporal.workflow.count()).count).toBe(1);
});

test('approve racing reject has one winner, and the loser is told', async () => {
  await times(5, async (round) => {
    const { workflow_id } = await shipwatch.investigate();
    const decisions = round % 2 ? ['approve', 'reject'] : ['reject', 'approve'];
    const results = await Promise.allSettled(
      decisions.map((decision) => shipwatch.approver('decide', { workflow_id, decision })),
    );
    const { decision } = await shipwatch.agent('getInvestigation', { workflow_id });
    const told = results.map((result) => result.value?.decision.decision ?? result.reason.code);
    expect(told).toEqual(decisions.map((each) => (each === decision.decision ? each : 'DECISION_CONFLICT')));
  });
});

test('approved investigations of the same orders, resumed at once, make one ticket per order', async () => {
  const shop = await shipwatch.addShop();
  await shipwatch.upload(shop.id, paidOrders(40));
  const ids = await times(4, async () => {
    const { workflow_id } = await shipwatch.investigate({}, shop.agent);
    return (await shop.approver('decide', { workflow_id, decision: 'approve' })).workflow_id;
  });
  const results = await Promise.all(
    [...ids, ...ids].map((workflow_id) => shop.agent('resume', { workflow_id })),
  );
  const outcomes = results.slice(0, 4).flatMap(({ tickets }) => tickets);
  expect(
    new Set(outcomes.filter(({ outcome }) => outcome === 'created').map(({ order_id }) => order_id)).size,
  ).toBe(40);
  expect(outcomes.filter(({ outcome }) => outcome === 'existing')).toHaveLength(120);
  expect((await shop.agent('listTickets', {})).total).toBe(40);
});

test('cancel racing resume leaves either every ticket or none', async () => {
  await times(4, async (round) => {
    const shop = await shipwatch.addShop();
    await shipwatch.upload(shop.id, paidOrders(3));
    const { workflow_id } = await shipwatch.investigate({}, shop.agent);
    await shop.approver('decide', { workflow_id, decision: 'approve' });
    const cancel = new Promise((resolve) => setTimeout(resolve, round * 40)).then(() =>
      shop.agent('cancel', { workflow_id }),
    );
    await Promise.allSettled([shop.agent('resume', { workflow_id }), cancel]);
    const end = [await shipwatch.statusOf(workflow_id), (await shop.agent('listTickets', {})).total];
    expect([
      ['completed', 3],
      ['cancelled', 0],
    ]).toContainEqual(end);
  });
});
