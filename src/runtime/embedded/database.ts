// Chooses the data folder's database, and moves it from PGlite to PostgreSQL once that can run.
import { existsSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { PoolConfig } from 'pg';
import { messageOf, ShipwatchError } from '../../domain/common/errors.js';
import type { Db } from '../../store/db.js';
import type { Environment } from '../environment.js';
import { type Lifetime, withParts } from '../lifetime.js';
import { renameDurably } from '../private-file.js';
import { pgliteFolder, startPglite } from './pglite.js';
import { ensurePostgres, type PostgresPrograms } from './postgres-programs.js';
import { createCluster, endPostgres, startPostgresServer } from './postgres-server.js';
import { throughSocket } from './socket.js';

type Say = (line: string) => void;

export interface EmbeddedDatabase {
  engine: 'postgres' | 'pglite';
  /** Says which it is, and for PGlite why. */
  description: string;
  socket: string;
  config: PoolConfig;
}

/** Names the socket while the database runs, for `shipwatch backup`. */
export const SOCKET_FILE = 'database.socket';
/** There while a restore swaps the files. */
export const RESTORE_MARK = 'restore-unfinished';

export const postgresFolder = (dataDir: string): string => join(dataDir, 'postgres');

const hasPglite = (dataDir: string): boolean =>
  statSync(pgliteFolder(dataDir), { throwIfNoEntry: false })?.isDirectory() ?? false;

/** The version of PostgreSQL that the folder's files need, if it has any. */
export function majorIn(dataDir: string): number | undefined {
  const folder = postgresFolder(dataDir);
  return existsSync(folder) ? Number(readFileSync(join(folder, 'PG_VERSION'), 'utf8')) : undefined;
}

export const hasDatabase = (dataDir: string): boolean =>
  existsSync(postgresFolder(dataDir)) || hasPglite(dataDir);

export async function openOn(config: PoolConfig, lifetime: Lifetime): Promise<Db> {
  const db = (await import('../../store/db.js')).openDb(config, () => {});
  lifetime.onStop(() => db.destroy());
  return db;
}

async function copyFromPglite(dataDir: string, to: Db, parts: Lifetime): Promise<number> {
  const { copyIn, copyOut, hasTables } = await import('../../store/copy.js');
  const from = await openOn((await startPglite(dataDir, parts)).config, parts);
  // A first start that was killed leaves a database with no tables.
  if (!(await hasTables(from))) return 0;
  const pieces = copyOut(from);
  return copyIn(to, pieces).finally(() => pieces.return(undefined));
}

/** Made aside and then renamed, so that a kill or a failed move leaves the folder as it was. */
async function createDatabase(
  programs: PostgresPrograms,
  dataDir: string,
  say: Say,
  lifetime: Lifetime,
): Promise<void> {
  const aside = `${postgresFolder(dataDir)}.new`;
  await endPostgres(aside, 'SIGQUIT');
  rmSync(aside, { recursive: true, force: true });
  try {
    await createCluster(programs, aside);
    if (hasPglite(dataDir)) {
      say('Moving the database from PGlite to PostgreSQL (once)…');
      const rows = await withParts(lifetime, async (parts) => {
        const socket = await startPostgresServer(programs, aside, parts);
        return copyFromPglite(dataDir, await openOn(throughSocket(socket), parts), parts);
      });
      say(
        `Moved and compared ${rows} rows. The old files are in ${pgliteFolder(dataDir)}.old, which you may delete.`,
      );
    }
    renameDurably(aside, postgresFolder(dataDir));
  } finally {
    rmSync(aside, { recursive: true, force: true });
  }
}

/** A file takes the old folder's name, so that an older release fails there, and does not begin an empty database. */
function retirePglite(dataDir: string): void {
  const folder = pgliteFolder(dataDir);
  if (hasPglite(dataDir)) renameSync(folder, `${folder}.old`);
  if (!existsSync(folder)) writeFileSync(folder, 'The database is in the folder "postgres".\n');
}

async function onPglite(dataDir: string, why: string, lifetime: Lifetime): Promise<EmbeddedDatabase> {
  const description = `PGlite, which a power cut can ruin (${why})`;
  return { engine: 'pglite', description, ...(await startPglite(dataDir, lifetime)) };
}

async function startEngine(
  environment: Environment,
  say: Say,
  lifetime: Lifetime,
): Promise<EmbeddedDatabase> {
  const { dataDir, SHIPWATCH_DATABASE: chosen } = environment;
  const major = majorIn(dataDir);
  if (chosen === 'pglite' && major)
    throw new ShipwatchError(
      'BAD_SETTINGS',
      `The database in ${dataDir} is PostgreSQL's. Unset SHIPWATCH_DATABASE.`,
    );
  if (chosen === 'pglite') return onPglite(dataDir, 'chosen by SHIPWATCH_DATABASE', lifetime);
  if (!hasDatabase(dataDir) && existsSync(pgliteFolder(dataDir)))
    throw new ShipwatchError(
      'UNAVAILABLE',
      `${postgresFolder(dataDir)} is missing. Put it back, or restore a backup.`,
    );

  let programs: PostgresPrograms;
  try {
    programs = await ensurePostgres(environment, say, major);
    if (!major) await createDatabase(programs, dataDir, say, lifetime);
  } catch (error) {
    const why = `PostgreSQL cannot be used: ${messageOf(error).split('\n')[0]}`;
    if (chosen || existsSync(postgresFolder(dataDir))) throw new ShipwatchError('UNAVAILABLE', `${why}.`);
    return onPglite(dataDir, why, lifetime);
  }
  retirePglite(dataDir);
  const socket = await startPostgresServer(programs, postgresFolder(dataDir), lifetime);
  return {
    engine: 'postgres',
    description: `PostgreSQL ${programs.major}, embedded`,
    socket,
    config: throughSocket(socket),
  };
}

export async function startEmbeddedDatabase(
  environment: Environment,
  say: Say,
  lifetime: Lifetime,
): Promise<EmbeddedDatabase> {
  const { dataDir } = environment;
  if (existsSync(join(dataDir, RESTORE_MARK)))
    throw new ShipwatchError(
      'UNAVAILABLE',
      `A restore into ${dataDir} was cut short. Run it again, with --replace.`,
    );
  const database = await startEngine(environment, say, lifetime);
  writeFileSync(join(dataDir, SOCKET_FILE), database.socket);
  lifetime.onStop(() => rmSync(join(dataDir, SOCKET_FILE), { force: true }));
  return database;
}
