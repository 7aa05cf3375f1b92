import { DAY_MS } from '../../domain/common/time.js';
import { type DateOrder, dayStart, NOT_A_TIME, readDay } from './days.js';
import type { Cell } from './table.js';
import { NESTED, Refusal } from './values.js';
import { MINUTE_MS, shortNamesOf, zoneReader } from './zones.js';

/** The usual spelling, which is read by position for speed. */
const PLAIN = /^\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\dZ?$/;
const CLOCK =
  /(?:T|,? (?:(?:at|às|à|a las?|um|pukul|lúc|เวลา|[-|]) )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?([ap]m)? ?(Z|UTC|GMT|(?:UTC|GMT)?([+-])(\d\d)(?::?(\d\d))?|([a-z]{3,4}))?$/i;
export const MIDNIGHT = /[ T]0?0:00(:00)?\s*$/;

export interface TimeOptions {
  timeZone: string;
  /** The zone of the file's times, where it is not the shop's. */
  file_tz?: string;
  /** Read for each date, so that it can be settled once a file's dates have proven it. */
  date_order?: DateOrder;
  serialEpoch?: number;
  /** Called for each time that is read in the shop's zone. */
  onLocalTime?: () => void;
}

export type Assumption = 'date_only' | 'repeated_time' | 'skipped_time';

/** `deadline` reads a date with no time as that day's end, not its start. */
export type TimeReader = (cell: Cell, deadline?: boolean) => number | Refusal;

export function timeReader(options: TimeOptions, assumed: (what: Assumption) => void): TimeReader {
  const zoneName = options.file_tz ?? options.timeZone;
  const inZone = zoneReader(zoneName, assumed);
  function toInstant(wall: number): number {
    if (!options.file_tz) options.onLocalTime?.();
    return inZone(wall);
  }
  const shortNames = new Map<number, Map<string, number>>();

  /** A name such as CST means several zones, so it counts only where it is the file's own. */
  function inNamedZone(wall: number, name: string): number | Refusal {
    const year = new Date(wall).getUTCFullYear();
    const names = shortNames.get(year) ?? shortNamesOf(zoneName, year);
    shortNames.set(year, names);
    const offset = names.get(name.toUpperCase());
    if (offset !== undefined) return wall - offset;
    // With no names on record for the zone, the person who gave it is believed.
    return options.file_tz && names.size === 0
      ? toInstant(wall)
      : new Refusal({ code: 'other_zone', zone: zoneName });
  }

  function wholeDay(day: number, deadline: boolean): number {
    assumed('date_only');
    return deadline ? toInstant(day + DAY_MS) - 1000 : toInstant(day);
  }

  function fromSerial(serial: number, deadline: boolean): number | Refusal {
    if (options.serialEpoch === undefined) return NOT_A_TIME;
    const wall = options.serialEpoch + Math.round(serial * 86_400) * 1000;
    if (!(wall >= Date.UTC(1990, 0) && wall < Date.UTC(2200, 0))) return NOT_A_TIME;
    return Number.isInteger(serial) ? wholeDay(wall, deadline) : toInstant(wall);
  }

  function fromSpelling(text: string, deadline: boolean): number | Refusal {
    if (/^\d{5}([.,]\d+)?$/.test(text)) return new Refusal({ code: 'count_of_days' });
    const clock = CLOCK.exec(text);
    const day = readDay(clock ? text.slice(0, clock.index) : text, options.date_order);
    if (day instanceof Refusal) return day;
    if (!clock) return wholeDay(day, deadline);
    const [
      ,
      hours,
      minutes,
      seconds = 0,
      fraction = '',
      half,
      zone,
      sign,
      zoneHours = 0,
      zoneMinutes = 0,
      shortName,
    ] = clock;
    if ((half && Number(hours) > 12) || Number(zoneHours) > 14 || Number(zoneMinutes) > 59) return NOT_A_TIME;
    const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
    const millis = Number(fraction.slice(0, 3).padEnd(3, '0'));
    const wall = day + timeOfDay(hour, Number(minutes), Number(seconds)) + millis;
    if (Number.isNaN(wall)) return NOT_A_TIME;
    if (!zone) return toInstant(wall);
    if (shortName) return inNamedZone(wall, shortName);
    return wall - (sign === '-' ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes)) * MINUTE_MS;
  }

  return (cell, deadline = false) => {
    if (typeof cell === 'object') return NESTED;
    if (typeof cell === 'number') return fromSerial(cell, deadline);
    if (!PLAIN.test(cell)) {
      if (cell.length > 100) return NOT_A_TIME;
      return fromSpelling(tidy(cell), deadline);
    }
    const wall =
      dayStart(twoDigits(cell, 0) * 100 + twoDigits(cell, 2), twoDigits(cell, 5), twoDigits(cell, 8)) +
      timeOfDay(twoDigits(cell, 11), twoDigits(cell, 14), twoDigits(cell, 17));
    if (Number.isNaN(wall)) return NOT_A_TIME;
    return cell.endsWith('Z') ? wall : toInstant(wall);
  };
}

/** Takes off the words that follow an hour, and writes each half of the day as am or pm. */
function tidy(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/(?<=:\d\d) ?(hs?|hrs|uhr|น)\.?$/i, '')
    .replace(/(?<=\d) ?([ap])\. ?m\.$/i, ' $1m')
    .replace(/ ?([上下])午 ?([\d:]+)$/, (_, half, clock) => ` ${clock} ${half === '上' ? 'am' : 'pm'}`);
}

/** A workbook's number as the date and time that it shows. */
export function spellSerial(days: number, serialEpoch = Number.NaN): string {
  const wall = new Date(serialEpoch + Math.round(days * 86_400) * 1000);
  if (Number.isNaN(wall.getTime())) return String(days);
  const [day = '', clock = ''] = wall.toISOString().split(/[T.]/);
  return days < 1 ? clock : Number.isInteger(days) ? day : `${day} ${clock}`;
}

function twoDigits(text: string, at: number): number {
  return (text.charCodeAt(at) - 48) * 10 + text.charCodeAt(at + 1) - 48;
}

function timeOfDay(hour: number, minute: number, second: number): number {
  return hour < 24 && minute < 60 && second < 60 ? ((hour * 60 + minute) * 60 + second) * 1000 : Number.NaN;
}

/** Joins a date and a time of day from two columns. A workbook may hold either as a number. */
export function joinDayAndClock(day: Cell, clock: Cell, { serialEpoch }: TimeOptions): Cell {
  if (typeof day === 'object' || typeof clock === 'object') return {};
  const date =
    typeof day === 'number' ? spellSerial(Math.floor(day), serialEpoch) : day.trim().replace(MIDNIGHT, '');
  return `${date} ${typeof clock === 'number' ? spellSerial(clock % 1, serialEpoch) : clock.trim()}`;
}
