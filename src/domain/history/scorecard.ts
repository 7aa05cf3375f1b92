import { z } from 'zod';
import { OWN_WAREHOUSE } from '../chases/answer.js';
import { dueAt } from '../orders/due.js';
import type { Shop } from '../shops/shop.js';
import type { PastOrder } from './backtest.js';
import { shareOf } from './backtest.js';
import { hoursFromTo, paceOf, tenths } from './pace.js';

export const Score = z.object({
  fulfiller: z.string().nullable().describe('Null for orders with none.'),
  shipments: z.int().describe('An order with several fulfillers counts for each, unless it shipped late.'),
  late: z.int().describe('Its orders that shipped late or are overdue.'),
  on_time_share: z
    .number()
    .nullable()
    .describe(
      "Of its shipped and its overdue orders, those shipped by the time that the shop's rule sets. From 0 to 1.",
    ),
  usual_handling_hours: z.number().nullable().describe('The median, from payment to shipment.'),
  open_late: z.int().describe('Orders that are overdue now, whenever they fell due.'),
  promises: z.int().describe('Shipping days that it named, and that have passed.'),
  promises_kept: z.int(),
});
export type Score = z.infer<typeof Score>;

export const ScoreSort = Score.keyof().exclude(['promises']);
export type ScoreSort = z.infer<typeof ScoreSort>;

export interface ScoreFacts {
  /** The period's shipped orders. */
  shipped: AsyncIterable<PastOrder[]>;
  /** By fulfiller, the overdue orders: all of them, and those that fell due in the period. */
  openLate: Map<string, number>;
  openLateInPeriod: Map<string, number>;
  promises: { fulfiller: string | null; was_kept: boolean }[];
}

export async function scorecard(
  shop: Shop,
  { shipped, openLate, openLateInPeriod, promises }: ScoreFacts,
): Promise<Score[]> {
  const tallies = new Map<string, { onTime: number; hours: number[]; promises: number; kept: number }>();
  function tallyFor(fulfiller: string | null) {
    const name = fulfiller ?? OWN_WAREHOUSE;
    const tally = tallies.get(name) ?? { onTime: 0, hours: [], promises: 0, kept: 0 };
    tallies.set(name, tally);
    return tally;
  }
  for (const name of openLate.keys()) tallyFor(name);
  for (const { fulfiller, was_kept } of promises) {
    tallyFor(fulfiller).promises += 1;
    tallyFor(fulfiller).kept += Number(was_kept);
  }
  for await (const page of shipped) {
    for (const order of page) {
      const [tally, shippedAt] = [tallyFor(order.fulfiller), order.shipped_at ?? 0];
      tally.onTime += Number(shippedAt <= dueAt(shop, order).getTime());
      tally.hours.push(hoursFromTo(order.paid_at, shippedAt));
    }
  }
  return [...tallies].map(([name, { onTime, hours, promises, kept }]) => {
    const judged = hours.length + (openLateInPeriod.get(name) ?? 0);
    return {
      fulfiller: name === OWN_WAREHOUSE ? null : name,
      shipments: hours.length,
      late: judged - onTime,
      on_time_share: shareOf(onTime, judged),
      usual_handling_hours: hours.length > 0 ? tenths(paceOf(hours).p50) : null,
      open_late: openLate.get(name) ?? 0,
      promises,
      promises_kept: kept,
    };
  });
}

/** How bad a score is in one column. Null where that column says nothing. */
function badness(score: Score, column: Exclude<ScoreSort, 'fulfiller'>): number | null {
  if (column === 'promises_kept') return score.promises > 0 ? -score.promises_kept / score.promises : null;
  return column === 'on_time_share' ? score.on_time_share && -score.on_time_share : score[column];
}

/** The worst first, or for names, from A. A fulfiller with no value comes last either way. */
export function sortScores(scores: Score[], column: ScoreSort, reverse = false): Score[] {
  const sign = reverse ? -1 : 1;
  const byName = (a: Score, b: Score): number => Number((a.fulfiller ?? '') > (b.fulfiller ?? '')) - 0.5;
  if (column === 'fulfiller')
    return scores.toSorted((a, b) => sign * (a.fulfiller ?? '').localeCompare(b.fulfiller ?? ''));
  return scores.toSorted((a, b) => {
    const [first, second] = [badness(a, column), badness(b, column)];
    const apart =
      first === null || second === null
        ? Number(first === null) - Number(second === null)
        : sign * (second - first);
    return apart || b.shipments - a.shipments || byName(a, b);
  });
}

/** How many orders a column rests on. A handling time rests on shipments alone. */
export function ordersBehind({ shipments, open_late }: Score, column: ScoreSort): number {
  return column === 'usual_handling_hours' ? shipments : shipments + open_late;
}
