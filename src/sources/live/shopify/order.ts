import { z } from 'zod';
import type {
  EventRow,
  Exemption,
  OrderRow,
  OrderStatus,
  RowBatch,
} from '../../../domain/imports/records.js';
import { isPreorderTag } from '../../exemptions.js';
import { addStock } from '../stock.js';

const Time = z.iso.datetime({ offset: true }).transform(Date.parse);

export interface Connection<T> {
  nodes: T[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

export function connectionOf<T>(node: z.ZodType<T>): z.ZodType<Connection<T>> {
  const pageInfo = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() });
  return z.object({ nodes: z.array(node), pageInfo });
}

export const Line = z.object({
  sku: z.string().trim().normalize().nullable(),
  name: z.string(),
  unfulfilledQuantity: z.int(),
  requiresShipping: z.boolean(),
  variant: z
    .object({ inventoryQuantity: z.int().nullable(), inventoryItem: z.object({ tracked: z.boolean() }) })
    .nullable(),
});

/** A fulfillment order: the part of an order that leaves from one place. */
export const Parcel = z.object({
  status: z.string(),
  createdAt: Time,
  updatedAt: Time,
  fulfillBy: Time.nullable(),
  deliveryMethod: z.object({ methodType: z.string() }).nullable(),
  fulfillmentHolds: z.array(z.object({ reason: z.string() })),
});
type Parcel = z.infer<typeof Parcel>;

export const Payment = z.enum([
  'AUTHORIZED',
  'EXPIRED',
  'PAID',
  'PARTIALLY_PAID',
  'PARTIALLY_REFUNDED',
  'PENDING',
  'REFUNDED',
  'VOIDED',
]);

export const Fulfillment = z.enum([
  'FULFILLED',
  'FULFILLMENT_NOT_REQUIRED',
  'IN_PROGRESS',
  'ON_HOLD',
  'OPEN',
  'PARTIALLY_FULFILLED',
  'PENDING_FULFILLMENT',
  'REQUEST_DECLINED',
  'RESTOCKED',
  'SCHEDULED',
  'UNFULFILLED',
]);

export const Order = z.object({
  legacyResourceId: z.string().regex(/^\d+$/),
  name: z.string().min(1),
  test: z.boolean(),
  tags: z.array(z.string()),
  createdAt: Time,
  cancelledAt: Time.nullable(),
  requiresShipping: z.boolean(),
  displayFinancialStatus: Payment.nullable(),
  displayFulfillmentStatus: Fulfillment,
  totalPriceSet: z.object({
    shopMoney: z.object({ amount: z.string().regex(/^-?\d+(\.\d+)?$/), currencyCode: z.string() }),
  }),
  transactions: z.array(z.object({ kind: z.string(), status: z.string(), processedAt: Time.nullable() })),
  lineItems: connectionOf(Line),
  fulfillmentOrders: connectionOf(Parcel),
});
export type Order = z.infer<typeof Order>;

function statusOf(order: Order): OrderStatus {
  const { displayFinancialStatus: payment, displayFulfillmentStatus: fulfillment } = order;
  if (
    order.cancelledAt !== null ||
    payment === 'REFUNDED' ||
    payment === 'VOIDED' ||
    fulfillment === 'RESTOCKED'
  ) {
    return 'cancelled';
  }
  if (fulfillment === 'FULFILLED') return 'shipped';
  return payment === 'PAID' || payment === 'PARTIALLY_REFUNDED' ? 'paid' : 'unpaid';
}

function openParcels(order: Order): Parcel[] {
  return order.fulfillmentOrders.nodes.filter(({ status }) => status !== 'CLOSED' && status !== 'CANCELLED');
}

function exemptionOf(order: Order): Exemption | null {
  const parcels = openParcels(order);
  const all = (test: (parcel: Parcel) => boolean): boolean => parcels.length > 0 && parcels.every(test);
  const left = order.lineItems.nodes.filter((line) => line.unfulfilledQuantity > 0);
  const nothingToSend = left.length > 0 && left.every((line) => !line.requiresShipping);
  if (all(({ deliveryMethod }) => ['PICK_UP', 'RETAIL'].includes(deliveryMethod?.methodType ?? '')))
    return 'pickup';
  if (
    !order.requiresShipping ||
    nothingToSend ||
    order.displayFulfillmentStatus === 'FULFILLMENT_NOT_REQUIRED'
  ) {
    return 'no_shipping';
  }
  const scheduled =
    order.displayFulfillmentStatus === 'SCHEDULED' || all(({ status }) => status === 'SCHEDULED');
  return scheduled || order.tags.some(isPreorderTag) ? 'preorder' : null;
}

export function orderRow(order: Order): OrderRow {
  const status = statusOf(order);
  // An order has no payment time of its own. One paid in parts was paid when the last part came.
  const payments = order.transactions.flatMap(({ kind, status, processedAt }) =>
    status === 'SUCCESS' && (kind === 'SALE' || kind === 'CAPTURE') ? (processedAt ?? []) : [],
  );
  const deadlines = openParcels(order).flatMap(({ fulfillBy }) => fulfillBy ?? []);
  return {
    order_id: order.name,
    status,
    paid_at: status !== 'unpaid' && payments.length > 0 ? Math.max(...payments) : null,
    created_at: order.createdAt,
    ship_by: deadlines.length > 0 ? Math.min(...deadlines) : null,
    amount: order.totalPriceSet.shopMoney.amount,
    currency: order.totalPriceSet.shopMoney.currencyCode,
    partly_shipped: status === 'paid' && order.displayFulfillmentStatus === 'PARTIALLY_FULFILLED',
    refund_requested: false,
    exemption: exemptionOf(order),
    source_id: order.legacyResourceId,
  };
}

/** Shopify shows today's holds, with no times, so the event is dated by the last change to the order's parcels. */
function holdEvent(order: Order): EventRow | null {
  const parcels = order.fulfillmentOrders.nodes;
  if (parcels.length === 0) return null;
  const event = {
    order_id: order.name,
    live: true,
    at: Math.max(...parcels.map(({ updatedAt }) => updatedAt)),
  };
  const reasons = openParcels(order).flatMap((parcel) => parcel.fulfillmentHolds.map(({ reason }) => reason));
  if (reasons.length > 0) {
    const note = [...new Set(reasons)].sort().join(', ').toLowerCase().replaceAll('_', ' ');
    return { ...event, type: 'warehouse_hold', note: `Shopify hold: ${note}` };
  }
  const changed = parcels.some(({ createdAt, updatedAt }) => updatedAt > createdAt);
  return changed ? { ...event, type: 'hold_released', note: 'Shopify shows no hold' } : null;
}

export function addOrder(batch: RowBatch, order: Order): void {
  const row = orderRow(order);
  const open = row.status === 'paid' || row.status === 'unpaid';
  batch.orders.push(row);
  for (const { sku, name, unfulfilledQuantity, requiresShipping, variant } of order.lineItems.nodes) {
    if (!sku) continue;
    batch.lines.push({
      order_id: order.name,
      sku,
      quantity: open && requiresShipping ? unfulfilledQuantity : 0,
      name,
    });
    if (row.status === 'paid' && variant?.inventoryItem.tracked && variant.inventoryQuantity !== null) {
      addStock(batch, sku, variant.inventoryQuantity);
    }
  }
  const event = row.status === 'paid' ? holdEvent(order) : null;
  if (event) batch.events.push(event);
}
