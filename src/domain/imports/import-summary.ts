import { z } from 'zod';
import { plural } from '../common/text.js';
import type { Shop } from '../shops/shop.js';
import { ExportReading } from './export-format.js';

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

export const ImportSummary = z.object({
  ...ExportReading.shape,
  ...MergeCounts.shape,
  exported_at: z.string(),
  dry_run: z.boolean(),
  missing_evidence: z.array(z.string()).describe('What is still not loaded, and how to add it.'),
});
export type ImportSummary = z.infer<typeof ImportSummary>;

export function mergeNotes(
  { outdated, absent, no_payment_time, unknown_orders }: MergeCounts,
  shop: Shop,
  seemsOlder: boolean,
): string[] {
  const why = seemsOlder
    ? 'the file seems to be an older export. So it makes the data no fresher, and does not count as complete'
    : 'a later state is stored';
  const notes = [
    outdated > 0 &&
      `Left ${plural(outdated, 'record')} as stored, because ${why}. If the file is newer, say so with --exported-at.`,
    absent > 0 &&
      `Set aside ${plural(absent, 'paid order')} that the newest file of all open orders does not name, until a later file does.`,
    unknown_orders > 0 &&
      `No stored order matches ${plural(unknown_orders, 'order id')} in this file. The rows are kept, but show nowhere until one does. Check that both files spell ids alike, a leading # included.`,
    no_payment_time > 0 &&
      !shop.use_order_time &&
      `${plural(no_payment_time, 'paid order')} cannot be judged without a payment time. To count from the order's time: shipwatch shop set ${shop.id} --use-order-time`,
  ];
  return notes.filter((note) => note !== false);
}

const EVIDENCE = [
  {
    kind: 'items',
    lack: 'No items are loaded, so stock cannot be matched to orders',
    columns: 'order_id, sku, quantity',
  },
  { kind: 'stock', lack: 'No stock is loaded, so a shortage would not show', columns: 'sku, available' },
  { kind: 'events', lack: 'No events are loaded, so a hold would not show', columns: 'order_id, type, at' },
] as const;

export function missingEvidence(shop: Shop): string[] {
  return EVIDENCE.filter(({ kind }) => shop[`${kind}_as_of`] === null).map(
    ({ kind, lack, columns }) =>
      `${lack}. Add a file with ${columns}: shipwatch import FILE --shop ${shop.id} --kind ${kind}`,
  );
}
