// Works out where one row says that its order stands.

import type { MarkName, Meaning } from '../../domain/imports/export-format.js';
import { type OrderRow, StatedCause } from '../../domain/imports/records.js';
import { isPickupMethod, isPreorderTag } from '../exemptions.js';
import type { RowReader } from './row-reader.js';

export type OrderState = Pick<OrderRow, 'status' | 'partly_shipped' | 'exemption'> &
  Required<Pick<OrderRow, 'terms'>>;

type Stated = Exclude<Meaning, 'by_dates'>;

const STATUS: Record<Stated, OrderState['status']> = {
  unpaid: 'unpaid',
  authorized: 'unpaid',
  cod: 'unpaid',
  deposit: 'unpaid',
  paid: 'paid',
  partial: 'paid',
  preorder: 'paid',
  pickup: 'paid',
  shipped: 'shipped',
  cancelled: 'cancelled',
};

/** What else a word or a mark says of an order, beside its status. */
const TRAITS: Partial<Record<MarkName, Partial<OrderState>>> = {
  partial: { partly_shipped: true },
  preorder: { exemption: 'preorder' },
  pickup: { exemption: 'pickup' },
  no_shipping: { exemption: 'no_shipping' },
  authorized: { terms: 'authorized' },
  cod: { terms: 'cod' },
  deposit: { terms: 'deposit' },
};

/** These marks take the place of the status word. The others add to it. */
const STATUS_MARKS: Meaning[] = [
  'unpaid',
  'paid',
  'shipped',
  'cancelled',
  'by_dates',
  'authorized',
  'deposit',
];

const CAUSES: string[] = StatedCause.options;
export const isCause = (mark: MarkName): mark is StatedCause => CAUSES.includes(mark);

function statusWordOf(row: RowReader): Meaning | null {
  const { statuses = {} } = row.layout.mapping;
  if (!row.has('status')) return statuses['*'] ?? row.required('status');
  return (row.cell('status') === undefined ? statuses[''] : null) ?? row.required('status');
}

function byDates(row: RowReader): Stated {
  if (row.optional('shipped_at', true) !== null) return 'shipped';
  return row.optional('paid_at') === null ? 'unpaid' : 'paid';
}

/** Null where the row's status has been reported as a problem. */
export function stateOf(row: RowReader, marks: MarkName[]): OrderState | null {
  const marked = marks.flatMap((mark) => STATUS_MARKS.filter((meaning) => meaning === mark))[0];
  const word = marked ?? statusWordOf(row);
  const fulfillment = row.optional('fulfillment');
  const isCancelled = row.optional('cancelled_at') !== null;
  if (word === null) return null;
  const meaning = word === 'by_dates' ? byDates(row) : word;
  const state: OrderState = { status: STATUS[meaning], partly_shipped: false, exemption: null, terms: null };
  if (isCancelled) state.status = 'cancelled';
  else if (state.status !== 'cancelled' && (fulfillment === 'shipped' || fulfillment === 'cancelled'))
    state.status = fulfillment;

  const method = row.optional('shipping_method');
  if (method && isPickupMethod(method)) state.exemption = 'pickup';
  if (row.optional('tags')?.split(',').some(isPreorderTag)) state.exemption = 'preorder';
  if (row.optional('quantity_shipped')) state.partly_shipped = true;
  for (const said of [...marks, fulfillment, meaning]) if (said) Object.assign(state, TRAITS[said]);
  return state;
}
