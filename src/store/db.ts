import { Kysely, Migrator, PostgresDialect, type PostgresPoolClient, type RawBuilder, sql } from 'kysely';
import pg from 'pg';
import { MIGRATIONS } from '../../migrations/index.js';
import { messageOf, ShipwatchError } from '../domain/common/errors.js';
import type { Changes } from './changes.js';
import { ableToCopy } from './copy-from.js';
import type { Tables } from './tables.js';

export type Db = Kysely<Tables>;

/** Errors that `pg` raised for a connection that failed. They carry no code of their own. */
const lostConnections = new WeakSet<object>();

function noteIfLost(error: unknown): unknown {
  const isOurOwnFault = error instanceof TypeError || error instanceof RangeError;
  if (error instanceof Error && !(error instanceof pg.DatabaseError || isOurOwnFault))
    lostConnections.add(error);
  return error;
}

export function openDb(
  config: pg.PoolConfig,
  onLostConnection: (error: Error) => void,
  changes?: Changes,
): Db {
  const pool = new pg.Pool(config);
  // Without listeners, a connection that the server drops would end the process.
  pool.on('error', onLostConnection);
  pool.on('connect', (client) => client.on('error', onLostConnection));
  async function connect(): Promise<PostgresPoolClient> {
    const client = await pool.connect().catch((error: unknown) => Promise.reject(noteIfLost(error)));
    await changes?.listenIfNeeded(client);
    return ableToCopy(client);
  }
  return new Kysely<Tables>({
    dialect: new PostgresDialect({ pool: { connect, end: () => pool.end() } }),
    log: (event) => void (event.level === 'error' && noteIfLost(event.error)),
  });
}

/** Applies what is missing, under a lock, so that two processes may start at once. Gives the names applied. */
export async function migrate(db: Db, names = Object.keys(MIGRATIONS)): Promise<string[]> {
  const migrations = names.map((name) => {
    return [
      name,
      { up: async (tx: Db): Promise<void> => void (await sql.raw(MIGRATIONS[name] ?? '').execute(tx)) },
    ];
  });
  const provider = { getMigrations: async () => Object.fromEntries(migrations) };
  const { error, results = [] } = await new Migrator({ db, provider }).migrateToLatest();
  if (!error) return results.map((result) => result.migrationName);
  const advice = isOutage(error)
    ? 'Check DATABASE_URL, and that the server is running.'
    : 'If a newer shipwatch has used this database, upgrade.';
  throw new ShipwatchError(
    'UNAVAILABLE',
    `The database could not be migrated: ${messageOf(error)}. ${advice}`,
  );
}

export async function ping(db: Db): Promise<void> {
  await sql`select 1`.execute(db);
}

/** Whether the database could not be reached, as opposed to refusing a statement. */
export function isOutage(error: unknown): boolean {
  if (error instanceof pg.DatabaseError) return /^(08|28|3D|53|57P)/.test(error.code ?? '');
  return error instanceof Error && lostConnections.has(error);
}

export const countAll: RawBuilder<number> = sql<number>`count(*)::int`;

/** `= any($1)`: one parameter, however long the list. */
export function anyOf<T extends string>(values: readonly T[]): RawBuilder<T> {
  return sql<T>`any(${[...values]})`;
}

export async function onlyRow<T>(db: Db, statement: RawBuilder<T>): Promise<T> {
  const [row] = (await statement.execute(db)).rows;
  if (!row) throw new Error('An aggregate gave no row.');
  return row;
}
