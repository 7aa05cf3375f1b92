import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import pg from 'pg';
import { freePort } from '../../src/runtime/embedded/ports.js';
import { commandOf, ensurePostgres } from '../../src/runtime/embedded/postgres-programs.js';
import { handOver } from '../../src/runtime/embedded/postgres-user.js';
import { readEnvironment } from '../../src/runtime/environment.js';
import type { Lifetime } from '../../src/runtime/lifetime.js';

/** The same programs as `serve` would use. */
export const postgresPrograms = () => ensurePostgres(readEnvironment(), console.error);

export async function query(url: string, text: string, values: unknown[] = []) {
  const client = new pg.Client(url);
  client.on('error', () => {});
  await client.connect();
  return (await client.query(text, values).finally(() => client.end())).rows;
}

export async function newDatabase(serverUrl: string) {
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  await query(serverUrl, `create database ${name}`);
  return serverUrl.replace(/postgres$/, name);
}

/** A real PostgreSQL on a free loopback port. `durable` keeps its defaults, fsync included. */
export async function startPostgres(
  lifetime: Lifetime,
  { durable = false, tls = undefined, parent = tmpdir() } = {},
) {
  const programs = await postgresPrograms();
  const folder = mkdtempSync(join(parent, 'shipwatch-postgres-'));
  lifetime.onStop(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  await handOver(folder, programs);
  const initFlags = ['-D', folder, '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync'];
  await execa(...commandOf(programs, 'initdb', initFlags));
  if (tls) {
    copyFileSync(tls.cert, join(folder, 'server.crt'));
    copyFileSync(tls.key, join(folder, 'server.key'));
  }

  const port = await freePort();
  const url = `postgres://postgres@127.0.0.1:${port}/postgres`;
  const flags = [
    '-D',
    folder,
    '-p',
    `${port}`,
    '-h',
    '127.0.0.1',
    '-k',
    '',
    '-N',
    '200',
    ...(durable ? [] : ['-F']),
    ...(tls ? ['-l'] : []),
  ];
  let stop = async (_signal: NodeJS.Signals) => {};

  async function start() {
    for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(200)) {
      const server = spawn(...commandOf(programs, 'postgres', flags), { stdio: 'ignore' });
      const exited = new Promise((resolve) => server.once('exit', resolve));
      stop = async (signal) => void (server.kill(signal) && (await exited));
      // After a kill it refuses to start until the old server's children have gone.
      while (server.exitCode === null && Date.now() < deadline) {
        if (await query(url, 'select 1').catch(() => false)) return;
        await sleep(50);
      }
    }
    throw new Error('PostgreSQL did not start.');
  }

  lifetime.onStop(() => stop('SIGQUIT'));
  await start();
  return { url, start, kill: () => stop('SIGKILL') };
}
