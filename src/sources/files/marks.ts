import type { Mark, MarkName } from '../../domain/imports/export-format.js';
import { refuseFile } from '../../domain/imports/refusal.js';
import { holdsWordFor, isWordFor } from '../shared-words.js';
import { isByDates, type Layout } from './layout.js';
import { type Cell, isBlank } from './table.js';
import { readYesNo, saysNoValue } from './values.js';
import { columnsNamed, fitsPattern, remembering, wordKey } from './words.js';

/** A mark whose columns the file has. */
export interface BoundMark {
  as: MarkName;
  /** The columns that it looks at. */
  columns: number[];
  fits(cells: Cell[]): boolean;
}

/** As a word of a mark, it fits any number below zero. */
const NEGATIVE = '<0';

/** Whether a cell holds one of these words, alone or in a list. The empty word fits a cell with no value. */
export function holdsOneOf(words: string[]): (cell: Cell | undefined) => boolean {
  const patterns = words.map(wordKey);
  const fitsBlank = patterns.includes('');
  const fitsText = remembering((text) => {
    if (saysNoValue(text)) return fitsBlank;
    if (patterns.includes(NEGATIVE) && /^\D*[-−]\D*\d/.test(text)) return true;
    const yesOrNo = readYesNo(text);
    if (typeof yesOrNo === 'boolean' && patterns.includes(String(yesOrNo))) return true;
    const keys = [text, text.replace(/^wc-/i, ''), ...text.split(/[,|;]/)]
      .map(wordKey)
      .filter((key) => key !== '');
    return keys.some((key) => patterns.some((pattern) => fitsPattern(key, pattern)));
  });
  return (cell) => (isBlank(cell) ? fitsBlank : typeof cell !== 'object' && fitsText(String(cell)));
}

function bind({ as, when, optional }: Mark, { header, columns }: Layout): BoundMark[] {
  const conditions = Object.entries(when).map(([name, words]) => {
    const ofField = [...columns].find(([field]) => field === name)?.[1];
    const column = ofField ?? columnsNamed(header.map(wordKey), name)[0] ?? -1;
    if (column < 0 && !optional) throw refuseFile({ code: 'missing_mark', column: name });
    return { column, fits: holdsOneOf(words) };
  });
  // A column that the file lacks counts as empty, so long as it has one of the others.
  const present = conditions.filter(({ column }) => column >= 0);
  if (present.length === 0 || conditions.some(({ column, fits }) => column < 0 && !fits(undefined)))
    return [];
  return [
    {
      as,
      columns: present.map(({ column }) => column),
      fits: (cells) => present.every(({ column, fits }) => fits(cells[column])),
    },
  ];
}

const isAboutStatus = holdsWordFor('about_status');
const isAboutCancelling = holdsWordFor('about_cancelling');
const isOnlyAskedFor = holdsWordFor('asked_for');
const isCancelled = isWordFor('cancelled');
/** Such as "Cancelled at". A date under "Cancel by" is a deadline. */
const NAMES_A_TIME = /date|time|datum|[ _](at|on|am)$|时间/i;

/** Dates cannot tell that an order is cancelled, so any other column that says so is believed. */
function signsOfCancelling({ header, columns }: Layout): BoundMark[] {
  const taken = new Set(columns.values());
  return header.flatMap((name, column) => {
    const isNamedSo = isAboutCancelling(name) && !isOnlyAskedFor(name);
    if (taken.has(column) || !(isNamedSo || isAboutStatus(name))) return [];
    // A refund may be of a part, so only its word counts, and not its date.
    const isFlag = isNamedSo && !/refund/i.test(name);
    const isTime = isFlag && NAMES_A_TIME.test(name);
    const saysSo = remembering((text) =>
      isTime ? /[1-9]/.test(text) : isCancelled(text) || (isFlag && readYesNo(text) === true),
    );
    const fits = (cells: Cell[]): boolean => saysSo(String(cells[column] ?? ''));
    return [{ as: 'cancelled' as const, columns: [column], fits }];
  });
}

export function bindMarks(layout: Layout): BoundMark[] {
  const given = (layout.mapping.marks ?? []).flatMap((mark) => bind(mark, layout));
  return isByDates(layout) ? [...given, ...signsOfCancelling(layout)] : given;
}
