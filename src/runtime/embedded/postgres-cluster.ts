// A folder of PostgreSQL's files, and what every way of running it shares.
import { randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { z } from 'zod';
import { ShipwatchError } from '../../domain/common/errors.js';
import { renameDurably } from '../private-file.js';
import { commandOf, type PostgresPrograms } from './postgres-programs.js';
import { handOver } from './postgres-user.js';
import { commandLineOf } from './processes.js';

/** Recovery after a power cut in the middle of a large import can take minutes. */
const START_WITHIN_MS = 10 * 60_000;

/** How a running server is reached. `host` is an address, or the folder of its socket. */
export const Address = z.object({ host: z.string(), port: z.number(), password: z.string().optional() });
export type Address = z.infer<typeof Address>;

/** `fsync` and `synchronous_commit` are on by default. Its log gets no statement and no row, which hold order text. */
const SETTINGS = {
  max_connections: 30,
  max_wal_size: '512MB',
  jit: 'off',
  log_min_messages: 'log',
  log_min_error_statement: 'panic',
  log_error_verbosity: 'terse',
  log_checkpoints: 'off',
  checkpoint_warning: 0,
  // The defaults of macOS and Windows leave the data in the drive's cache.
  ...(process.platform === 'darwin' && { wal_sync_method: 'fsync_writethrough' }),
  ...(process.platform === 'win32' && { wal_sync_method: 'fsync' }),
};

export const settingFlags = (more: Record<string, string | number>): string[] =>
  Object.entries({ ...SETTINGS, ...more }).map(([name, value]) => `--${name}=${value}`);

/** Without the user's PG* variables and locale, which are meant for other servers. Windows needs the other two. */
export function plainVariables(): NodeJS.ProcessEnv {
  const { PATH, SystemRoot, COMSPEC } = process.env;
  return { PATH, SystemRoot, COMSPEC, LC_ALL: 'C' };
}

export const passwordFile = (folder: string): string => join(folder, 'shipwatch.password');
export const logFileOf = (folder: string): string => join(dirname(folder), 'postgres.log');

export function lockFileOf(folder: string): { pid: number; isReady: boolean } {
  try {
    const lines = readFileSync(join(folder, 'postmaster.pid'), 'utf8').split('\n');
    return { pid: Number(lines[0]), isReady: lines[7]?.trim() === 'ready' };
  } catch {
    return { pid: 0, isReady: false };
  }
}

/** On Windows, pg_ctl quotes the folder and turns its slashes. */
const plainly = (words: string): string =>
  words.replaceAll('\0', ' ').replaceAll('"', '').replaceAll('\\', '/');

const runsOn = async (pid: number, folder: string): Promise<boolean> =>
  plainly(`${await commandLineOf(pid)} `).includes(plainly(` -D ${folder} `));

/** Signals the server on this folder, such as one that a killed shipwatch left, and waits for its end. */
export async function endPostgres(folder: string, signal: NodeJS.Signals): Promise<boolean> {
  const { pid } = lockFileOf(folder);
  if (!pid || !(await runsOn(pid, folder))) return false;
  process.kill(pid, signal);
  while (await runsOn(pid, folder)) await sleep(20);
  return true;
}

/** After a power cut the lock file may be empty, or name a process that is now another program. */
async function clearStaleLock(folder: string): Promise<void> {
  const { pid } = lockFileOf(folder);
  if (!pid || ((await commandLineOf(pid)) && !(await runsOn(pid, folder))))
    rmSync(join(folder, 'postmaster.pid'), { force: true });
}

/** Its socket asks for no password. A port asks for the one that is kept in the folder. */
export async function createCluster(programs: PostgresPrograms, folder: string): Promise<void> {
  const password = `${folder}.password`;
  writeFileSync(password, randomBytes(32).toString('hex'), { mode: 0o600 });
  mkdirSync(folder, { mode: 0o700 });
  await handOver(folder, programs);
  const access = ['--username=postgres', '--auth-local=trust', '--auth-host=scram-sha-256'];
  const flags = [...access, `--pwfile=${password}`, '--encoding=UTF8', '--no-locale', '--data-checksums'];
  const { failed, stderr } = await execa(...commandOf(programs, 'initdb', ['-D', folder, ...flags]), {
    env: plainVariables(),
    extendEnv: false,
    reject: false,
  });
  renameDurably(password, passwordFile(folder));
  if (failed)
    throw new ShipwatchError(
      'UNAVAILABLE',
      `PostgreSQL could not make a database in ${dirname(folder)}: ${stderr}. Mend that, or use another --data-dir or a DATABASE_URL.`,
    );
}

/** Tries until `start` gives a server. A killed server's children take a moment to go, and refuse a new one till then. */
export async function startWhenFree<Server>(
  folder: string,
  start: (deadline: number) => Promise<Server | undefined>,
): Promise<Server> {
  await clearStaleLock(folder);
  const logFile = logFileOf(folder);
  for (const deadline = Date.now() + START_WITHIN_MS; ; await sleep(200)) {
    writeFileSync(logFile, '');
    const server = await start(deadline);
    if (server) return server;
    const log = readFileSync(logFile, 'utf8');
    if (/still in use|already exists/.test(log) && Date.now() < deadline) continue;
    const cause = /(?:FATAL|PANIC):\s+(.*)/.exec(log)?.[1] ?? log.trim().split('\n').at(-1);
    throw new ShipwatchError(
      'UNAVAILABLE',
      `The database in ${folder} did not start: ${cause}. See ${logFile}; if its files are damaged, restore a backup.`,
    );
  }
}
