import { mkdtempSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { PoolConfig } from 'pg';
import type { Lifetime } from '../lifetime.js';

/** The embedded database asks for no password, so it listens where only this OS user can reach it, and never on a port. */
export function privateSocketFolder(lifetime: Lifetime): string {
  const folder = mkdtempSync(join(tmpdir(), 'shipwatch-'));
  lifetime.onStop(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** `pg` can spell neither PGlite's socket nor a Windows pipe, so its socket ignores where it is told to go. */
export function throughSocket(path: string): PoolConfig {
  function stream(): Socket {
    const socket = new Socket();
    const connect = socket.connect.bind(socket);
    return Object.assign(socket, { connect: () => connect(path) });
  }
  return { stream, user: 'postgres', database: 'postgres', ssl: false };
}
