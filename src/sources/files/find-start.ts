import type { ExportFormat } from '../../domain/imports/export-format.js';
import type { Field } from '../../domain/imports/fields.js';
import { type FileRefused, refuseFile } from '../../domain/imports/refusal.js';
import { type Layout, layOut } from './layout.js';
import { openTables } from './open-tables.js';
import { ownPreset } from './presets.js';
import { mappingOf, noHeader, recognise } from './recognise.js';
import { isBlank, MAX_TITLE_ROWS, type Row, type Table } from './table.js';
import { meaningFinder, wordKey } from './words.js';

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

/** A sheet that has no header of the kind that is read, with its first rows. */
interface OtherSheet {
  name?: string;
  rows: string[][];
}

/**
 * Each table that has a known header, and holds the same kind of record as the first. `otherSheets` gains the names of
 * the rest.
 */
export async function* knownTables(
  path: string,
  given: ExportFormat,
  otherSheets: string[] = [],
): AsyncGenerator<OpenTable> {
  const others: OtherSheet[] = [];
  let first: { layout: Layout; sheet: string } | undefined;
  const unlikeFirst = (sheet = ''): FileRefused =>
    refuseFile({ code: 'unlike_sheet', sheet, first: first?.sheet ?? '' });
  for await (const table of openTables(path, given)) {
    const options = { ...given, kind: first?.layout.mapping.kind ?? given.kind };
    const rest = table.chunks[Symbol.asyncIterator]();
    const tried: string[][] = [];
    try {
      const start = await (table.keys
        ? fromKeys(table.keys, rest, options, tried)
        : findHeader(rest, options, tried));
      if (!start) {
        others.push({ name: table.sheet, rows: tried });
        continue;
      }
      first ??= { layout: start.layout, sheet: table.sheet ?? '' };
      if (start.layout.name !== first.layout.name) throw unlikeFirst(table.sheet);
      yield { ...start, table, chunks: joined(start.rows, rest) };
    } finally {
      await rest.return?.();
    }
  }
  if (!first)
    throw noHeader(
      others.flatMap(({ rows }) => rows),
      given,
    );
  for (const { name = '', rows } of others) {
    if (seemsToHoldOrders(rows, first.layout)) throw unlikeFirst(name);
    if (rows.length > 0) otherSheets.push(name);
  }
}

/** Whether a row has a part of this layout's header, or is an order in its columns. */
function seemsToHoldOrders(rows: string[][], { header, columns, mapping }: Layout): boolean {
  if (mapping.kind !== 'orders') return false;
  const meaningOf = meaningFinder({ ...mapping.statuses, '*': undefined });
  return rows.some((cells) => {
    const names = (field: Field): boolean =>
      columns.has(field) && cells.map(wordKey).includes(wordKey(header[columns.get(field) ?? -1] ?? ''));
    const cell = (field: Field): string => cells[columns.get(field) ?? -1] ?? '';
    const hasDigits = (field: Field): boolean => /\d/.test(cell(field));
    const isOrder =
      hasDigits('order_id') &&
      (hasDigits('paid_at') || hasDigits('created_at')) &&
      (!columns.has('status') || meaningOf(cell('status')) !== undefined);
    return isOrder || (names('order_id') && (names('status') || names('paid_at')));
  });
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
