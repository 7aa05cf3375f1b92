// Rows that are no record: totals, descriptions of the columns, and what a stray quote has run together.

import type { ValueField } from '../../domain/imports/fields.js';
import { refuseFile } from '../../domain/imports/refusal.js';
import type { RemarkCode } from '../../domain/imports/remarks.js';
import type { ValueFault } from '../../domain/imports/value-faults.js';
import { isWordFor } from '../shared-words.js';
import { neededFields } from './presets.js';
import type { RowReader } from './row-reader.js';
import { type Cell, isBlank, lineBreaks, type Table } from './table.js';

const isTotal = isWordFor('total');
const DATED: ValueField[] = ['paid_at', 'created_at', 'shipped_at', 'ship_by'];
const OF_A_RECORD: ValueField[] = [...DATED, 'status', 'sku', 'name', 'at'];

function isTotals(reader: RowReader): boolean {
  // An order may itself be called "Total", but then its row is complete.
  const { mapping, columns } = reader.layout;
  const isIncomplete =
    mapping.kind === 'orders'
      ? reader.cell('status') === undefined || reader.cell('order_id') === undefined
      : mapping.kind === 'stock' ||
        [...columns.keys()].some(
          (field) => reader.cell(field) === undefined && neededFields(mapping).includes(field),
        );
  const first = isIncomplete && reader.row.cells.find((cell) => !isBlank(cell));
  // A later line of an order may begin with its product's name.
  return typeof first === 'string' && first !== reader.cell('name') && isTotal(first);
}

const isProse = (cell: Cell | undefined): boolean =>
  typeof cell === 'string' && !/\d/.test(cell) && /\p{L} \p{L}|\p{Script=Han}{3}/u.test(cell);

/** Right under the header, with a phrase where the id and every date would be. */
function describesColumns(reader: RowReader): boolean {
  if (reader.readInTable > 1 || reader.unit === 'record') return false;
  const dates = DATED.flatMap((field) => reader.cell(field) ?? []);
  return isProse(reader.cell('order_id')) && dates.length > 0 && dates.every(isProse);
}

/** As where two exports have been joined. */
function repeatsHeader({ layout: { header }, row: { cells } }: RowReader): boolean {
  return (
    cells[1] === header[1] &&
    header.every((name, at) => typeof cells[at] === 'string' && cells[at].trim() === name)
  );
}

/** Words, and not an id such as "PO 1234". */
const isSentence = (cell: Cell | undefined): boolean =>
  typeof cell === 'string' &&
  !/^[\w#-]*$/.test(cell) &&
  /\p{L}[^\s:：]*[ :：]+\S|\p{Script=Han}{3}/u.test(cell.slice(0, 200).trim()) &&
  !/^\s*[^\s:：]{1,8} ?#?[\d-]+\s*$/.test(cell);

/** A few words, such as "Exported by Ann", with nothing of an order beside them. */
function isFooter(reader: RowReader): boolean {
  const { row, layout, unit } = reader;
  const id = reader.cell('order_id');
  if (unit === 'record' || layout.mapping.kind === 'stock' || (id !== undefined && !isSentence(id)))
    return false;
  const filled = row.cells.filter((cell) => !isBlank(cell));
  if (filled.length > Math.min(3, layout.header.length / 2) || !filled.some(isSentence)) return false;
  // A file that is cut short may end in the first words of an order.
  if (row.isUnended && id === undefined && !/[:：]/.test(String(filled[0]))) return false;
  return !OF_A_RECORD.some((field) => reader.canRead(field));
}

/** Why the row is to be skipped, if it is. */
export function oddRow(reader: RowReader): RemarkCode | undefined {
  if (isTotals(reader)) return 'totals';
  if (repeatsHeader(reader) || describesColumns(reader)) return 'descriptions';
  return isFooter(reader) ? 'footer' : undefined;
}

const hasLines = (cell: Cell): cell is string => typeof cell === 'string' && cell.includes('\n');

/** A cell of several lines whose last line, with the cells after it, is a whole row with an id like this row's. */
function swallowedLines({ row: { cells }, layout }: RowReader, delimiter: string): number {
  if (!cells.some(hasLines)) return 0;
  const idColumn = layout.columns.get('order_id') ?? layout.columns.get('sku') ?? 0;
  for (const [at, cell] of cells.entries()) {
    if (!hasLines(cell)) continue;
    const first = [...cells.slice(0, at), ...cell.slice(0, cell.indexOf('\n')).split(delimiter)];
    const last = [...cell.slice(cell.lastIndexOf('\n') + 1).split(delimiter), ...cells.slice(at + 1)];
    const [id = '', otherId = ''] = [first, last].map((each) => String(each[idColumn] ?? '').trim());
    const isAlike = /^\S*\d\S*$/.test(otherId) && Math.abs(id.length - otherId.length) <= 2;
    if (isAlike && first.length === layout.header.length && last.length === first.length)
      return lineBreaks(cell);
  }
  return 0;
}

/** What is wrong with the shape of a line of text, if anything. */
export function shapeFault(reader: RowReader, { ragged, delimiter }: Table): ValueFault | undefined {
  const { cells, position, isUnended } = reader.row;
  const { header } = reader.layout;
  const swallowed =
    delimiter && reader.options.unquoted === undefined ? swallowedLines(reader, delimiter) : 0;
  if (swallowed > 0) return { code: 'swallows_lines', last: position + swallowed };
  if (cells.length === header.length) return undefined;
  const width = header.findLastIndex((name) => name !== '') + 1;
  const isShort = cells.length < width && (!ragged || isUnended);
  if (isShort && isUnended) throw refuseFile({ code: 'ends_early', line: position });
  return isShort || !cells.slice(header.length).every(isBlank)
    ? { code: 'wrong_width', cells: cells.length, width }
    : undefined;
}
