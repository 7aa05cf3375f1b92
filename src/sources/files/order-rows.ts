import { HOUR_MS } from '../../domain/common/time.js';
import {
  LATEST_OF_LINES,
  type LineRow,
  mapFields,
  type OrderFields,
  type OrderRow,
  type OrderStatus,
  type RowBatch,
} from '../../domain/imports/records.js';
import { CLOCK_SLACK_HOURS } from '../../domain/orders/criteria.js';
import { isPickupMethod, isPreorderTag } from '../exemptions.js';
import type { Progress } from './presets.js';
import type { RowReader } from './row-reader.js';

type ReadOrder = OrderRow & OrderFields<number>;

/** An order's rows so far. */
interface Draft {
  order: ReadOrder;
  record: number;
  position: number;
  /** What its first row says. */
  progress: Progress;
  seen: Record<OrderStatus, boolean>;
  repeats: { record: number; position: number }[];
  mixedAmounts: boolean;
  mixedFulfillers: boolean;
  /** Whether any line that is still open has to be shipped; null until a line tells. */
  needsShipping: boolean | null;
}

/** Turns rows into records. `finish` hands over what the last rows left open. */
export interface Collector {
  add(batch: RowBatch): void;
  finish(batch: RowBatch): void;
}

/** Told of each order and the row that it began on, and of a row that only repeats it. */
export type OrderWatcher = (order: OrderRow, record: number, place: string) => void;

/** Folds the adjacent rows of one order into the order and its lines. */
export function orderCollector(row: RowReader, watch?: OrderWatcher): Collector {
  const { preset } = row.layout;
  const future = Date.now() + CLOCK_SLACK_HOURS * HOUR_MS;
  let draft: Draft | undefined;

  function finish(batch: RowBatch): void {
    if (!draft) return;
    const order = settle(draft);
    if (draft.mixedAmounts) row.note('mixed_amounts');
    if (order.status === 'paid' && order.paid_at === null) row.note('no_payment_time');
    if (order.status === 'paid' && (order.paid_at ?? 0) > future) row.note('future_payment');
    batch.orders.push(order);
    watch?.(order, draft.record, row.place(draft.position));
    for (const { record, position } of draft.repeats) watch?.(order, record, row.place(position));
    draft = undefined;
  }

  function add(batch: RowBatch): void {
    const id = row.required('order_id');
    if (id === null) return;
    if (draft?.order.order_id !== id) finish(batch);
    const continues = preset.firstRowOnly && row.cell('status') === undefined;
    const progress = draft && continues ? draft.progress : progressOf(row);
    const order = orderOf(row, id, progress);
    if (progress === null) return;
    const own = { fulfiller: order.fulfiller, ship_by: order.ship_by };
    if (!draft) {
      const seen = { unpaid: false, paid: false, shipped: false, cancelled: false };
      draft = {
        order,
        record: row.read - 1,
        position: row.position,
        progress,
        seen,
        repeats: [],
        mixedAmounts: false,
        mixedFulfillers: false,
        needsShipping: null,
      };
    } else if (preset.rowPerLine || row.has('sku')) {
      if (mergeInto(draft, order)) row.refuse('paid_at', differs(row, draft));
    } else {
      if (progress !== draft.progress || JSON.stringify(order) !== JSON.stringify(draft.order)) {
        row.refuse('order_id', differs(row, draft));
      } else {
        row.skip('repeat');
        if (watch) draft.repeats.push({ record: row.read - 1, position: row.position });
      }
      return;
    }
    addLine(row, draft, own, progress, batch);
    if (draft.seen.unpaid && (draft.seen.paid || draft.seen.shipped))
      row.refuse('status', differs(row, draft));
  }

  return { add, finish };
}

function differs(row: RowReader, draft: Draft): string {
  return `disagrees with the same order at ${row.place(draft.position).toLowerCase()}. Keep the row that is right.`;
}

