import { z } from 'zod';
import { dayOf, startOfDay } from '../common/time.js';
import { dueAt } from '../orders/due.js';
import type { Shop } from '../shops/shop.js';
import type { PastOrder } from './backtest.js';

export const BacklogPoint = z.object({
  day: z.string().describe('Counted at the end of this day, or where the data ends.'),
  waiting: z.int().describe('Paid, and not yet shipped.'),
  overdue: z.int().describe("Those of them that were past due, by the shop's present rule."),
});
export type BacklogPoint = z.infer<typeof BacklogPoint>;

const MOST_POINTS = 60;

/** Works the backlog back from when each order was paid and shipped, over the `days` up to `until`. */
export async function backlogOf(
  shop: Shop,
  pages: AsyncIterable<PastOrder[]>,
  { days, until }: { days: number; until: number },
): Promise<BacklogPoint[]> {
  const zone = shop.time_zone;
  const step = Math.ceil(days / MOST_POINTS);
  const lastDay = dayOf(new Date(until), zone);
  const points = Array.from({ length: Math.ceil(days / step) }, (_, back) => {
    const at = Math.min(until, startOfDay(lastDay, zone, 1 - back * step).getTime() - 1);
    return { at, day: dayOf(new Date(at), zone), waiting: 0, overdue: 0 };
  });
  for await (const page of pages) {
    for (const order of page) {
      const open = points.filter(
        ({ at }) => order.paid_at <= at && at < (order.shipped_at ?? order.ended_at ?? Infinity),
      );
      const due = open.length > 0 ? dueAt(shop, order).getTime() : 0;
      for (const point of open) {
        point.waiting += 1;
        point.overdue += Number(point.at > due);
      }
    }
  }
  return points.reverse().map(({ at: _, ...point }) => point);
}
