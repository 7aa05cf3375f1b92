import { sql } from 'kysely';
import { describe, expect, inject, test } from 'vitest';
import { perform } from '../../src/operations/index.js';
import { connectDatabase } from '../../src/runtime/connections.js';
import { Settings } from '../../src/settings/settings.js';
import { openDb } from '../../src/store/db.js';
import { emptyPglite, hasPostgres, testLifetime } from '../support/harness.js';
import { newDatabase } from '../support/postgres.js';
import { migrationHashes, readFixture, readLines, releases } from './releases.js';

const EMPTY_DATABASES = {
  PGlite: emptyPglite,
  PostgreSQL: async () => ({ connectionString: await newDatabase(inject('postgresUrl')) }),
};

describe.each(releases())('release %s', (release) => {
  test('none of its migrations has been edited', () => {
    expect(migrationHashes()).toMatchObject(JSON.parse(readFixture(release, 'migrations.json')));
  });

  test.for(Object.keys(EMPTY_DATABASES))(
    'its database migrates on %s, and gives the same answers',
    async (kind, { skip }) => {
      skip(kind === 'PostgreSQL' && !hasPostgres);
      const lifetime = testLifetime();
      const config = await EMPTY_DATABASES[kind](lifetime);
      const loader = openDb(config, () => {});
      // A dump empties the search path, and PGlite's one session outlives a connection.
      await sql.raw(`${readFixture(release, 'database.sql')} reset search_path`).execute(loader);
      await loader.destroy();

      const { db } = await connectDatabase(config, lifetime);
      const caller = { token_id: 'reader', name: 'reader', role: 'admin', shop_id: null };
      const call = {
        db,
        caller,
        settings: Settings.parse({}),
        publicUrl: 'http://127.0.0.1',
        markAs: () => {},
      };
      for (const { name, input, answer } of readLines(release, 'answers.jsonl'))
        expect(await perform(call, name, input), `${name} ${JSON.stringify(input)}`).toMatchObject(answer);
    },
  );
});
