// A backup is gzipped JSON lines: a heading with the folder's secrets, then a copy of the database. It holds none of
// Temporal's state, which is rebuilt from the rows.
import { createReadStream, createWriteStream, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline as connect, type Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { z } from 'zod';
import { messageOf, ShipwatchError } from '../../domain/common/errors.js';
import { copyOut, Piece } from '../../store/copy.js';
import type { Db } from '../../store/db.js';
import { VERSION } from '../package.js';
import { renameDurably } from '../private-file.js';
import { SECRETS_FILE } from './local-access.js';

const Heading = z.object({ shipwatch_backup: z.literal(1), made_at: z.string(), secrets: z.looseObject({}) });

export interface BackupFacts {
  file: string;
  made_at: string;
  rows: number;
}

export async function writeBackup(db: Db, dataDir: string, file: string): Promise<BackupFacts> {
  const facts = { file, made_at: new Date().toISOString(), rows: 0 };
  async function* lines(): AsyncGenerator<string> {
    const secrets = JSON.parse(readFileSync(join(dataDir, SECRETS_FILE), 'utf8'));
    yield `${JSON.stringify({ shipwatch_backup: 1, version: VERSION, made_at: facts.made_at, secrets })}\n`;
    for await (const piece of copyOut(db)) {
      if ('rows' in piece) facts.rows += piece.rows.length;
      yield `${JSON.stringify(piece)}\n`;
    }
  }
  const aside = `${file}.part`;
  try {
    rmSync(aside, { force: true });
    await pipeline(lines, createGzip({ level: 3 }), createWriteStream(aside, { mode: 0o600, flags: 'wx' }));
    renameDurably(aside, file);
    return facts;
  } catch (error) {
    throw new ShipwatchError(
      'UNAVAILABLE',
      `No backup was written: ${messageOf(error)}. Mend that, and try again.`,
    );
  } finally {
    rmSync(aside, { force: true });
  }
}

/** `readline` would read ahead of a slow database without limit, and split at characters that JSON leaves as they are. */
async function* linesOf(text: Readable): AsyncGenerator<string> {
  let rest = '';
  for await (const chunk of text) {
    const lines: string[] = chunk.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    yield* lines;
  }
}

export async function readBackup(
  file: string,
): Promise<{ heading: z.infer<typeof Heading>; pieces: AsyncGenerator<Piece> }> {
  const lines = linesOf(connect(createReadStream(file), createGunzip(), () => {}).setEncoding('utf8'));
  const unreadable = (error: unknown): ShipwatchError => {
    // The message of a parser would quote the line, which may hold a secret.
    const cause =
      error instanceof SyntaxError || error instanceof z.ZodError
        ? 'it holds something else'
        : messageOf(error);
    return new ShipwatchError(
      'VALIDATION_FAILED',
      `${file} is not a whole backup: ${cause}. Name a file that \`shipwatch backup\` wrote.`,
    );
  };
  async function* pieces(): AsyncGenerator<Piece> {
    try {
      for await (const line of lines) yield Piece.parse(JSON.parse(line));
    } catch (error) {
      throw unreadable(error);
    }
  }
  try {
    return { heading: Heading.parse(JSON.parse((await lines.next()).value)), pieces: pieces() };
  } catch (error) {
    throw unreadable(error);
  }
}
