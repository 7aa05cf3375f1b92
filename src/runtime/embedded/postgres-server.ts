import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { ShipwatchError } from '../../domain/common/errors.js';
import type { Lifetime } from '../lifetime.js';
import { commandOf, type PostgresPrograms } from './postgres-programs.js';
import { commandLineOf, hasEnded, keepRunning } from './processes.js';
import { privateSocketFolder } from './socket.js';

/** Recovery after a power cut in the middle of a large import can take minutes. */
const START_WITHIN_MS = 10 * 60_000;
const PORT = 5432;

/** `fsync` and `synchronous_commit` are on by default. Its log gets no statement and no row, which hold order text. */
const SETTINGS = {
  listen_addresses: '',
  port: PORT,
  max_connections: 30,
  max_wal_size: '512MB',
  jit: 'off',
  log_min_messages: 'log',
  log_min_error_statement: 'panic',
  log_error_verbosity: 'terse',
  log_checkpoints: 'off',
  checkpoint_warning: 0,
  // On macOS a plain fsync leaves the data in the drive's cache.
  ...(process.platform === 'darwin' && { wal_sync_method: 'fsync_writethrough' }),
};

/** Without the user's PG* variables and locale, which are meant for other servers. */
const onlyPath = (): { env: NodeJS.ProcessEnv } => ({ env: { PATH: process.env.PATH, LC_ALL: 'C' } });

function lockFileOf(folder: string): { pid: number; isReady: boolean } {
  try {
    const lines = readFileSync(join(folder, 'postmaster.pid'), 'utf8').split('\n');
    return { pid: Number(lines[0]), isReady: lines[7]?.trim() === 'ready' };
  } catch {
    return { pid: 0, isReady: false };
  }
}

const runsOn = async (pid: number, folder: string): Promise<boolean> =>
  `${await commandLineOf(pid)} `.replaceAll('\0', ' ').includes(` -D ${folder} `);

/** Signals the server on this folder, such as one that a killed shipwatch left, and waits for its end. */
export async function endPostgres(folder: string, signal: NodeJS.Signals): Promise<boolean> {
  const { pid } = lockFileOf(folder);
  if (!(await runsOn(pid, folder))) return false;
  process.kill(pid, signal);
  while (await runsOn(pid, folder)) await sleep(20);
  return true;
}

export async function createCluster(programs: PostgresPrograms, folder: string): Promise<void> {
  const flags = [
    '-D',
    folder,
    '-U',
    'postgres',
    '-A',
    'trust',
    '-E',
    'UTF8',
    '--no-locale',
    '--data-checksums',
  ];
  await execa(...commandOf(programs, 'initdb', flags), { ...onlyPath(), extendEnv: false });
}

async function launch(
  programs: PostgresPrograms,
  folder: string,
  socketFolder: string,
): Promise<ChildProcess> {
  // After a power cut the lock file may be empty, or name a process that is now another program.
  const { pid } = lockFileOf(folder);
  if (!pid || ((await commandLineOf(pid)) && !(await runsOn(pid, folder))))
    rmSync(join(folder, 'postmaster.pid'), { force: true });

  const logFile = join(dirname(folder), 'postgres.log');
  const settings = Object.entries({ ...SETTINGS, unix_socket_directories: `"${socketFolder}"` });
  const flags = ['-D', folder, ...settings.map(([name, value]) => `--${name}=${value}`)];
  const deadline = Date.now() + START_WITHIN_MS;
  for (;;) {
    const output = openSync(logFile, 'w');
    // In a group of its own, so that Ctrl-C does not stop it before the requests that still need it.
    const child = spawn(...commandOf(programs, 'postgres', flags), {
      ...onlyPath(),
      stdio: ['ignore', output, output],
      detached: true,
    });
    closeSync(output);
    await once(child, 'spawn');
    for (; !hasEnded(child) && Date.now() < deadline; await sleep(10)) {
      const lock = lockFileOf(folder);
      if (lock.pid === child.pid && lock.isReady) return child;
    }
    child.kill('SIGQUIT');
    const log = readFileSync(logFile, 'utf8');
    // A killed server's children take a moment to go.
    if (!/still in use|already exists/.test(log) || Date.now() >= deadline) {
      const cause = /(?:FATAL|PANIC):\s+(.*)/.exec(log)?.[1] ?? log.trim().split('\n').at(-1);
      throw new ShipwatchError(
        'UNAVAILABLE',
        `The database in ${folder} did not start: ${cause}. See ${logFile}; if its files are damaged, restore a backup.`,
      );
    }
    await sleep(200);
  }
}

/** Runs PostgreSQL on `folder`, and starts it again if it dies. Gives its socket. */
export async function startPostgresServer(
  programs: PostgresPrograms,
  folder: string,
  lifetime: Lifetime,
): Promise<string> {
  await endPostgres(folder, 'SIGINT');
  const socketFolder = privateSocketFolder(lifetime);
  const stop = { signal: 'SIGINT', withinMs: 20_000, thenSignal: 'SIGQUIT' } as const;
  await keepRunning('PostgreSQL', () => launch(programs, folder, socketFolder), stop, lifetime);
  return join(socketFolder, `.s.PGSQL.${PORT}`);
}
