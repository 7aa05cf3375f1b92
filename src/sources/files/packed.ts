// A platform may send its export in a zip or a gzip.

import { createReadStream } from 'node:fs';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { messageOf, ShipwatchError } from '../../domain/common/errors.js';
import { refuseFile } from '../../domain/imports/refusal.js';
import { MAX_FILE_BYTES } from './limits.js';
import type { Archive } from './xlsx-parts.js';

/** A file's bytes, from the start each time. */
export type Bytes = () => AsyncIterable<Buffer>;

/** Other requests wait while a piece is read, so each is small. */
const PIECE_BYTES = 2 ** 14;

export const plainBytes = (path: string): Readable => createReadStream(path, { highWaterMark: PIECE_BYTES });

async function* unpacked(open: () => Readable | Promise<Readable>): AsyncGenerator<Buffer> {
  let size = 0;
  try {
    for await (const piece of await open()) {
      size += piece.length;
      if (size > MAX_FILE_BYTES) throw refuseFile({ code: 'too_many_bytes' });
      yield piece;
    }
  } catch (error) {
    if (error instanceof ShipwatchError) throw error;
    throw refuseFile({ code: 'damaged_archive', cause: messageOf(error) });
  }
}

export const gunzipped =
  (path: string): Bytes =>
  () =>
    unpacked(() => pipeline(plainBytes(path), createGunzip(), () => {}));

/** Folders, and what macOS adds to a zip. */
const NO_CONTENT = /\/$|^__MACOSX\/|(^|\/)\.DS_Store$/;

export function onlyFileOf({ zip, entries }: Archive): Bytes {
  const [entry, other] = [...entries.values()].filter(({ fileName }) => !NO_CONTENT.test(fileName));
  if (!entry) throw refuseFile({ code: 'empty_file' });
  if (other || entry.isEncrypted()) throw refuseFile({ code: 'packed' });
  if (entry.uncompressedSize > MAX_FILE_BYTES) throw refuseFile({ code: 'too_many_bytes' });
  return () => unpacked(() => zip.openReadStreamPromise(entry));
}
