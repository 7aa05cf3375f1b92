import Papa from 'papaparse';
import type { ExportFormat } from '../../domain/imports/export-format.js';
import { recognise } from './layout.js';
import { MAX_ROW_CHARS, tooLarge } from './limits.js';
import { MAX_TITLE_ROWS, type Row, type Table, unreadable } from './table.js';

const DELIMITERS = [',', '\t', ';', '|'];
const QUOTED = /^"((?:[^"]|"")*)"$/;

interface Dialect {
  delimiter: string;
  unquoted: boolean;
}

export function delimitedTable(head: string, text: AsyncIterable<string>, format: ExportFormat): Table {
  const dialect = dialectOf(head, format);
  return { unit: 'line', ragged: dialect.unquoted, chunks: rowsOf(text, dialect) };
}

/** The separator is the one that gives a known header; failing that, the most columns. */
function dialectOf(head: string, format: ExportFormat): Dialect {
  const sample = head.replace(/\r\n?/g, '\n');
  let widest = { delimiter: ',', width: 0 };
  for (const delimiter of DELIMITERS) {
    const { data } = Papa.parse<string[]>(sample, { delimiter, newline: '\n', preview: 4 * MAX_TITLE_ROWS });
    for (const cells of data) {
      const preset = recognise(cells, format);
      if (preset) return { delimiter, unquoted: preset.unquoted === true && delimiter === '\t' };
      if (cells.length > widest.width) widest = { delimiter, width: cells.length };
    }
  }
  return { delimiter: widest.delimiter, unquoted: false };
}

async function* rowsOf(text: AsyncIterable<string>, { delimiter, unquoted }: Dialect): AsyncGenerator<Row[]> {
  const parser = new Papa.Parser({ delimiter, newline: '\n', fastMode: unquoted || undefined });
  let rest = '';
  let line = 1;

  function take(more: boolean): Row[] {
    const nul = rest.indexOf('\0');
    if (nul >= 0) {
      throw unreadable(
        `Line ${line + lineBreaks(rest.slice(0, nul))} holds a NUL byte. If the file is UTF-16, pass --encoding utf-16le; otherwise export it again as CSV.`,
      );
    }
    const parsed: Papa.ParseResult<string[]> = parser.parse(rest, 0, more);
    const hasQuotes = rest.includes('"');
    const broken = parsed.errors[0]?.row;
    const rows = parsed.data.map((cells, index) => {
      if (index === broken) {
        throw unreadable(
          `Line ${line} has a quote that does not close where its cell ends. Double any quote inside a quoted cell, or export the file again.`,
        );
      }
      const position = line++;
      if (hasQuotes) for (const cell of cells) line += lineBreaks(cell);
      return { position, cells: unquoted && hasQuotes ? cells.map(unwrap) : cells };
    });
    rest = rest.slice(parsed.meta.cursor);
    if (rest.length > MAX_ROW_CHARS) {
      throw tooLarge(`The row at line ${line} is longer than 1 MiB.`, 'Look there for a quote left open.');
    }
    return rows;
  }

  let endedInReturn = false;
  for await (const piece of text) {
    if (piece === '') continue;
    // A CRLF may be split between two pieces.
    rest += (endedInReturn && piece[0] === '\n' ? piece.slice(1) : piece).replace(/\r\n?/g, '\n');
    endedInReturn = piece.endsWith('\r');
    yield take(true);
  }
  rest = rest.replace(/ +$/, '');
  yield take(false);
}

function lineBreaks(text: string): number {
  return text.includes('\n') ? text.split('\n').length - 1 : 0;
}

/** A spreadsheet adds quotes when it saves an unquoted report again. */
function unwrap(cell: string): string {
  return QUOTED.exec(cell)?.[1]?.replaceAll('""', '"') ?? cell;
}
