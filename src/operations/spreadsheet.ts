import Papa from 'papaparse';
import type { Download } from '../contract/endpoint.js';
import { ReasonError } from '../domain/common/reasons.js';

/** A `time` is in ISO 8601, with the shop's offset. */
export type Cell = string | number | { time: string } | null;

export const timeCell = (time: string | null): Cell => (time === null ? null : { time });

export interface SheetFormat {
  format: 'csv' | 'xlsx';
  local_times?: boolean;
}

/** A spreadsheet's dates have no zone, so they are given as the shop's clock showed them. */
const onTheClock = (time: string): string => time.slice(0, 19);

/** Excel calls a workbook damaged if a cell holds more. */
const LONGEST_CELL = 32_767;

function fitted(text: string): string {
  const mark = `… (cut from ${text.length} characters)`;
  if (text.length <= LONGEST_CELL) return text;
  return text.slice(0, LONGEST_CELL - mark.length).replace(/[\uD800-\uDBFF]$/, '') + mark;
}

function xlsxCellOf(cell: Cell) {
  if (typeof cell === 'string') return { value: fitted(cell), type: String, format: '@' };
  if (cell === null || typeof cell === 'number') return cell;
  return { value: new Date(`${onTheClock(cell.time)}Z`), type: Date, format: 'yyyy-mm-dd hh:mm' };
}

/** Wide enough for a date, which a narrow column would show as ####. */
const COLUMN_WIDTH = 18;

/** In both formats a cell that starts like a formula stays text. */
export async function spreadsheetOf(
  name: string,
  { format, local_times }: SheetFormat,
  rows: Cell[][],
): Promise<Download> {
  if (format === 'csv') {
    const timeOf = (time: string): string => (local_times ? onTheClock(time).replace('T', ' ') : time);
    const plain = rows.map((row) => row.map((cell) => (cell instanceof Object ? timeOf(cell.time) : cell)));
    // The byte order mark is how Excel knows that it is UTF-8.
    const csv = `\uFEFF${Papa.unparse(plain, { escapeFormulae: /^\s*[=+\-@]|^[\t\r]/ })}\r\n`;
    return { name: `${name}.csv`, type: 'text/csv; charset=utf-8', bytes: Buffer.from(csv) };
  }
  const { default: writeXlsx } = await import('write-excel-file/node');
  const options = { stickyRowsCount: 1, columns: rows[0]?.map(() => ({ width: COLUMN_WIDTH })) };
  return {
    name: `${name}.xlsx`,
    type: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
    bytes: new Uint8Array(
      await writeXlsx(
        rows.map((row) => row.map(xlsxCellOf)),
        options,
      ).toBuffer(),
    ),
  };
}

export const MAX_FILE_ROWS = 10_000;

/** To be asked before the rows are read, so that the refusal is quick. */
export function requireRoomInFile(count: number): void {
  if (count > MAX_FILE_ROWS)
    throw new ReasonError('TOO_LARGE', { code: 'too_many_rows', count, limit: MAX_FILE_ROWS });
}

/** A header, and a row for each item. */
export function tableFile<Item>(
  name: string,
  format: SheetFormat,
  columns: Record<string, (item: Item) => Cell>,
  items: Item[],
): Promise<Download> {
  const rows = items.map((item) => Object.values(columns).map((cell) => cell(item)));
  return spreadsheetOf(name, format, [Object.keys(columns), ...rows]);
}
