import { z } from 'zod';
import { dueAt } from '../orders/due.js';
import type { Shop } from '../shops/shop.js';
import { type PastOrder, shareOf } from './backtest.js';
import { hoursFromTo, paceOf, tenths } from './pace.js';

export const Score = z.object({
  fulfiller: z.string().nullable().describe('Null for orders with none, or with several.'),
  shipments: z.int(),
  on_time_share: z
    .number()
    .nullable()
    .describe(
      "Of its shipped and its overdue orders, those shipped by the time that the shop's rule sets. From 0 to 1.",
    ),
  usual_handling_hours: z.number().nullable().describe('The median, from payment to shipment.'),
  open_late: z.int().describe('Orders that are overdue now.'),
});
export type Score = z.infer<typeof Score>;

/** Those with the most overdue orders first, then the busiest. */
export async function scorecard(
  shop: Shop,
  pages: AsyncIterable<PastOrder[]>,
  openLate: Map<string | null, number>,
): Promise<Score[]> {
  const tallies = new Map<string | null, { onTime: number; hours: number[] }>();
  for await (const page of pages) {
    for (const order of page) {
      const tally = tallies.get(order.fulfiller) ?? { onTime: 0, hours: [] };
      tallies.set(order.fulfiller, tally);
      if (order.shipped_at === null) continue;
      tally.onTime += Number(order.shipped_at <= dueAt(shop, order).getTime());
      tally.hours.push(hoursFromTo(order.paid_at, order.shipped_at));
    }
  }
  const scores = [...tallies].map(([fulfiller, { onTime, hours }]) => ({
    fulfiller,
    shipments: hours.length,
    on_time_share: shareOf(onTime, hours.length + (openLate.get(fulfiller) ?? 0)),
    usual_handling_hours: hours.length > 0 ? tenths(paceOf(hours).p50) : null,
    open_late: openLate.get(fulfiller) ?? 0,
  }));
  return scores.sort((a, b) => b.open_late - a.open_late || b.shipments - a.shipments);
}
