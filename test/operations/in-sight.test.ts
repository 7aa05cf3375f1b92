// No late order can be out of everyone's sight, whatever happens over some weeks.
import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DAY_MS } from '../../src/domain/common/time.js';
import { allOverdue } from '../../src/domain/orders/criteria.js';
import { quietLifetime } from '../../src/evaluation/acceptance/instance.js';
import { connectDatabase } from '../../src/runtime/connections.js';
import { openProposals } from '../../src/store/proposals/proposals.js';
import { sweepOrders } from '../../src/store/proposals/sweeps.js';
import { getShop } from '../../src/store/shops/shops.js';
import { passDays } from '../support/aging.js';
import { chasingShop } from '../support/chasing.js';
import { databaseVariables, startShipwatch, testLifetime } from '../support/harness.js';
import { query } from '../support/postgres.js';
import { dayIn } from '../support/times.js';
import { DESK_VARIABLES, startDesk, webhook } from '../upgrades/data-folder.js';

const IDS = ['1', '2', '3', '4', '5', '6'];
const someIds = fc.subarray(IDS, { minLength: 1 });
const step = fc.oneof(
  {
    weight: 2,
    arbitrary: fc.record({ is: fc.constant('import'), shipped: fc.subarray(IDS, { maxLength: 2 }) }),
  },
  { weight: 3, arbitrary: fc.record({ is: fc.constant('sweep') }) },
  {
    weight: 3,
    arbitrary: fc.record({
      is: fc.constant('decide'),
      approved: fc.subarray(IDS),
      refused: someIds,
    }),
  },
  { weight: 2, arbitrary: fc.record({ is: fc.constant('wait'), days: fc.integer({ min: 1, max: 4 }) }) },
  fc.record({ is: fc.constant('snooze'), ids: someIds, days: fc.integer({ min: 0, max: 5 }) }),
  fc.record({ is: fc.constant('restore') }),
);

test('each late order is offered by the next sweep, or waits in something that ends, or has a date', async () => {
  const outer = testLifetime();
  let refused: string[] = [];
  const desk = await startDesk((id, response) =>
    response.writeHead(refused.includes(id) ? 422 : 200).end('{}'),
  );
  outer.onStop(desk.close);
  const weeks = fc.sample(fc.array(step, { minLength: 22, maxLength: 22 }), { seed: 24, numRuns: 3 });
  const shops = Object.fromEntries(weeks.map((_, place) => [`w${place}`, { desk: webhook(desk.url) }]));
  const options = { settings: { shops }, variables: { ...DESK_VARIABLES, ...(await databaseVariables()) } };
  const url = options.variables.DATABASE_URL;
  const { db } = await connectDatabase({ connectionString: url }, outer);
  let running = quietLifetime();
  outer.onStop(() => running.stop());
  let shipwatch = await startShipwatch(running, options);
  const seen = new Set<string>();

  for (const [place, steps] of weeks.entries()) {
    const shop = `w${place}`;
    const { tokens } = await chasingShop(
      shipwatch,
      shop,
      IDS.map((id) => ({ id })),
      { max_data_age_hours: 10_000 },
    );
    const approver = (name, input) => shipwatch.as(tokens.approver)(name, input);
    const open = async () => (await openProposals(db, '', 100)).filter(({ shop_id }) => shop_id === shop);

    const actions = {
      import: ({ shipped }) =>
        shipwatch.upload(
          shop,
          ['order_id,status', ...IDS.map((id) => `${id},${shipped.includes(id) ? 'shipped' : 'paid'}`)].join(
            '\n',
          ),
        ),
      sweep: () => shipwatch.admin('startSweep', { shop, request_id: randomUUID() }),
      wait: ({ days }) => passDays(url, shop, days),
      snooze: ({ ids, days }) =>
        Promise.all(
          ids.map((order_id) =>
            days
              ? approver('snoozeOrder', { order_id, until: dayIn(days), reason: 'agreed' })
              : approver('wakeOrder', { order_id }),
          ),
        ),
      async decide(asked) {
        refused = asked.refused;
        for (const { workflow_id, item_ids } of (await open()).filter(
          ({ status }) => status === 'awaiting_approval',
        )) {
          const order_ids = item_ids.filter((id) => asked.approved.includes(id));
          const decision = order_ids.length > 0 ? { decision: 'approve', order_ids } : { decision: 'reject' };
          // One that has outlived its deadline expires instead.
          await approver('decide', { workflow_id, ...decision }).catch(({ code }) =>
            expect(code).toBe('WRONG_STATUS'),
          );
        }
      },
      /** The database, with a Temporal that knows nothing. */
      async restore() {
        await running.stop();
        await query(url, 'update installation set temporal_namespace = null');
        running = quietLifetime();
        shipwatch = await startShipwatch(running, options);
      },
    };

    async function whereInSight(order_id: string) {
      const { standing, snooze } = await approver('getEvidence', { order_id });
      if (standing === 'snoozed') return snooze.until && 'snoozed';
      if (standing !== 'overdue') return 'not late';
      const [ticket] = (await approver('listTickets', { order_id })).items;
      if (ticket) return ticket.status === 'open' && Date.parse(ticket.next_at) > Date.now() && 'ticket';
      // An order that a person has turned down is offered again after three days.
      const offered = await sweepOrders(
        db,
        await getShop(db, shop),
        allOverdue(new Date()),
        new Date(Date.now() + DAY_MS),
      );
      if (offered.find((each) => each.order_id === order_id).left_out === null) return 'offered';
      const proposal = (await open()).find(({ item_ids }) => item_ids.includes(order_id));
      const workflow = await shipwatch.temporal.workflow
        .getHandle(proposal.workflow_id)
        .describe()
        .catch(() => undefined);
      return proposal.expires_at !== null && workflow?.status.name === 'RUNNING' && proposal.status;
    }

    // Each run begins with one ticket and one refusal, so that chance has those to work on.
    const opening = [{ is: 'sweep' }, { is: 'decide', approved: ['1', '2'], refused: ['2'] }];
    for (const each of [...opening, ...steps]) {
      await actions[each.is](each);
      const outOfSight = async () => {
        const places = await Promise.all(IDS.map(whereInSight));
        for (const where of places) seen.add(where);
        return IDS.filter((_, index) => !places[index]);
      };
      await expect
        .poll(outOfSight, { message: `${shop}, after ${JSON.stringify(each)}`, interval: 200 })
        .toEqual([]);
    }
  }
  expect([...seen]).toEqual(
    expect.arrayContaining(['snoozed', 'ticket', 'offered', 'awaiting_approval', 'blocked']),
  );
});
