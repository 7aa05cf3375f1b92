import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import lockfile from 'proper-lockfile';
import { ShipwatchError } from '../../domain/common/errors.js';
import { LOCAL_FILE } from '../../domain/shops/access.js';
import type { Lifetime } from '../lifetime.js';
import { commandLineOf, runningPid, writePidFile } from './processes.js';

const STALE_MS = 2000;

const pidFileOf = (dataDir: string): string => join(dataDir, 'serve.pid');

export const ownerOf = (dataDir: string): Promise<number | undefined> => runningPid(pidFileOf(dataDir));

/**
 * A second process would ruin the database's files. The lock lapses by itself after a kill; the pid file covers an
 * owner that is alive but too busy, or asleep, to renew it.
 */
export async function lockDataFolder(dataDir: string, lifetime: Lifetime): Promise<void> {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const pidFile = pidFileOf(dataDir);
  const inUse = (by: string): ShipwatchError =>
    new ShipwatchError(
      'UNAVAILABLE',
      `${dataDir} is already in use by ${by}. Stop that one, or use another --data-dir.`,
    );

  const owner = await ownerOf(dataDir);
  if (owner) throw inUse(`shipwatch, process ${owner}`);
  const release = await lockfile
    .lock(dataDir, {
      lockfilePath: join(dataDir, 'serve.lock'),
      stale: STALE_MS,
      retries: { retries: 40, factor: 1, minTimeout: STALE_MS / 20 },
    })
    .catch((error: NodeJS.ErrnoException) =>
      Promise.reject(error.code === 'ELOCKED' ? inUse('another shipwatch') : error),
    );
  lifetime.onStop(release);
  writePidFile(pidFile, process.pid, await commandLineOf(process.pid));
  lifetime.onStop(() => rmSync(pidFile, { force: true }));
  // One left by a killed server would tell commands that this one is ready, and where it is not.
  rmSync(join(dataDir, LOCAL_FILE), { force: true });
}