function progressOf(row: RowReader): Progress | null {
  if (!row.has('status')) {
    // Amazon's report says only how much is left to ship.
    const left = row.required('quantity');
    if (left === null) return null;
    if (left === 0) return 'shipped';
    return row.optional('quantity_shipped') ? 'partial' : 'paid';
  }
  const status = row.required('status');
  const fulfillment = row.optional('fulfillment');
  const cancelled = row.optional('cancelled_at') !== null;
  if (status === null) return null;
  if (cancelled || status === 'cancelled') return 'cancelled';
  if (fulfillment === 'shipped' || fulfillment === 'cancelled') return fulfillment;
  return status === 'paid' ? (fulfillment ?? status) : status;
}

function statusOf(progress: Progress): OrderStatus {
  return progress === 'partial' || progress === 'scheduled' ? 'paid' : progress;
}

function orderOf(row: RowReader, id: string, progress: Progress | null): ReadOrder {
  const sourceId = row.optional('source_id');
  const preorder = progress === 'scheduled' || row.optional('tags')?.split(',').some(isPreorderTag);
  const method = row.optional('shipping_method');
  return {
    order_id: id,
    status: statusOf(progress ?? 'unpaid'),
    ...mapFields<OrderFields<number>>((field) => row.optional(field)),
    partly_shipped: progress === 'partial',
    refund_requested: row.optional('refund') === 'requested',
    exemption: preorder ? 'preorder' : method && isPickupMethod(method) ? 'pickup' : null,
    source_id: sourceId === id ? null : sourceId,
  };
}

/** Adds a further line's view of the order. True if the two disagree on when it was paid. */
function mergeInto(draft: Draft, next: ReadOrder): boolean {
  const { order } = draft;
  // The deadline is the first of the lines that are still open.
  if (next.status === 'paid')
    order.ship_by = draft.seen.paid ? earliest(order.ship_by, next.ship_by) : (next.ship_by ?? order.ship_by);
  order.created_at = earliest(order.created_at, next.created_at);
  for (const field of LATEST_OF_LINES)
    if ((next[field] ?? 0) > (order[field] ?? 0)) order[field] = next[field];
  Object.assign(
    order,
    mapFields((field) => order[field] ?? (field === 'ship_by' ? null : next[field])),
  );
  order.exemption ??= next.exemption;
  order.refund_requested ||= next.refund_requested;
  order.partly_shipped ||= next.partly_shipped;
  draft.mixedAmounts ||= next.amount !== null && Number(next.amount) !== Number(order.amount);
  draft.mixedFulfillers ||= next.fulfiller !== null && next.fulfiller !== order.fulfiller;
  return next.paid_at !== null && next.paid_at !== order.paid_at;
}

function earliest(a: number | null, b: number | null): number | null {
  return a === null || b === null ? (a ?? b) : Math.min(a, b);
}

function addLine(
  row: RowReader,
  draft: Draft,
  stated: Pick<LineRow, 'fulfiller' | 'ship_by'>,
  progress: Progress,
  batch: RowBatch,
): void {
  const status = statusOf(progress);
  draft.seen[status] = true;
  const refund = row.optional('refund');
  if (refund === 'unknown') row.note('unknown_refund');
  if (!row.has('sku') && !row.layout.preset.rowPerLine) return;

  const own = row.optional('line_fulfillment');
  if (own === 'shipped') draft.order.partly_shipped = true;
  const done = refund === 'done' || [status, own].some((one) => one === 'shipped' || one === 'cancelled');
  const ships = row.optional('requires_shipping');
  if (!done && row.has('requires_shipping')) draft.needsShipping ||= ships ?? true;
  const sku = row.optional('sku');
  const quantity = sku === null ? 0 : row.quantity();
  const name = row.optional('name');
  if (sku !== null) {
    batch.lines.push({
      order_id: draft.order.order_id,
      sku,
      quantity: done || ships === false ? 0 : quantity,
      name,
      ...stated,
    });
  } else if (row.has('sku') && !done) row.note('no_sku');
}

function settle({ order, seen, mixedAmounts, mixedFulfillers, needsShipping }: Draft): ReadOrder {
  order.status = seen.paid ? 'paid' : seen.shipped ? 'shipped' : seen.unpaid ? 'unpaid' : 'cancelled';
  order.partly_shipped = seen.paid && (order.partly_shipped || seen.shipped);
  if (mixedAmounts) order.amount = null;
  if (mixedFulfillers) order.fulfiller = null;
  if (needsShipping === false) order.exemption ??= 'no_shipping';
  return order;
}
