// Kysely has no COPY. Its rows travel as the statement's one parameter, and the connection streams them.
import { finished } from 'node:stream/promises';
import {
  CompiledQuery,
  type PostgresCursor,
  type PostgresPoolClient,
  type PostgresQueryResult,
  type QueryExecutorProvider,
  type RawBuilder,
} from 'kysely';
import type pg from 'pg';
import { from } from 'pg-copy-streams';

class CopyText {
  constructor(readonly text: string) {}
}

export function ableToCopy(client: pg.PoolClient): PostgresPoolClient {
  function query<Row>(text: string, parameters: readonly unknown[]): Promise<PostgresQueryResult<Row>>;
  function query<Row>(cursor: PostgresCursor<Row>): PostgresCursor<Row>;
  function query(text: unknown, parameters: readonly unknown[] = []): unknown {
    if (typeof text !== 'string') throw new TypeError('Cursors are not set up.');
    const [rows] = parameters;
    if (!(rows instanceof CopyText)) return client.query(text, [...parameters]);
    const stream = client.query(from(text));
    return finished(stream.end(rows.text)).then(() => ({ command: 'COPY', rows: [] }));
  }
  return { query, release: () => client.release() };
}

const ESCAPES: Record<string, string> = { '\\': '\\\\', '\t': '\\t', '\n': '\\n', '\r': '\\r' };
const SPECIAL = /[\\\t\n\r]/;

/** A value in COPY's text form. A list may hold only plain words. */
export function copyValue(value: unknown): string {
  if (typeof value === 'string')
    return SPECIAL.test(value) ? value.replace(/[\\\t\n\r]/g, (mark) => ESCAPES[mark] ?? mark) : value;
  if (typeof value === 'boolean') return value ? 't' : 'f';
  if (value === null || value === undefined) return '\\N';
  return Array.isArray(value) ? `{${value.join()}}` : `${value}`;
}

/** Runs a `copy … from stdin`, whose rows are lines of `copyValue`s with tabs between. */
export async function copyFrom(
  db: QueryExecutorProvider,
  statement: RawBuilder<unknown>,
  text: string,
): Promise<void> {
  await db.getExecutor().executeQuery(CompiledQuery.raw(statement.compile(db).sql, [new CopyText(text)]));
}
