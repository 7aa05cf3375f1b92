import { expect, test } from 'vitest';
import { withSpooled } from '../../../src/sources/files/spool.js';
import { validateExport, validateRecords } from '../../../src/sources/files/validate.js';
import { fixture, streamOf } from './harness.js';

const validate = (file) =>
  withSpooled(streamOf(file), (spooled) => validateExport(spooled, { timeZone: 'UTC' }));

const good = { order_id: 'A', status: 'paid', paid_at: '2026-09-20T09:00:00+08:00', amount: 12.5 };
const where = ({ issues }) => issues.map(({ record, field }) => `${record} ${field}`);

test('good records are valid and counted', () => {
  const records = [good, { order_id: 'B', status: 'unpaid', paid_at: null, other: 1 }];
  expect(validateRecords(records, 'orders')).toEqual({ valid: true, record_count: 2, issues: [] });
});

test.each([
  ['order_id', 7],
  ['order_id', undefined],
  ['order_id', ' '],
  ['status', 'Paid'],
  ['paid_at', null],
  ['paid_at', 'n/a'],
  ['paid_at', 'yesterday'],
  ['quantity', 'two'],
  ['quantity', -1],
  ['amount', {}],
])('%s as %o is an issue', (field, value) => {
  const result = validateRecords([good, { ...good, order_id: 'B', [field]: value }], 'orders');
  expect([result.valid, where(result)]).toEqual([false, [`1 ${field}`]]);
});

test("a repeated id is a duplicate, unless the records are an order's lines", () => {
  expect(where(validateRecords([good, good, 'A'], 'orders'))).toEqual(['1 order_id', '2 null']);
  expect(
    validateRecords(
      ['X', 'Y'].map((sku) => ({ ...good, sku })),
      'orders',
    ).valid,
  ).toBe(true);
  expect(where(validateRecords([{ sku: 'X', available: -1 }, { sku: 'X' }], 'stock'))).toEqual([
    '1 available',
    '1 sku',
  ]);
});

test("a file's issues name record, field and line", async () => {
  const file = 'order_id,status,paid_at\nA,unpaid,\nA,unpaid,\nB,paid,\nC,paid,soon\nD,packing,\nA,unpaid,';
  const result = await validate(file);
  expect(result).toMatchObject({ valid: false, record_count: 6 });
  expect(where(result)).toEqual(['1 order_id', '2 paid_at', '3 paid_at', '4 status', '5 order_id']);
  expect(result.issues[1].message).toMatch(/^Line 4.*no payment time/);
});

test("a platform's rows for one order are no duplicates", async () => {
  expect(await validate(fixture('amazon.tsv'))).toEqual({
    valid: true,
    record_count: 3,
    issues: [],
  });
});
