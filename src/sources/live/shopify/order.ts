import type {
  EventRow,
  Exemption,
  OrderRow,
  OrderStatus,
  RowBatch,
} from '../../../domain/imports/records.js';
import { awaitsShipping, joinParcels, StatedCause } from '../../../domain/imports/records.js';
import { skuOrStandIn } from '../../../domain/orders/lines.js';
import { isPreorderTag } from '../../exemptions.js';
import { addStock } from '../stock.js';
import { paymentOf, paymentTimeOf } from './payment.js';
import type { Order, Parcel } from './shapes.js';

/** The words that say an order is still to be shipped, or needs no shipping. */
export const UNSHIPPED = [
  'FULFILLMENT_NOT_REQUIRED',
  'IN_PROGRESS',
  'ON_HOLD',
  'OPEN',
  'PARTIALLY_FULFILLED',
  'PENDING_FULFILLMENT',
  'REQUEST_DECLINED',
  'SCHEDULED',
  'UNFULFILLED',
];

/** For a status word that is not known, the lines tell. */
function hasShipped({ displayFulfillmentStatus: word, lineItems }: Order): boolean {
  if (word === 'FULFILLED') return true;
  return !UNSHIPPED.includes(word) && lineItems.nodes.every((line) => line.unfulfilledQuantity === 0);
}

function statusOf(order: Order): OrderStatus {
  const { status } = paymentOf(order);
  if (order.cancelledAt !== null || order.displayFulfillmentStatus === 'RESTOCKED') return 'cancelled';
  return status !== 'cancelled' && hasShipped(order) ? 'shipped' : status;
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
  if (scheduled || order.tags.some(isPreorderTag)) return 'preorder';
  return order.closed && !hasShipped(order) ? 'archived' : null;
}

function causesOf(order: Order): StatedCause[] {
  const parcels = openParcels(order);
  const stated: Record<StatedCause, boolean> = {
    cancel_requested: order.displayRequestedEditStatus === 'REQUESTED',
    fraud_review: ['INVESTIGATE', 'CANCEL'].includes(order.risk?.recommendation ?? ''),
    bad_address: order.shippingAddress?.validationResultSummary === 'ERROR',
    fulfillment_declined:
      order.displayFulfillmentStatus === 'REQUEST_DECLINED' ||
      parcels.some(({ requestStatus }) => requestStatus === 'REJECTED'),
    // A hold that can be seen becomes an event, with its reason.
    on_hold:
      order.displayFulfillmentStatus === 'ON_HOLD' &&
      parcels.every(({ fulfillmentHolds }) => fulfillmentHolds.length === 0),
    // A line with a SKU has its stock, which says more.
    oversold: order.lineItems.nodes.some(
      ({ sku, unfulfilledQuantity, variant }) =>
        !sku &&
        unfulfilledQuantity > 0 &&
        variant?.inventoryItem.tracked &&
        (variant.inventoryQuantity ?? 0) < 0,
    ),
  };
  return StatedCause.options.filter((cause) => stated[cause]);
}

const latest = (times: number[]): number | null => (times.length > 0 ? Math.max(...times) : null);

/** The dates and the place of the parcels that are still to leave, or of all of them once the order has shipped. */
function historyOf(order: Order, isShipped: boolean): Partial<OrderRow> {
  const parcels = isShipped
    ? order.fulfillmentOrders.nodes.filter(({ status }) => status !== 'CANCELLED')
    : openParcels(order);
  const deadlines = parcels.flatMap(({ fulfillBy }) => fulfillBy ?? []);
  const places = [...new Set(parcels.flatMap(({ assignedLocation }) => assignedLocation?.name || []))];
  const sent = isShipped ? order.fulfillments.filter(({ status }) => status === 'SUCCESS') : [];
  const arrivals = sent.flatMap(({ deliveredAt }) => deliveredAt ?? []);
  const labels = order.fulfillments.flatMap(({ status, trackingInfo }) =>
    status === 'SUCCESS' ? trackingInfo : [],
  );
  const openings = parcels.flatMap(({ fulfillAt }) => fulfillAt ?? []);
  // The first box that waits; or, once all have left, the last one.
  const opening = isShipped ? Math.max(...openings) : Math.min(...openings);
  return {
    opens_at: openings.length > 0 && opening > order.createdAt ? opening : null,
    ship_by: deadlines.length > 0 ? Math.min(...deadlines) : null,
    fulfiller: places.length === 1 ? places[0] : null,
    deliver_by: latest(parcels.flatMap(({ deliveryMethod }) => deliveryMethod?.maxDeliveryDateTime ?? [])),
    shipped_at: latest(sent.map(({ createdAt }) => createdAt)),
    delivered_at: arrivals.length === sent.length ? latest(arrivals) : null,
    carrier: joinParcels(labels.map(({ company }) => company)),
    tracking: joinParcels(labels.map(({ number }) => number)),
  };
}

export function orderRow(order: Order): OrderRow {
  const status = statusOf(order);
  const { terms, payment_method } = paymentOf(order);
  const isOpen = awaitsShipping({ status, terms });
  return {
    order_id: order.name,
    status,
    paid_at: status === 'unpaid' ? null : paymentTimeOf(order),
    terms,
    payment_method,
    stated_causes: isOpen ? causesOf(order) : [],
    created_at: order.createdAt,
    cancelled_at: order.cancelledAt,
    ...historyOf(order, status === 'shipped'),
    amount: order.totalPriceSet.shopMoney.amount,
    currency: order.totalPriceSet.shopMoney.currencyCode,
    partly_shipped: isOpen && order.displayFulfillmentStatus === 'PARTIALLY_FULFILLED',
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
  for (const { sku, name, vendor, unfulfilledQuantity, requiresShipping, variant } of order.lineItems.nodes) {
    const key = skuOrStandIn(sku, name);
    if (!key) continue;
    batch.lines.push({
      order_id: order.name,
      sku: key,
      quantity: open && requiresShipping ? unfulfilledQuantity : 0,
      name,
      fulfiller: vendor || null,
    });
    if (sku && awaitsShipping(row) && variant?.inventoryItem.tracked && variant.inventoryQuantity !== null) {
      addStock(batch, sku, variant.inventoryQuantity);
    }
  }
  const event = awaitsShipping(row) ? holdEvent(order) : null;
  if (event) batch.events.push(event);
}
