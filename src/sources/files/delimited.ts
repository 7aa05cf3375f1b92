import Papa from 'papaparse';
import type { ExportFormat } from '../../domain/imports/export-format.js';
import { refuseFile } from '../../domain/imports/refusal.js';
import { MAX_ROW_CHARS } from './limits.js';
import { mappingsThatFit } from './recognise.js';
import { lineBreaks, MAX_TITLE_ROWS, type Row, type Table } from './table.js';

const DELIMITERS = [',', '\t', ';', '|'];
const QUOTED = /^"((?:[^"]|"")*)"$/;

interface Dialect {
  delimiter: string;
  unquoted: boolean;
}

export function delimitedTable(head: string, text: AsyncIterable<string>, format: ExportFormat): Table {
  const dialect = dialectOf(head, format);
  const delimiter = dialect.unquoted ? undefined : dialect.delimiter;
  return { unit: 'line', ragged: dialect.unquoted, delimiter, chunks: rowsOf(text, dialect) };
}

/** The separator is the one that gives a known header; failing that, the most columns. */
function dialectOf(head: string, format: ExportFormat): Dialect {
  const sample = head.replace(/\r\n?/g, '\n');
  let widest = { delimiter: ',', width: 0 };
  for (const delimiter of DELIMITERS) {
    const { data } = Papa.parse<string[]>(sample, { delimiter, newline: '\n', preview: 4 * MAX_TITLE_ROWS });
    for (const cells of data) {
      const [mapping] = mappingsThatFit(cells, format);
      // A report that never quotes has tabs. With another separator, a spreadsheet has saved it again.
      if (mapping)
        return { delimiter, unquoted: format.unquoted ?? (mapping.unquoted === true && delimiter === '\t') };
      if (cells.length > widest.width) widest = { delimiter, width: cells.length };
    }
  }
  return { delimiter: widest.delimiter, unquoted: format.unquoted ?? false };
}

async function* rowsOf(text: AsyncIterable<string>, { delimiter, unquoted }: Dialect): AsyncGenerator<Row[]> {
  const parser = new Papa.Parser({ delimiter, newline: '\n', fastMode: unquoted || undefined });
  let rest = '';
  let line = 1;

  function take(more: boolean): Row[] {
    const nul = rest.indexOf('\0');
    if (nul >= 0) throw refuseFile({ code: 'nul_byte', line: line + lineBreaks(rest.slice(0, nul)) });
    const parsed: Papa.ParseResult<string[]> = parser.parse(rest, 0, more);
    const hasQuotes = rest.includes('"');
    const [broken] = parsed.errors;
    const rows = parsed.data.map((cells, index): Row => {
      if (index === broken?.row) {
        const isCutOff = broken.code === 'MissingQuotes' && !cells.at(-1)?.includes('\n');
        throw refuseFile({ code: isCutOff ? 'ends_early' : 'open_quote', line });
      }
      const position = line++;
      if (hasQuotes) for (const cell of cells) line += lineBreaks(cell);
      return { position, cells: unquoted && hasQuotes ? cells.map(unwrap) : cells };
    });
    rest = rest.slice(parsed.meta.cursor);
    if (rest.length > MAX_ROW_CHARS) throw refuseFile({ code: 'too_long_line', line });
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
  yield take(false).map((row) => ({ ...row, isUnended: true }));
}

/** A spreadsheet adds quotes when it saves an unquoted report again. */
function unwrap(cell: string): string {
  return QUOTED.exec(cell)?.[1]?.replaceAll('""', '"') ?? cell;
}
