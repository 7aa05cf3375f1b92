import { expect, test } from 'vitest';
import { startShipwatch, testLifetime } from '../support/harness.js';

const FILE = `order_id,status,created_at,payment_method
1,unpaid,2026-09-01 09:00,Utánvét
2,unpaid,2026-09-01 09:00,Utánvét
3,unpaid,2026-09-01 09:00,Barion
4,unpaid,2026-09-01 09:00,Bank transfer
5,shipped,2026-09-01 09:00,Utánvét
`;

test('an unpaid order by an unknown method is left out under its name, until one choice says when it ships', async () => {
  const shipwatch = await startShipwatch(testLifetime());
  const shop = await shipwatch.addShop();
  await shipwatch.upload(shop.id, FILE);
  const overdue = () => shop.agent('listOverdue', {});
  const set = (...flags) => shipwatch.cli(['shop', 'set', shop.id, ...flags]);

  const { total, criteria } = await overdue();
  const methods = [
    { name: 'Utánvét', count: 2 },
    { name: 'Barion', count: 1 },
  ];
  expect([total, criteria.left_out]).toMatchObject([0, { other_method: 3, methods }]);
  expect(criteria.warnings.join()).toContain(`shop set ${shop.id} --ships-before-payment 'Utánvét'`);

  expect(await set('--ships-before-payment', 'Utánvét')).toMatchObject({ exitCode: 0 });
  expect((await shop.agent('listLeftOut', {})).items).toMatchObject([
    { reason: 'other_method', payment_method: 'Barion' },
  ]);
  await set('--ships-after-payment', 'Barion');
  const after = await overdue();
  expect(after.items.map(({ order_id }) => order_id)).toEqual(['1', '2']);
  expect(after.criteria.left_out).toEqual({ no_payment_time: 0, snoozed: 0, exempt: 0 });
  const standingOf = async (order_id) => (await shop.agent('getEvidence', { order_id })).standing;
  expect([await standingOf('1'), await standingOf('3')]).toEqual(['overdue', 'unpaid']);
});
