import { MAX_ID_LENGTH } from '../../domain/common/text.js';
import type { ValueFault } from '../../domain/imports/value-faults.js';
import { isWordFor } from '../shared-words.js';
import type { Cell } from './table.js';
import { remembering } from './words.js';

/** Why a value cannot be read. Returned, not thrown, as a file may hold a million. */
export class Refusal {
  constructor(readonly fault: ValueFault) {}
}

export type Rule<T> = (cell: Cell) => T | Refusal;

export const NESTED = new Refusal({ code: 'nested' });
export const MAX_COUNT = 1_000_000_000;
const MAX_TEXT_LENGTH = 2000;
const NO_VALUE = /^(null|none|n\/?a|nat|\\N|-+|0000-00-00( 00:00:00)?|not stocked)$/i;
const SHEET_ERROR = /^#(N\/A|REF!|VALUE!|NAME\?|DIV\/0!|NUM!|NULL!|FORMULA!)$/;

/** A cell as a message shows it. Null for a nested value, which may be of any depth. */
export function excerpt(cell: Cell, most = 60): string | null {
  if (typeof cell === 'object') return null;
  const text = String(cell).trim();
  return text.length > most ? `${text.slice(0, most).replace(/\p{Surrogate}/u, '')}…` : text;
}

/** Whether a cell holds one of the words that exports write for a missing time or number. */
export function saysNoValue(cell: Cell): boolean {
  return typeof cell === 'string' && NO_VALUE.test(cell.trim());
}

export function readText(cell: Cell): string | Refusal {
  if (typeof cell === 'object') return NESTED;
  const text = String(cell).trim();
  if (/[\0\p{Surrogate}]/u.test(text)) return new Refusal({ code: 'broken_text' });
  if (text.length > MAX_TEXT_LENGTH) return new Refusal({ code: 'long_text', most: MAX_TEXT_LENGTH });
  return text;
}

export const LOST_DIGITS = new Refusal({ code: 'lost_digits' });

export function readId(cell: Cell): string | Refusal {
  if (typeof cell === 'object') return NESTED;
  // A spreadsheet keeps 15 digits.
  if (typeof cell === 'number') return Math.abs(cell) < 1e15 ? String(cell) : LOST_DIGITS;
  if (cell.length <= MAX_ID_LENGTH && /^[\w#-]+$/.test(cell)) return cell;
  // An accent can be saved as one character or two, and an id must match itself either way.
  const id = unguard(cell.trim()).normalize();
  if (id === '') return new Refusal({ code: 'empty' });
  if (id.length > MAX_ID_LENGTH) return new Refusal({ code: 'long_id', most: MAX_ID_LENGTH });
  if (/^\d([.,]\d+)?E\+\d+$/i.test(id)) return LOST_DIGITS;
  if (SHEET_ERROR.test(id)) return new Refusal({ code: 'formula' });
  if (/[\p{Cc}\p{Surrogate}]/u.test(id)) return new Refusal({ code: 'control_character' });
  return id;
}

/** Exports guard long ids from spreadsheets as ="…", '… or `…, and a space after the separator leaves quotes on. */
function unguard(id: string): string {
  const match = /^(?:=?"([^"]*)"|['`](\d[\d-]*))$/.exec(id);
  return (match?.[1] ?? match?.[2] ?? id).trim();
}

export function readCurrency(cell: Cell): string | Refusal {
  if (typeof cell === 'string' && /^[A-Z]{3}$/.test(cell)) return cell;
  const code = typeof cell === 'string' ? cell.trim() : '';
  return /^[a-z]{3}$/i.test(code) ? code.toUpperCase() : new Refusal({ code: 'not_currency' });
}

const [isTrue, isFalse] = [isWordFor('true'), isWordFor('false')];
const NOT_YES_OR_NO = new Refusal({ code: 'not_yes_or_no' });
const yesOrNo = remembering((word) => isTrue(word) || (isFalse(word) ? false : NOT_YES_OR_NO));

export const readYesNo = (cell: Cell): boolean | Refusal => yesOrNo(excerpt(cell) ?? '');

const NOT_A_NUMBER = new Refusal({ code: 'not_a_number' });
const CURRENCY = /^(?:[A-Z]{3}|Rp|RM)(?= ?-?\d)|(?<=\d ?)[A-Z]{3}$|(?:[A-Z]{1,2} ?)?\p{Sc}|元/u;
/** These have no thousandths, so their 45.000 is 45000. */
const WHOLE_CURRENCY = /^(IDR|Rp|VND|₫|JPY|KRW|₩|CLP|COP)$/;
const WRITTEN_WITH = {
  '.': /^(-?)(\d+|[1-9]\d{0,2}(?:[, ']\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?$/,
  ',': /^(-?)(\d+|[1-9]\d{0,2}(?:[. ']\d{3})+)(?:,(\d+))?$/,
};

/** A plain decimal, such as `1234.50`. */
export function readDecimal(cell: Cell, mark?: '.' | ','): string | Refusal {
  if (typeof cell === 'object') return NESTED;
  if (typeof cell === 'number') return Math.abs(cell) < 1e14 ? String(Number(cell.toFixed(6))) : NOT_A_NUMBER;
  if (mark !== ',' && /^\d{1,14}(\.\d\d?)?$/.test(cell)) return cell;
  const spelled = cell.normalize('NFKC').replace('−', '-').trim();
  const [currency = ''] = CURRENCY.exec(spelled) ?? [];
  const text = spelled.replace(currency, '').trim();
  if (WHOLE_CURRENCY.test(currency) && /^[1-9]\d{0,2}[.,]\d{3}$/.test(text)) return text.replace(/\D/, '');
  if (/^-?\d(\.\d+)?e[+-]?\d+$/i.test(text)) return readDecimal(Number(text));
  const [first, second] = (mark ? [mark] : (['.', ','] as const)).flatMap((one) => {
    const [, sign, whole, fraction] = WRITTEN_WITH[one].exec(text) ?? [];
    return whole ? [`${sign}${whole.replace(/\D/g, '')}${fraction ? `.${fraction}` : ''}`] : [];
  });
  if (first === undefined || first.length > 30 || Math.abs(Number(first)) >= 1e14) return NOT_A_NUMBER;
  if (second === undefined || second === first) return first;
  return new Refusal({ code: 'two_numbers', first, second });
}

export function readWhole(cell: Cell, least: number, mark?: '.' | ','): number | Refusal {
  const decimal = readDecimal(cell, mark);
  if (decimal instanceof Refusal && decimal !== NOT_A_NUMBER) return decimal;
  const count = Number(decimal);
  if (Number.isInteger(count) && count >= least && count <= MAX_COUNT) return count;
  return new Refusal({ code: 'not_whole', least, most: MAX_COUNT });
}
