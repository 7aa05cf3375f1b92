/** What a reading counts, and the sentence that reports each count. */
const NOTES = {
  title: 'Rows above the header, left out',
  totals: 'Rows of totals, skipped',
  repeat: 'Rows that repeat the order above them, skipped',
  no_sku: 'Lines with no SKU, which cannot be matched to stock',
  no_quantity: 'Lines with an empty quantity, counted as 1',
  untracked: 'Rows with no stock count, skipped, as untracked stock is no evidence',
  no_payment_time: 'Paid orders with no payment time, kept without one',
  future_payment:
    "Orders paid in the future, which cannot be late (check the shop's time zone, and any --date-order)",
  mixed_amounts: 'Orders whose rows give different amounts, kept without an amount',
  unknown_refund: 'Rows with an unknown refund status, read as no refund',
  refund_on_item:
    'Lines with a requested refund, which shows only in an export with order status and payment time',
  bad_history: 'Values of shipped_at, deliver_by, delivered_at or fulfiller that could not be read, left out',
  date_only: 'Dates with no time, read as the start of the day (its end for ship_by and deliver_by)',
  repeated_time: 'Times in an hour that came twice as the clocks went back, read as the later one',
  skipped_time: 'Times in an hour that the clocks skipped, moved forward by that gap',
};

export type Note = keyof typeof NOTES;

export function describeNotes(counts: Map<Note, number>): string[] {
  return [...counts].map(([note, count]) => `${NOTES[note]}: ${count}.`);
}
