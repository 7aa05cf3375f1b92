import type { Language } from '../../domain/common/text.js';
import type { Meaning, RefundState } from '../../domain/imports/export-format.js';
import type { ValueField } from '../../domain/imports/fields.js';
import { mapFields, ORDER_FIELDS, type OrderField, type OrderFields } from '../../domain/imports/records.js';
import { readEmail, readLanguage } from './contacts.js';
import { orderIdRule } from './order-ids.js';
import type { Mapping } from './presets.js';
import type { Cell } from './table.js';
import { type Assumption, MIDNIGHT, type TimeOptions, timeReader } from './times.js';
import {
  excerpt,
  MAX_COUNT,
  NESTED,
  Refusal,
  type Rule,
  readCurrency,
  readDecimal,
  readId,
  readText,
  readWhole,
  readYesNo,
  saysNoValue,
} from './values.js';
import { meaningFinder, wordKey } from './words.js';

export type FieldValues = OrderFields<number> &
  Record<'counted_at' | 'at', number> &
  Record<'quantity' | 'quantity_shipped' | 'quantity_refunded' | 'available', number> &
  Record<'order_id' | 'second_id' | 'source_id' | 'sku' | 'type', string> &
  Record<'name' | 'note' | 'tags' | 'shipping_method' | 'shipping_address' | 'location', string> &
  Record<'status' | 'fulfillment' | 'line_fulfillment', Meaning> & {
    requires_shipping: boolean;
    email: string;
    lang: Language;
    refund: RefundState | 'unknown';
  };

const LONGEST_METHOD = 150;

/** A rule gives null for a word that stands for no value. */
export type FieldRules = { [F in ValueField]: Rule<FieldValues[F] | null> };

/** How each field is read, for files and for validation alike. */
export function fieldRules(
  mapping: Mapping,
  times: TimeOptions,
  assumed: (what: Assumption) => void,
): FieldRules {
  const readTime = timeReader(times, assumed);
  const time = optional((cell) => readTime(cell));
  const count: Rule<number> = (cell) => readWhole(cell, 0, mapping.decimal);
  const fulfillment = optional(words(mapping.fulfillments, new Refusal({ code: 'unknown_fulfillment' })));
  const refund = words<FieldValues['refund']>(mapping.refunds, 'unknown');
  // The word * is for a file with no status column. In a column, it would let an unknown word through.
  const { '*': _, ...statuses } = mapping.statuses ?? {};
  const ofKind = {
    time,
    deadline: optional((cell) => readTime(cell, true)),
    // Promises are made by the day, and databases write a day as its midnight.
    promise: optional((cell) => readTime(typeof cell === 'string' ? cell.replace(MIDNIGHT, '') : cell, true)),
    name: (cell: Cell) => (saysNoValue(cell) ? null : readId(cell)),
    decimal: optional((cell) => readDecimal(cell, mapping.decimal)),
    currency: optional(readCurrency),
  };
  return {
    ...mapFields<{ [F in OrderField]: (typeof ofKind)[(typeof ORDER_FIELDS)[F]] }>(
      (field) => ofKind[ORDER_FIELDS[field]],
    ),
    order_id: orderIdRule(),
    second_id: orderIdRule(),
    // An order may have been paid in several ways, and their names make a long text.
    payment_method: (cell) =>
      saysNoValue(cell) ? null : (excerpt(cell, LONGEST_METHOD)?.replace(/\p{Cc}/gu, ' ') ?? null),
    // Taobao writes "No:" before the number.
    tracking: (cell) => ofKind.name(typeof cell === 'string' ? cell.replace(/^\s*No:(?=.)/, '') : cell),
    // A spreadsheet often mangles this id, and the order can still be found by its name.
    source_id: (cell) => {
      const id = readId(cell);
      return id instanceof Refusal ? null : (/^(\d+)(\.0+)?$/.exec(id)?.[1] ?? null);
    },
    sku: (cell) => {
      if (mapping.row_per_line && saysNoValue(cell)) return null;
      return mapping.sku_separator ? readText(cell) : readId(cell);
    },
    type: (cell) => {
      const type = readId(cell);
      if (type instanceof Refusal) return type;
      return ['warehouse_hold', 'hold_released'].find((known) => wordKey(known) === wordKey(type)) ?? type;
    },
    status: words(statuses, new Refusal({ code: 'unknown_status' })),
    fulfillment,
    line_fulfillment: fulfillment,
    refund: (cell) => (saysNoValue(cell) ? null : refund(cell)),
    counted_at: time,
    at: (cell) => readTime(cell),
    quantity: count,
    quantity_shipped: count,
    // Some exports write a refund as a negative number.
    quantity_refunded: optional((cell) =>
      count(typeof cell === 'object' ? cell : String(cell).replace(/^-(?=\d)/, '')),
    ),
    available: optional((cell) => readWhole(cell, -MAX_COUNT, mapping.decimal)),
    requires_shipping: readYesNo,
    name: readText,
    note: readText,
    email: optional(readEmail),
    lang: optional(readLanguage),
    tags: (cell) => (typeof cell === 'object' ? textsOf(cell).join(',') : String(cell)),
    shipping_method: readText,
    shipping_address: readText,
    location: readText,
  };
}

const textsOf = (nested: object): unknown[] =>
  Object.values(nested).filter((each) => typeof each === 'string');

function optional<T>(rule: Rule<T>): Rule<T | null> {
  return (cell) => {
    const value = rule(cell);
    return value instanceof Refusal && saysNoValue(cell) ? null : value;
  };
}

function words<T>(meanings: Record<string, T> | undefined, otherwise: T | Refusal): Rule<T> {
  const meaningOf = meaningFinder(meanings ?? {});
  return (cell) => (typeof cell === 'object' ? NESTED : (meaningOf(String(cell)) ?? otherwise));
}
