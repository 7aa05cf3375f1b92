import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { TextDecoder } from 'node:util';
import type { ExportFormat } from '../../domain/imports/export-format.js';
import { refuseFile } from '../../domain/imports/refusal.js';
import { delimitedTable } from './delimited.js';
import { jsonTable } from './json.js';
import type { Table } from './table.js';
import { lineBreaks } from './table.js';
import { workbookTables } from './xlsx.js';

/** Enough of a file to tell its format, and to hold its header. */
const HEAD_BYTES = 2 ** 17;
/** Other requests wait while a piece is read, so each is small. */
const PIECE_BYTES = 2 ** 14;

/** The file's tables, whatever its format: one, or each sheet of a workbook. */
export async function* openTables(path: string, format: ExportFormat): AsyncGenerator<Table> {
  const start = await buffer(createReadStream(path, { end: HEAD_BYTES }));
  const magic = start.toString('hex', 0, 4);
  if (magic === '504b0304') return yield* workbookTables(path);
  if (magic === 'd0cf11e0') throw refuseFile({ code: 'old_workbook' });
  const { encoding = 'utf-8' } = format;
  const head = decoderFor(encoding)(start);
  if (head.trim() === '') throw refuseFile({ code: 'empty_file' });
  if (/^\s*</.test(head)) throw refuseFile({ code: 'web_page' });
  if (/^\s*(```|\/[/*])/.test(head)) throw refuseFile({ code: 'code_fence' });
  const text = textOf(path, encoding);
  yield /^\s*(\{|\[\s*[{[\]"\d])/.test(head) ? jsonTable(head, text) : delimitedTable(head, text, format);
}

async function* textOf(path: string, encoding: string): AsyncGenerator<string> {
  const decode = decoderFor(encoding);
  let lines = 1;
  for await (const bytes of createReadStream(path, { highWaterMark: PIECE_BYTES })) {
    const text = decode(bytes);
    lines += lineBreaks(text);
    yield text;
  }
  try {
    yield decode();
  } catch {
    // Every character was sound but the last, which is cut in two.
    throw refuseFile({ code: 'ends_early', line: lines });
  }
}

/** Gives a function that decodes the next bytes, or with none, what is left over. */
function decoderFor(encoding: string): (bytes?: Buffer) => string {
  let decoder: TextDecoder;
  try {
    decoder = new TextDecoder(encoding, { fatal: true });
  } catch {
    throw refuseFile({ code: 'unknown_encoding', encoding });
  }
  return (bytes) => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      throw refuseFile({ code: 'other_encoding', encoding: decoder.encoding });
    }
  };
}
