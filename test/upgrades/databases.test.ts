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

/** Gives an admin's call on the migrated database. */
async function migrated(dump: string, home = 'PostgreSQL') {
  const lifetime = testLifetime();
  const { db } = await connectDatabase(await HOMES[home](dump, lifetime), lifetime);
  const caller = { member_id: 'reader', name: 'reader', role: 'admin', shop_id: null };
  return { db, caller, settings: Settings.parse({}), publicUrl: 'http://127.0.0.1', markAs: () => {} };
}

describe.each(releases())('release %s', (release) => {
  test('none of its migrations has been edited', () => {
    expect(migrationHashes()).toMatchObject(JSON.parse(readFixture(release, 'migrations.json')));
  });

  test.for(Object.keys(HOMES))('its database migrates on %s, and gives the same answers', async (home) => {
    const call = await migrated(readFixture(release, 'database.sql'), home);
    for (const { name, input, answer } of readLines(release, 'answers.jsonl'))
      expect(await perform(call, name, input), `${name} ${JSON.stringify(input)}`).toMatchObject(answer);
  });
});

test("an undo of 0.2.0's last import brings back one spelling of a fulfiller, and a split order as split", async () => {
  const call = await migrated(`${readFixture('0.2.0', 'database.sql')};
    update public.replaced_rows set content = content || '{"fulfiller": "north"}';
    update public.orders set fulfiller = 'NORTH' where shop_id = 'A' and order_id = 'A1002';
    insert into public.order_lines (shop_id, order_id, sku, quantity, fulfiller, import_id) values ('A', 'A1001', 'LID', 1, 'South', null)`);
  await perform(call, 'undoImport', { shop: 'A' });
  const orders = await call.db
    .selectFrom('orders')
    .selectAll()
    .where('shop_id', '=', 'A')
    .orderBy('order_id')
    .execute();
  const [split, other] = orders.filter(({ fulfiller }) => fulfiller?.toLowerCase() === 'north');
  expect(split).toMatchObject({ order_id: 'A1001', is_split: true, fulfiller: other.fulfiller });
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
