// Works out where one row says that its order stands.

import type { MarkName, Meaning } from '../../domain/imports/export-format.js';
import { type OrderRow, StatedCause } from '../../domain/imports/records.js';
import { isPickupMethod, isPreorderTag, namesACarrier } from '../exemptions.js';
import { termsOfMethod } from '../payment-methods.js';
import type { RowReader } from './row-reader.js';
import { remembering } from './words.js';

export type OrderState = Pick<OrderRow, 'status' | 'partly_shipped' | 'exemption'> &
  Required<Pick<OrderRow, 'terms' | 'payment_method'>>;

type Stated = Exclude<Meaning, 'by_dates'>;

const STATUS: Record<Stated, OrderState['status']> = {
  unpaid: 'unpaid',
  awaits_payment: 'unpaid',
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
  archived: { exemption: 'archived' },
  no_shipping: { exemption: 'no_shipping' },
  authorized: { terms: 'authorized' },
  cod: { terms: 'cod' },
  deposit: { terms: 'deposit' },
};

function addTraits(state: OrderState, said: MarkName | null): void {
  const traits = said && TRAITS[said];
  if (traits) Object.assign(state, traits);
}

/** These marks take the place of the status word. The others add to it. */
const STATUS_MARKS: Meaning[] = [
  'unpaid',
  'awaits_payment',
  'paid',
  'shipped',
  'cancelled',
  'by_dates',
  'authorized',
  'deposit',
];

const isStatusMark = (mark: MarkName): mark is Meaning => STATUS_MARKS.some((meaning) => meaning === mark);

const CAUSES: string[] = StatedCause.options;
export const isCause = (mark: MarkName): mark is StatedCause => CAUSES.includes(mark);

function statusWordOf(row: RowReader): Meaning | null {
  const { statuses = {}, first_row_only } = row.layout.mapping;
  if (!row.has('status')) return statuses['*'] ?? row.required('status');
  if (row.cell('status') !== undefined) return row.optional('status');
  return statuses[''] ?? row.refuse('status', { code: first_row_only ? 'stray_line' : 'unknown_status' });
}

function byDates(row: RowReader): Stated {
  if (row.optional('shipped_at', true) !== null) return 'shipped';
  return row.optional('paid_at') === null ? 'unpaid' : 'paid';
}

const termsOf = remembering(termsOfMethod);
const kindOfShipping = remembering((method) =>
  isPickupMethod(method) ? 'pickup' : namesACarrier(method) ? 'carried' : 'unknown',
);

/** Shopify names a pick-up by the shop's own name, and gives it no address. */
function isPickup(row: RowReader): boolean {
  const method = row.optional('shipping_method');
  const kind = method && kindOfShipping(method);
  const lacksAddress =
    row.hasAddresses === true && row.has('shipping_address') && row.cell('shipping_address') === undefined;
  return kind === 'pickup' || (kind === 'unknown' && lacksAddress);
}

/** Null where the row's status has been reported as a problem. */
export function stateOf(row: RowReader, marks: MarkName[]): OrderState | null {
  const marked = marks.find(isStatusMark);
  const word = marked ?? statusWordOf(row);
  const fulfillment = row.optional('fulfillment');
  const isCancelled =
    !row.layout.mapping.status_tells_cancelled && row.optional('cancelled_at', true) !== null;
  if (word === null) return null;
  const meaning = word === 'by_dates' ? byDates(row) : word;
  const state: OrderState = {
    status: STATUS[meaning],
    partly_shipped: false,
    exemption: null,
    terms: null,
    payment_method: null,
  };
  if (isCancelled) state.status = 'cancelled';
  else if (state.status !== 'cancelled' && (fulfillment === 'shipped' || fulfillment === 'cancelled'))
    state.status = fulfillment;

  if (isPickup(row)) state.exemption = 'pickup';
  if (row.optional('tags')?.split(',').some(isPreorderTag)) state.exemption = 'preorder';
  if (row.optional('quantity_shipped')) state.partly_shipped = true;
  for (const mark of marks) addTraits(state, mark);
  addTraits(state, fulfillment);
  addTraits(state, meaning);
  const method = meaning === 'awaits_payment' ? null : row.optional('payment_method');
  const terms = method && termsOf(method);
  if (terms === 'cod') state.terms ??= terms;
  else if (terms && state.status === 'unpaid' && !state.terms)
    Object.assign(state, { terms, payment_method: method });
  return state;
}

/** Whether shipping before payment would be no surprise. */
export function mayShipUnpaid(row: RowReader, { terms }: OrderState): boolean {
  return terms !== null || termsOf(row.optional('payment_method') ?? '') !== null;
}
