import { cpSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { throwAwayFolder } from '../../src/evaluation/acceptance/instance.js';
import { BUILT_CLI } from '../../src/evaluation/acceptance/process.js';
import { backUpIfDue } from '../../src/runtime/embedded/backup.js';
import { openOn, postgresFolder, startEmbeddedDatabase } from '../../src/runtime/embedded/database.js';
import { endPostgres } from '../../src/runtime/embedded/postgres-cluster.js';
import { migrate, ping } from '../../src/store/db.js';
import { outcomesIn, resumed } from '../support/delivery-suite.js';
import { paidOrders, spawnShipwatch, testLifetime } from '../support/harness.js';

const newFolder = (lifetime, variables = {}, settings = {}) =>
  throwAwayFolder({ settings: { verify_tickets: false, ...settings }, variables }, lifetime);

const cli = ({ cwd, variables }, ...args) =>
  execa(process.execPath, [BUILT_CLI, ...args], { cwd, env: variables, extendEnv: false, reject: false });

test('a backup taken under load restores on another path, where its waiting work goes on', async () => {
  const lifetime = testLifetime();
  const [here, there] = [newFolder(lifetime), newFolder(lifetime)];
  const file = join(here.cwd, 'shop.backup');
  const before = await spawnShipwatch(here, lifetime);
  const [waiting, approved] = [(await before.investigate()).workflow_id, await before.approved()];
  for (const name of ['on', 'off'])
    await before.admin('addSchedule', { shop: 'B', name, cron: '0 8 29 2 *' });
  await before.admin('pauseSchedule', { shop: 'B', name: 'off', paused: true });

  let isLoaded = true;
  const load = Array.from({ length: 2 }, async (_, lane) => {
    for (let round = 0; isLoaded; round++) {
      await before.upload('B', paidOrders(10, undefined, `L${lane}-${round}-`));
      await before.investigate();
    }
  });
  expect(await cli(here, 'backup', file)).toMatchObject({ exitCode: 0 });
  isLoaded = false;
  await Promise.all(load);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect((await cli(here, 'restore', file, '--replace')).stderr).toContain('already in use');
  await before.kill('SIGTERM');

  expect(await cli(there, 'restore', file)).toMatchObject({ exitCode: 0 });
  const after = await spawnShipwatch(there, lifetime, ['--port', '0']);
  // One order is the demo's, and every import of ten is whole or absent.
  expect((await after.admin('listOverdue', { shop: 'B' })).total % 10).toBe(1);
  await after.as(before.shops.A.approver_token)('decide', { workflow_id: waiting, decision: 'approve' });
  expect(outcomesIn(await resumed(after, waiting))).toEqual(['created', 'created', 'created']);
  expect(outcomesIn(await resumed(after, approved))).toEqual(['existing', 'existing', 'existing']);
  expect((await after.agent('listInvestigations', { status: 'failed' })).total).toBe(0);
  expect((await after.admin('listSchedules', { shop: 'B' })).items).toMatchObject([
    { name: 'off', state: 'paused' },
    { name: 'on', state: 'active' },
  ]);
  await after.kill('SIGKILL');

  const text = gunzipSync(readFileSync(file)).toString();
  for (const [bytes, refusal] of [
    [gzipSync(text.replace('398.00', '399.00')), 'do not match its checksums'],
    [gzipSync(text.replace(/.*\n$/, '')), 'cut short'],
    [readFileSync(file).subarray(0, -200), 'not a whole backup'],
  ]) {
    writeFileSync(`${file}.bad`, bytes);
    expect((await cli(there, 'restore', `${file}.bad`, '--replace')).stderr).toContain(refusal);
  }
  expect((await cli(there, 'restore', file)).stderr).toContain('ALREADY_EXISTS');
  const { replaced } = JSON.parse((await cli(there, 'restore', file, '--replace', '--json')).stdout);
  expect(readdirSync(replaced)).toEqual(expect.arrayContaining(['postgres', 'temporal.db', 'secrets.json']));
});

describe('the embedded PostgreSQL', () => {
  const start = (environment, lifetime) => {
    mkdirSync(environment.dataDir, { recursive: true });
    return startEmbeddedDatabase(environment, () => {}, lifetime);
  };

  test('syncs, has no port, comes back after a kill, and is not stopped by the start of a copy', async () => {
    const lifetime = testLifetime();
    const environment = newFolder(lifetime);
    const db = await openOn((await start(environment, lifetime)).config, lifetime);
    const settings = db
      .selectFrom('pg_settings')
      .select('setting')
      .orderBy('name')
      .where('name', 'in', ['fsync', 'listen_addresses', 'synchronous_commit']);
    expect((await settings.execute()).map(({ setting }) => setting)).toEqual(['on', '', 'on']);

    const copy = newFolder(lifetime);
    cpSync(environment.dataDir, copy.dataDir, { recursive: true });
    await start(copy, lifetime);
    expect(await endPostgres(postgresFolder(environment.dataDir), 'SIGKILL')).toBe(true);
    await expect.poll(() => ping(db).then(() => 'up', String)).toBe('up');
  });

  test('the daily backup keeps the newest', async () => {
    const lifetime = testLifetime();
    const environment = newFolder(lifetime);
    const { config } = await start(environment, lifetime);
    const db = await openOn(config, lifetime);
    await migrate(db);
    writeFileSync(join(environment.dataDir, 'secrets.json'), '{}');
    const folder = join(environment.cwd, 'backups');
    mkdirSync(folder);
    const old = [1, 2].map((day) => `shipwatch-2020-01-0${day}T00-00-00.000Z.backup`);
    for (const name of [...old, 'notes.txt']) writeFileSync(join(folder, name), '');
    for (const _ of [1, 2]) await backUpIfDue(db, environment, { folder: 'backups', keep: 2 });
    expect(readdirSync(folder)).toEqual(['notes.txt', old[1], expect.stringMatching(/\.backup$/)]);
  });
});
