import { TextDecoder } from 'node:util';
import type { ExportFormat } from '../../domain/imports/export-format.js';
import { refuseFile } from '../../domain/imports/refusal.js';
import { delimitedTable } from './delimited.js';
import { jsonTable } from './json.js';
import { type Bytes, gunzipped, onlyFileOf, plainBytes } from './packed.js';
import type { Table } from './table.js';
import { lineBreaks } from './table.js';
import { isWorkbook, workbookTables } from './xlsx.js';
import { openArchive } from './xlsx-parts.js';

/** Enough of a file to tell its format, and to hold its header. */
const HEAD_BYTES = 2 ** 17;

/** Told by their first bytes. A zip or a gzip is one of these only inside another. */
const NO_TABLES = [
  [/^d0cf11e0/, 'old_workbook'],
  [/^(504b0304|1f8b|52617221|377abcaf)/, 'packed'],
  [/^(25504446|89504e47|ffd8ff)/, 'picture'],
] as const;

async function startOf(bytes: Bytes): Promise<Buffer> {
  let start = Buffer.alloc(0);
  for await (const piece of bytes()) {
    start = Buffer.concat([start, piece]);
    if (start.length > HEAD_BYTES) break;
  }
  return start;
}

/** The file's tables, whatever its format: one, or each sheet of a workbook. */
export async function* openTables(path: string, format: ExportFormat): AsyncGenerator<Table> {
  const plain = (): AsyncIterable<Buffer> => plainBytes(path);
  const magic = (await startOf(plain)).toString('hex', 0, 4);
  if (magic !== '504b0304')
    return yield await textTable(magic.startsWith('1f8b') ? gunzipped(path) : plain, format);
  const archive = await openArchive(path);
  try {
    if (isWorkbook(archive)) yield* workbookTables(archive);
    else yield await textTable(onlyFileOf(archive), format);
  } finally {
    archive.zip.close();
  }
}

async function textTable(bytes: Bytes, format: ExportFormat): Promise<Table> {
  const start = await startOf(bytes);
  const [, code] = NO_TABLES.find(([magic]) => magic.test(start.toString('hex', 0, 4))) ?? [];
  if (code) throw refuseFile({ code });
  if (start.toString('latin1', 257, 262) === 'ustar') throw refuseFile({ code: 'packed' });
  const { encoding = 'utf-8' } = format;
  const head = decoderFor(encoding)(start);
  if (head.trim() === '') throw refuseFile({ code: 'empty_file' });
  if (/^\s*</.test(head)) throw refuseFile({ code: 'web_page' });
  if (/^\s*(```|\/[/*])/.test(head)) throw refuseFile({ code: 'code_fence' });
  const text = textOf(bytes, encoding);
  return /^\s*(\{|\[\s*[{[\]"\d])/.test(head) ? jsonTable(head, text) : delimitedTable(head, text, format);
}

async function* textOf(bytes: Bytes, encoding: string): AsyncGenerator<string> {
  const decode = decoderFor(encoding);
  let lines = 1;
  for await (const piece of bytes()) {
    const text = decode(piece);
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
