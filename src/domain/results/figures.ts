// Every figure is the length of a list of orders, so that each can be opened and checked.
import { z } from 'zod';
import { addDays, DAY_MS } from '../common/time.js';
import { paceOf, tenths } from '../history/pace.js';
import type { Dated, DueRule } from '../orders/due.js';
import { dueAt } from '../orders/due.js';
import { Cause } from '../tickets/ticket.js';

const RESULT_FIGURES = [
  'late_or_cancelled',
  'late_shipped',
  'late_cancelled',
  'late_absent',
  'late_waiting',
  'tickets_shipped',
  'delivered',
  'delivered_in_time',
  'asked',
  'answers',
  'promises',
  'promises_kept',
  'closed',
] as const;
export const ResultFigure = z.enum(RESULT_FIGURES);
export type ResultFigure = z.infer<typeof ResultFigure>;

export const Figure = z.enum([...RESULT_FIGURES, 'due', 'late', 'unshipped', 'shipments']);
export type Figure = z.infer<typeof Figure>;

export interface FigureRow {
  order_id: string;
  fulfiller: string | null;
  /** The time that puts it in the period, in milliseconds. */
  at: number;
  cause?: Cause;
  hours?: number;
}

/** An order that fell due. Times are milliseconds since the epoch. */
export interface DueOrder extends Dated<number> {
  order_id: string;
  fulfiller: string | null;
  /** An `absent` one has left a list of open orders, which does not say whether it shipped or was cancelled. */
  is: 'waiting' | 'shipped' | 'cancelled' | 'absent';
  /** When it shipped or was cancelled, where the data says so. */
  left_at: number | null;
  /** Where it does not, it left between these two exports. */
  waited_until: number | null;
  ended_at: number | null;
}

/** Undefined where the data cannot tell. */
function wasLate(
  { is, left_at, waited_until, ended_at }: DueOrder,
  due: number,
  knownUntil: number,
): boolean | undefined {
  if (is === 'waiting') return knownUntil >= due || undefined;
  if (left_at !== null) return left_at > due;
  if (waited_until !== null && waited_until > due) return true;
  return ended_at !== null && ended_at <= due ? false : undefined;
}

export type DueFigures = Record<
  'due' | 'late' | 'unshipped' | 'shipped_early' | 'late_or_cancelled' | `late_${DueOrder['is']}` | 'untimed',
  FigureRow[]
>;

/**
 * `due` and `late` leave cancelled orders out, as a marketplace's rate does. An order that falls due after `asOf` is
 * `unshipped` or has `shipped_early`. The data says nothing of the time after `knownUntil`.
 */
export function sortDueOrders(
  rule: DueRule,
  orders: DueOrder[],
  asOf: number,
  knownUntil: number,
): DueFigures {
  const lists: DueFigures = {
    due: [],
    late: [],
    unshipped: [],
    shipped_early: [],
    late_or_cancelled: [],
    late_shipped: [],
    late_cancelled: [],
    late_absent: [],
    late_waiting: [],
    untimed: [],
  };
  for (const order of orders) {
    const row = { order_id: order.order_id, fulfiller: order.fulfiller, at: dueAt(rule, order).getTime() };
    const isLate = wasLate(order, row.at, knownUntil);
    if (row.at >= asOf) {
      const hadLeft = order.is !== 'waiting' && (order.left_at ?? order.ended_at ?? 0) <= asOf;
      if (order.is !== 'cancelled') lists[hadLeft ? 'shipped_early' : 'unshipped'].push(row);
      continue;
    }
    if (isLate) for (const list of [lists.late_or_cancelled, lists[`late_${order.is}`]]) list.push(row);
    if (order.is === 'cancelled') continue;
    lists[isLate === undefined ? 'untimed' : 'due'].push(row);
    if (isLate) lists.late.push(row);
  }
  return lists;
}

export const PeriodResults = z.object({
  from: z.string(),
  to: z.string(),
  counts: z.record(ResultFigure, z.int()),
  median_hours_to_ship: z.number().nullable().describe('From ticket to shipment.'),
  causes: z.partialRecord(Cause, z.int()).describe('On the tickets that were closed.'),
});
export type PeriodResults = z.infer<typeof PeriodResults>;

export function countResults(
  days: { from: string; to: string },
  lists: Record<ResultFigure, FigureRow[]>,
): PeriodResults {
  const hours = lists.tickets_shipped.map((row) => row.hours ?? 0);
  const causes: PeriodResults['causes'] = {};
  for (const { cause } of lists.closed) if (cause) causes[cause] = (causes[cause] ?? 0) + 1;
  return PeriodResults.parse({
    ...days,
    counts: Object.fromEntries(RESULT_FIGURES.map((figure) => [figure, lists[figure].length])),
    median_hours_to_ship: hours.length > 0 ? tenths(paceOf(hours).p50) : null,
    causes,
  });
}

/** As many days again, ending the day before. */
export function periodBefore({ from, to }: { from: string; to: string }): { from: string; to: string } {
  return { from: addDays(from, -(Date.parse(to) - Date.parse(from)) / DAY_MS - 1), to: addDays(from, -1) };
}
