// The whole database as plain rows, which any version of PostgreSQL can load.
import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { sql } from 'kysely';
import { z } from 'zod';
import { MIGRATIONS } from '../../migrations/index.js';
import { ShipwatchError } from '../domain/common/errors.js';
import { type Db, migrate } from './db.js';

/** A copy is its migrations, then each table's rows in PostgreSQL's own text form, then what proves it whole. */
export const Piece = z.union([
  z.strictObject({ migrations: z.array(z.string()) }),
  z.strictObject({ table: z.string(), rows: z.array(z.string()) }),
  z.strictObject({ counters: z.record(z.string(), z.string()), sums: z.record(z.string(), z.string()) }),
]);
export type Piece = z.infer<typeof Piece>;

/** Files that await their preview hold customers' details, and a form's outcome may hold a token. A backup keeps neither. */
const SHORT_LIVED = ['uploads', 'upload_parts', 'form_outcomes'];

const PIECE = { rows: 5000, characters: 4_000_000 };

async function column(db: Db, statement: string): Promise<string[]> {
  const { rows } = await sql.raw<{ value: string }>(statement).execute(db);
  return rows.map(({ value }) => value);
}

const tablesOf = (db: Db): Promise<string[]> =>
  column(
    db,
    "select tablename as value from pg_tables where schemaname = 'public' and tablename not like 'kysely\\_%' order by 1",
  );

export const hasTables = async (db: Db): Promise<boolean> => (await tablesOf(db)).length > 0;

/** So that a row's text is the same on every server. */
const pinFormats = (tx: Db): Promise<unknown> =>
  sql`select set_config('timezone', 'UTC', true), set_config('datestyle', 'ISO', true)`.execute(tx);

async function* rowsOf(tx: Db, table: string): AsyncGenerator<string[]> {
  await sql`declare copying no scroll cursor for select whole::text as value from ${sql.id(table)} whole`.execute(
    tx,
  );
  // A row may be an order or a screenshot, so each fetch is sized by the one before.
  for (let count = 10; ; ) {
    const rows = await column(tx, `fetch ${count} from copying`);
    if (rows.length === 0) break;
    yield rows;
    const longest = Math.max(...rows.map((row) => row.length));
    count = Math.min(PIECE.rows, 4 * count, Math.ceil(PIECE.characters / longest));
  }
  await sql`close copying`.execute(tx);
}

/** Yields every table's rows, and returns for each table a count and a checksum that no order of rows changes. */
async function* readTables(tx: Db, leftOut: string[] = []): AsyncGenerator<Piece, Record<string, string>> {
  const sums: Record<string, string> = {};
  for (const table of await tablesOf(tx)) {
    let [count, sum] = [0, 0n];
    for await (const rows of leftOut.includes(table) ? [] : rowsOf(tx, table)) {
      count += rows.length;
      for (const row of rows) sum += createHash('sha256').update(row).digest().readBigUInt64BE();
      yield { table, rows };
    }
    sums[table] = `${count}:${sum.toString(16)}`;
  }
  return sums;
}

async function checksumsOf(tx: Db): Promise<Record<string, string>> {
  for (const reading = readTables(tx); ; ) {
    const { done, value } = await reading.next();
    if (done) return value;
  }
}

/** Copies one moment, whatever is written meanwhile. */
export async function* copyOut(db: Db): AsyncGenerator<Piece> {
  const tx = await db
    .startTransaction()
    .setIsolationLevel('repeatable read')
    .setAccessMode('read only')
    .execute();
  try {
    await pinFormats(tx);
    yield { migrations: await column(tx, 'select name as value from kysely_migration order by name') };
    const sums = yield* readTables(tx, SHORT_LIVED);
    const { rows } = await sql<{ name: string; last: string }>`
      select sequencename as name, last_value::text as last from pg_sequences
      where schemaname = 'public' and last_value is not null`.execute(tx);
    yield { counters: Object.fromEntries(rows.map(({ name, last }) => [name, last])), sums };
  } finally {
    await tx.rollback().execute();
  }
}

const damaged = (why: string): ShipwatchError =>
  new ShipwatchError('VALIDATION_FAILED', `The copy cannot be loaded: ${why}.`);

/** Loads a copy into a new database, as its superuser, and reads it all back to compare. Gives the count of rows. */
export async function copyIn(db: Db, pieces: AsyncIterableIterator<Piece>): Promise<number> {
  const { value: first } = await pieces.next();
  const migrations: string[] = first?.migrations ?? [];
  if (migrations.length === 0) throw damaged('it names no migrations');
  if (migrations.some((name) => !(name in MIGRATIONS)))
    throw damaged('a newer shipwatch made it, so upgrade');
  await migrate(db, migrations);

  return db.transaction().execute(async (tx) => {
    await pinFormats(tx);
    // This turns triggers and foreign keys off, so tables may come in any order.
    await sql`set local session_replication_role = replica`.execute(tx);
    await sql`truncate ${sql.join((await tablesOf(tx)).map((table) => sql.id(table)))}`.execute(tx);
    let count = 0;
    for await (const piece of pieces) {
      if ('table' in piece) {
        const table = sql.id('public', piece.table);
        await sql`insert into ${table} overriding system value
          select * from unnest(${piece.rows}::text[]::${table}[])`.execute(tx);
        count += piece.rows.length;
      } else if ('sums' in piece) {
        for (const [name, last] of Object.entries(piece.counters))
          await sql`select setval(${name}, ${last})`.execute(tx);
        if (!isDeepStrictEqual(await checksumsOf(tx), piece.sums))
          throw damaged('its rows do not match its checksums');
        await sql`analyze`.execute(tx);
        return count;
      }
    }
    throw damaged('it is cut short');
  });
}
