import type { ExportFormat } from '../../domain/imports/export-format.js';
import { type Layout, layOut, recognise } from './layout.js';
import { ownPreset } from './presets.js';
import { isBlank, MAX_TITLE_ROWS, type Row, type Table } from './table.js';

/** JSON records may leave keys out, so this many are read before the layout is chosen. */
const RECORDS_FOR_KEYS = 5000;

export interface Start {
  layout: Layout;
  titleRows: number;
  /** The data rows that were read along with the header. */
  rows: Row[];
}

/** Reads a table up to its first data row. Null if it has no known header; `tried` then gains what it has instead. */
export function findStart(
  { keys }: Table,
  chunks: AsyncIterator<Row[]>,
  options: ExportFormat,
  tried: string[][],
): Promise<Start | null> {
  return keys ? fromKeys(keys, chunks, options, tried) : findHeader(chunks, options, tried);
}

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
  const preset = rows.length === 0 ? ownPreset(options.kind ?? 'orders') : recognise(keys, options);
  tried.push(keys);
  return preset ? { layout: layOut(preset, keys, options), titleRows: 0, rows } : null;
}
