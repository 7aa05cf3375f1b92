// Reads the spellings of a calendar day.

import { monthOf } from './months.js';
import { Refusal } from './values.js';
import { remembering } from './words.js';

export type DateOrder = 'dmy' | 'mdy';
type DayParts = [year: number, month: number, day: number];

const YEAR_FIRST = /^(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?) ?日?$/;
const YEAR_LAST = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?!\d)/;
const WEEKDAY = '(?:[\\p{L}\\p{M}. -]+, )?';
/** Thai shortens a name with dots, and Vietnamese numbers its months. */
const NAME = '((?:thg|tháng) \\d\\d?|[\\p{L}\\p{M}.]+)';
const YEAR = ',?[-/ ](?:del? |năm )?(\\d{4}|\\d\\d)$';
const DAY_THEN_NAME = new RegExp(`^${WEEKDAY}(\\d\\d?)(?:\\.|er|o)?[-/ ](?:de )?${NAME}${YEAR}`, 'iu');
const NAME_THEN_DAY = new RegExp(`^${WEEKDAY}${NAME}[- ](\\d\\d?)${YEAR}`, 'iu');
/** Thailand counts its years from 543 BC. */
const BUDDHIST_ERA = 543;

export const NOT_A_TIME = new Refusal({ code: 'not_a_time' });

/** NaN for a day that no calendar has. */
export function dayStart(year: number, month: number, day: number): number {
  if (year < 1970 || year >= 2200 || month < 1 || month > 12 || day < 1) return Number.NaN;
  const start = Date.UTC(year, month - 1, day);
  return day <= 28 || start < Date.UTC(year, month, 1) ? start : Number.NaN;
}

/** Whether a text begins with a date such as 01/02/2026, which can be written in either order. */
export const hasYearLast = (text: string): boolean => YEAR_LAST.test(text);

/** The order that such a date can only have. 15/12/26 proves nothing, as its year may come first. */
export function orderProvenBy(text: string): DateOrder | undefined {
  const [, first, second, year] = YEAR_LAST.exec(text) ?? [];
  if (Number(first) <= 12 && Number(second) > 12) return 'mdy';
  return Number(first) > 12 && Number(second) <= 12 && year?.length === 4 ? 'dmy' : undefined;
}

export function readDay(text: string, order: DateOrder | undefined): number | Refusal {
  const parts = dayParts(text, order);
  if (parts instanceof Refusal) return parts;
  const start = dayStart(...parts);
  if (!Number.isNaN(start)) return start;
  return order && orderProvenBy(text) && orderProvenBy(text) !== order
    ? new Refusal({ code: 'other_date_order', order })
    : NOT_A_TIME;
}

/** The three numbers of such a date, as they are written. */
export function writtenNumbers(text: string): [number, number, number] | undefined {
  const match = YEAR_LAST.exec(text);
  return match ? [Number(match[1]), Number(match[2]), Number(match[3])] : undefined;
}

const monthNamed = remembering(monthOf);

function yearOf(digits = '', month = ''): number {
  // Beside a Thai month, two digits could be of either era.
  if (digits.length === 2) return /\p{Script=Thai}/u.test(month) ? 0 : Number(digits) + 2000;
  return Number(digits) - (Number(digits) > 2500 ? BUDDHIST_ERA : 0);
}

function dayParts(text: string, given: DateOrder | undefined): DayParts | Refusal {
  let match = YEAR_FIRST.exec(text);
  if (match) return [yearOf(match[1]), Number(match[2]), Number(match[3])];
  match = DAY_THEN_NAME.exec(text);
  if (match) return [yearOf(match[3], match[2]), monthNamed(match[2] ?? ''), Number(match[1])];
  match = NAME_THEN_DAY.exec(text);
  if (match) return [yearOf(match[3], match[1]), monthNamed(match[1] ?? ''), Number(match[2])];
  match = YEAR_LAST.exec(text);
  if (match?.[0] !== text) return NOT_A_TIME;
  const [first, second, year] = [Number(match[1]), Number(match[2]), yearOf(match[3])];
  const order = given ?? orderProvenBy(text);
  if (first > 12 && second > 12) return NOT_A_TIME;
  if (!order && (first !== second || match[3]?.length === 2)) return new Refusal({ code: 'day_or_month' });
  return order === 'dmy' ? [year, second, first] : [year, first, second];
}
