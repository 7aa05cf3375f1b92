import { expect, test } from 'vitest';
import { read } from '../sources/files/harness.js';
import { startShipwatch, testLifetime } from '../support/harness.js';

const HEADER = 'order_id,status,paid_at,cancelled_at,carrier,tracking,sku';

test('an order keeps when it was cancelled, and who carries its parcels under which numbers', async () => {
  const shipwatch = await startShipwatch(testLifetime());
  const shop = await shipwatch.addShop({ time_zone: 'UTC' });
  const order = (order_id) => shop.agent('getEvidence', { order_id });
  const { remarks } = await shipwatch.upload(
    shop.id,
    `${HEADER}
1,paid,2026-09-01 09:00,2026-09-03 10:00,,,A
2,shipped,2026-09-01 09:00,,DHL,JD01,A
2,shipped,2026-09-01 09:00,,DHL,JD02,B
3,shipped,2026-09-01 09:00,,USPS,9.40011E+21,A
4,paid,2026-09-01 09:00,2026-09-03 10:00,,,A
4,paid,2026-09-01 09:00,,,,B
`,
  );
  expect(remarks).toContainEqual({ code: 'bad_parcel', count: 1 });
  expect(await Promise.all(['1', '2', '3', '4'].map(order))).toMatchObject([
    { status: 'cancelled', cancelled_at: expect.stringContaining('2026-09-03T10:00') },
    { carrier: 'DHL', tracking: 'JD01, JD02' },
    { carrier: 'USPS', tracking: null },
    { status: 'paid', cancelled_at: null },
  ]);

  const exported_at = new Date().toISOString();
  await shipwatch.upload(shop.id, 'order_id,status\n1,paid\n2,shipped\n', { exported_at });
  expect(await order('1')).toMatchObject({ status: 'paid', cancelled_at: null });
  expect(await order('2')).toMatchObject({ tracking: 'JD01, JD02' });
});

test('where the status tells which orders are cancelled, a time of cancelling hides none that waits', async () => {
  const { orders } = await read(`Order ID,Order Status,Seller SKU,Paid Time,Cancelled Time,Tracking ID
1,To ship,HAT,13/09/2026 09:01:00,14/09/2026 09:00:00,JX1
2,Canceled,HAT,13/09/2026 09:01:00,14/09/2026 09:00:00,
`);
  expect(orders).toMatchObject([
    { status: 'paid', cancelled_at: null, tracking: 'JX1' },
    { status: 'cancelled', cancelled_at: Date.UTC(2026, 8, 14, 9) },
  ]);
});
