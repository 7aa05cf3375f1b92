import { describe, expect, test } from 'vitest';
import { read, refusal } from './harness.js';

const [EARLY, LATE] = ['2026-09-01 09:00', '2026-09-05 09:00'];

/** Twenty orders, of which the first few have the odd cells. */
const fileOf = (header, odd, usual, count) =>
  [header, ...Array.from({ length: 20 }, (_, at) => `A${at},${at < count ? odd : usual}`), ''].join('\n');

describe.each([
  [
    'shipped_before_paid',
    'order_id,status,paid_at,shipped_at',
    `shipped,${LATE},${EARLY}`,
    `shipped,${EARLY},${LATE}`,
  ],
  [
    'paid_before_ordered',
    'order_id,status,paid_at,created_at',
    `paid,${EARLY},${LATE}`,
    `paid,${LATE},${EARLY}`,
  ],
  ['dates_apart', 'order_id,status,paid_at', 'paid,2019-09-21', 'paid,21/09/2026'],
])('%s', (code, header, odd, usual) => {
  test('is listed for a few rows', async () => {
    expect((await read(fileOf(header, odd, usual, 2))).remarks).toContainEqual(
      expect.objectContaining({ code, count: 2 }),
    );
    expect((await read(fileOf(header, odd, usual, 0))).remarks.map((each) => each.code)).not.toContain(code);
  });

  test('refuses a file with many, unless a person vouches for its dates', async () => {
    const file = fileOf(header, odd, usual, 10);
    await expect(read(file)).rejects.toMatchObject({ faults: [{ code }] });
    expect((await read(file, { trust_dates: true })).orders).toHaveLength(20);
  });
});

test.each([
  ['with a status', `order_id,status,A,B\n1,paid,${EARLY},\n`, {}],
  ['by dates alone', `order_id,A,B\n1,${EARLY},\n`, { statuses: { '*': 'by_dates' } }],
  ['as JSON', JSON.stringify([{ order_id: '1', status: 'shipped', A: EARLY, B: LATE }]), {}],
])('payment and shipping columns that are exchanged are refused, %s', async (_name, file, format) => {
  expect(await refusal(file, { ...format, map: { paid_at: 'B', shipped_at: 'A' } })).toContain(
    'shipped ("A") before they were paid ("B")',
  );
});

test.each([
  ['on delivery', `${LATE},${EARLY},Nachnahme`],
  ['by a method that is not known', `${LATE},${EARLY},Net 30`],
  ['on the day that it shipped', `${EARLY},2026-09-01,Visa`],
])('an order that was paid %s is no surprise', async (_name, cells) => {
  const { remarks } = await read(`order_id,status,paid_at,shipped_at,payment_method\n1,shipped,${cells}\n`);
  expect(remarks.map(({ code }) => code)).not.toContain('shipped_before_paid');
});
