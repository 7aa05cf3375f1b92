import { z } from 'zod';

const Unit = z.enum(['ms', 's', 'm', 'h', 'd']);
const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const HINT = 'Give a whole number and a unit, such as 500ms, 10s, 5m, 72h or 3d';

export const DurationText = z.string({ error: HINT }).regex(/^\d{1,8}(ms|s|m|h|d)$/, HINT);

/** A length of time as settings spell it, parsed to milliseconds. For a default, use `.prefault('10s')`. */
export const Duration = DurationText.transform((text) => {
  const unit = Unit.parse(text.replace(/^\d+/, ''));
  return Number.parseInt(text, 10) * UNIT_MS[unit];
})
  // Far more would make a date that the database refuses, in a step that would then fail.
  .pipe(z.number().max(3650 * UNIT_MS.d, 'Give 3650d at most'));
