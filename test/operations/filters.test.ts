// A filter that matches nothing by mistake must never read as "nothing is late".

import { expect, test } from 'vitest';
import { ENDPOINTS, endpointNames } from '../../src/contract/index.js';
import { BASELINE, startShipwatch, suiteLifetime } from '../support/harness.js';
import { dayIn, daysAgo } from '../support/times.js';

const shipwatch = await startShipwatch(suiteLifetime());
const shop = await shipwatch.addShop();
await shipwatch.upload(
  shop.id,
  `order_id,status,paid_at,fulfiller\n1,paid,${daysAgo(5)},seller-1\n2,paid,${daysAgo(5)},Ünï`,
);
await shipwatch.upload(
  shop.id,
  `order_id,status,paid_at,fulfiller\n3,paid,${daysAgo(5)},SELLER-1\n4,paid,${daysAgo(5)},üNÏ`,
);
const idsOf = ({ items }) => items.map(({ order_id }) => order_id).sort();

test('a fulfiller is one and the same in any letter case, in files and in filters', async () => {
  expect(idsOf(await shop.agent('listOverdue', { fulfiller: 'Seller-1' }))).toEqual(['1', '3']);
  expect(idsOf(await shop.agent('listOverdue', { fulfiller: 'ÜNÏ' }))).toEqual(['2', '4']);
  expect((await shop.agent('getScorecard', {})).total).toBe(2);
  const draft = await shop.agent('checkReport', { fulfiller: 'Seller-1', orders: [] });
  expect(draft).toMatchObject({ passed: false, overdue_count: 2 });
});

const REQUIRED = {
  request_id: 'typo',
  orders: [],
  name: 'daily',
  cron: '0 8 * * *',
  order_id: '1',
  answer: 'cannot_ship',
  figure: 'late',
};
const filtered = endpointNames().filter((name) => 'fulfiller' in ENDPOINTS[name].input.shape);

test.each(filtered)('%s refuses an unknown fulfiller, and offers near ones', async (name) => {
  const required = Object.entries(REQUIRED).filter(([field]) => field in ENDPOINTS[name].input.shape);
  await expect(
    shipwatch.admin(name, { shop: shop.id, fulfiller: 'seler-1', ...Object.fromEntries(required) }),
  ).rejects.toMatchObject({
    code: 'VALIDATION_FAILED',
    message: expect.stringContaining('The nearest names are: seller-1'),
  });
});

test('an unknown owner, order or investigation is refused as a filter too', async () => {
  await expect(shop.agent('listTickets', { owner: 'nobody' })).rejects.toThrow('nearest names');
  for (const [name, filter] of [
    ['listTickets', { order_id: '#1' }],
    ['listTickets', { workflow_id: 'inv-none' }],
    ['listInvestigations', { order_id: '#1' }],
  ])
    await expect(shop.agent(name, filter)).rejects.toMatchObject({ code: 'NOT_FOUND' });
  expect((await shop.agent('listTickets', { order_id: '1' })).total).toBe(0);
});

test('an empty list says only what its filters prove', async () => {
  const say = async (...flags) => (await shipwatch.cli(['overdue', '--shop', shop.id, ...flags])).stdout;
  const [narrowed, impossible] = await Promise.all([say('--priority', 'high'), say('--paid-on', dayIn(30))]);
  expect(narrowed).toContain('No order is overdue among those asked for');
  expect(impossible).toContain('It is not known');
});

test('only a list may look ahead', async () => {
  const ahead = { as_of: daysAgo(-30) };
  await expect(shop.agent('startInvestigation', { request_id: 'ahead', ...ahead })).rejects.toMatchObject({
    code: 'VALIDATION_FAILED',
  });
  expect((await shop.agent('listOverdue', ahead)).total).toBe(4);
  expect((await shop.agent('listInvestigations', {})).total).toBe(0);
});

test('stock that was counted long after as_of comes with a warning', async () => {
  const { criteria } = await shipwatch.agent('listOverdue', BASELINE);
  expect(criteria.warnings).toEqual([expect.stringMatching(/Stock was counted \d+ days after/)]);
});
