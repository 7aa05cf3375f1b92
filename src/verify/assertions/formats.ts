import { DateTime } from 'luxon';
import { z } from 'zod';
import { Site } from '../site.js';

const Locale = Site.shape.locale.unwrap();

export const MoneyFormat = z.strictObject({
  locale: Locale,
  currency: z.string().regex(/^[A-Z]{3}$/, 'Give a currency code, such as CNY'),
  /** The expected value counts cents or fen. */
  minor_units: z.boolean().optional(),
});
export type MoneyFormat = z.output<typeof MoneyFormat>;

export const DateFormat = z.strictObject({
  locale: Locale,
  time_zone: Site.shape.time_zone.unwrap(),
  style: z.enum(['short', 'medium', 'long', 'full']).optional(),
  /** Luxon's tokens, for a page with a format of its own. */
  format: z.string().min(1).optional(),
});
export type DateFormat = z.output<typeof DateFormat>;

export const NumberFormat = z.union([
  z.literal(true).transform(() => ({ locale: 'en' })),
  z.strictObject({ locale: Locale }),
]);

export type Value = string | number | boolean;

/** Text as a reader compares it: runs of white space are one space. */
export function plain(text: string): string {
  return text.normalize().replace(/\s+/g, ' ').trim();
}

export function clip(text: string, chars: number): string {
  return text.length <= chars ? text : `${text.slice(0, chars).replace(/\p{Cs}$/u, '\ufffd')}…`;
}

export function toNumber(value: Value): number | undefined {
  if (typeof value === 'number') return value;
  return /^-?\d+(\.\d+)?$/.test(String(value)) ? Number(value) : undefined;
}

/** Gives `undefined` for a value that is neither on nor off. */
export function toCheckedState(value: Value): 'checked' | 'unchecked' | undefined {
  if (/^(true|1|on|yes)$/i.test(String(value))) return 'checked';
  return /^(false|0|off|no)$/i.test(String(value)) ? 'unchecked' : undefined;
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

/** A number's digits with no needless zeros, so that long ones compare exactly. */
export function toDigits(value: Value): string | undefined {
  const text =
    typeof value === 'number'
      ? value.toLocaleString('en', { useGrouping: false, maximumFractionDigits: 20 })
      : String(value);
  const [, sign, whole, fraction] = /^(-?)0*(\d+?)(?:\.(?=\d)(\d*?)0*)?$/.exec(text) ?? [];
  if (whole === undefined) return undefined;
  return fraction ? `${sign}${whole}.${fraction}` : `${whole === '0' ? '' : sign}${whole}`;
}

/** Brackets and a trailing minus may mean a debt, and these words and signs change a number's size. */
const NOT_THE_NUMBER = /^\s*([-−+)百千万萬亿億]|(k|m|b|bn|thousand|million|billion)\b)/i;

/** The one number in a text, as `toDigits` gives it. A unit or a currency sign may stand beside it. */
export function readNumber(text: string, locale: string): string | undefined {
  const decimal = new Intl.NumberFormat(locale).format(0.5).includes(',') ? ',' : '.';
  const group = `[${decimal === ',' ? '.' : ','} '’]`;
  const whole = String.raw`\d{1,3}(?:${group}\d{2,3})*${group}\d{3}|\d+`;
  const pattern = new RegExp(String.raw`^(\D*?)(${whole})(?:[${decimal}](\d+))?(\D*)$`);
  const [, before = '', digits, fraction = '0', after = ''] =
    pattern.exec(plain(text.normalize('NFKC'))) ?? [];
  if (
    digits === undefined ||
    NOT_THE_NUMBER.test(after) ||
    /[.,<>≤≥~≈]\s*\p{Sc}?$/u.test(before.replace(/\p{L}\. $/u, ''))
  )
    return undefined;
  const sign = /[-−–]\s*([A-Z]{0,3}\p{Sc}|[A-Z]{3})?\s*$/u.test(before) ? '-' : '';
  return toDigits(`${sign}${digits.replace(/\D/g, '')}.${fraction}`);
}
