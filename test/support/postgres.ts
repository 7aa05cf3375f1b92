import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { chownSync, copyFileSync, existsSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import pg from 'pg';
import which from 'which';
import { freePort } from '../../src/runtime/embedded/ports.js';
import { readEnvironment } from '../../src/runtime/environment.js';
import type { Lifetime } from '../../src/runtime/lifetime.js';

const DEBIAN = '/usr/lib/postgresql';
const NOBODY = 65_534;
const isRoot = process.getuid?.() === 0;
const cached = join(readEnvironment().cacheDir, 'postgresql');

function findPrograms() {
  const onPath = which.sync('initdb', { nothrow: true });
  const debian = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, 'bin')) : [];
  return [...(onPath ? [dirname(realpathSync(onPath))] : []), ...debian, join(cached, 'bin')].find((folder) =>
    existsSync(join(folder, 'initdb')),
  );
}

/** The folder of PostgreSQL's programs. They are installed if that needs no password. */
export async function postgresPrograms() {
  const conda = ['micromamba', 'mamba', 'conda'].find((name) => which.sync(name, { nothrow: true }));
  if (!findPrograms() && isRoot && which.sync('apt-get', { nothrow: true })) {
    await execa('apt-get', ['update', '-qq']);
    await execa('apt-get', ['install', '-y', '-qq', 'postgresql'], {
      env: { DEBIAN_FRONTEND: 'noninteractive' },
    });
  } else if (!findPrograms() && conda) {
    await execa(conda, [
      'create',
      '-y',
      '-q',
      '-p',
      cached,
      '--override-channels',
      '-c',
      'conda-forge',
      'postgresql',
    ]);
  }
  const found = findPrograms();
  if (found) return found;
  throw new Error("PostgreSQL's server is not installed. Put initdb on PATH.");
}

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
  // PostgreSQL refuses to run as root.
  const user = isRoot ? { uid: NOBODY, gid: NOBODY, cwd: folder } : {};
  if (isRoot) chownSync(folder, NOBODY, NOBODY);
  await execa(
    join(programs, 'initdb'),
    ['-D', folder, '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync'],
    user,
  );

  for (const [from, name] of tls
    ? [
        [tls.cert, 'server.crt'],
        [tls.key, 'server.key'],
      ]
    : []) {
    copyFileSync(from, join(folder, name));
    if (isRoot) chownSync(join(folder, name), NOBODY, NOBODY);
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
      const server = spawn(join(programs, 'postgres'), flags, { ...user, stdio: 'ignore' });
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
  return { url, programs, start, kill: () => stop('SIGKILL') };
}
