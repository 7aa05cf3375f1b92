import type { RowBatch } from '../../domain/imports/records.js';

/** Adds a SKU's stock once. Where variants share a SKU, the lowest count shows a shortage in any of them. */
export function addStock(batch: RowBatch, sku: string, available: number): void {
  const known = batch.stock.find((row) => row.sku === sku);
  if (known) known.available = Math.min(known.available, available);
  else batch.stock.push({ sku, available, net_of_orders: true, counted_at: null });
}
