import { z } from 'zod';
import { OrderId } from '../../domain/common/text.js';
import { Instant } from '../../domain/common/time.js';
import { Priority } from '../../domain/history/signs.js';
import { criteriaOf, periodOf } from '../../domain/orders/criteria.js';
import { overdueOrderOf } from '../../domain/orders/order.js';
import { describeCriteria, describeItem, itemFactsOf } from '../../domain/reports/report.js';
import { loadEvidence } from '../../store/orders/orders.js';
import { countByAge } from '../../store/orders/overdue.js';
import { findOverdue } from '../../store/orders/ranked.js';
import { shopOf } from '../access.js';
import type { Operation } from '../context.js';
import { readCursor, writeCursor } from '../cursor.js';
import { wordsFor } from '../words.js';

const Cursor = z.tuple([Instant, OrderId, Priority.optional()]);

export const listOverdue: Operation<'listOverdue'> = async (call, input) => {
  const { db } = call;
  const { limit, offset } = input;
  const now = new Date();
  const period = periodOf(input, now);
  const byPriority = input.sort === 'priority';
  const place = readCursor(
    input,
    Cursor.refine(([, , priority]) => byPriority === (priority !== undefined)),
  );
  const after = place && { paid_at: new Date(place[0]), order_id: place[1], priority: place[2] };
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

  const last = rows.length > limit ? orders.at(-1) : undefined;
  const before = after ? total - remaining : (offset ?? 0);
  return {
    total,
    items,
    next_offset: last ? before + limit : null,
    next_cursor: last
      ? writeCursor([last.order.paid_at, last.order.order_id, ...(byPriority ? [last.priority] : [])])
      : null,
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
