// A merged cell has its value in its first row alone, though a person sees it beside every row.

import { refuseFile } from '../../domain/imports/refusal.js';
import { MAX_COLUMNS, MAX_MERGED_CELLS, MAX_UNPACKED_SHEET_BYTES } from './limits.js';
import { type Cell, isBlank, type Row } from './table.js';
import { type Archive, columnOf, damaged, openPart } from './xlsx-parts.js';

const MERGE = /<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+)(\d+):[A-Z]+(\d+)["']/g;
const LONGEST_TAG = 100;

/** By first row, the column and last row of each merge, in turn. */
type Merges = Map<number, number[]>;

/** They are listed after the rows, so the sheet is searched first, which is far quicker than parsing it. */
async function mergesOf(archive: Archive, path: string): Promise<Merges> {
  const merges: Merges = new Map();
  let [rest, count] = ['', 0];
  for await (const piece of await openPart(archive, path, MAX_UNPACKED_SHEET_BYTES)) {
    const text = rest + piece.toString('latin1');
    let end = Math.max(0, text.length - LONGEST_TAG);
    for (const match of text.includes('mergeCell') ? text.matchAll(MERGE) : []) {
      const [column, first, last] = [columnOf(match[1] ?? ''), Number(match[2]), Number(match[3])];
      end = Math.max(end, match.index + match[0].length);
      if (last <= first || column >= MAX_COLUMNS) continue;
      if (++count > MAX_MERGED_CELLS) throw refuseFile({ code: 'too_many_merges' });
      if (!merges.has(first)) merges.set(first, []);
      merges.get(first)?.push(column, last);
    }
    rest = text.slice(end);
  }
  return merges;
}

/** Gives a function that fills in the merged cells of each row, when it is given the rows in order. */
export async function mergeFiller(archive: Archive, path: string): Promise<(row: Row) => Row> {
  const merges = await mergesOf(archive, path).catch(damaged);
  const open = new Map<number, { cell: Cell; last: number }>();
  return (row) => {
    const { position, cells } = row;
    if (open.size > 0 && cells.every(isBlank)) return row;
    for (const [column, { cell, last }] of open) {
      if (position > last) open.delete(column);
      else cells[column] = cell;
    }
    const starting = merges.get(position) ?? [];
    for (let at = 0; at < starting.length; at += 2) {
      const [column = 0, last = 0] = starting.slice(at, at + 2);
      open.set(column, { cell: cells[column] ?? '', last });
    }
    return row;
  };
}
