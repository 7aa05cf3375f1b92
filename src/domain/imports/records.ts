import { z } from 'zod';

export const RecordKind = z.enum(['orders', 'items', 'stock', 'events']);
export type RecordKind = z.infer<typeof RecordKind>;

export const OrderStatus = z.enum(['unpaid', 'paid', 'shipped', 'cancelled']);
export type OrderStatus = z.infer<typeof OrderStatus>;

/** Why a paid order raises no alarm. */
export const Exemption = z.enum(['preorder', 'pickup', 'no_shipping']);
export type Exemption = z.infer<typeof Exemption>;

export const MAX_ID_LENGTH = 200;

// The rows below are what every source hands to the store. Times are milliseconds since the epoch.

export interface OrderRow {
  order_id: string;
  status: OrderStatus;
  paid_at: number | null;
  created_at: number | null;
  ship_by: number | null;
  /** A plain decimal, such as `1234.50`. */
  amount: string | null;
  currency: string | null;
  partly_shipped: boolean;
  refund_requested: boolean;
  exemption: Exemption | null;
  /** The id that a live source re-reads the order by, where it differs from `order_id`. */
  source_id: string | null;
}

export interface LineRow {
  order_id: string;
  sku: string;
  /** Units still to ship. */
  quantity: number;
  name: string | null;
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
}

/** A slice of a file, or a page from a shop's API. */
export interface RowBatch {
  orders: OrderRow[];
  lines: LineRow[];
  stock: StockRow[];
  events: EventRow[];
}

/** How the note of a hold from a live source begins. Only such a hold is ended by that source. */
export const LIVE_HOLD_NOTE = 'Shopify hold:';
