import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { PoolConfig } from 'pg';
import { messageOf, ShipwatchError } from '../../domain/common/errors.js';
import type { Lifetime } from '../lifetime.js';
import { builtFile } from '../package.js';

/** PGlite asks for no password, so it listens where only this OS user can reach it, and never on a port. */
function privateSocketPath(lifetime: Lifetime): string {
  if (process.platform === 'win32') return `\\\\.\\pipe\\shipwatch-${randomUUID()}`;
  const folder = mkdtempSync(join(tmpdir(), 'shipwatch-'));
  lifetime.onStop(() => rmSync(folder, { recursive: true, force: true }));
  return join(folder, 'db');
}

/** `pg` can spell neither our socket's name nor a Windows pipe, so its socket ignores where it is told to go. */
function socketTo(path: string): Socket {
  const socket = new Socket();
  const connect = socket.connect.bind(socket);
  return Object.assign(socket, { connect: () => connect(path) });
}

/** Starts PGlite on the data folder, and gives the settings with which `pg` reaches it. */
export async function startEmbeddedDatabase(dataDir: string, lifetime: Lifetime): Promise<PoolConfig> {
  const folder = join(dataDir, 'database');
  const socketPath = privateSocketPath(lifetime);
  const thread = new Worker(builtFile('src/runtime/embedded/pglite-thread.js'), {
    workerData: { folder, socketPath },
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
    stream: () => socketTo(socketPath),
    user: 'postgres',
    database: 'postgres',
    ssl: false,
    max: 1,
    idleTimeoutMillis: 0,
    connectionTimeoutMillis: 0,
  };
}
