import { createHash } from 'node:crypto';
import {
  chownSync,
  existsSync,
  mkdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { sql } from 'kysely';
import { expect, inject, onTestFinished, test, vi } from 'vitest';
import { throwAwayFolder } from '../../src/evaluation/acceptance/instance.js';
import { configOf, openOn, startEmbeddedDatabase } from '../../src/runtime/embedded/database.js';
import { onPath } from '../../src/runtime/embedded/installs.js';
import { createCluster, endPostgres } from '../../src/runtime/embedded/postgres-cluster.js';
import { ensurePostgres, findPostgres } from '../../src/runtime/embedded/postgres-programs.js';
import { onLoopback } from '../../src/runtime/embedded/postgres-server.js';
import { commandLineOf, runningPid } from '../../src/runtime/embedded/processes.js';
import { download, ensureTemporal } from '../../src/runtime/embedded/temporal-binary.js';
import { startTemporalServer } from '../../src/runtime/embedded/temporal-server.js';
import { withParts } from '../../src/runtime/lifetime.js';
import { ping } from '../../src/store/db.js';
import { testLifetime } from '../support/harness.js';
import { listen } from '../support/listen.js';
import { postgresPrograms } from '../support/postgres.js';

const quietly = () => {};

/** A machine with an empty cache, and only these programs on its PATH. */
function machineWith(programs: string[], variables = {}) {
  const lifetime = testLifetime();
  const environment = throwAwayFolder(
    { variables: { SHIPWATCH_CACHE_DIR: 'cache', ...variables } },
    lifetime,
  );
  const bin = join(environment.cwd, 'bin');
  for (const folder of [bin, environment.dataDir]) mkdirSync(folder, { mode: 0o700 });
  for (const name of programs.filter(onPath)) symlinkSync(onPath(name), join(bin, name));
  const path = process.env.PATH;
  vi.stubEnv('PATH', bin);
  onTestFinished(() => void vi.unstubAllEnvs());
  return { environment, lifetime, bin, restorePath: () => vi.stubEnv('PATH', path) };
}

const TO_LEAVE_ROOT = ['setpriv', 'test', 'chown'];

test.each(['usr/local/opt/postgresql@16', 'Applications/Postgres.app/Contents/Versions/16'])(
  'a PostgreSQL in %s is found',
  async (place) => {
    const { folder, major } = await postgresPrograms();
    const { environment } = machineWith([]);
    const [root, bin] = [environment.cwd, join(environment.cwd, place, 'bin')];
    expect(await findPostgres(environment, { root })).toBeUndefined();
    mkdirSync(dirname(bin), { recursive: true });
    symlinkSync(folder, bin);
    expect(await findPostgres(environment, { root })).toEqual({ folder: bin, major });
  },
);

test('with no PostgreSQL and no conda, a build from npm runs', async () => {
  const tools = ['node', 'npm', 'tar', 'gzip', 'sync', 'unshare', ...TO_LEAVE_ROOT];
  const { environment, lifetime } = machineWith(tools);
  await ensurePostgres(environment, quietly, { root: environment.cwd });
  const { config } = await startEmbeddedDatabase(environment, quietly, lifetime);
  const { rows } =
    await sql`select current_setting('fsync') as fsync, setting from pg_config where name = 'BINDIR'`.execute(
      await openOn(config, lifetime),
    );
  expect(rows).toEqual([{ fsync: 'on', setting: expect.stringContaining('cache/postgresql-18/bin') }]);
});

test('where PostgreSQL cannot be had, the start fails with every cause, and makes no other database', async () => {
  const { environment, lifetime } = machineWith(TO_LEAVE_ROOT);
  await expect(ensurePostgres(environment, quietly, { root: environment.cwd })).rejects.toThrow(
    /conda are not installed; .*npm pack.*SHIPWATCH_POSTGRES_BIN/,
  );
  const named = { ...environment, SHIPWATCH_POSTGRES_BIN: 'nowhere', SHIPWATCH_DATABASE: 'pglite' };
  await expect(startEmbeddedDatabase(named, quietly, lifetime)).rejects.toThrow('does not run from nowhere');
  expect(existsSync(join(environment.dataDir, 'database'))).toBe(false);
});

test('root with no user namespaces gets PostgreSQL, and the folder opens with them too', async ({ skip }) => {
  skip(process.getuid?.() !== 0, 'NOT RUN: it needs root');
  const variables = { SHIPWATCH_POSTGRES_BIN: (await postgresPrograms()).folder };
  const { environment, lifetime, restorePath } = machineWith(TO_LEAVE_ROOT, variables);
  const run = (statement) =>
    withParts(lifetime, async (parts) => {
      const { config } = await startEmbeddedDatabase(environment, quietly, parts);
      return (await statement.execute(await openOn(config, parts))).rows;
    });
  await run(sql`create table kept as select 7 as n`);
  expect(statSync(join(environment.dataDir, 'postgres')).uid).toBe(65_534);
  restorePath();
  expect(await run(sql`table kept`)).toEqual([{ n: 7 }]);
  chownSync(join(environment.dataDir, 'postgres'), 4321, 4321);
  await expect(run(sql`table kept`)).rejects.toThrow('Run shipwatch as that user');
});

test("Windows' way to run PostgreSQL asks for its password, comes back after a kill, and stops cleanly", async () => {
  const lifetime = testLifetime();
  const programs = await postgresPrograms();
  const folder = join(throwAwayFolder({}, lifetime).cwd, 'with a space');
  await createCluster(programs, folder);
  await withParts(lifetime, async (parts) => {
    const address = await onLoopback(programs, folder, parts);
    const stranger = await openOn(configOf({ ...address, password: 'a guess' }), parts);
    await expect(ping(stranger)).rejects.toThrow('password authentication failed');
    const db = await openOn(configOf(address), parts);
    expect(await endPostgres(folder, 'SIGKILL')).toBe(true);
    await expect.poll(() => ping(db).then(() => 'up', String)).toBe('up');
  });
  expect(readFileSync(join(dirname(folder), 'postgres.log'), 'utf8')).toContain(
    'database system is shut down',
  );
});

test('a download is unpacked only if it has its checksum', async () => {
  const lifetime = testLifetime();
  const { cwd } = throwAwayFolder({}, lifetime);
  await execa('tar', ['-czf', 'release.tar.gz', 'shipwatch.yaml'], { cwd });
  const archive = readFileSync(join(cwd, 'release.tar.gz'));
  const site = await listen((_request, _body, response) => response.end(archive));
  lifetime.onStop(site.close);
  const sumOf = (bytes) => createHash('sha256').update(bytes).digest('hex');
  await expect(download(join(cwd, 'bad'), site.url, sumOf('another'))).rejects.toThrow('checksum');
  await download(join(cwd, 'good'), site.url, sumOf(archive));
  expect(['bad', 'good/shipwatch.yaml'].map((path) => existsSync(join(cwd, path)))).toEqual([false, true]);
});

test('the pinned temporal in the cache is preferred to another on PATH', async () => {
  const { environment, bin } = machineWith([]);
  writeFileSync(join(bin, 'temporal'), '#!/bin/sh\necho "temporal version 9.0.0 (Server 9.0.0, UI 9)"', {
    mode: 0o755,
  });
  const pinned = join(environment.cacheDir, 'temporal-1.7.0');
  mkdirSync(pinned, { recursive: true });
  writeFileSync(join(pinned, 'installed'), '');
  symlinkSync(inject('parts').temporalProgram, join(pinned, 'temporal'));
  expect(await ensureTemporal(environment, quietly)).toBe(join(pinned, 'temporal'));
});

test("Temporal starts with SQLite told to empty the drive's cache", async () => {
  const lifetime = testLifetime();
  const { cwd: dataDir } = throwAwayFolder({}, lifetime);
  const program = inject('parts').temporalProgram;
  await startTemporalServer({ program, dataDir, namespace: 'default', port: 0 }, lifetime);
  const commandLine = await commandLineOf(await runningPid(join(dataDir, 'temporal.pid')));
  for (const pragma of ['synchronous=FULL', 'fullfsync=ON'])
    expect(commandLine).toContain(`--sqlite-pragma=${pragma}`);
});
