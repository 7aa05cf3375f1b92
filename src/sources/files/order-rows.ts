import { DAY_MS, HOUR_MS } from '../../domain/common/time.js';
import type { MarkName } from '../../domain/imports/export-format.js';
import {
  FIELD_NAMES,
  mapFields,
  type OrderField,
  type OrderFields,
  type OrderRow,
  type RowBatch,
} from '../../domain/imports/records.js';
import { CLOCK_SLACK_HOURS } from '../../domain/orders/criteria.js';
import { skuOrStandIn } from '../../domain/orders/lines.js';
import { isByDates, type Layout } from './layout.js';
import { holdsOneOf } from './marks.js';
import { type Draft, mergeInto, type ReadOrder, type RowPlace, settle } from './order-draft.js';
import { isCause, mayShipUnpaid, type OrderState, stateOf } from './order-state.js';
import type { RowReader } from './row-reader.js';
import type { SenseChecks } from './sense.js';

/** Turns rows into records. The other two hand over what the last rows of a table, or of the file, left open. */
export interface Collector {
  add(batch: RowBatch, marks: MarkName[]): void;
  endTable?(batch: RowBatch): void;
  finish?(batch: RowBatch): void;
}

/** Told of each order and the row that it began on, and of a row that only repeats it. */
export type OrderWatcher = (order: OrderRow, place: RowPlace) => void;

export const countsFromOrderTime = ({ mapping, columns }: Layout): boolean =>
  mapping.paid_when_ordered === true && !columns.has('paid_at') && columns.has('created_at');

/** The order's time stands in where the export has none for the payment, or has only the day of the order. */
function paymentTimeOf(row: RowReader, { order, hasPaymentHour }: Draft): number | null {
  const { status, paid_at, created_at } = order;
  if (created_at === null) return paid_at;
  if (paid_at !== null)
    return !hasPaymentHour && created_at > paid_at && created_at < paid_at + DAY_MS ? created_at : paid_at;
  if (countsFromOrderTime(row.layout)) return status === 'paid' || status === 'shipped' ? created_at : null;
  if (status !== 'paid' || !row.layout.mapping.paid_when_blank) return null;
  row.note('paid_when_blank');
  return created_at;
}

/** Most files have few of the fields, and asking each row for all of them would be slow. */
const fieldsIn = (of: Layout): { of: Layout; names: OrderField[] } => ({
  of,
  names: FIELD_NAMES.filter((field) => of.columns.has(field)),
});

