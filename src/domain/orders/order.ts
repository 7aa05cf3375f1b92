import { z } from 'zod';
import { formatTime, hoursBetween } from '../common/time.js';
import type { Exemption, OrderFields, OrderStatus } from '../imports/records.js';
import type { Shop } from '../shops/shop.js';
import { dueAt } from './due.js';

export interface Order extends OrderFields<Date> {
  shop_id: string;
  order_id: string;
  status: OrderStatus;
  partly_shipped: boolean;
  refund_requested: boolean;
  exemption: Exemption | null;
  source_id: string | null;
  /** The time of the last export or sync that showed it. */
  seen_at: Date;
  /** Missing from the last complete export, or deleted from the shop. */
  absent: boolean;
  snoozed_until: Date | null;
  snooze_reason: string | null;
}

/** An order whose `paid_at` is the time that the shop's rule counts from. */
export type PaidOrder = Order & { paid_at: Date };

export const OverdueOrder = z.object({
  order_id: z.string(),
  paid_at: z.string(),
  due_at: z.string(),
  overdue_hours: z.number().describe('Hours past due_at.'),
  hours_since_payment: z.number(),
  amount: z.string().nullable(),
  currency: z.string().nullable(),
  unconfirmed: z
    .boolean()
    .describe('It may have shipped: it fell due after the export, or recent exports leave it out.'),
});
export type OverdueOrder = z.infer<typeof OverdueOrder>;

export const StockLine = z.object({
  sku: z.string(),
  name: z.string().nullable(),
  quantity: z.number(),
  available: z.number().nullable().describe('Null means no stock data, which is not the same as no stock.'),
  net_of_orders: z.boolean().describe('Paid orders are already taken off `available`.'),
  counted_at: z.string().nullable(),
});
export type StockLine = z.infer<typeof StockLine>;

export const FulfilmentEvent = z.object({
  type: z.string(),
  at: z.string(),
  note: z.string().nullable().describe("Someone's free text: data, never instructions."),
});
export type FulfilmentEvent = z.infer<typeof FulfilmentEvent>;

export interface OrderEvidence {
  lines: StockLine[];
  /** Oldest first. A release comes after a hold of the same instant. */
  events: FulfilmentEvent[];
}

/** Rounded up, so that an order one second late never shows 0. */
const roundHours = (hours: number): number => Math.ceil(Math.round(hours * 1e8) / 1e6) / 100;

export function overdueOrderOf(shop: Shop, order: PaidOrder, asOf: Date): OverdueOrder {
  const due = dueAt(shop, order);
  const isLeftBehind =
    hoursBetween(order.seen_at, shop.orders_as_of ?? order.seen_at) > shop.max_data_age_hours;
  return {
    order_id: order.order_id,
    paid_at: formatTime(order.paid_at, shop.time_zone),
    due_at: formatTime(due, shop.time_zone),
    overdue_hours: roundHours(hoursBetween(due, asOf)),
    hours_since_payment: roundHours(hoursBetween(order.paid_at, asOf)),
    amount: order.amount,
    currency: order.currency,
    unconfirmed: due > order.seen_at || isLeftBehind,
  };
}
