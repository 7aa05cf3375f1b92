// A spreadsheet rewrites the dates that it can read in its own order, and leaves the rest as they were. A column then
// has two spellings, and those of one are wrong.

import { DAY_MS } from '../../domain/common/time.js';
import type { DateAt, FileFault } from '../../domain/imports/file-faults.js';
import { dayStart, writtenNumbers } from './days.js';
import type { Cell } from './table.js';

/** Two exports that were joined may differ in spelling, but seldom lie further apart. */
const APART_MS = 366 * DAY_MS;
/** So many dates on each side of the 12th, each side in its own spelling, are no chance. */
const TELLING_DATES = 10;

type Span = [from: number, to: number];

/** The dates of one column that are spelt alike. */
interface Spelling {
  example: DateAt;
  count: number;
  span: Span;
  /** Their span with day and month exchanged. Null once one of them has a day past the 12th. */
  exchanged: Span | null;
  /** Whether each could have been written as 12/10/26, and taken for 2012-10-26. */
  hasMonthAsYear: boolean;
  /** Whether each has a day past the 12th, which a spreadsheet with the other order cannot read. */
  isPastTwelfth: boolean;
}

type Kind = 'converted' | 'year_last' | 'short_year_last';

const widen = (span: Span, time: number): void => {
  if (time < span[0]) span[0] = time;
  if (time > span[1]) span[1] = time;
};

const gapBetween = (a: Span, b: Span): number => Math.max(0, a[0] - b[1], b[0] - a[1]);
const reachBeyond = (a: Span, b: Span): number => Math.max(0, b[0] - a[0], a[1] - b[1]);

/** A month that was taken for a year is 2012 at the latest. */
const YEAR_2013 = Date.UTC(2013, 0, 2);

export class DateSpellings {
  private readonly spellings = new Map<Kind, Spelling>();
  private lastRecord = -1;

  constructor(
    private readonly column: string,
    private readonly serialEpoch?: number,
  ) {}

  /** `place` is asked only for the first date of a spelling. */
  see(cell: Cell, time: number, record: number, place: () => DateAt): void {
    if (record === this.lastRecord) return;
    this.lastRecord = record;
    const numbers = typeof cell === 'string' && cell[4] !== '-' ? writtenNumbers(cell.trim()) : undefined;
    const kind = numbers ? (numbers[2] < 100 ? 'short_year_last' : 'year_last') : 'converted';
    const spelling = this.spellings.get(kind) ?? this.begin(kind, place());
    spelling.count++;
    widen(spelling.span, time);
    spelling.hasMonthAsYear &&= time < YEAR_2013;
    if (numbers) spelling.isPastTwelfth &&= Math.max(numbers[0], numbers[1]) > 12;
    else if (spelling.exchanged) {
      const exchanged = this.exchange(cell, time);
      if (Number.isNaN(exchanged)) spelling.exchanged = null;
      else widen(spelling.exchanged, exchanged);
    }
  }

  private begin(kind: Kind, example: DateAt): Spelling {
    const none = (): Span => [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
    const spelling = {
      example,
      count: 0,
      span: none(),
      exchanged: none(),
      hasMonthAsYear: true,
      isPastTwelfth: true,
    };
    this.spellings.set(kind, spelling);
    return spelling;
  }

  /** The same time with its day and month exchanged, or NaN. */
  private exchange(cell: Cell, time: number): number {
    const [, year, month, day] = /^\s*(\d{4})\D(\d\d?)\D(\d\d?)/.exec(String(cell))?.map(Number) ?? [];
    const written =
      typeof cell === 'number'
        ? (this.serialEpoch ?? 0) + Math.floor(cell) * DAY_MS
        : year && month && day
          ? dayStart(year, month, day)
          : time;
    const date = new Date(written);
    return (
      time -
      date.setUTCHours(0, 0, 0, 0) +
      dayStart(date.getUTCFullYear(), date.getUTCDate(), date.getUTCMonth() + 1)
    );
  }

  /** The signs that a spreadsheet has misread the dates that it converted. */
  halfConverted(): FileFault | undefined {
    const converted = this.spellings.get('converted');
    for (const [kind, left] of this.spellings) {
      if (!converted || kind === 'converted') continue;
      const { span, exchanged, hasMonthAsYear, count } = converted;
      const hasLostYear =
        kind === 'short_year_last' && hasMonthAsYear && gapBetween(span, left.span) > APART_MS;
      const isExchanged =
        exchanged !== null &&
        left.isPastTwelfth &&
        (Math.min(count, left.count) >= TELLING_DATES ||
          (String(exchanged) !== String(span) &&
            reachBeyond(exchanged, left.span) <= reachBeyond(span, left.span)));
      if (hasLostYear || isExchanged)
        return { code: 'half_converted', column: this.column, one: converted.example, other: left.example };
    }
    return undefined;
  }

  /** The rarer of two spellings whose dates lie far apart. */
  strays(): { column: string; count: number; of: number; one: DateAt; other: DateAt } | undefined {
    const [common, ...rest] = [...this.spellings.values()].sort((a, b) => b.count - a.count);
    const stray = rest.find(({ span }) => common && gapBetween(span, common.span) > APART_MS);
    if (!common || !stray) return undefined;
    const { count, example } = stray;
    return { column: this.column, count, of: count + common.count, one: example, other: common.example };
  }
}
