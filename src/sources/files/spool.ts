import { createHash, randomBytes } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import pLimit from 'p-limit';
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

/** Reading one file can take several hundred megabytes, so a process reads one at a time. */
const readInTurn = pLimit(1);

/** The random part tells this process from a killed one that had the same id, as in a container. */
const OWN_PREFIX = `shipwatch-upload-${process.pid}-${randomBytes(4).toString('hex')}-`;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return error instanceof Error && 'code' in error && error.code === 'EPERM';
  }
}

/** Deletes the uploads that a killed process left. Another user's cannot be, and stay. */
export async function removeAbandonedUploads(): Promise<void> {
  for (const name of await readdir(tmpdir())) {
    const pid = Number(/^shipwatch-upload-(\d+)-/.exec(name)?.[1]);
    if (pid && !name.startsWith(OWN_PREFIX) && (pid === process.pid || !isRunning(pid)))
      await rm(join(tmpdir(), name), { recursive: true, force: true }).catch(() => {});
  }
}

/** Keeps the upload in a private folder until `work` has had its turn. A slow sender holds nobody up. */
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

  const folder = await mkdtemp(join(tmpdir(), OWN_PREFIX));
  try {
    const path = join(folder, 'export');
    await pipeline(measured(), createWriteStream(path, { mode: 0o600 }));
    const mostRows = Math.max(...marks.map(({ count }) => count));
    return await readInTurn(() => work({ path, digest: hash.digest('hex'), mostRows }));
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
