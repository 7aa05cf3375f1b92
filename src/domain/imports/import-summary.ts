import { z } from 'zod';
import { RecordKind } from './records.js';
import { Remark } from './remarks.js';

/** How an export was read. */
export const ExportReading = z.object({
  kind: RecordKind,
  preset: z.string().nullable(),
  /** An ignored column has no example, as it may hold names or addresses. */
  columns: z.array(
    z.object({ column: z.string(), field: z.string().nullable(), example: z.string().nullable() }),
  ),
  /** The export drops an order once it ships, and never says so. */
  open_orders_only: z.boolean(),
  /** Data rows, the skipped ones included. */
  read: z.number().int(),
  skipped: z.number().int(),
  remarks: z.array(Remark).describe('The notes, as codes.'),
});
export type ExportReading = z.infer<typeof ExportReading>;

export const MergeCounts = z.object({
  created: z.int(),
  updated: z.int(),
  unchanged: z.int(),
  outdated: z.int().describe('Left as stored, because the store knows a later state.'),
  absent: z.int().describe('Paid orders set aside, because a complete file does not name them.'),
  no_payment_time: z.int(),
  unknown_orders: z.int().describe('Order ids of items or events that match no stored order.'),
});
export type MergeCounts = z.infer<typeof MergeCounts>;

export const LoggedCounts = MergeCounts.pick({ created: true, updated: true, absent: true }).extend({
  read: z.int(),
});
export type LoggedCounts = z.infer<typeof LoggedCounts>;

export const ImportEntry = z.object({
  import_id: z.string(),
  kind: RecordKind,
  file_name: z.string().nullable(),
  loaded_at: z.string(),
  counts: LoggedCounts.nullable(),
  undone_at: z.string().nullable(),
  can_undo: z
    .boolean()
    .describe('True for the import that an undo would take back, and those dropped together with it.'),
});
export type ImportEntry = z.infer<typeof ImportEntry>;

export const ImportSummary = z.object({
  ...ExportReading.shape,
  ...MergeCounts.shape,
  tickets_resolved: z.int(),
  unusual: z.boolean().describe('It sets aside most open orders, or resolves most open tickets.'),
  notes: z.array(z.string()),
  exported_at: z.string(),
  needs_date: z
    .boolean()
    .describe('It was given no date and holds nothing recent, so it is dated by its own contents.'),
  has_local_times: z
    .boolean()
    .describe("Some of its times have no offset, and were read in the shop's zone."),
  dry_run: z.boolean().describe('Nothing was stored.'),
  missing_evidence: z.array(z.string()).describe('What is still not loaded, and how to add it.'),
});
export type ImportSummary = z.infer<typeof ImportSummary>;

export const FileSample = z.object({
  columns: z.array(
    z.object({ column: z.string(), values: z.array(z.string()), has_empty: z.boolean().optional() }),
  ),
});
export type FileSample = z.infer<typeof FileSample>;

export const UndoSummary = ImportEntry.omit({ undone_at: true, can_undo: true }).extend({
  removed: z.int().describe('Rows that it had made.'),
  restored: z.int().describe('Rows that it had changed or replaced.'),
  kept: z.int().describe('Orders that it had made and that a ticket or report names. They are set aside.'),
  orders_as_of: z.string().nullable(),
  along_with: z
    .array(z.string())
    .describe('The files that were dropped together with it, and are taken back too.'),
});
export type UndoSummary = z.infer<typeof UndoSummary>;

/** How much is open in a shop. */
export interface OpenCounts {
  orders: number;
  tickets: number;
}

/** Of fewer, any share can be chance. */
const FEWEST_UNUSUAL = 3;

/** Most of what was open is an unusual share, and so is any at all for a file with no rows. */
export function unusualShares(read: number, before: OpenCounts, ended: OpenCounts): Remark[] {
  const shares = [
    { code: 'many_set_aside', count: ended.orders, of: before.orders },
    { code: 'many_resolved', count: ended.tickets, of: before.tickets },
  ] as const;
  return shares.filter(({ count, of }) =>
    read === 0 ? count > 0 : count >= FEWEST_UNUSUAL && count > of / 2,
  );
}

export function mergeRemarks(counts: MergeCounts, seemsOlder: boolean, unjudged: number): Remark[] {
  const remarks = [
    { code: seemsOlder ? 'older_export' : 'outdated', count: counts.outdated },
    { code: 'set_aside', count: counts.absent },
    { code: 'unknown_orders', count: counts.unknown_orders },
    { code: 'not_judged', count: unjudged },
  ] as const;
  return remarks.filter(({ count }) => count > 0);
}

export function missingEvidence(
  shop: Record<'items_as_of' | 'stock_as_of' | 'events_as_of', unknown>,
): Remark[] {
  const kinds = ['items', 'stock', 'events'] as const;
  return kinds.filter((kind) => shop[`${kind}_as_of`] === null).map((kind) => ({ code: `no_${kind}` }));
}
