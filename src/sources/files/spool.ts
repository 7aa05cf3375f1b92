import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { refuseFile } from '../../domain/imports/refusal.js';
import { MAX_FILE_BYTES } from './limits.js';

/** An upload on disk, where it can be read more than once. */
export interface Spooled {
  path: string;
  digest: string;
  /** It has no more rows than this, unless it is a workbook. */
  mostRows: number;
}

/** Every row ends with a line break, or is a JSON object. */
const ROW_MARKS = [...Buffer.from('\n\r{')];

function countOf(byte: number, bytes: Buffer): number {
  let count = 0;
  for (let at = bytes.indexOf(byte); at >= 0; at = bytes.indexOf(byte, at + 1)) count++;
  return count;
}

/** Keeps the upload in a private folder for as long as `work` takes. */
export async function withSpooled<T>(input: Readable, work: (file: Spooled) => Promise<T>): Promise<T> {
  const hash = createHash('sha256');
  const marks = ROW_MARKS.map((byte) => ({ byte, count: 0 }));

  async function* measured(): AsyncGenerator<Buffer> {
    let size = 0;
    // The input may be a request that still needs its answer, so a refusal leaves it open.
    for await (const chunk of input.iterator({ destroyOnReturn: false })) {
      const bytes = Buffer.isBuffer(chunk) ? chunk : Buffer.from(chunk);
      size += bytes.length;
      if (size > MAX_FILE_BYTES) throw refuseFile({ code: 'too_many_bytes' });
      hash.update(bytes);
      for (const mark of marks) mark.count += countOf(mark.byte, bytes);
      yield bytes;
    }
  }

  const folder = await mkdtemp(join(tmpdir(), 'shipwatch-'));
  try {
    const path = join(folder, 'export');
    await pipeline(measured(), createWriteStream(path, { mode: 0o600 }));
    return await work({
      path,
      digest: hash.digest('hex'),
      mostRows: Math.max(...marks.map(({ count }) => count)),
    });
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
