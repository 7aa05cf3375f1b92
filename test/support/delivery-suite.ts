import { randomUUID } from 'node:crypto';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { isCreate } from './fault-proxy.js';
import {
  newEnvironment,
  paidOrders,
  type Shipwatch,
  spawnShipwatch,
  startShipwatch,
  suiteLifetime,
  testLifetime,
} from './harness.js';

let days = 0;

/** New orders of shop A on a day of their own, investigated and approved. */
export async function approveNew(shipwatch: Pick<Shipwatch, 'upload' | 'approved'>, count = 1) {
  days += 1;
  const paid_on = new Date(Date.UTC(2026, 0, days)).toISOString().slice(0, 10);
  const prefix = `D${randomUUID().slice(0, 8)}-`;
  await shipwatch.upload('A', paidOrders(count, `${paid_on}T12:00:00+08:00`, prefix));
  return { workflow_id: await shipwatch.approved({ paid_on }), paid_on, prefix };
}

/** Resumes, and waits for the next resting status however long it takes. */
export async function resumed(
  { agent, statusOf }: Pick<Shipwatch, 'agent' | 'statusOf'>,
  workflow_id: string,
) {
  await agent('resume', { workflow_id });
  await expect.poll(() => statusOf(workflow_id), { timeout: 90_000 }).not.toBe('ticketing');
  return agent('getInvestigation', { workflow_id });
}

export const outcomesIn = ({ tickets }) => tickets.map(({ outcome }) => outcome);

/** Exactly once, through the whole product. `desk` has `settings` that lead through its `proxy`, `env` and `tickets()`. */
export function deliverySuite(desk, { timeoutMs, withKill }: { timeoutMs: number; withKill: boolean }) {
  const { proxy } = desk;
  const timing = { timeout: `${timeoutMs}ms`, settle_after: `${2 * timeoutMs}ms` };
  const options = {
    settings: { shops: { A: { desk: { ...desk.settings, ...timing } } } },
    variables: desk.env,
  };
  const heldFor = async (prefix: string) =>
    (await desk.tickets()).filter((ticket) => ticket.subject.includes(prefix));

  describe(`tickets in ${desk.settings.kind}`, () => {
    const lifetime = suiteLifetime();
    let shipwatch: Shipwatch;
    beforeAll(async () => {
      shipwatch = await startShipwatch(lifetime, options);
    });
    beforeEach(() => proxy.reset());

    test.each([
      ['the reply is dropped after the ticket is made', { kind: 'drop_reply' }],
      ['the reply comes after the timeout', { kind: 'delay_reply', until: 2 * timeoutMs }],
      ['the request lands after the timeout', { kind: 'hold_request', until: 1.5 * timeoutMs }],
      ['the desk answers 429', { kind: 'answer', status: 429, retry_after: '1' }],
      ['the desk answers 503', { kind: 'answer', status: 503 }],
    ])('there is one ticket per order when %s', async (_name, fault) => {
      const { workflow_id, prefix } = await approveNew(shipwatch, 2);
      proxy.inject(fault);
      const result = await resumed(shipwatch, workflow_id);
      expect([result.status, outcomesIn(result)]).toEqual(['completed', ['created', 'created']]);
      const held = await heldFor(prefix);
      expect(held.map(({ id }) => `${id}`).sort()).toEqual(
        result.tickets.map(({ external_id }) => external_id).sort(),
      );
    });

    test('two investigations of the same orders, resumed at once, send each ticket once', async () => {
      const { workflow_id, paid_on, prefix } = await approveNew(shipwatch, 3);
      const ids = [workflow_id, await shipwatch.approved({ paid_on })];
      const results = await Promise.all(ids.map((id) => resumed(shipwatch, id)));
      expect(results.flatMap(outcomesIn).sort()).toEqual([
        'created',
        'created',
        'created',
        'existing',
        'existing',
        'existing',
      ]);
      expect([proxy.requests.filter(isCreate).length, (await heldFor(prefix)).length]).toEqual([3, 3]);
    });

    if (!withKill) return;
    test('there is one ticket per order when the worker is killed between send and record', async () => {
      const own = testLifetime();
      const { environment } = await newEnvironment(own, options);
      const first = await spawnShipwatch(environment, own);
      const { workflow_id, prefix } = await approveNew(first, 2);
      const unhook = proxy.onMade(() => first.kill());
      await expect(first.agent('resume', { workflow_id })).rejects.toMatchObject({ code: 'OUTCOME_UNKNOWN' });
      unhook();
      expect(await heldFor(prefix)).toHaveLength(1);

      const result = await resumed(await spawnShipwatch(environment, own), workflow_id);
      expect([result.status, outcomesIn(result)]).toEqual(['completed', ['created', 'created']]);
      expect(await heldFor(prefix)).toHaveLength(2);
    });
  });
}
