import type { Readable } from 'node:stream';
import { TextDecoder } from 'node:util';
import type { ExportFormat } from '../../domain/imports/export-format.js';
import { delimitedTable } from './delimited.js';
import { jsonTable } from './json.js';
import { MAX_FILE_BYTES, tooLarge } from './limits.js';
import { type Table, unreadable } from './table.js';
import { workbookTables } from './xlsx.js';

const PIECE = 65_536;

/** The file's tables, whatever its format: one, or each sheet of a workbook. */
export async function* openTables(input: Readable, format: ExportFormat): AsyncGenerator<Table> {
  const source = boundedBytes(input);
  try {
    const bytes = await peek(source, 4);
    const magic = Buffer.concat(bytes.head).toString('hex', 0, 4);
    if (magic === '504b0304') return yield* workbookTables(bytes.all);
    if (magic === 'd0cf11e0') {
      throw unreadable(
        'This is an old .xls workbook, or one with a password. Save it as plain .xlsx or CSV.',
      );
    }
    const text = await peek(decode(bytes.all, format.encoding ?? 'utf-8'), PIECE);
    const head = text.head.join('');
    if (head.trim() === '') throw unreadable('The file is empty. Export it again.');
    if (/^\s*</.test(head)) throw unreadable('This is a web page or XML. Export CSV, XLSX or JSON instead.');
    if (/^\s*(```|\/[/*])/.test(head))
      throw unreadable('The file begins with a code fence or a comment. Remove it.');
    yield /^\s*(\{|\[\s*[{[\]"\d])/.test(head)
      ? jsonTable(head, text.all)
      : delimitedTable(head, text.all, format);
  } finally {
    await source.return(undefined);
  }
}

async function* boundedBytes(input: Readable): AsyncGenerator<Buffer> {
  let size = 0;
  // The input may be a request that still needs its answer, so a refusal leaves it open.
  for await (const chunk of input.iterator({ destroyOnReturn: false })) {
    const bytes = Buffer.isBuffer(chunk) ? chunk : Buffer.from(chunk);
    size += bytes.length;
    if (size > MAX_FILE_BYTES) throw tooLarge('The file is larger than 1 GiB.');
    for (let at = 0; at < bytes.length; at += PIECE) yield bytes.subarray(at, at + PIECE);
  }
}

async function peek<T extends { length: number }>(
  source: AsyncGenerator<T>,
  wanted: number,
): Promise<{ head: T[]; all: AsyncGenerator<T> }> {
  const head: T[] = [];
  for (let size = 0; size < wanted; ) {
    const next = await source.next();
    if (next.done) break;
    head.push(next.value);
    size += next.value.length;
  }
  async function* all(): AsyncGenerator<T> {
    yield* head;
    yield* source;
  }
  return { head, all: all() };
}

async function* decode(source: AsyncIterable<Buffer>, encoding: string): AsyncGenerator<string> {
  const decoder = decoderFor(encoding);
  function text(bytes?: Buffer): string {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      throw unreadable(
        `The file is not valid ${decoder.encoding} text. Name its encoding with --encoding: gbk for Taobao and Chinese Excel, windows-1252 for Western Excel, or utf-16le for Excel's "Unicode Text".`,
      );
    }
  }
  for await (const bytes of source) yield text(bytes);
  yield text();
}

function decoderFor(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    throw unreadable(`--encoding ${encoding} is not known. Try utf-8, gbk, windows-1252 or utf-16le.`);
  }
}
