import { dayOf, HOUR_MS, startOfDay } from '../common/time.js';
import { type ShopRules, WEEKDAYS } from '../shops/shop.js';

export type DueRule = Pick<
  ShopRules,
  'time_zone' | 'threshold_hours' | 'business_days' | 'weekend' | 'holidays' | 'use_ship_by'
>;

/** An order is overdue strictly after this instant. */
export function dueAt(rule: DueRule, order: { paid_at: Date; ship_by: Date | null }): Date {
  return rule.use_ship_by && order.ship_by ? order.ship_by : shift(rule, order.paid_at, 1);
}

/** The inverse of `dueAt`, for queries: orders paid strictly before this instant are past the threshold. */
export function paymentCutoff(rule: DueRule, asOf: Date): Date {
  return shift(rule, asOf, -1);
}

/** Moves by the threshold. A business day is 24 hours on a clock that stands still on weekends and holidays. */
function shift(rule: DueRule, from: Date, direction: 1 | -1): Date {
  if (rule.business_days === null) {
    return new Date(from.getTime() + direction * Math.round(rule.threshold_hours * HOUR_MS));
  }
  let left = rule.business_days * 24 * HOUR_MS;
  let position = from.getTime();
  for (let day = dayOf(from, rule.time_zone); ; day = dayOf(startOfDay(day, 'utc', direction), 'utc')) {
    const edge = startOfDay(day, rule.time_zone, direction === 1 ? 1 : 0).getTime();
    const counted = isBusinessDay(rule, day) ? Math.abs(edge - position) : 0;
    if (counted > left) return new Date(position + direction * left);
    left -= counted;
    position = edge;
  }
}

function isBusinessDay(rule: DueRule, day: string): boolean {
  const weekday = WEEKDAYS[new Date(day).getUTCDay()];
  return !rule.weekend.some((off) => off === weekday) && !rule.holidays.includes(day);
}
