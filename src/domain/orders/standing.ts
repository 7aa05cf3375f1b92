// The one definition of where an order stands. `store/orders/overdue.ts` asks the same in SQL, and a property test holds
// the two equal.

import { z } from 'zod';
import type { Reason } from '../common/reasons.js';
import { formatTime } from '../common/time.js';
import type { Shop } from '../shops/shop.js';
import { dueAt, shipByOf } from './due.js';
import type { Order, PaidOrder } from './order.js';
import { StandIn } from './order.js';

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
export type Standing = z.infer<typeof Standing>;

/** Why an order is not overdue. */
export type Change = Extract<Reason, { code: Standing }>;

const hasCountedTerms = (shop: Shop, { terms, payment_method }: Order): boolean =>
  terms === 'other_method'
    ? shop.payment_methods[payment_method ?? ''] === 'before_payment'
    : terms !== null && shop.also_count.includes(terms);

/** The order with the time that the shop's rule counts from. Null where it has neither that nor a ship-by. */
export function asPaid(shop: Shop, order: Order): PaidOrder | null {
  const { paid_at, created_at, opens_at, status } = order;
  const placed = created_at && { ...order, paid_at: created_at, paid_at_is: StandIn.enum.order_time };
  const opened = opens_at && { ...order, paid_at: opens_at, paid_at_is: StandIn.enum.opening };
  const paid = (hasCountedTerms(shop, order) ? placed : null) ?? (paid_at && { ...order, paid_at });
  if (paid) return opened && opened.paid_at > paid.paid_at ? opened : paid;
  if (status !== 'paid' && !hasCountedTerms(shop, order)) return null;
  if (opened) return opened;
  if (placed && shop.use_order_time) return placed;
  const shipBy = shipByOf(shop, order);
  return shipBy && (placed ?? { ...order, paid_at: order.ship_by ?? shipBy, paid_at_is: 'ship_by' });
}

export function standingOf(shop: Shop, order: Order, asOf: Date): Change | { code: 'overdue' } {
  const { status, exemption, snoozed_until } = order;
  if (status !== 'paid' && !(status === 'unpaid' && hasCountedTerms(shop, order))) return { code: status };
  if (order.absent) return { code: 'absent', withdrawn: order.withdrawn };
  if (exemption) return { code: 'exempt', exemption };
  const paid = asPaid(shop, order);
  if (!paid) return { code: 'no_payment_time' };
  const due = dueAt(shop, paid);
  if (asOf <= due) return { code: 'not_due', due_at: formatTime(due, shop.time_zone) };
  if (snoozed_until && asOf < snoozed_until)
    return { code: 'snoozed', until: formatTime(snoozed_until, shop.time_zone) };
  return { code: 'overdue' };
}

/** The time by an investigation's own clock, which starts at its `as_of` and keeps running. It is never ahead of now. */
export function clockOf({ criteria, created_at }: { criteria: { as_of: string }; created_at: Date }): Date {
  return new Date(Date.now() - Math.max(0, created_at.getTime() - Date.parse(criteria.as_of)));
}
