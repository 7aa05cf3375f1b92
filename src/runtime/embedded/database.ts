// The data folder's PostgreSQL. A folder that is still on PGlite is moved to it first.
import { existsSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { PoolConfig } from 'pg';
import { messageOf, ShipwatchError } from '../../domain/common/errors.js';
import { LOCAL_FILE } from '../../domain/shops/access.js';
import type { Db } from '../../store/db.js';
import type { Environment } from '../environment.js';
import { type Lifetime, withParts } from '../lifetime.js';
import { renameDurably, writePrivateJson } from '../private-file.js';
import { Address, createCluster, endPostgres } from './postgres-cluster.js';
import { ensurePostgres, type PostgresPrograms } from './postgres-programs.js';
import { startPostgresServer } from './postgres-server.js';

type Say = (line: string) => void;

export interface EmbeddedDatabase {
  description: string;
  config: PoolConfig;
}

/** There while a restore swaps the files. */
export const RESTORE_MARK = 'restore-unfinished';

export const postgresFolder = (dataDir: string): string => join(dataDir, 'postgres');
export const pgliteFolder = (dataDir: string): string => join(dataDir, 'database');
const addressFile = (dataDir: string): string => join(dataDir, 'database.json');

export const configOf = (address: Address): PoolConfig => ({
  ...address,
  user: 'postgres',
  database: 'postgres',
  ssl: false,
});

/** How to reach the database that a `serve` runs on this folder. A killed one leaves its last address. */
export function servedDatabase(dataDir: string): PoolConfig | undefined {
  const file = addressFile(dataDir);
  return existsSync(file) ? configOf(Address.parse(JSON.parse(readFileSync(file, 'utf8')))) : undefined;
}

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
  const from = await (await import('./pglite.js')).openPglite(pgliteFolder(dataDir), parts);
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
        const address = await startPostgresServer(programs, aside, parts);
        return copyFromPglite(dataDir, await openOn(configOf(address), parts), parts);
      }).catch((error: unknown) => {
        throw new ShipwatchError(
          'UNAVAILABLE',
          `The database in ${pgliteFolder(dataDir)} could not be moved, and is as it was: ${messageOf(error)}. If its files are damaged, restore a backup.`,
        );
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
  if (!hasDatabase(dataDir) && existsSync(join(dataDir, LOCAL_FILE)))
    throw new ShipwatchError(
      'UNAVAILABLE',
      `${postgresFolder(dataDir)} is missing. Put it back, or restore a backup.`,
    );
  if (environment.SHIPWATCH_DATABASE === 'pglite')
    say('The database is always PostgreSQL now, so SHIPWATCH_DATABASE can be unset.');

  const major = majorIn(dataDir);
  const programs = await ensurePostgres(environment, say, { major });
  if (!major) await createDatabase(programs, dataDir, say, lifetime);
  if (hasPglite(dataDir)) renameSync(pgliteFolder(dataDir), `${pgliteFolder(dataDir)}.old`);
  const address = await startPostgresServer(programs, postgresFolder(dataDir), lifetime);
  writePrivateJson(addressFile(dataDir), address);
  lifetime.onStop(() => rmSync(addressFile(dataDir), { force: true }));
  return { description: `PostgreSQL ${programs.major}, embedded`, config: configOf(address) };
}
