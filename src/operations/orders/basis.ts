import { ReasonError } from '../../domain/common/reasons.js';
import type { Span } from '../../domain/common/time.js';
import { addDays, dayOf, spanOfDays } from '../../domain/common/time.js';
import type { Criteria } from '../../domain/orders/criteria.js';
import { allOverdue, criteriaOf } from '../../domain/orders/criteria.js';
import { describeCriteria } from '../../domain/reports/report.js';
import type { Shop } from '../../domain/shops/shop.js';
import type { Words } from '../../domain/words/en.js';
import type { Db } from '../../store/db.js';
import { countUnjudged } from '../../store/orders/overdue.js';
/** What a reader of any figure should know of the data behind it. */
export async function dataWarnings(db: Db, shop: Shop, words: Words): Promise<Criteria> {
  const now = new Date();
  return describeCriteria(
    criteriaOf(shop, allOverdue(now), { leftOut: await countUnjudged(db, shop), total: 0 }, now),
    words,
  );
}

/** By default, the seven days that end today, or that end with `to`. */
export function askedDays(shop: Shop, asked: { from?: string; to?: string }): { from: string; to: string } {
  const to = asked.to ?? dayOf(new Date(), shop.time_zone);
  const from = asked.from ?? addDays(to, -6);
  if (from > to)
    throw new ReasonError('VALIDATION_FAILED', { code: 'days_reversed' }, '', { fields: ['from'] });
  return { from, to };
}

export function askedSpan(shop: Shop, asked: { from?: string; to?: string }): Span {
  const { from, to } = askedDays(shop, asked);
  return spanOfDays(from, to, shop.time_zone);
}
