// The fields that a file's columns can be read as.

import { FIELD_NAMES, type RecordKind } from './records.js';

/** shipwatch's own records. A column with one of these names needs no mapping. */
export const RECORD_FIELDS = {
  orders: { required: ['order_id', 'status'], optional: [...FIELD_NAMES, 'sku', 'quantity', 'name'] },
  items: { required: ['order_id', 'sku'], optional: ['quantity', 'name', 'fulfiller', 'ship_by'] },
  stock: { required: ['sku', 'available'], optional: ['counted_at'] },
  events: { required: ['order_id', 'type', 'at'], optional: ['note'] },
  fulfillers: { required: ['name', 'email'], optional: ['lang'] },
} as const;

export type RecordField = (typeof RECORD_FIELDS)[RecordKind]['required' | 'optional'][number];

/** For a date whose time of day stands in a column of its own. */
export const CLOCK_FIELDS = {
  paid_at: 'paid_at_time',
  created_at: 'created_at_time',
  ship_by: 'ship_by_time',
  shipped_at: 'shipped_at_time',
  delivered_at: 'delivered_at_time',
  counted_at: 'counted_at_time',
  at: 'at_time',
} as const;

/** What else an export may say. These are read only where a mapping names their column. */
const FURTHER_FIELDS = {
  orders: [
    'second_id',
    'source_id',
    'fulfillment',
    'line_fulfillment',
    'requires_shipping',
    'quantity_shipped',
    'quantity_refunded',
    'shipping_method',
    'shipping_address',
    'tags',
    'refund',
  ],
  items: ['refund'],
  stock: ['location'],
  events: [],
  fulfillers: [],
} as const;

export type ValueField = RecordField | (typeof FURTHER_FIELDS)[RecordKind][number];
export type Field = ValueField | (typeof CLOCK_FIELDS)[keyof typeof CLOCK_FIELDS];

export function recordFieldsOf(kind: RecordKind): RecordField[] {
  return [...RECORD_FIELDS[kind].required, ...RECORD_FIELDS[kind].optional];
}

/** Every field that a mapping can name. */
export function fieldsOf(kind: RecordKind): Field[] {
  const own: string[] = recordFieldsOf(kind);
  const clocks = Object.entries(CLOCK_FIELDS).flatMap(([date, clock]) => (own.includes(date) ? [clock] : []));
  return [...recordFieldsOf(kind), ...FURTHER_FIELDS[kind], ...clocks];
}
