import type { ExportFormat } from '../../domain/imports/export-format.js';
import { type Layout, layOut } from './layout.js';
import { openTables } from './open-tables.js';
import { ownPreset } from './presets.js';
import { mappingOf, noHeader, recognise } from './recognise.js';
import { isBlank, MAX_TITLE_ROWS, type Row, type Table } from './table.js';

/** JSON records may leave keys out, so this many are read before the layout is chosen. */
const RECORDS_FOR_KEYS = 5000;

interface Start {
  layout: Layout;
  titleRows: number;
  /** The data rows that were read along with the header. */
  rows: Row[];
}

export interface OpenTable extends Omit<Start, 'rows'> {
  table: Table;
  /** Its data rows. */
  chunks: AsyncIterable<Row[]>;
}

/** Hands over the file's first table that has a known header, and closes the file afterwards. */
export async function withTable<T>(
  path: string,
  options: ExportFormat,
  work: (open: OpenTable) => Promise<T>,
): Promise<T> {
  const tried: string[][] = [];
  for await (const table of openTables(path, options)) {
    const rest = table.chunks[Symbol.asyncIterator]();
    try {
      const start = await (table.keys
        ? fromKeys(table.keys, rest, options, tried)
        : findHeader(rest, options, tried));
      if (start) return await work({ ...start, table, chunks: joined(start.rows, rest) });
    } finally {
      await rest.return?.();
    }
  }
  throw noHeader(tried, options);
}

async function* joined(first: Row[], rest: AsyncIterator<Row[]>): AsyncGenerator<Row[]> {
  for (let rows: Row[] | undefined = first; rows; rows = (await rest.next()).value) yield rows;
}

/** Null if the table has no known header; `tried` then gains what it has instead. */
async function findHeader(
  chunks: AsyncIterator<Row[]>,
  options: ExportFormat,
  tried: string[][],
): Promise<Start | null> {
  let titleRows = 0;
  for (let next = await chunks.next(); !next.done; next = await chunks.next()) {
    for (const [index, { cells }] of next.value.entries()) {
      if (cells.every(isBlank)) continue;
      const header = Array.from(cells, (cell) => String(cell ?? '').trim());
      const preset = recognise(header, options);
      if (preset)
        return { layout: layOut(preset, header, options), titleRows, rows: next.value.slice(index + 1) };
      tried.push(header);
      if (++titleRows > MAX_TITLE_ROWS) return null;
    }
  }
  return null;
}

async function fromKeys(
  keys: string[],
  chunks: AsyncIterator<Row[]>,
  options: ExportFormat,
  tried: string[][],
): Promise<Start | null> {
  const rows: Row[] = [];
  while (rows.length < RECORDS_FOR_KEYS) {
    const next = await chunks.next();
    if (next.done) break;
    for (const row of next.value) rows.push(row);
  }
  const ofNoRecords = { name: null, mapping: mappingOf(ownPreset(options.kind ?? 'orders'), options) };
  const preset = rows.length === 0 ? ofNoRecords : recognise(keys, options);
  tried.push(keys);
  return preset ? { layout: layOut(preset, keys, options), titleRows: 0, rows } : null;
}
