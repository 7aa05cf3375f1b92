// Reads the spellings of a calendar day.

import { Refusal } from './values.js';

export type DateOrder = 'dmy' | 'mdy';
type DayParts = [year: number, month: number, day: number];

const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);

const YEAR_FIRST = /^(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?$/;
const YEAR_LAST = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?!\d)/;
const DAY_THEN_NAME = /^(?:[a-z]+, )?(\d\d?)[- ]([a-z]{3,9})\.?,?[- ](\d{4}|\d\d)$/i;
const NAME_THEN_DAY = /^(?:[a-z]+, )?([a-z]{3,9})\.?[- ](\d\d?),?[- ](\d{4}|\d\d)$/i;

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

const yearOf = (digits = ''): number => Number(digits) + (digits.length === 2 ? 2000 : 0);
const monthOf = (name = ''): number => MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;

function dayParts(text: string, given: DateOrder | undefined): DayParts | Refusal {
  let match = YEAR_FIRST.exec(text);
  if (match) return [Number(match[1]), Number(match[2]), Number(match[3])];
  match = DAY_THEN_NAME.exec(text);
  if (match) return [yearOf(match[3]), monthOf(match[2]), Number(match[1])];
  match = NAME_THEN_DAY.exec(text);
  if (match) return [yearOf(match[3]), monthOf(match[1]), Number(match[2])];
  match = YEAR_LAST.exec(text);
  if (match?.[0] !== text) return NOT_A_TIME;
  const [first, second, year] = [Number(match[1]), Number(match[2]), yearOf(match[3])];
  const order = given ?? orderProvenBy(text);
  if (first > 12 && second > 12) return NOT_A_TIME;
  if (!order && (first !== second || match[3]?.length === 2)) return new Refusal({ code: 'day_or_month' });
  return order === 'dmy' ? [year, second, first] : [year, first, second];
}
