// An order while its rows are still being read.

import {
  awaitsShipping,
  joinParcels,
  LATEST_OF_LINES,
  mapFields,
  type OrderFields,
  type OrderRow,
  type OrderStatus,
} from '../../domain/imports/records.js';
import type { OrderState } from './order-state.js';

export type ReadOrder = OrderRow & OrderFields<number> & OrderState;

export interface RowPlace {
  record: number;
  position: number;
}

export interface Draft {
  /** Its first row. */
  place: RowPlace;
  order: ReadOrder;
  /** What its first row says. */
  state: OrderState;
  /** Its one row so far names no goods, and so sums up the lines below it. */
  isSummary: boolean;
  seen: Partial<Record<OrderStatus, true>>;
  repeats: RowPlace[];
  mixedAmounts: boolean;
  mixedFulfillers: boolean;
  /** Whether any line that is still open has to be shipped; null until a line tells. */
  needsShipping: boolean | null;
  hasPaymentHour: boolean;
  hasShippingHour: boolean;
  mayShipUnpaid: boolean;
}

function earliest(a: number | null, b: number | null): number | null {
  return a === null || b === null ? (a ?? b) : Math.min(a, b);
}

/** Adds a further line's view of the order. True if the two disagree on when it was paid. */
export function mergeInto(draft: Draft, next: ReadOrder): boolean {
  const { order } = draft;
  // The deadline is the first of the lines that are still open, or the last once all have shipped.
  if (awaitsShipping(next))
    order.ship_by = draft.seen[next.status]
      ? earliest(order.ship_by, next.ship_by)
      : (next.ship_by ?? order.ship_by);
  else if (next.status === 'shipped' && !draft.seen.paid && (next.ship_by ?? 0) > (order.ship_by ?? 0))
    order.ship_by = next.ship_by;
  // Later lines may leave the order's columns blank, but a first line that names no fulfiller has none.
  const canDiffer = !draft.isSummary || order.fulfiller !== null;
  draft.mixedFulfillers ||= canDiffer && next.fulfiller !== null && next.fulfiller !== order.fulfiller;
  order.created_at = earliest(order.created_at, next.created_at);
  for (const field of LATEST_OF_LINES)
    if ((next[field] ?? 0) > (order[field] ?? 0)) order[field] = next[field];
  for (const field of ['carrier', 'tracking'] as const)
    if (next[field] !== null) order[field] = joinParcels([order[field], next[field]]);
  Object.assign(
    order,
    mapFields((field) => order[field] ?? (field === 'ship_by' ? null : next[field])),
  );
  order.exemption ??= next.exemption;
  order.terms ??= next.terms;
  order.corrected ??= next.corrected;
  order.refund_requested ||= next.refund_requested;
  order.partly_shipped ||= next.partly_shipped;
  if (next.stated_causes?.length)
    order.stated_causes = [...new Set([...(order.stated_causes ?? []), ...next.stated_causes])];
  draft.mixedAmounts ||= next.amount !== null && Number(next.amount) !== Number(order.amount);
  return next.paid_at !== null && next.paid_at !== order.paid_at;
}

export function settle({ order, seen, mixedAmounts, mixedFulfillers, needsShipping }: Draft): ReadOrder {
  order.status = seen.paid ? 'paid' : seen.shipped ? 'shipped' : seen.unpaid ? 'unpaid' : 'cancelled';
  const isOpen = awaitsShipping(order);
  order.partly_shipped = isOpen && (order.partly_shipped || seen.shipped === true);
  if (!isOpen && order.stated_causes) order.stated_causes = [];
  if (order.status !== 'cancelled') order.cancelled_at = null;
  if (mixedAmounts) order.amount = null;
  if (mixedFulfillers) order.fulfiller = null;
  if (needsShipping === false) order.exemption ??= 'no_shipping';
  return order;
}
