// A file's dates are all written one way, so one such as 13/12/2026 settles how to read 01/02/2026.

import type { Field } from '../../domain/imports/fields.js';
import type { DateAt } from '../../domain/imports/file-faults.js';
import { FIELD_NAMES, isTimeField } from '../../domain/imports/records.js';
import { refuseFile } from '../../domain/imports/refusal.js';
import { type DateOrder, hasYearLast, orderProvenBy } from './days.js';
import type { OpenTable } from './find-start.js';
import type { Layout } from './layout.js';
import type { Row } from './table.js';

export const DATE_FIELDS: Field[] = [...FIELD_NAMES.filter(isTimeField), 'counted_at', 'at'];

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

/** Reads the whole file. Undefined where no date tells; a refusal where two disagree. */
export async function proveDateOrder(
  tables: AsyncIterable<OpenTable>,
  current: Layout,
): Promise<DateOrder | undefined> {
  const proofs: Partial<Record<DateOrder, DateAt>> = {};
  for await (const { table, layout, chunks } of tables) {
    // JSON may have brought new keys since its first records.
    const columns = dateColumns(table.keys ? current : layout);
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
  }
  return proofs.dmy ? 'dmy' : proofs.mdy && 'mdy';
}
