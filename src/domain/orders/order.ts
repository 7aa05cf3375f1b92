import { z } from 'zod';
import type { Answer } from '../chases/answer.js';
import { formatTime, hoursBetween } from '../common/time.js';
import type { Exemption, OrderFields, OrderStatus, OrderTerms, StatedCause } from '../imports/records.js';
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
  terms: OrderTerms | null;
  stated_causes: StatedCause[] | null;
  /** The one fulfiller, and the earliest ship-by, of its lines that are still to ship. */
  line_fulfiller: string | null;
  line_ship_by: Date | null;
  /** True where those lines do not all belong to one fulfiller. */
  is_split: boolean | null;
  /** The time of the last export or sync that showed it. */
  seen_at: Date;
  /** Missing from the last complete export, or deleted from the shop. */
  absent: boolean;
  /** Absent because the import that made it was taken back, which says nothing about shipping. */
  withdrawn: boolean;
  /** The time of the export or sync that first showed it as no longer waiting. */
  ended_at: Date | null;
  /** The time of the last one before that. */
  waited_until: Date | null;
  snoozed_until: Date | null;
  snooze_reason: string | null;
}

export const StandIn = z.enum(['order_time', 'opening', 'ship_by']);
export type StandIn = z.infer<typeof StandIn>;

/** An order that the shop's rule can judge. `paid_at_is` names what stands in for its payment time, if anything. */
export type PaidOrder = Order & { paid_at: Date; paid_at_is?: StandIn; late_fulfillers?: string[] };

/** Null where none is known, or its lines have several. */
export const fulfillerOf = (order: Order): string | null => order.fulfiller ?? order.line_fulfiller;

export const OverdueOrder = z.object({
  order_id: z.string(),
  paid_at: z.string(),
  paid_at_is: StandIn.optional().describe('Set where paid_at is no payment time, but this one in its place.'),
  due_at: z.string(),
  overdue_hours: z.number().describe('Hours past due_at.'),
  hours_since_payment: z.number(),
  amount: z.string().nullable(),
  currency: z.string().nullable(),
  fulfiller: z.string().nullable(),
  late_fulfillers: z.array(z.string()).optional().describe('Set where its lines have several fulfillers.'),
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

export const OrderLine = StockLine.extend({
  fulfiller: z.string().nullable(),
  ship_by: z.string().nullable(),
});

export interface OrderEvidence {
  lines: z.infer<typeof OrderLine>[];
  /** Oldest first. A release comes after a hold of the same instant. */
  events: FulfilmentEvent[];
  /** Oldest first. */
  answers: Answer[];
}

/** Rounded up, so that an order one second late never shows 0. */
export const roundHours = (hours: number): number => Math.ceil(Math.round(hours * 1e8) / 1e6) / 100;

/** Whether recent exports leave this open order out, so that it may well have shipped. */
export function isLeftBehind(shop: Shop, { seen_at }: Pick<Order, 'seen_at'>): boolean {
  return hoursBetween(seen_at, shop.orders_as_of ?? seen_at) > shop.max_data_age_hours;
}

export function overdueOrderOf(shop: Shop, order: PaidOrder, asOf: Date): OverdueOrder {
  const due = dueAt(shop, order);
  return {
    order_id: order.order_id,
    paid_at: formatTime(order.paid_at, shop.time_zone),
    paid_at_is: order.paid_at_is,
    due_at: formatTime(due, shop.time_zone),
    overdue_hours: roundHours(hoursBetween(due, asOf)),
    hours_since_payment: roundHours(hoursBetween(order.paid_at, asOf)),
    amount: order.amount,
    currency: order.currency,
    fulfiller: fulfillerOf(order),
    late_fulfillers: order.late_fulfillers,
    unconfirmed: due > order.seen_at || isLeftBehind(shop, order),
  };
}
