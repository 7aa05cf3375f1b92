import { z } from 'zod';
import { ShipwatchError } from '../domain/common/errors.js';
import { OrderId } from '../domain/common/text.js';
import { Instant } from '../domain/common/time.js';
import { Priority } from '../domain/history/signs.js';
import { criteriaOf, periodOf } from '../domain/orders/criteria.js';
import { overdueOrderOf } from '../domain/orders/order.js';
import { describeCriteria, describeItem, itemFactsOf, type RankedOrder } from '../domain/reports/report.js';
import { loadEvidence } from '../store/orders.js';
import { countByAge } from '../store/overdue.js';
import { findOverdue, type RankedSlice } from '../store/ranked.js';
import { shopOf } from './access.js';
import type { Operation } from './context.js';
import { wordsFor } from './words.js';

const Cursor = z.tuple([Instant, OrderId, Priority.optional()]);

function cursorOf({ order, priority }: RankedOrder, byPriority: boolean): string {
  const place = [order.paid_at, order.order_id, ...(byPriority ? [priority] : [])];
  return Buffer.from(JSON.stringify(place)).toString('base64url');
}

function positionOf(cursor: string, byPriority: boolean): RankedSlice['after'] {
  try {
    const [paidAt, order_id, priority] = Cursor.refine(
      (place) => byPriority === (place[2] !== undefined),
    ).parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
    return { paid_at: new Date(paidAt), order_id, priority };
  } catch {
    throw new ShipwatchError(
      'VALIDATION_FAILED',
      'cursor: pass a next_cursor exactly as it was given, with the same sort.',
    );
  }
}

export const listOverdue: Operation<'listOverdue'> = async (call, input) => {
  const { db } = call;
  const { limit, offset, cursor } = input;
  if (cursor !== undefined && offset) {
    throw new ShipwatchError('VALIDATION_FAILED', 'Give cursor or offset, but not both.');
  }
  const now = new Date();
  const period = periodOf(input, now);
  const byPriority = input.sort === 'priority';
  const after = cursor === undefined ? undefined : positionOf(cursor, byPriority);
  const shop = await shopOf(call, input.shop);
  const words = wordsFor(call, input.lang ?? shop.language);

  // The count may see another moment than the page does, so one more row says whether a next page exists.
  const slice = { limit: limit + 1, offset, after, byPriority };
  const { total, remaining, leftOut, orders: rows } = await findOverdue(db, shop, period, slice);
  const orders = rows.slice(0, limit);
  const orderIds = orders.map(({ order }) => order.order_id);
  const evidenceOf = input.with_evidence && (await loadEvidence(db, shop, orderIds));
  const items = orders.map((ranked) => {
    const { order, priority, priority_signs } = ranked;
    if (!evidenceOf) return { ...overdueOrderOf(shop, order, period.as_of), priority, priority_signs };
    const evidence = evidenceOf(order.order_id);
    return { ...describeItem(itemFactsOf(shop, ranked, evidence, period.as_of), words), ...evidence };
  });

  const lastBeforeMore = rows.length > limit ? orders.at(-1) : undefined;
  const before = after ? total - remaining : (offset ?? 0);
  return {
    total,
    items,
    next_offset: lastBeforeMore ? before + limit : null,
    next_cursor: lastBeforeMore ? cursorOf(lastBeforeMore, byPriority) : null,
    criteria: describeCriteria(criteriaOf(shop, period, { total, leftOut }, now), words),
  };
};

const AGE_STEPS_DAYS = [0, 2, 3, 7, 14, 30];

export const countOverdueByAge: Operation<'countOverdueByAge'> = async (call, input) => {
  const period = periodOf(input, new Date());
  const ages = await countByAge(call.db, await shopOf(call, input.shop), period);
  const stepOf = (days: number): number => AGE_STEPS_DAYS.findLast((from) => days >= from) ?? 0;
  const items = AGE_STEPS_DAYS.map((from_days, index) => ({
    from_days,
    under_days: AGE_STEPS_DAYS[index + 1] ?? null,
    count: ages.filter(({ days }) => stepOf(days) === from_days).reduce((sum, { count }) => sum + count, 0),
  }));
  return { items };
};
