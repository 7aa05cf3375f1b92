import fc from 'fast-check';
import { DateTime } from 'luxon';
import { expect, test } from 'vitest';
import { timeReader } from '../../../src/sources/files/times.js';
import { read } from './harness.js';

const reader = (options = {}) => timeReader({ timeZone: 'America/New_York', ...options }, () => {});

test.each([
  '2026-09-20 21:05:00',
  '2026-09-21T01:05:00.000Z',
  '2026-09-20 18:05:00 -0700',
  '2026-09-21T06:35+05:30',
  '2026/9/20 21:05',
  '2026年9月20日 21:05',
  '20.09.2026 21:05',
  '9/20/2026 9:05 PM',
  '20 Sep 2026 21:05',
  'September 20, 2026 9:05 pm',
])('%s is read', (text) => {
  expect(reader()(text)).toBe(Date.parse('2026-09-20T21:05:00-04:00'));
});

test.each(['2026-02-30 10:00:00', '2026-09-20 25:00:00', '46285.5', '1790000000', 'soon'])(
  '%s is refused',
  (text) => {
    expect(reader()(text).fault.code).toMatch(/not_a_time|count_of_days/);
  },
);

test('an ambiguous day and month needs --date-order', () => {
  expect(reader()('01/02/2026 10:00').fault.code).toBe('day_or_month');
  expect(reader({ date_order: 'dmy' })('01/02/2026 10:00')).toBe(Date.parse('2026-02-01T15:00Z'));
  expect(reader({ date_order: 'mdy' })('1/2/26 10:00')).toBe(Date.parse('2026-01-02T15:00Z'));
  expect(reader({ date_order: 'mdy' })('13/02/2026').fault.code).toBe('other_date_order');
});

test('a date alone is the start of its day, or the end for a deadline', () => {
  expect(reader()('2026-09-20')).toBe(Date.parse('2026-09-20T00:00:00-04:00'));
  expect(reader()('2026-09-20', true)).toBe(Date.parse('2026-09-20T23:59:59-04:00'));
});

test('trap 11: a time that came twice, or never, is read as the later one, with a note', async () => {
  const file = 'order_id,status,paid_at\nA,paid,2026-11-01 01:30:00\nB,paid,2026-03-08 02:30:00';
  const { orders, notes } = await read(file, { timeZone: 'America/New_York' });
  expect(orders.map((order) => order.paid_at)).toEqual(
    ['2026-11-01T01:30-05:00', '2026-03-08T03:30-04:00'].map(Date.parse),
  );
  expect(notes).toEqual([expect.stringContaining('came twice'), expect.stringContaining('skipped')]);
});

test.each([
  ['America/Sao_Paulo', '2018-02-18'],
  ['America/Sao_Paulo', '2017-10-15'],
  ['Australia/Lord_Howe', '2026-04-05'],
  ['Pacific/Auckland', '2026-09-27'],
  ['Europe/London', '2026-10-25'],
])('local times in %s around %s agree with Luxon', (timeZone, day) => {
  const readTime = reader({ timeZone });
  fc.assert(
    fc.property(fc.integer({ min: -144, max: 144 }), (step) => {
      const time = DateTime.fromISO(day, { zone: timeZone }).plus({ minutes: 15 * step });
      const latest = Math.max(...time.getPossibleOffsets().map(Number));
      expect(readTime(time.toFormat('yyyy-MM-dd HH:mm:ss'))).toBe(latest);
    }),
    { seed: 11, numRuns: 400 },
  );
});
