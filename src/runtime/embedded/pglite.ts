// Releases before 0.3.0 could keep their database in PGlite. It is opened only to be moved.
import type { PGlite } from '@electric-sql/pglite';
import {
  CompiledQuery,
  type DatabaseConnection,
  type Driver,
  Kysely,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  type QueryResult,
} from 'kysely';
import type { Db } from '../../store/db.js';
import type { Lifetime } from '../lifetime.js';

/** PGlite is one session, and the move is its only user. */
function driverOf(pglite: PGlite): Driver {
  const connection: DatabaseConnection = {
    executeQuery: async <Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> => ({
      rows: (await pglite.query<Row>(sql, [...parameters])).rows,
    }),
    streamQuery() {
      throw new Error('PGlite is read through cursors, not streams.');
    },
  };
  const run = (statement: string) => async (): Promise<void> =>
    void (await connection.executeQuery(CompiledQuery.raw(statement)));
  return {
    init: async () => {},
    acquireConnection: async () => connection,
    releaseConnection: async () => {},
    beginTransaction: run('begin'),
    commitTransaction: run('commit'),
    rollbackTransaction: run('rollback'),
    destroy: async () => {},
  };
}

export async function openPglite(folder: string, lifetime: Lifetime): Promise<Db> {
  const pglite = await (await import('@electric-sql/pglite')).PGlite.create(folder);
  lifetime.onStop(() => pglite.close());
  return new Kysely({
    dialect: {
      createDriver: () => driverOf(pglite),
      createAdapter: () => new PostgresAdapter(),
      createQueryCompiler: () => new PostgresQueryCompiler(),
      createIntrospector: (db) => new PostgresIntrospector(db),
    },
  });
}
