import type { Readable } from 'node:stream';
import { SaxesParser } from 'saxes';
import yauzl from 'yauzl';
import { messageOf, ShipwatchError } from '../../domain/common/errors.js';
import { refuseFile } from '../../domain/imports/refusal.js';
import { MAX_ROW_CHARS, MAX_UNPACKED_TEXT_BYTES } from './limits.js';

export interface Archive {
  zip: yauzl.ZipFile;
  entries: Map<string, yauzl.Entry>;
}

export interface Visitor {
  open?(tag: string, attributes: Record<string, string>): void;
  /** `text` is what stood directly before the closing tag. */
  close?(tag: string, text: string): void;
}

export function damaged(error: unknown): never {
  if (error instanceof ShipwatchError) throw error;
  throw refuseFile({ code: 'damaged_workbook', cause: messageOf(error) });
}

async function entriesOf(zip: yauzl.ZipFile): Promise<Archive['entries']> {
  if (zip.entryCount > 65_535) throw new Error('it has too many parts');
  const entries: Archive['entries'] = new Map();
  for await (const entry of zip.eachEntry()) entries.set(entry.fileName, entry);
  return entries;
}

export async function openArchive(path: string): Promise<Archive> {
  const zip = await yauzl.openPromise(path, { autoClose: false }).catch(damaged);
  const entries = await entriesOf(zip).catch((error: unknown) => {
    zip.close();
    return damaged(error);
  });
  return { zip, entries };
}

export async function openPart({ zip, entries }: Archive, path: string, limit: number): Promise<Readable> {
  const entry = entries.get(path);
  if (!entry) throw new Error(`it has no ${path}`);
  // yauzl fails a stream that unpacks to more than this stated size.
  if (entry.uncompressedSize > limit)
    throw refuseFile({ code: 'too_large_unpacked', mebibytes: limit / 2 ** 20 });
  return zip.openReadStreamPromise(entry);
}

/** `C7` is column 2. */
export function columnOf(reference: string): number {
  let column = 0;
  for (const letter of reference.replace(/\d+$/, '')) column = column * 26 + letter.charCodeAt(0) - 64;
  return column - 1;
}

/** Streams one XML part past a visitor, pausing after each piece. */
export async function* walk(
  archive: Archive,
  path: string,
  limit: number,
  visitor: Visitor,
): AsyncGenerator<void> {
  try {
    const parser = new SaxesParser();
    let text = '';
    let inRow = false;
    let unfinished = 0;
    parser.on('opentag', (tag) => {
      const name = localName(tag.name);
      text = '';
      inRow ||= isRow(name);
      visitor.open?.(name, tag.attributes);
    });
    for (const event of ['text', 'cdata'] as const) {
      parser.on(event, (more) => {
        text += more;
      });
    }
    parser.on('closetag', (tag) => {
      const name = localName(tag.name);
      inRow &&= !isRow(name);
      if (!inRow) unfinished = 0;
      visitor.close?.(name, text);
    });
    const decoder = new TextDecoder('utf-8', { fatal: true });
    for await (const piece of await openPart(archive, path, limit)) {
      unfinished += piece.length;
      if (unfinished > MAX_ROW_CHARS) throw refuseFile({ code: 'too_long_row' });
      parser.write(decoder.decode(piece, { stream: true }));
      yield;
    }
    parser.close();
  } catch (error) {
    damaged(error);
  }
}

/** A sheet's row, or one entry in the table of texts. */
function isRow(tag: string): boolean {
  return tag === 'row' || tag === 'si';
}

function localName(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}

export async function visit(archive: Archive, path: string, visitor: Visitor): Promise<void> {
  for await (const _ of walk(archive, path, MAX_UNPACKED_TEXT_BYTES, visitor));
}
