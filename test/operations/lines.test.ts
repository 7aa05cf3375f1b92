import { expect, test } from 'vitest';
import { passDays } from '../support/aging.js';
import { ordersBy } from '../support/chasing.js';
import { startShipwatch, suiteLifetime } from '../support/harness.js';
import { dayIn, daysAgo } from '../support/times.js';

const shipwatch = await startShipwatch(suiteLifetime());
const PAID = daysAgo(9);

async function newShop(rules = {}) {
  const shop = await shipwatch.addShop(rules);
  return {
    ...shop,
    load: (lines: string[], input = {}) => shipwatch.upload(shop.id, lines.join('\n'), input),
    chase: () => shop.agent('startChase', { request_id: 'chase' }),
  };
}

/** Shopify's rows of one order, each as a vendor, a SKU, a name and whether it has been fulfilled. */
const shopify = (status: string, shippedAt: string, ...lines: string[]) => [
  'Name,Financial Status,Fulfillment Status,Paid at,Fulfilled at,Lineitem quantity,Vendor,Lineitem sku,Lineitem name,Lineitem fulfillment status',
  ...lines.map(
    (line, place) => `#1,${place === 0 ? `paid,${status},${PAID},${shippedAt}` : ',,,'},1,${line}`,
  ),
];

test('a line with no SKU is asked of its own fulfiller, by its name, which can be erased', async () => {
  const shop = await newShop();
  await shop.load(
    shopify('partial', '', 'North,K,Kettle,fulfilled', 'South,,Mug,pending', 'South,,Jug,pending'),
  );
  const chase = await shop.chase();
  expect(ordersBy(chase)).toEqual({ South: ['#1'] });
  expect(chase.messages[0].text.match(/\d × .*/g).sort()).toEqual(['1 × Jug', '1 × Mug']);
  await shop.agent('cancelChase', { workflow_id: chase.workflow_id });
  await shipwatch.admin('eraseOrderText', { shop: shop.id, order_id: '#1' });
  expect(JSON.stringify(await shop.agent('getEvidence', { order_id: '#1' }))).not.toContain('Mug');
});

test("a first line with no fulfiller is the own warehouse's, whoever has the next", async () => {
  const shop = await newShop();
  await shop.load(shopify('partial', '', ',K,Kettle,pending', 'North,M,Mug,fulfilled'));
  expect(ordersBy(await shop.chase())).toEqual({ 'own warehouse': ['#1'] });
});

test("orders with no column for them keep their lines' fulfillers and deadlines", async () => {
  const shop = await newShop({ line_ship_by: true });
  const orders = ['order_id,status,paid_at,sku,quantity', `1,paid,${PAID},K,1`, `1,paid,${PAID},M,1`];
  await shop.load(orders);
  await shop.load(['order_id,sku,fulfiller,ship_by', `1,K,North,${dayIn(-3)}`, `1,M,South,${dayIn(9)}`], {
    kind: 'items',
  });
  await shop.load(orders);
  expect(ordersBy(await shop.chase())).toEqual({ North: ['1'] });
});

test.each([{ line_ship_by: true }, {}])(
  'an order whose lines each shipped by their own date is not late once it is complete, with %o',
  async (rules) => {
    const shop = await newShop(rules);
    await shop.load([
      'order_id,status,paid_at,sku,ship_by,shipped_at',
      `1,shipped,${PAID},K,${daysAgo(7)},${daysAgo(8)}`,
      `1,shipped,${PAID},M,${daysAgo(3)},${daysAgo(4)}`,
    ]);
    expect((await shop.agent('getLateShipmentRate', {})).windows[0]).toMatchObject({ due: 1, late: 0 });
  },
);

test('a split order counts for each fulfiller: in a summary, and on the scorecard if it shipped in time', async () => {
  const shop = await newShop();
  const rows = (id: string, status: string, ...names: string[]) =>
    names.map(
      (name) => `${id},${status},${PAID},${status === 'shipped' ? daysAgo(8.5) : ''},${name},${name}`,
    );
  await shop.load([
    'order_id,status,paid_at,shipped_at,sku,fulfiller',
    ...rows('#1', 'paid', 'North', 'South'),
    ...rows('#2', 'paid', 'North', 'South'),
    ...rows('#3', 'paid', 'North'),
    ...rows('#4', 'shipped', 'North', 'South'),
  ]);
  expect((await shop.agent('startInvestigation', { request_id: 'r' })).report.summary).toContain(
    '3 of 3 wait at 2 fulfillers: North (3), South (2).',
  );
  expect((await shop.agent('getScorecard', {})).items).toMatchObject([
    { fulfiller: 'North', shipments: 1, on_time_share: 0.25 },
    { fulfiller: 'South', shipments: 1, late: 2 },
  ]);
  await expect(shop.agent('getEvidence', { order_id: '1' })).rejects.toThrow('There is one named "#1"');
});

test("a split order that shipped late breaks nobody's promise, and is on nobody's scorecard", async () => {
  const shop = await newShop();
  await shop.load(shopify('unfulfilled', '', 'North,K,Kettle,pending', 'South,M,Mug,pending'));
  await shop.approver('recordAnswer', {
    order_id: '#1',
    fulfiller: 'North',
    answer: 'ships_on',
    day: dayIn(0),
  });
  await passDays(shipwatch.environment.DATABASE_URL, shop.id, 4);
  for (const file of [
    shopify('partial', '', 'North,K,Kettle,fulfilled', 'South,M,Mug,pending'),
    shopify('fulfilled', daysAgo(0.1), 'North,K,Kettle,fulfilled', 'South,M,Mug,fulfilled'),
  ]) {
    await shop.load(file);
    expect((await shop.agent('getResults', {})).period.counts.promises).toBe(0);
  }
  expect((await shop.agent('getScorecard', {})).items).toEqual([]);
});
