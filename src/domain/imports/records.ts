import { z } from 'zod';
import type { Language } from '../common/text.js';
import { keysOf } from '../common/text.js';

/** The kinds that grow stale, and so carry the time of their export. */
export const DATED_KINDS = ['orders', 'items', 'stock', 'events'] as const;
export type DatedKind = (typeof DATED_KINDS)[number];

export const RecordKind = z.enum([...DATED_KINDS, 'fulfillers']);
export type RecordKind = z.infer<typeof RecordKind>;

export const OrderStatus = z.enum(['unpaid', 'paid', 'shipped', 'cancelled']);
export type OrderStatus = z.infer<typeof OrderStatus>;

/** Why a paid order raises no alarm. An order is `out_of_sight` once its live source no longer shows it. */
export const Exemption = z.enum(['preorder', 'pickup', 'no_shipping', 'archived', 'out_of_sight']);
export type Exemption = z.infer<typeof Exemption>;

/** On what terms an order may ship before it is fully paid. It keeps them once it is paid. */
export const Terms = z.enum(['authorized', 'cod', 'deposit']);
export type Terms = z.infer<typeof Terms>;

/** `other_method` is an unpaid order's payment method that shipwatch does not know. The shop says what it means. */
export const OrderTerms = z.enum([...Terms.options, 'other_method']);
export type OrderTerms = z.infer<typeof OrderTerms>;

/** A cause of delay that the shop itself states. */
export const StatedCause = z.enum([
  'cancel_requested',
  'fraud_review',
  'bad_address',
  'fulfillment_declined',
  'on_hold',
  'oversold',
]);
export type StatedCause = z.infer<typeof StatedCause>;

/** Whether an order waits to be shipped, or would in a shop that counts its terms. */
export const awaitsShipping = ({ status, terms }: Pick<OrderRow, 'status' | 'terms'>): boolean =>
  status === 'paid' || (status === 'unpaid' && Boolean(terms));

/**
 * An order's plain, optional fields, each with its kind. Reading files, staging, merging and the order's
 * evidence all follow this table. A new one also needs its column, and the presets and sources that have it.
 */
export const ORDER_FIELDS = {
  paid_at: 'time',
  created_at: 'time',
  ship_by: 'deadline',
  amount: 'decimal',
  currency: 'currency',
  shipped_at: 'time',
  deliver_by: 'promise',
  delivered_at: 'time',
  fulfiller: 'name',
  /** When a scheduled order could first be shipped, such as one box of a subscription. */
  opens_at: 'time',
  /** Kept only with the terms `other_method`. */
  payment_method: 'name',
  /** Kept only while the order is cancelled. */
  cancelled_at: 'time',
  carrier: 'name',
  /** Several parcels' numbers are joined by commas. One may be given before its parcel leaves. */
  tracking: 'name',
} as const;
export type OrderField = keyof typeof ORDER_FIELDS;
export const FIELD_NAMES = keysOf(ORDER_FIELDS);

/** An order has shipped, is promised, is delivered and is cancelled when the last of its lines is. */
export const LATEST_OF_LINES = ['shipped_at', 'deliver_by', 'delivered_at', 'cancelled_at'] as const;

/** The carriers or the tracking numbers of an order's parcels, each once. */
export function joinParcels(values: (string | null | undefined)[]): string | null {
  return [...new Set(values.flatMap((value) => (value ? value.split(', ') : [])))].join(', ') || null;
}

export const isTimeField = (field: OrderField): boolean =>
  ['time', 'deadline', 'promise'].includes(ORDER_FIELDS[field]);

/** The plain fields, with each time as a `Time`. A decimal is text, such as `1234.50`. */
export type OrderFields<Time> = {
  -readonly [F in OrderField]:
    | ((typeof ORDER_FIELDS)[F] extends 'time' | 'deadline' | 'promise' ? Time : string)
    | null;
};

/** Builds an object with a value for each plain field. */
export function mapFields<T extends Record<OrderField, unknown>>(
  fill: (field: OrderField) => T[OrderField],
): T {
  const filled: Partial<Record<OrderField, unknown>> = {};
  for (const field of FIELD_NAMES) filled[field] = fill(field);
  // The compiler cannot see that a loop over every key fills the whole type.
  return filled as T;
}

// The rows below are what every source hands to the store. Times are milliseconds since the epoch.

export interface OrderRow extends Partial<OrderFields<number>> {
  order_id: string;
  status: OrderStatus;
  partly_shipped: boolean;
  refund_requested: boolean;
  exemption: Exemption | null;
  /** The id that a live source re-reads the order by, where it differs from `order_id`. */
  source_id: string | null;
  terms?: OrderTerms | null;
  /** Left out where the source has no way to state any. */
  stated_causes?: StatedCause[];
  /** Its status word meant something else in the import before. */
  corrected?: true;
}

export interface LineRow {
  order_id: string;
  sku: string;
  /** Units still to ship. */
  quantity: number;
  name: string | null;
  fulfiller?: string | null;
  ship_by?: number | null;
}

export interface StockRow {
  sku: string;
  available: number;
  /** True when paid orders are already taken off `available`, so that only a negative number is a shortage. */
  net_of_orders: boolean;
  counted_at: number | null;
}

export interface EventRow {
  order_id: string;
  type: string;
  at: number;
  note: string | null;
  /** From a live source, which ends only the holds that it reported itself. */
  live?: boolean;
}

export interface ContactRow {
  name: string;
  email: string | null;
  lang: Language | null;
}

/** A slice of a file, or a page from a shop's API. */
export interface RowBatch {
  orders: OrderRow[];
  lines: LineRow[];
  stock: StockRow[];
  events: EventRow[];
  contacts?: ContactRow[];
}

export function emptyBatch(): RowBatch {
  return { orders: [], lines: [], stock: [], events: [] };
}
