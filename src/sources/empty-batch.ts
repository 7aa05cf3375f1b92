import type { RowBatch } from '../domain/imports/records.js';

export function emptyBatch(): RowBatch {
  return { orders: [], lines: [], stock: [], events: [] };
}
