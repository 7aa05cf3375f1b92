import { DateTime, IANAZone } from 'luxon';
import { z } from 'zod';

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

const inRange = (value: string): boolean => value >= '1970' && value < '3000';
const OUT_OF_RANGE = 'must lie between the years 1970 and 2999';

export const Day = z.iso
  .date({ error: 'must be a day that exists, such as 2026-10-10', abort: true })
  .refine(inRange, OUT_OF_RANGE);

export const Instant = z.iso
  .datetime({
    offset: true,
    abort: true,
    error: 'must be a real time with an offset, such as 2026-10-11T12:00:00+08:00 (in a URL, write + as %2B)',
  })
  .refine(inRange, OUT_OF_RANGE);

export const TimeZone = z
  .string()
  .refine((name) => IANAZone.isValidZone(name), 'must be a time zone name, such as Asia/Shanghai');

/** ISO 8601, with the zone's offset. */
export function formatTime(time: Date, zone: string): string;
export function formatTime(time: Date | null, zone: string): string | null;
export function formatTime(time: Date | null, zone: string): string | null {
  return time && DateTime.fromJSDate(time, { zone }).toISO({ suppressMilliseconds: true });
}

/** A formatted time as a person reads it: `2026-10-10 09:00`. */
export function shortTime(formatted: string): string {
  return formatted.slice(0, 16).replace('T', ' ');
}

/** The first instant of a calendar day in a zone, `daysLater` days on. Not always midnight. */
export function startOfDay(day: string, zone: string, daysLater = 0): Date {
  const date = DateTime.fromISO(day, { zone: 'utc' }).plus({ days: daysLater });
  const noon = date.set({ hour: 12 }).setZone(zone, { keepLocalTime: true });
  const midnight = noon.startOf('day');
  // Where clocks go back across midnight, the day begins at the first of the two.
  return DateTime.min(midnight, ...midnight.getPossibleOffsets()).toJSDate();
}

export function dayOf(time: Date, zone: string): string {
  return formatTime(time, zone).slice(0, 10);
}

export function hoursBetween(from: Date, to: Date): number {
  return (to.getTime() - from.getTime()) / HOUR_MS;
}

/** From an instant up to, and not including, another. */
export interface Span {
  from: Date;
  to: Date;
}

export const addDays = (day: string, days: number): string =>
  new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);

/** Both days are included. */
export function spanOfDays(from: string, to: string, zone: string): Span {
  return { from: startOfDay(from, zone), to: startOfDay(to, zone, 1) };
}
