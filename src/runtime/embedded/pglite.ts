import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { PoolConfig } from 'pg';
import { messageOf, ShipwatchError } from '../../domain/common/errors.js';
import type { Lifetime } from '../lifetime.js';
import { builtFile } from '../package.js';
import { privateSocketFolder, throughSocket } from './socket.js';

export const pgliteFolder = (dataDir: string): string => join(dataDir, 'database');

export async function startPglite(
  dataDir: string,
  lifetime: Lifetime,
): Promise<{ socket: string; config: PoolConfig }> {
  const folder = pgliteFolder(dataDir);
  const socket =
    process.platform === 'win32'
      ? `\\\\.\\pipe\\shipwatch-${randomUUID()}`
      : join(privateSocketFolder(lifetime), 'db');
  const thread = new Worker(builtFile('src/runtime/embedded/pglite-thread.js'), {
    workerData: { folder, socketPath: socket },
    execArgv: [],
  });
  const exited = new Promise((resolve) => thread.once('exit', resolve));
  await once(thread, 'message').catch((error: unknown) => {
    throw new ShipwatchError(
      'UNAVAILABLE',
      `The database in ${folder} did not open: ${messageOf(error)}. Restore it from a backup.`,
    );
  });
  lifetime.onStop(() => {
    thread.postMessage('stop');
    return exited;
  });
  // PGlite is one session, so the pool must be one connection.
  return {
    socket,
    config: { ...throughSocket(socket), max: 1, idleTimeoutMillis: 0, connectionTimeoutMillis: 0 },
  };
}
