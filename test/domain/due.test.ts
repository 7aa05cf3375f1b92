import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dayOf, startOfDay } from '../../src/domain/common/time.js';
import { dueAt, paymentCutoff } from '../../src/domain/orders/due.js';
import { DEFAULT_RULES } from '../../src/domain/shops/shop.js';
import { aroundClockChange, HOUR } from '../support/clock-changes.js';

const seeded = { seed: 20261010, numRuns: 300 };
const shanghai = { ...DEFAULT_RULES, time_zone: 'Asia/Shanghai' };
const due = (rule, paid: string, ship_by = null) =>
  dueAt({ ...shanghai, ...rule }, { paid_at: new Date(paid), ship_by });

test('24 hours are 24 real hours, whatever the clocks do', () => {
  fc.assert(
    fc.property(aroundClockChange, ({ zone, time }) => {
      expect(+dueAt({ ...DEFAULT_RULES, time_zone: zone }, { paid_at: time, ship_by: null }) - +time).toBe(
        24 * HOUR,
      );
    }),
    seeded,
  );
});

test("an instant lies within its own calendar day, by the platform's own reckoning of that day", () => {
  fc.assert(
    fc.property(aroundClockChange, ({ zone, time }) => {
      const local = (instant: Date) => instant.toLocaleDateString('sv', { timeZone: zone });
      const day = local(time);
      const [first, next] = [startOfDay(day, zone), startOfDay(day, zone, 1)];
      expect(dayOf(time, zone)).toBe(day);
      expect(first <= time && time < next).toBe(true);
      expect([local(new Date(+first - 1)) < day, local(first), local(new Date(+next - 1))]).toEqual([
        true,
        day,
        day,
      ]);
    }),
    seeded,
  );
});

test('the cutoff for queries and the due time for reports agree on every order, to the millisecond', () => {
  const rules = fc.record({
    business_days: fc.option(fc.integer({ min: 1, max: 3 })),
    threshold_hours: fc.constantFrom(0.5, 24, 48),
    weekend: fc.subarray(['fri', 'sat', 'sun']),
  });
  const offsets = fc.oneof(fc.constantFrom(-1, 0, 1), fc.integer({ min: -100 * HOUR, max: 100 * HOUR }));
  fc.assert(
    fc.property(aroundClockChange, rules, offsets, ({ zone, time }, changes, offset) => {
      const rule = {
        ...DEFAULT_RULES,
        ...changes,
        time_zone: zone,
        holidays: [dayOf(new Date(+time + 48 * HOUR), zone)],
      };
      const asOf = new Date(+dueAt(rule, { paid_at: time, ship_by: null }) + offset);
      expect(time < paymentCutoff(rule, asOf)).toBe(offset > 0);
    }),
    seeded,
  );
});

test.each([
  ['a Thursday', {}, '2026-10-08T15:00+08:00', '2026-10-09T15:00+08:00'],
  ['a Friday', {}, '2026-10-09T15:00+08:00', '2026-10-12T15:00+08:00'],
  ['a Saturday', {}, '2026-10-10T15:00+08:00', '2026-10-13T00:00+08:00'],
  [
    'a Friday before a holiday',
    { holidays: ['2026-10-12'] },
    '2026-10-09T15:00+08:00',
    '2026-10-13T15:00+08:00',
  ],
  [
    'a Thursday before a Friday off',
    { weekend: ['fri', 'sat'] },
    '2026-10-08T15:00+08:00',
    '2026-10-11T15:00+08:00',
  ],
])('one business day from %s skips the days off', (_name, rule, paid, expected) => {
  expect(due({ business_days: 1, ...rule }, paid)).toEqual(new Date(expected));
});

test("an order's own ship-by date replaces the threshold, unless the shop says not to", () => {
  const shipBy = new Date('2026-10-20T00:00Z');
  expect(due({}, '2026-10-10T00:00Z', shipBy)).toEqual(shipBy);
  expect(due({ use_ship_by: false }, '2026-10-10T00:00Z', shipBy)).toEqual(new Date('2026-10-11T00:00Z'));
});
