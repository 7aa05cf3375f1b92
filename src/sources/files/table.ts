import type { Unit } from '../../domain/imports/refusal.js';

/** A number is one that the file itself typed as a number; an object is a nested JSON value. */
export type Cell = string | number | object;

export interface Row {
  /** Counted from 1, as a person would look for it. */
  position: number;
  cells: Cell[];
  /** Set on a last line that has no line break after it. */
  isUnended?: true;
}

/** What every file format is turned into. */
export interface Table {
  unit: Unit;
  /** Set where a quote may run a cell over several lines. */
  delimiter?: string;
  /** JSON names its columns as it goes, so this list grows. Other tables have a header among their rows. */
  keys?: string[];
  /** Whether a row's empty cells at the end may be left out. */
  ragged: boolean;
  /** The day that a workbook counts its dates from. */
  serialEpoch?: number;
  /** The columns of a workbook in which a number has been shown as a date, so far. */
  dateColumns?: Set<number>;
  /** Its name, in a workbook with several. */
  sheet?: string;
  chunks: AsyncIterable<Row[]>;
}

/** How many rows may stand above the header, such as a title and export details. */
export const MAX_TITLE_ROWS = 30;

export function isBlank(cell: Cell | undefined): boolean {
  return cell === undefined || cell === '' || (typeof cell === 'string' && cell.trim() === '');
}

export function lineBreaks(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}
