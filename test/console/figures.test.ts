import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Figure } from '../../src/domain/results/figures.js';
import { chasingShop } from '../support/chasing.js';
import { startShipwatch, suiteLifetime } from '../support/harness.js';
import { dayIn, daysAgo } from '../support/times.js';
import { visitorsOf } from './visitors.js';

const lifetime = suiteLifetime();
const shipwatch = await startShipwatch(lifetime);
const { holderOf } = visitorsOf(shipwatch, lifetime);

const days = (most: number) => fc.integer({ min: 0, max: 4 * most }).map((quarters) => quarters / 4 + 0.1);
const order = fc.record({
  at: fc.constantFrom('Acme', 'Bolt', ''),
  status: fc.constantFrom('paid', 'paid', 'shipped', 'shipped', 'cancelled'),
  paid: days(35),
  took: days(4),
  travelled: days(6),
  promise: days(12),
  promisedDay: fc.integer({ min: -9, max: 3 }),
});

function rowFor({ at, status, paid, took, travelled, promise }, place: number) {
  const past = (ago: number) => (status === 'shipped' && ago > 0 ? daysAgo(ago) : '');
  return [
    place,
    status,
    daysAgo(paid),
    past(paid - took),
    daysAgo(paid - promise),
    past(paid - took - travelled),
    at,
  ].join();
}

test('every figure on Today, Results and the scorecard is the length of the list behind its link', async () => {
  const figuresSeen = new Set<string>();
  const property = fc.asyncProperty(
    fc.array(order, { minLength: 40, maxLength: 60 }),
    fc.constantFrom(null, 2),
    async (orders, business_days) => {
      const shop = await chasingShop(
        shipwatch,
        `s${Date.now()}`,
        [
          { id: 'split', at: 'Acme', sku: 'a' },
          { id: 'split', at: 'Bolt', sku: 'b' },
        ],
        { business_days },
      );
      for (const id of ['leaves', 'stays'])
        await shipwatch.upload(
          shop.id,
          `order-id\tpayments-date\tsku\tquantity-to-ship\n${id}\t${daysAgo(6)}\tPAN\t1`,
        );
      await shipwatch.upload(
        shop.id,
        ['order_id,status,paid_at,shipped_at,deliver_by,delivered_at,fulfiller', ...orders.map(rowFor)].join(
          '\n',
        ),
      );
      const { tickets } = await shop.ticketAll();
      await shop.approver('changeTickets', { order_ids: [tickets[0].order_id], cause: 'carrier' });
      for (const { message_id } of (await shop.chase({ fulfiller: 'Acme' })).messages)
        await shop.approver('markMessageSent', { message_id });
      for (const [place, { promisedDay }] of orders.slice(0, 20).entries())
        await shop.approver('recordAnswer', {
          order_id: `${place}`,
          answer: 'ships_on',
          day: dayIn(promisedDay),
        });
      await shop.statuses({ [tickets[1].order_id]: 'shipped', split: 'cancelled' });

      const client = await holderOf(shop.tokens.approver);
      const read = async (address: string) => (await client.get(address)).text();
      for (const page of [
        'today',
        'results',
        'fulfillers',
        `fulfillers?from=${dayIn(-13)}`,
        'fulfiller?name=Acme',
      ]) {
        for (const [, href, figure] of (await read(`/console/${shop.id}/${page}`)).matchAll(
          /<a data-figure[^>]* href="([^"]+)">(\d+)</g,
        )) {
          const list = await read(href.replaceAll('&amp;', '&'));
          const rows = list.match(/<th scope="row">|<div class="which">/g)?.length ?? 0;
          expect(rows, `${page}: ${href}`).toBe(Number(figure));
          if (rows > 0) figuresSeen.add(/figure=(\w+)/.exec(href)?.[1]);
        }
      }
    },
  );
  await fc.assert(property, { seed: 26, numRuns: 3, endOnFailure: true });
  expect(Figure.options.filter((figure) => !figuresSeen.has(figure))).toEqual([]);
});
