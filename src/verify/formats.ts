import { DateTime } from 'luxon';
import type { DateFormat, MoneyFormat } from './settings.js';

export type Value = string | number;

/** Text as a reader compares it: runs of white space are one space. */
export function plain(text: string): string {
  return text.normalize().replace(/\s+/g, ' ').trim();
}

export function clip(text: string, chars: number): string {
  return text.length <= chars ? text : `${text.slice(0, chars).replace(/\p{Cs}$/u, '\ufffd')}…`;
}

export function toNumber(value: Value): number | undefined {
  if (typeof value === 'number') return value;
  return /^-?\d+(\.\d+)?$/.test(value) ? Number(value) : undefined;
}

/** Gives `undefined` for a value that is no amount. */
export function showMoney(value: Value, { locale, currency, minor_units }: MoneyFormat): string | undefined {
  const amount = toNumber(value);
  if (amount === undefined) return undefined;
  const format = new Intl.NumberFormat(locale, { style: 'currency', currency });
  const digits = format.resolvedOptions().maximumFractionDigits ?? 0;
  return format.format(minor_units ? amount / 10 ** digits : amount);
}

/** Gives `undefined` for a value that is not ISO 8601. One with no offset is in the page's zone already. */
export function showDate(value: Value, { locale, time_zone, style, format }: DateFormat): string | undefined {
  if (!/^\d{4}-\d\d-\d\d/.test(String(value))) return undefined;
  const time = DateTime.fromISO(String(value), { zone: time_zone, locale });
  if (!time.isValid) return undefined;
  return format ? time.toFormat(format) : time.toLocaleString({ dateStyle: style ?? 'medium' });
}
