import { DAY_MS, HOUR_MS, startOfDay } from '../common/time.js';
import { type ShopRules, WEEKDAYS } from '../shops/shop.js';

export type DueRule = Pick<
  ShopRules,
  'time_zone' | 'threshold_hours' | 'business_days' | 'weekend' | 'holidays' | 'use_ship_by' | 'line_ship_by'
>;

/** What decides when an order is due, with each time as a `Time`. */
export interface Dated<Time> {
  paid_at: Time;
  ship_by: Time | null;
  line_ship_by: Time | null;
}

/** The ship-by date that the rule goes by, if the order has one. */
export function shipByOf<Time>(rule: DueRule, order: Omit<Dated<Time>, 'paid_at'>): Time | null {
  return (rule.line_ship_by ? order.line_ship_by : null) ?? (rule.use_ship_by ? order.ship_by : null);
}

/** An order is overdue strictly after this instant. */
export function dueAt(rule: DueRule, order: Dated<Date> | Dated<number>): Date {
  return new Date(shipByOf<Date | number>(rule, order) ?? shift(rule, Number(order.paid_at), 1));
}

/** The inverse of `dueAt`, for queries: orders paid strictly before this instant are past the threshold. */
export function paymentCutoff(rule: DueRule, asOf: Date): Date {
  return new Date(shift(rule, asOf.getTime(), -1));
}

/** Moves by the threshold. A business day is 24 hours on a clock that stands still on weekends and holidays. */
function shift(rule: DueRule, from: number, direction: 1 | -1): number {
  if (rule.business_days === null) return from + direction * Math.round(rule.threshold_hours * HOUR_MS);
  let left = rule.business_days * DAY_MS;
  let position = from;
  for (let day = dayHolding(from, rule.time_zone); ; day += direction) {
    const edge = calendarDay(direction === 1 ? day + 1 : day, rule.time_zone).start;
    const { date, weekday } = calendarDay(day, rule.time_zone);
    const isDayOff = rule.weekend.some((off) => off === weekday) || rule.holidays.includes(date);
    const counted = isDayOff ? 0 : Math.abs(edge - position);
    if (counted > left) return position + direction * left;
    left -= counted;
    position = edge;
  }
}

interface CalendarDay {
  date: string;
  weekday: string | undefined;
  start: number;
}

/** By zone, then by days since 1970. Asking a zone is slow, and a backtest asks about the same days a million times. */
const calendars = new Map<string, Map<number, CalendarDay>>();

function calendarDay(day: number, zone: string): CalendarDay {
  const known = calendars.get(zone)?.get(day);
  if (known) return known;
  const inUtc = new Date(day * DAY_MS);
  const date = inUtc.toISOString().slice(0, 10);
  const found = { date, weekday: WEEKDAYS[inUtc.getUTCDay()], start: startOfDay(date, zone).getTime() };
  calendars.set(zone, (calendars.get(zone) ?? new Map()).set(day, found));
  return found;
}

/** A zone's day is at most one off the day in UTC. */
function dayHolding(time: number, zone: string): number {
  const inUtc = Math.floor(time / DAY_MS);
  if (time < calendarDay(inUtc, zone).start) return inUtc - 1;
  return time < calendarDay(inUtc + 1, zone).start ? inUtc : inUtc + 1;
}
