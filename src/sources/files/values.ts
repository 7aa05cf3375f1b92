import { MAX_ID_LENGTH } from '../../domain/common/text.js';
import type { Cell } from './table.js';

/** Why a value cannot be read, worded to follow the value. Returned, not thrown, as a file may hold a million. */
export class Refusal {
  constructor(readonly reason: string) {}
}

export type Rule<T> = (cell: Cell) => T | Refusal;

export const NESTED = new Refusal('is a list or an object. Give one plain value.');
export const MAX_COUNT = 1_000_000_000;
const MAX_TEXT_LENGTH = 2000;
const NO_VALUE = /^(null|none|n\/?a|nat|\\N|-+|0000-00-00( 00:00:00)?|not stocked)$/i;
const SHEET_ERROR = /^#(N\/A|REF!|VALUE!|NAME\?|DIV\/0!|NUM!|NULL!|FORMULA!)$/;

export function quote(cell: Cell): string {
  if (typeof cell === 'object') return 'the value';
  const text = String(cell);
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

/** A header or status word without its case, spacing and punctuation. */
export function wordKey(word: string): string {
  const plain = word.normalize('NFKC').toLowerCase();
  return plain.replace(/[\s_\-,"=\u200b\ufeff]/g, '') || plain;
}

/** Whether a cell holds one of the words that exports write for a missing time or number. */
export function saysNoValue(cell: Cell): boolean {
  return typeof cell === 'string' && NO_VALUE.test(cell.trim());
}

export function readText(cell: Cell): string | Refusal {
  if (typeof cell === 'object') return NESTED;
  const text = String(cell).trim();
  if (/[\0\p{Surrogate}]/u.test(text)) return new Refusal('holds a NUL or a broken character. Remove it.');
  if (text.length > MAX_TEXT_LENGTH) return new Refusal(`is over ${MAX_TEXT_LENGTH} characters. Shorten it.`);
  return text;
}

export const LOST_DIGITS = new Refusal(
  'is an id that was stored as a number, and has lost digits. Export the file again, and either leave it unopened or keep this column as text.',
);

export function readId(cell: Cell): string | Refusal {
  if (typeof cell === 'object') return NESTED;
  // A spreadsheet keeps 15 digits.
  if (typeof cell === 'number') return Math.abs(cell) < 1e15 ? String(cell) : LOST_DIGITS;
  if (cell.length <= MAX_ID_LENGTH && /^[\w#-]+$/.test(cell)) return cell;
  // An accent can be saved as one character or two, and an id must match itself either way.
  const id = unguard(cell.trim()).normalize();
  if (id === '') return new Refusal('is empty. Fill it in, or remove the row.');
  if (id.length > MAX_ID_LENGTH) return new Refusal(`is over ${MAX_ID_LENGTH} characters. Is this the id?`);
  if (/^\d([.,]\d+)?E\+\d+$/i.test(id)) return LOST_DIGITS;
  if (SHEET_ERROR.test(id)) return new Refusal('is a formula with no result. Put the id in its place.');
  if (/[\p{Cc}\p{Surrogate}]/u.test(id)) return new Refusal('holds a control character. Remove it.');
  return id;
}

/** Exports guard long ids from spreadsheets as ="…" or '…, and a space after the separator leaves quotes on. */
function unguard(id: string): string {
  if (id[0] !== '=' && id[0] !== "'" && id[0] !== '"') return id;
  const match = /^(?:=?"([^"]*)"|'(\d+))$/.exec(id);
  return (match?.[1] ?? match?.[2] ?? id).trim();
}

export function readCurrency(cell: Cell): string | Refusal {
  if (typeof cell === 'string' && /^[A-Z]{3}$/.test(cell)) return cell;
  const code = typeof cell === 'string' ? cell.trim() : '';
  return /^[a-z]{3}$/i.test(code)
    ? code.toUpperCase()
    : new Refusal('is no currency code. Give one such as USD.');
}

export function readYesNo(cell: Cell): boolean | Refusal {
  const word = String(cell).trim().toLowerCase();
  if (word === 'true' || word === '1') return true;
  return word === 'false' || word === '0' ? false : new Refusal('is neither true nor false.');
}

const NOT_A_NUMBER = new Refusal(
  'is not a number. Write it like 1234.50, and check --decimal if you gave it.',
);
const WRITTEN_WITH = {
  '.': /^(-?)(\d+|[1-9]\d{0,2}(?:[, ']\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?$/,
  ',': /^(-?)(\d+|[1-9]\d{0,2}(?:[. ']\d{3})+)(?:,(\d+))?$/,
};

/** A plain decimal, such as `1234.50`. */
export function readDecimal(cell: Cell, mark?: '.' | ','): string | Refusal {
  if (typeof cell === 'object') return NESTED;
  if (typeof cell === 'number') return Math.abs(cell) < 1e14 ? String(Number(cell.toFixed(6))) : NOT_A_NUMBER;
  if (mark !== ',' && /^\d{1,14}(\.\d\d?)?$/.test(cell)) return cell;
  const text = cell
    .normalize('NFKC')
    .replace(/(?:R|US)?\p{Sc}|元/u, '')
    .replace('−', '-')
    .trim();
  if (/^-?\d(\.\d+)?e[+-]?\d+$/i.test(text)) return readDecimal(Number(text));
  const [first, second] = (mark ? [mark] : (['.', ','] as const)).flatMap((one) => {
    const [, sign, whole, fraction] = WRITTEN_WITH[one].exec(text) ?? [];
    return whole ? [`${sign}${whole.replace(/\D/g, '')}${fraction ? `.${fraction}` : ''}`] : [];
  });
  if (first === undefined || first.length > 30 || Math.abs(Number(first)) >= 1e14) return NOT_A_NUMBER;
  if (second === undefined || second === first) return first;
  return new Refusal(`could be ${first} or ${second}. Give the decimal mark with --decimal . or --decimal ,`);
}

export function readWhole(cell: Cell, least: number, mark?: '.' | ','): number | Refusal {
  const decimal = readDecimal(cell, mark);
  if (decimal instanceof Refusal && decimal !== NOT_A_NUMBER) return decimal;
  const count = Number(decimal);
  if (Number.isInteger(count) && count >= least && count <= MAX_COUNT) return count;
  return new Refusal(`is not a whole number from ${least} to ${MAX_COUNT}. Correct it.`);
}
