import type { ExportFormat } from '../../domain/imports/export-format.js';
import { mapFields, ORDER_FIELDS, type OrderField, type OrderFields } from '../../domain/imports/records.js';
import { orderIdRule } from './order-ids.js';
import type { Field, Preset, Progress } from './presets.js';
import { type Assumption, type TimeOptions, timeReader } from './times.js';
import {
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
  wordKey,
} from './values.js';

export type FieldValues = OrderFields<number> &
  Record<'cancelled_at' | 'counted_at' | 'at' | 'quantity' | 'quantity_shipped' | 'available', number> &
  Record<'order_id' | 'source_id' | 'sku' | 'type', string> &
  Record<'name' | 'note' | 'tags' | 'shipping_method' | 'location', string> &
  Record<'status' | 'fulfillment' | 'line_fulfillment', Progress> & {
    requires_shipping: boolean;
    refund: 'none' | 'requested' | 'done' | 'unknown';
  };

/** A rule gives null for a word that stands for no value. */
export type FieldRules = { [F in Field]: Rule<FieldValues[F] | null> };

export const UNKNOWN_STATUS = new Refusal(
  'is not a known status. Say what it means with --status WORD=STATUS, where STATUS is unpaid, paid, shipped or cancelled.',
);

const OWN_STATUSES: Record<string, Progress> = {
  unpaid: 'unpaid',
  paid: 'paid',
  shipped: 'shipped',
  cancelled: 'cancelled',
  canceled: 'cancelled',
};

/** How each field is read, for files and for validation alike. */
export function fieldRules(
  preset: Preset,
  options: ExportFormat & TimeOptions,
  assumed: (what: Assumption) => void,
): FieldRules {
  const readTime = timeReader(options, assumed);
  const time = optional((cell) => readTime(cell));
  const count: Rule<number> = (cell) => readWhole(cell, 0, options.decimal);
  const fulfillment = words(fulfillmentWords(preset, options), UNKNOWN_STATUS);
  const ofKind = {
    time,
    deadline: optional((cell) => readTime(cell, true)),
    decimal: optional((cell) => readDecimal(cell, options.decimal)),
    currency: optional(readCurrency),
  };
  return {
    ...mapFields<{ [F in OrderField]: (typeof ofKind)[(typeof ORDER_FIELDS)[F]] }>(
      (field) => ofKind[ORDER_FIELDS[field]],
    ),
    order_id: orderIdRule(),
    // A spreadsheet often mangles this id, and the order can still be found by its name.
    source_id: (cell) => {
      const id = readId(cell);
      return id instanceof Refusal ? null : (/^(\d+)(\.0+)?$/.exec(id)?.[1] ?? null);
    },
    sku: (cell) => (preset.rowPerLine && saysNoValue(cell) ? null : readId(cell)),
    type: (cell) => {
      const type = readId(cell);
      if (type instanceof Refusal) return type;
      return ['warehouse_hold', 'hold_released'].find((known) => wordKey(known) === wordKey(type)) ?? type;
    },
    status: words({ ...OWN_STATUSES, ...preset.statuses, ...options.statuses }, UNKNOWN_STATUS),
    fulfillment,
    line_fulfillment: fulfillment,
    refund: optional(words<FieldValues['refund']>(preset.refunds ?? {}, 'unknown')),
    cancelled_at: time,
    counted_at: time,
    at: (cell) => readTime(cell),
    quantity: count,
    quantity_shipped: count,
    available: optional((cell) => readWhole(cell, -MAX_COUNT, options.decimal)),
    requires_shipping: readYesNo,
    name: readText,
    note: readText,
    tags: (cell) => String(cell),
    shipping_method: readText,
    location: readText,
  };
}

/** Where a word is also a payment status, as Shopify's "pending" is, --status speaks of the payment alone. */
function fulfillmentWords(preset: Preset, { statuses = {} }: ExportFormat): Record<string, Progress> {
  const payments = new Set(Object.keys(preset.statuses ?? {}).map(wordKey));
  const given = Object.entries(statuses).filter(([word]) => !payments.has(wordKey(word)));
  return { ...preset.fulfillments, ...Object.fromEntries(given) };
}

function optional<T>(rule: Rule<T>): Rule<T | null> {
  return (cell) => {
    const value = rule(cell);
    return value instanceof Refusal && saysNoValue(cell) ? null : value;
  };
}

function words<T>(meanings: Record<string, T>, otherwise: T | Refusal): Rule<T> {
  const known = new Map(Object.entries(meanings).map(([word, meaning]) => [wordKey(word), meaning]));
  const spellings = new Map<string | number, T>();
  return (cell) => {
    if (typeof cell === 'object') return NESTED;
    const seen = spellings.get(cell);
    if (seen !== undefined) return seen;
    const word = String(cell).trim();
    // WooCommerce's database puts "wc-" before each status.
    const meaning = known.get(wordKey(word)) ?? known.get(wordKey(word.replace(/^wc-/i, '')));
    if (meaning === undefined) return otherwise;
    if (spellings.size < 1000) spellings.set(cell, meaning);
    return meaning;
  };
}
