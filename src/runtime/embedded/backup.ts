import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { messageOf, ShipwatchError } from '../../domain/common/errors.js';
import { DAY_MS, HOUR_MS } from '../../domain/common/time.js';
import type { Settings } from '../../settings/settings.js';
import { copyIn } from '../../store/copy.js';
import type { Db } from '../../store/db.js';
import { migrate } from '../../store/db.js';
import type { AccessCopy } from '../../store/people/access-copy.js';
import { applyAccess, copyAccess } from '../../store/people/access-copy.js';
import type { Member } from '../../store/people/members.js';
import { liveMembers } from '../../store/people/members.js';
import type { Environment } from '../environment.js';
import { type Lifetime, withParts } from '../lifetime.js';
import { renameDurably, writePrivateJson } from '../private-file.js';
import { type BackupFacts, readBackup, writeBackup } from './backup-file.js';
import { lockDataFolder, ownerOf } from './data-folder.js';
import {
  hasDatabase,
  openOn,
  postgresFolder,
  RESTORE_MARK,
  servedDatabase,
  startEmbeddedDatabase,
} from './database.js';
import { SECRETS_FILE } from './local-access.js';
import { endPostgres } from './postgres-cluster.js';
import { killLeftoverTemporal } from './temporal-server.js';

type Say = (line: string) => void;

function requireEmbedded({ DATABASE_URL }: Environment): void {
  if (DATABASE_URL)
    throw new ShipwatchError(
      'BAD_SETTINGS',
      'Backups are of the embedded database, and DATABASE_URL is set. Use pg_dump and pg_restore on that server.',
    );
}

/** Through the running server's database if there is one, and otherwise through one that is started for it. */
export async function backUp(
  environment: Environment,
  file: string,
  say: Say,
  lifetime: Lifetime,
): Promise<BackupFacts> {
  const { dataDir } = environment;
  requireEmbedded(environment);
  if (!hasDatabase(dataDir))
    throw new ShipwatchError(
      'NOT_FOUND',
      `${dataDir} holds no database. Name the data folder with --data-dir.`,
    );
  const served = (await ownerOf(dataDir)) ? servedDatabase(dataDir) : undefined;
  if (!served) await lockDataFolder(dataDir, lifetime);
  const config = served ?? (await startEmbeddedDatabase(environment, say, lifetime)).config;
  return writeBackup(await openOn(config, lifetime), dataDir, file);
}

/** What a restore takes the place of. */
const STATE = /^(postgres|database(\.old)?|secrets\.json|temporal\.db(-wal|-shm)?)$/;

/** Undefined where the database cannot be read, which may be why it is being replaced. */
function presentAccess(
  environment: Environment,
  say: Say,
  lifetime: Lifetime,
): Promise<AccessCopy | undefined> {
  return withParts(lifetime, async (parts) => {
    const db = await openOn((await startEmbeddedDatabase(environment, say, parts)).config, parts);
    await migrate(db);
    return copyAccess(db);
  }).catch((error: unknown) => void say(`The present database could not be read: ${messageOf(error)}`));
}

export interface Restored extends BackupFacts {
  replaced: string | null;
  /** Whether revocations, rights and passwords are those of the database that was replaced. */
  access_kept: boolean;
  members: Pick<Member, 'id' | 'shop_id' | 'name' | 'role'>[];
}

/** Loads and compares the backup aside, so that a bad one changes nothing. What it replaces is kept. */
export async function restore(
  environment: Environment,
  { file, replace }: { file: string; replace?: boolean },
  say: Say,
  lifetime: Lifetime,
): Promise<Restored> {
  const { dataDir } = environment;
  requireEmbedded(environment);
  const { heading, pieces } = await readBackup(file);
  await lockDataFolder(dataDir, lifetime);
  if (hasDatabase(dataDir) && !replace)
    throw new ShipwatchError(
      'ALREADY_EXISTS',
      `${dataDir} holds a database. Give --replace, which keeps it aside, or another --data-dir.`,
    );

  const aside = join(dataDir, 'restoring');
  for (const folder of [aside, dataDir]) await endPostgres(postgresFolder(folder), 'SIGINT');
  await killLeftoverTemporal(dataDir);
  rmSync(aside, { recursive: true, force: true });
  mkdirSync(aside);
  lifetime.onStop(() => rmSync(aside, { recursive: true, force: true }));
  const loaded = await withParts(lifetime, async (parts) => {
    const { config } = await startEmbeddedDatabase({ ...environment, dataDir: aside }, say, parts);
    const db = await openOn(config, parts);
    const rows = await copyIn(db, pieces);
    await migrate(db);
    const present = hasDatabase(dataDir) ? await presentAccess(environment, say, lifetime) : undefined;
    const access_kept = present !== undefined && (await applyAccess(db, present));
    return {
      rows,
      access_kept,
      members: await liveMembers(db)
        .select(['id', 'shop_id', 'name', 'role'])
        .orderBy('created_at')
        .execute(),
    };
  });
  writePrivateJson(join(aside, SECRETS_FILE), heading.secrets);

  const stateIn = (folder: string): string[] => readdirSync(folder).filter((name) => STATE.test(name));
  const old = stateIn(dataDir);
  const replaced = join(dataDir, `replaced-${stamp()}`);
  writePrivateJson(join(dataDir, RESTORE_MARK), { file });
  if (old.length > 0) mkdirSync(replaced);
  for (const name of old) renameSync(join(dataDir, name), join(replaced, name));
  for (const name of stateIn(aside)) renameDurably(join(aside, name), join(dataDir, name));
  rmSync(join(dataDir, RESTORE_MARK));
  return { file, made_at: heading.made_at, ...loaded, replaced: old.length > 0 ? replaced : null };
}

const stamp = (): string => new Date().toISOString().replaceAll(':', '-');
const DAILY = /^shipwatch-(.{10})T(\d\d)-(\d\d)-(\d\d)\.\d+Z\.backup$/;

type Daily = NonNullable<Settings['backup']>;

/** The daily backups, newest first. Other files in the folder are not ours. */
function dailyBackups({ cwd }: Environment, { folder }: Daily): { file: string; at: number }[] {
  const path = resolve(cwd, folder);
  return (existsSync(path) ? readdirSync(path) : [])
    .filter((name) => DAILY.test(name))
    .map((name) => ({ file: join(path, name), at: Date.parse(name.replace(DAILY, '$1T$2:$3:$4Z')) }))
    .sort((a, b) => b.at - a.at);
}

export async function backUpIfDue(db: Db, environment: Environment, daily: Daily): Promise<void> {
  if (Date.now() - (dailyBackups(environment, daily)[0]?.at ?? 0) < DAY_MS) return;
  const folder = resolve(environment.cwd, daily.folder);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  await writeBackup(db, environment.dataDir, join(folder, `shipwatch-${stamp()}.backup`));
  for (const { file } of dailyBackups(environment, daily).slice(daily.keep)) rmSync(file);
}

export function keepBackingUp(db: Db, environment: Environment, daily: Daily, lifetime: Lifetime): void {
  requireEmbedded(environment);
  lifetime.every(HOUR_MS / 4, 'make the daily backup', () => backUpIfDue(db, environment, daily));
}

export async function checkDailyBackup(environment: Environment, daily: Daily): Promise<string> {
  const [newest] = dailyBackups(environment, daily);
  if (newest && Date.now() - newest.at < DAY_MS + HOUR_MS) return newest.file;
  throw new Error(
    `${daily.folder} holds none from the last day. \`serve\` makes one as it starts, or logs why not.`,
  );
}
