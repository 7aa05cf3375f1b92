// A file's dates are all written one way, so one such as 13/12/2026 settles how to read 01/02/2026.

import type { Field } from '../../domain/imports/fields.js';
import { FIELD_NAMES, isTimeField } from '../../domain/imports/records.js';
import { refuseFile } from '../../domain/imports/refusal.js';
import { type DateOrder, hasYearLast, orderProvenBy } from './days.js';
import type { OpenTable } from './find-start.js';
import type { Layout } from './layout.js';
import type { Row } from './table.js';

const DATE_FIELDS: Field[] = [...FIELD_NAMES.filter(isTimeField), 'cancelled_at', 'counted_at', 'at'];

const dateColumns = ({ columns }: Layout): number[] =>
  DATE_FIELDS.flatMap((field) => columns.get(field) ?? []);

export function needsDateOrder(rows: Row[], layout: Layout): boolean {
  return dateColumns(layout).some((column) =>
    rows.some(
      ({ cells: { [column]: cell } }) =>
        typeof cell === 'string' && cell[4] !== '-' && hasYearLast(cell.trim()),
    ),
  );
}

/** Reads the whole table. Undefined where no date tells; a refusal where two disagree. */
export async function proveDateOrder(
  { table, chunks }: OpenTable,
  layout: Layout,
): Promise<DateOrder | undefined> {
  const proofs: Partial<Record<DateOrder, { date: string; position: number }>> = {};
  const columns = dateColumns(layout);
  for await (const rows of chunks) {
    for (const { cells, position } of rows) {
      for (const date of columns.map((column) => cells[column])) {
        const order = typeof date === 'string' && orderProvenBy(date.trim());
        if (order) proofs[order] ??= { date: date.trim().slice(0, 40), position };
      }
    }
    const { dmy, mdy } = proofs;
    if (dmy && mdy) throw refuseFile({ code: 'mixed_date_orders', dmy, mdy, unit: table.unit });
  }
  return proofs.dmy ? 'dmy' : proofs.mdy && 'mdy';
}
