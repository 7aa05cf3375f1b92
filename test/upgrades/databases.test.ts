import { mkdirSync } from 'node:fs';
import { PGlite } from '@electric-sql/pglite';
import { describe, expect, inject, test } from 'vitest';
import { throwAwayFolder } from '../../src/evaluation/acceptance/instance.js';
import { perform } from '../../src/operations/index.js';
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

test("this release refuses a later one's database", async () => {
  const lifetime = testLifetime();
  const config = await emptyDatabase();
  const { db } = await connectDatabase(config, lifetime);
  const apply = (name) =>
    db.insertInto('kysely_migration').values({ name, timestamp: new Date().toISOString() }).execute();
  await apply('9999-later');
  await expect(migrate(db)).rejects.toThrow('upgrade');
});
