import { z } from 'zod';
import { ShipwatchError } from '../domain/common/errors.js';
import { OrderId } from '../domain/common/text.js';
import { Instant } from '../domain/common/time.js';
import { criteriaOf, periodOf } from '../domain/orders/criteria.js';
import { overdueOrderOf } from '../domain/orders/order.js';
import { describeCriteria, describeItem, itemFactsOf } from '../domain/reports/report.js';
import { WORDS } from '../domain/words/index.js';
import { loadEvidence } from '../store/orders.js';
import { countByAge, countOverdue, type Position, selectOverdue } from '../store/overdue.js';
import { shopOf } from './access.js';
import type { Operation } from './context.js';

const Cursor = z.tuple([Instant, OrderId]);

function cursorOf({ paid_at, order_id }: Position): string {
  return Buffer.from(JSON.stringify([paid_at, order_id])).toString('base64url');
}

function positionOf(cursor: string): Position {
  try {
    const [paidAt, order_id] = Cursor.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
    return { paid_at: new Date(paidAt), order_id };
  } catch {
    throw new ShipwatchError('VALIDATION_FAILED', 'cursor: pass a next_cursor exactly as it was given.');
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
  const after = cursor === undefined ? undefined : positionOf(cursor);
  const shop = await shopOf(call, input.shop);
  const words = WORDS[input.lang ?? shop.language];

  // The count may see another moment than the page does, so one more row says whether a next page exists.
  const [{ total, remaining, leftOut }, rows] = await Promise.all([
    countOverdue(db, shop, period, after),
    selectOverdue(db, shop, period, { limit: limit + 1, offset, after }),
  ]);
  const orders = rows.slice(0, limit);
  const evidenceOf =
    input.with_evidence &&
    (await loadEvidence(
      db,
      shop,
      orders.map((order) => order.order_id),
    ));
  const items = orders.map((order) => {
    if (!evidenceOf) return overdueOrderOf(shop, order, period.as_of);
    const evidence = evidenceOf(order.order_id);
    return { ...describeItem(itemFactsOf(shop, order, evidence, period.as_of), words), ...evidence };
  });
  const lastBeforeMore = rows.length > limit ? orders.at(-1) : undefined;
  const before = after ? total - remaining : (offset ?? 0);
  return {
    total,
    items,
    next_offset: lastBeforeMore ? before + limit : null,
    next_cursor: lastBeforeMore ? cursorOf(lastBeforeMore) : null,
    criteria: describeCriteria(criteriaOf(shop, period, leftOut, now), words),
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
