// Shows a person a file's columns with some of their values, so that they can say what each one is.

import type { ExportFormat } from '../../domain/imports/export-format.js';
import type { FileSample } from '../../domain/imports/import-summary.js';
import { refuseFile } from '../../domain/imports/refusal.js';
import { openTables } from './open-tables.js';
import type { Spooled } from './spool.js';
import { type Cell, isBlank, MAX_TITLE_ROWS, type Table } from './table.js';
import { spellSerial } from './times.js';
import { excerpt } from './values.js';
import { distinctNames } from './words.js';

const ROWS_READ = 1000;
const MOST_COLUMNS = 200;
const MOST_VALUES = 5;

async function firstRows({ chunks }: Table): Promise<Cell[][]> {
  const rows: Cell[][] = [];
  for await (const chunk of chunks) {
    for (const { cells } of chunk) if (!cells.every(isBlank)) rows.push(cells);
    if (rows.length >= ROWS_READ) break;
  }
  return rows;
}

/** A title has fewer cells than the header under it. */
function headerIndex(rows: Cell[][]): number {
  const widths = rows
    .slice(0, MAX_TITLE_ROWS + 1)
    .map((cells) => cells.filter((cell) => !isBlank(cell)).length);
  const widest = Math.max(...widths);
  return widths.findIndex((width) => width >= 0.8 * widest);
}

/** It needs no known header. The values may be customers' details, so they are shown and never kept. */
export async function sampleExport({ path }: Spooled, format: ExportFormat): Promise<FileSample> {
  for await (const table of openTables(path, format)) {
    const rows = await firstRows(table);
    const header = table.keys ?? rows.splice(0, headerIndex(rows) + 1).at(-1) ?? [];
    const names = distinctNames(
      Array.from(header.slice(0, MOST_COLUMNS), (name) => String(name ?? '').trim()),
    );
    const columns = names.flatMap((column, at) => {
      const shown = rows.map(({ [at]: cell = '' }) =>
        typeof cell === 'number' && table.dateColumns?.has(at)
          ? spellSerial(cell, table.serialEpoch)
          : excerpt(cell),
      );
      const values = [...new Set(shown.flatMap((value) => value || []))].slice(0, MOST_VALUES);
      return column === '' ? [] : [{ column, values, ...(shown.includes('') && { has_empty: true }) }];
    });
    if (columns.length > 1) return { columns };
  }
  throw refuseFile({
    code: 'missing_columns',
    kind: 'orders',
    missing: [{ field: 'order_id', column: 'order_id' }],
    header: [],
  });
}
