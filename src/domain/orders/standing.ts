// The one definition of where an order stands. `store/overdue.ts` asks the same in SQL, and a property test holds
// the two equal.

import { z } from 'zod';
import type { Reason } from '../common/reasons.js';
import { formatTime } from '../common/time.js';
import type { Shop } from '../shops/shop.js';
import { dueAt } from './due.js';
import type { Order } from './order.js';

export const Standing = z.enum([
  'overdue',
  'not_due',
  'snoozed',
  'exempt',
  'no_payment_time',
  'absent',
  'unpaid',
  'shipped',
  'cancelled',
]);

/** Why an order is not overdue. */
export type Change = Extract<Reason, { code: z.infer<typeof Standing> }>;

/** The time that the shop's rule counts from. */
export function paymentTimeOf(shop: Shop, order: Order): Date | null {
  return order.paid_at ?? (shop.use_order_time && order.status === 'paid' ? order.created_at : null);
}

export function standingOf(shop: Shop, order: Order, asOf: Date): Change | { code: 'overdue' } {
  const { status, exemption, snoozed_until } = order;
  if (status !== 'paid') return { code: status };
  if (order.absent) return { code: 'absent' };
  if (exemption) return { code: 'exempt', exemption };
  const paid_at = paymentTimeOf(shop, order);
  if (!paid_at) return { code: 'no_payment_time' };
  const due = dueAt(shop, { ...order, paid_at });
  if (asOf <= due) return { code: 'not_due', due_at: formatTime(due, shop.time_zone) };
  if (snoozed_until && asOf < snoozed_until)
    return { code: 'snoozed', until: formatTime(snoozed_until, shop.time_zone) };
  return { code: 'overdue' };
}

/** The time by an investigation's own clock, which starts at its `as_of` and keeps running. Usually that is now. */
export function clockOf({ criteria, created_at }: { criteria: { as_of: string }; created_at: Date }): Date {
  return new Date(Date.parse(criteria.as_of) + Math.max(0, Date.now() - created_at.getTime()));
}
