// The one mapping language. A preset is written in it, and so is whatever a person says about a file.

import { z } from 'zod';
import { TimeZone } from '../common/time.js';
import { OrderStatus, RecordKind, StatedCause, Terms } from './records.js';

/**
 * What a status word can mean. `by_dates` leaves it to the times of payment and shipping. `awaits_payment` is unpaid,
 * and not to be shipped whatever its payment method.
 */
export const Meaning = z.enum([
  ...OrderStatus.options,
  'partial',
  'preorder',
  'pickup',
  ...Terms.options,
  'by_dates',
  'awaits_payment',
]);
export type Meaning = z.infer<typeof Meaning>;

export const RefundState = z.enum(['none', 'requested', 'done']);
export type RefundState = z.infer<typeof RefundState>;

export const MarkName = z.enum([
  ...Meaning.options,
  'no_shipping',
  'archived',
  ...StatedCause.options,
  'skip',
]);
export type MarkName = z.infer<typeof MarkName>;

const Name = z.string().min(1);

export const Mark = z.strictObject({
  as: MarkName,
  when: z
    .record(Name, z.array(z.string()).min(1))
    .refine((when) => Object.keys(when).length > 0, 'must name a column')
    .describe('Each of these columns or fields holds one of its words.'),
  optional: z.boolean().optional().describe('A file may lack these columns.'),
});
export type Mark = z.infer<typeof Mark>;

/** What a person may say about an export, where the file itself does not tell. */
export const ExportFormat = z.strictObject({
  kind: RecordKind.optional().describe('What the rows are. By default, told from the headers.'),
  preset: Name.optional().describe('Which platform wrote it, or none. By default, told from the headers.'),
  map: z
    .record(Name, z.union([Name, z.array(Name)]))
    .optional()
    .describe('Field to column. Of a list, the first that the file has is read, if it has any.'),
  statuses: z.record(z.string(), Meaning).optional().describe('Status word to meaning. * is any text.'),
  fulfillments: z.record(z.string(), Meaning).optional().describe('The same for the fulfilment column.'),
  refunds: z.record(z.string(), RefundState).optional(),
  marks: z.array(Mark).max(100).optional(),
  encoding: Name.optional().describe('Such as gbk or windows-1252. By default, UTF-8.'),
  date_order: z.enum(['dmy', 'mdy']).optional().describe('How to read 01/02/2026.'),
  decimal: z.enum(['.', ',']).optional().describe('The decimal mark, which settles 1.234 and 1,234.'),
  file_tz: TimeZone.optional().describe("The zone of times with no offset. By default, the shop's."),
  ask_zone: z.boolean().optional().describe("The times may be in UTC or in the shop's zone, so ask which."),
  trust_dates: z.boolean().optional().describe('Load the file, though many of its dates seem not to fit.'),
  unquoted: z.boolean().optional().describe('The file never quotes a cell, so a quote in it is text.'),
  sku_separator: Name.optional().describe(
    "What stands between an order's SKUs, where one cell has them all.",
  ),
  paid_when_ordered: z.boolean().optional().describe("With no payment column, count from the order's time."),
  paid_when_blank: z.boolean().optional().describe('The same for a paid order whose payment cell is empty.'),
  status_tells_cancelled: z.boolean().optional().describe('cancelled_at says only when, and not whether.'),
  row_per_line: z.boolean().optional().describe('Rows are lines even where they have no SKU.'),
  first_row_only: z.boolean().optional().describe("An order's own columns are filled on its first row only."),
  open_orders_only: z.boolean().optional().describe('The export drops an order once it ships.'),
  net_of_orders: z.boolean().optional().describe('Paid orders are already taken off the stock.'),
});
export type ExportFormat = z.infer<typeof ExportFormat>;

/** Lays one mapping over another. Its words and marks come first, since the first that fits wins. */
export function layOver(base: ExportFormat, over: ExportFormat): ExportFormat {
  const given = Object.entries(over).filter(([, value]) => value !== undefined);
  return {
    ...base,
    ...Object.fromEntries(given),
    map: { ...base.map, ...over.map },
    statuses: { ...over.statuses, ...base.statuses, ...over.statuses },
    fulfillments: { ...over.fulfillments, ...base.fulfillments, ...over.fulfillments },
    refunds: { ...over.refunds, ...base.refunds, ...over.refunds },
    marks: [...(over.marks ?? []), ...(base.marks ?? [])],
  };
}

/** The status words that one mapping gives another meaning than the other does. */
export function wordsChanged(before: ExportFormat, now: ExportFormat): string[] {
  return (['statuses', 'fulfillments'] as const).flatMap((table) =>
    Object.keys({ ...before[table], ...now[table] }).filter(
      (word) => before[table]?.[word] !== now[table]?.[word],
    ),
  );
}
