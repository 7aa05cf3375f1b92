import { JSONParser } from '@streamparser/json';
import { ShipwatchError } from '../../domain/common/errors.js';
import { MAX_COLUMNS, MAX_ROW_CHARS, tooLarge } from './limits.js';
import { type Cell, type Row, type Table, unreadable } from './table.js';

const SHAPES = 'Give a list of objects, {"records": [...]}, or one object a line.';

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
    if (keys.length === MAX_COLUMNS) throw tooLarge(`The records have over ${MAX_COLUMNS} keys.`, SHAPES);
    columns.set(key, keys.length);
    return keys.push(key) - 1;
  }

  parser.onValue = ({ value, parent }) => {
    // Dropping each record from its list keeps the memory flat.
    if (Array.isArray(parent)) parent.pop();
    if (typeof value !== 'object' || value === null || Array.isArray(value)) {
      throw unreadable(`Record ${count + 1} is not an object. ${SHAPES}`);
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
      throw unreadable(
        `The JSON is broken or cut short at record ${count + 1}. Look there for a comment, a stray comma or quote, or a value such as NaN, or export it again.`,
      );
    }
    return rows;
  }

  let unfinished = 0;
  for await (const piece of text) {
    const found = parse(() => parser.write(piece));
    unfinished = found.length > 0 ? 0 : unfinished + piece.length;
    if (unfinished > MAX_ROW_CHARS) throw tooLarge(`Record ${count + 1} is longer than 1 MiB.`, SHAPES);
    yield found;
  }
  yield parse(() => parser.end());
}
