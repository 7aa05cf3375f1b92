import { z } from 'zod';

const Unit = z.enum(['ms', 's', 'm', 'h', 'd']);
const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const HINT = 'Give a whole number and a unit, such as 500ms, 10s, 5m, 72h or 3d';

/** A length of time as settings spell it, parsed to milliseconds. For a default, use `.prefault('10s')`. */
export const Duration = z
  .string({ error: HINT })
  .regex(/^\d{1,8}(ms|s|m|h|d)$/, HINT)
  .transform((text) => {
    const unit = Unit.parse(text.replace(/^\d+/, ''));
    return Number.parseInt(text, 10) * UNIT_MS[unit];
  })
  // Far more would make a date that the database refuses, in a step that is retried for ever.
  .pipe(z.number().max(3650 * UNIT_MS.d, 'Give 3650d at most'));
