import { JSONParser } from '@streamparser/json';
import { ShipwatchError } from '../../domain/common/errors.js';
import { refuseFile } from '../../domain/imports/refusal.js';
import { MAX_COLUMNS, MAX_ROW_CHARS } from './limits.js';
import type { Cell, Row, Table } from './table.js';

export function jsonTable(head: string, text: AsyncIterable<string>): Table {
  const keys: string[] = [];
  return { unit: 'record', keys, ragged: true, chunks: rowsOf(text, head.trimStart()[0] === '[', keys) };
}

async function* rowsOf(text: AsyncIterable<string>, isList: boolean, keys: string[]): AsyncGenerator<Row[]> {
  const parser = new JSONParser({ paths: isList ? ['$.*'] : ['$', '$.records.*'], separator: '' });
  const columns = new Map<string, number>();
  let rows: Row[] = [];
  let count = 0;

  function columnOf(key: string): number {
    const known = columns.get(key);
    if (known !== undefined) return known;
    if (keys.length === MAX_COLUMNS) throw refuseFile({ code: 'too_many_keys', most: MAX_COLUMNS });
    columns.set(key, keys.length);
    return keys.push(key) - 1;
  }

  parser.onValue = ({ value, parent }) => {
    // Dropping each record from its list keeps the memory flat.
    if (Array.isArray(parent)) parent.pop();
    if (typeof value !== 'object' || value === null || Array.isArray(value)) {
      throw refuseFile({ code: 'not_an_object', record: count + 1 });
    }
    if (parent === undefined && Array.isArray(value.records)) return;
    const cells: Cell[] = [];
    for (const [key, cell] of Object.entries(value)) {
      cells[columnOf(key)] = typeof cell === 'boolean' ? String(cell) : (cell ?? '');
    }
    rows.push({ position: ++count, cells });
  };

  function parse(step: () => void): Row[] {
    rows = [];
    try {
      step();
    } catch (error) {
      if (error instanceof ShipwatchError) throw error;
      // The parser's own message quotes the file, which may hold customers' details.
      throw refuseFile({ code: 'broken_json', record: count + 1 });
    }
    return rows;
  }

  let unfinished = 0;
  for await (const piece of text) {
    const found = parse(() => parser.write(piece));
    unfinished = found.length > 0 ? 0 : unfinished + piece.length;
    if (unfinished > MAX_ROW_CHARS) throw refuseFile({ code: 'too_long_record', record: count + 1 });
    yield found;
  }
  yield parse(() => parser.end());
}
