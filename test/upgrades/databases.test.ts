import { mkdirSync } from 'node:fs';
import { PGlite } from '@electric-sql/pglite';
import { sql } from 'kysely';
import { describe, expect, inject, test } from 'vitest';
import { perform } from '../../src/operations/index.js';
import { throwAwayFolder } from '../../src/rigs/acceptance/instance.js';
import { connectDatabase } from '../../src/runtime/connections.js';
import { pgliteFolder, startEmbeddedDatabase } from '../../src/runtime/embedded/database.js';
import { Settings } from '../../src/settings/settings.js';
import { migrate } from '../../src/store/db.js';
import { testLifetime } from '../support/harness.js';
import { newDatabase, query } from '../support/postgres.js';
import { migrationHashes, readFixture, readLines, releases } from './releases.js';

const emptyDatabase = async () => ({ connectionString: await newDatabase(inject('postgresUrl')) });

/** Each loads a dump, and gives the way to the database that then holds it. */
const HOMES = {
  async PostgreSQL(dump: string) {
    const config = await emptyDatabase();
    await query(config.connectionString, dump);
    return config;
  },
  async 'PGlite, from which it is moved'(dump: string, lifetime) {
    const environment = throwAwayFolder({}, lifetime);
    mkdirSync(environment.dataDir);
    const pglite = await PGlite.create(pgliteFolder(environment.dataDir));
    await pglite.exec(dump).finally(() => pglite.close());
    return (await startEmbeddedDatabase(environment, () => {}, lifetime)).config;
  },
};

async function migrated(release: string, home = 'PostgreSQL') {
  const lifetime = testLifetime();
  const config = await HOMES[home](readFixture(release, 'database.sql'), lifetime);
  return (await connectDatabase(config, lifetime)).db;
}

describe.each(releases())('release %s', (release) => {
  test('none of its migrations has been edited', () => {
    expect(migrationHashes()).toMatchObject(JSON.parse(readFixture(release, 'migrations.json')));
  });

  test.for(Object.keys(HOMES))('its database migrates on %s, and gives the same answers', async (home) => {
    const db = await migrated(release, home);
    const caller = { member_id: 'reader', name: 'reader', role: 'admin', shop_id: null };
    const call = {
      db,
      caller,
      settings: Settings.parse({}),
      publicUrl: 'http://127.0.0.1',
      markAs: () => {},
    };
    for (const { name, input, answer } of readLines(release, 'answers.jsonl'))
      expect(await perform(call, name, input), `${name} ${JSON.stringify(input)}`).toMatchObject(answer);
  });
});

test('while 0.1.0 runs on, a problem that either release stores or clears shows in the other', async () => {
  const db = await migrated('0.1.0');
  const detail = 'desk.test answered HTTP 503. Try later.';
  const asSentence = [`UNAVAILABLE: ${detail}`, 'BAD_CREDENTIALS: no_worker'];
  const asFailure = [
    { code: 'UNAVAILABLE', detail },
    { code: 'BAD_CREDENTIALS', detail: 'no_worker' },
  ];
  for (const [table, old, reason, [written, read]] of [
    ['shops', 'sync_error', 'sync_reason', asSentence],
    ['outcomes', 'detail', 'reason', asSentence],
    ['tickets', 'last_error', 'last_reason', asSentence],
    ['sweeps', 'error', 'reason', asFailure],
    ['investigations', 'error', 'reason', asFailure],
  ]) {
    const set = async (column, value) =>
      (await db.updateTable(table).set(column, sql`${value}`).returning([old, reason]).execute())[0];
    expect((await set(old, written))[reason], table).toEqual({
      code: 'http_status',
      error: 'UNAVAILABLE',
      host: 'desk.test',
      status: 503,
    });
    expect((await set(reason, null))[old], table).toBeNull();
    expect((await set(reason, { code: 'no_worker', error: 'BAD_CREDENTIALS' }))[old], table).toEqual(read);
    expect((await set(old, null))[reason], table).toBeNull();
  }
});

test("this release starts on a later one's database, until that has contracted", async () => {
  const lifetime = testLifetime();
  const config = await emptyDatabase();
  const { db } = await connectDatabase(config, lifetime);
  const apply = (name) =>
    db.insertInto('kysely_migration').values({ name, timestamp: new Date().toISOString() }).execute();
  await apply('9998-more');
  expect(await migrate(db)).toEqual([]);
  await apply('9999-less-contract');
  await expect(migrate(db)).rejects.toThrow('upgrade');
});
