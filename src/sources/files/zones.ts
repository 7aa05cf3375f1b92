// Turns a file's wall-clock times into instants.

import { Info } from 'luxon';
import { DAY_MS } from '../../domain/common/time.js';

export const MINUTE_MS = 60_000;

/** Each of these knows the short names of the zones near it. */
const LOCALES = [
  'en-US',
  'en-CA',
  'en-GB',
  'en-IE',
  'en-AU',
  'en-IN',
  'en-SG',
  'en-HK',
  'en-ZA',
  'id',
  'ja',
  'pt-BR',
];

/** Names that exports use, and that no locale knows. These zones keep one offset all year. */
const OTHER_NAMES: Record<string, string | undefined> = {
  'Asia/Shanghai': 'CST',
  'Asia/Taipei': 'CST',
  'Asia/Seoul': 'KST',
  'Asia/Manila': 'PHT',
  'Asia/Bangkok': 'ICT',
  'Asia/Ho_Chi_Minh': 'ICT',
  'Europe/Moscow': 'MSK',
};

/** The short names of a zone, such as PST and PDT, each with its offset in milliseconds. */
export function shortNamesOf(timeZone: string, year: number): Map<string, number> {
  const zone = Info.normalizeZone(timeZone);
  const names = [Date.UTC(year, 0, 15), Date.UTC(year, 6, 15)].flatMap((instant) =>
    LOCALES.map((locale): [string, number] => [
      zone.offsetName(instant, { format: 'short', locale }) ?? '',
      zone.offset(instant) * MINUTE_MS,
    ]),
  );
  const known = names.filter(([name]) => /^[A-Z]+$/.test(name));
  const other = OTHER_NAMES[timeZone];
  return new Map(other ? [[other, zone.offset(Date.UTC(year, 0, 15)) * MINUTE_MS], ...known] : known);
}

/**
 * Turns a wall-clock time, counted as if it were UTC, into an instant. Around a change of the clocks it takes
 * the later reading, so that a doubt never makes an order late. Asking the zone is slow, so it is asked by day.
 */
export function zoneReader(
  name: string,
  assumed: (what: 'repeated_time' | 'skipped_time') => void,
): (wall: number) => number {
  const zone = Info.normalizeZone(name);
  const offsetAt = (instant: number): number => Math.round(zone.offset(instant) * MINUTE_MS);
  const days = new Map<number, { before: number; after: number; change: number }>();

  function around(day: number): { before: number; after: number; change: number } {
    let [early, late] = [(day - 1) * DAY_MS, (day + 2) * DAY_MS];
    const [before, after] = [offsetAt(early), offsetAt(late)];
    while (before !== after && late - early > 1000) {
      const middle = early + Math.floor((late - early) / 2000) * 1000;
      if (offsetAt(middle) === before) early = middle;
      else late = middle;
    }
    const offsets = { before, after, change: late };
    days.set(day, offsets);
    return offsets;
  }

  return (wall) => {
    const day = Math.floor(wall / DAY_MS);
    const { before, after, change } = days.get(day) ?? around(day);
    if (before === after) return wall - before;
    const fitsBefore = wall - before < change;
    const fitsAfter = wall - after >= change;
    if (fitsBefore === fitsAfter) assumed(fitsAfter ? 'repeated_time' : 'skipped_time');
    return wall - (fitsAfter ? after : before);
  };
}
