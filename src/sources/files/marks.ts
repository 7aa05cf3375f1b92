import type { Mark, MarkName } from '../../domain/imports/export-format.js';
import { refuseFile } from '../../domain/imports/refusal.js';
import type { Layout } from './layout.js';
import { type Cell, isBlank } from './table.js';
import { saysNoValue } from './values.js';
import { fitsPattern, remembering, wordKey } from './words.js';

/** A mark whose columns the file has. */
export interface BoundMark {
  as: MarkName;
  /** The columns that it looks at. */
  columns: number[];
  fits(cells: Cell[]): boolean;
}

/** Whether a cell holds one of these words, alone or in a list. The empty word fits a cell with no value. */
export function holdsOneOf(words: string[]): (cell: Cell | undefined) => boolean {
  const patterns = words.map(wordKey);
  const fitsBlank = patterns.includes('');
  const fitsText = remembering((text) => {
    if (saysNoValue(text)) return fitsBlank;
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
    const column = ofField ?? header.findIndex((each) => wordKey(each) === wordKey(name));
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

export function bindMarks(layout: Layout): BoundMark[] {
  return (layout.mapping.marks ?? []).flatMap((mark) => bind(mark, layout));
}