/** Folds the adjacent rows of one order into the order and its lines. */
export function orderCollector(
  row: RowReader,
  sense: SenseChecks,
  correctedWords: string[],
  watch?: OrderWatcher,
): Collector {
  const { mapping } = row.layout;
  const future = Date.now() + CLOCK_SLACK_HOURS * HOUR_MS;
  const isCorrected = holdsOneOf(correctedWords);
  const statesCauses = row.marks.some(({ as }) => isCause(as));
  let draft: Draft | undefined;
  let fields = fieldsIn(row.layout);

  function finish(batch: RowBatch): void {
    if (!draft) return;
    const order = settle(draft);
    sense.see(draft);
    order.paid_at = paymentTimeOf(row, draft);
    if (draft.mixedAmounts) row.note('mixed_amounts');
    if (order.status === 'paid' && order.paid_at === null) row.note('no_payment_time');
    if (order.status === 'paid' && (order.paid_at ?? 0) > future) row.note('future_payment');
    batch.orders.push(order);
    if (watch) for (const place of [draft.place, ...draft.repeats]) watch(order, place);
    draft = undefined;
  }

  /** Whether the row leaves it to the order's first row to say where the order stands. */
  function followsFirstRow({ state, isSummary }: Draft): boolean {
    const hasNoDates = (row.cell('paid_at') ?? row.cell('shipped_at')) === undefined;
    if (!row.has('status'))
      return hasNoDates
        ? mapping.first_row_only || isByDates(row.layout)
        : mapping.first_row_only === true && isSummary && state.status === 'shipped';
    if (row.cell('status') !== undefined) return false;
    // An empty status that has a meaning is the line's own, where the row names its order.
    const isMeant = mapping.statuses?.[''] !== undefined && row.cell('order_id') !== undefined;
    return mapping.first_row_only || (hasNoDates && !isMeant);
  }

  /** A line may leave out its order's number, as it does the order's other columns. */
  function idOfRow(): string | null {
    if (row.cell('order_id') !== undefined) return row.optional('order_id');
    if (row.cell('second_id') !== undefined) return row.optional('second_id');
    const isLine = row.unit !== 'record' && (row.cell('name') ?? row.cell('sku')) !== undefined;
    const isOwnOrder = !mapping.first_row_only && row.cell('created_at') !== undefined;
    if (!draft || !isLine || isOwnOrder || !followsFirstRow(draft)) return row.required('order_id');
    if (!mapping.first_row_only) row.note('later_line');
    return draft.order.order_id;
  }

  function orderOf(id: string, state: OrderState, marks: MarkName[]): ReadOrder {
    const { status, partly_shipped, exemption, terms, payment_method } = state;
    const sourceId = row.optional('source_id');
    const order: ReadOrder = {
      ...BLANK,
      order_id: id,
      status,
      partly_shipped,
      exemption,
      terms,
      refund_requested: row.optional('refund') === 'requested',
      source_id: sourceId === id ? null : sourceId,
    };
    if (fields.of !== row.layout) fields = fieldsIn(row.layout);
    const plain: Record<OrderField, unknown> = order;
    for (const field of fields.names) plain[field] = row.optional(field);
    order.payment_method = payment_method;
    if (statesCauses) order.stated_causes = [...new Set(marks.filter(isCause))];
    if (correctedWords.length > 0 && [row.cell('status'), row.cell('fulfillment')].some(isCorrected))
      order.corrected = true;
    return order;
  }

  function add(batch: RowBatch, marks: MarkName[]): void {
    const id = idOfRow();
    if (!id) return;
    if (draft?.order.order_id !== id) finish(batch);
    const first = draft && followsFirstRow(draft) ? draft.state : undefined;
    const state = first ?? stateOf(row, marks);
    const order = orderOf(id, state ?? UNREAD, marks);
    if (state === null) return;
    const place = { record: row.read - 1, position: row.row.position };
    const disagrees = { code: 'disagrees', other: draft?.place.position ?? 0, unit: row.unit } as const;
    if (!draft) {
      const isSummary =
        !row.has('status') && row.has('name') && (row.cell('name') ?? row.cell('sku')) === undefined;
      draft = {
        place,
        order,
        state,
        isSummary,
        seen: {},
        repeats: [],
        mixedAmounts: false,
        mixedFulfillers: false,
        needsShipping: null,
        hasPaymentHour: row.hasHour('paid_at'),
        hasShippingHour: row.hasHour('shipped_at'),
        mayShipUnpaid: mayShipUnpaid(row, state),
      };
    } else if (mapping.row_per_line || row.has('sku') || first) {
      if (mergeInto(draft, order)) row.refuse('paid_at', disagrees);
      // Lines that say where they stand know better than their summary.
      if (draft.isSummary && !first) Object.assign(draft, { seen: {}, isSummary: false });
    } else {
      if (JSON.stringify(order) !== JSON.stringify(draft.order)) row.refuse('order_id', disagrees);
      else {
        row.skip('repeat');
        if (watch) draft.repeats.push(place);
      }
      return;
    }
    addLines(row, draft, order, batch);
    if (draft.seen.unpaid && (draft.seen.paid || draft.seen.shipped)) row.refuse('status', disagrees);
  }

  return { add, endTable: finish };
}

/** Stands in for a status that was refused, so that the row's other problems are found too. */
const UNREAD: OrderState = {
  status: 'unpaid',
  partly_shipped: false,
  exemption: null,
  terms: null,
  payment_method: null,
};

/** Every order is a copy of this, so that they all have one shape, which keeps the engine quick. */
const BLANK: ReadOrder = {
  order_id: '',
  ...mapFields<OrderFields<number>>(() => null),
  ...UNREAD,
  refund_requested: false,
  source_id: null,
};

function addLines(
  row: RowReader,
  draft: Draft,
  { status, fulfiller, ship_by }: ReadOrder,
  batch: RowBatch,
): void {
  const { row_per_line, sku_separator } = row.layout.mapping;
  draft.seen[status] = true;
  const refund = row.optional('refund');
  if (refund === 'unknown') row.note('unknown_refund');
  if (!row.has('sku') && !row_per_line) return;

  row.eachLine(() => {
    const own = row.optional('line_fulfillment');
    if (own === 'shipped') draft.order.partly_shipped = true;
    const isDone = refund === 'done' || [status, own].some((one) => one === 'shipped' || one === 'cancelled');
    const sku = row.optional('sku');
    const name = row.optional('name');
    const ordered = sku === null ? (row.optional('quantity') ?? 1) : row.quantity();
    const left =
      row.optional('requires_shipping') === false
        ? 0
        : Math.max(0, ordered - (row.optional('quantity_refunded') ?? 0));
    if (!isDone) draft.needsShipping ||= left > 0;
    if (!row.has('sku')) return;
    if (sku === null && !isDone && (name !== null || !draft.isSummary)) row.note('no_sku');
    const skus =
      sku && sku_separator ? sku.split(sku_separator).map((each) => each.trim()) : [skuOrStandIn(sku, name)];
    // One quantity for several SKUs does not say how many there are of each.
    const quantity = isDone ? 0 : skus.length > 1 ? Math.min(left, 1) : left;
    for (const each of skus)
      if (each)
        batch.lines.push({ order_id: draft.order.order_id, sku: each, quantity, name, fulfiller, ship_by });
  });
}
