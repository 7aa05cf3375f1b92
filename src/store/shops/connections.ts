import type { Selectable } from 'kysely';
import { sql } from 'kysely';
import { z } from 'zod';
import type { StoredConnection } from '../../domain/shops/connections.js';
import type { Db } from '../db.js';
import { seal, unseal } from '../sealing.js';
import type { Tables } from '../tables.js';

type Sealed = Omit<StoredConnection, 'secrets' | 'sealed'>;

/** The seal covers the shop and every value, so the secrets open neither elsewhere nor beside another address. */
const ownerOf = (shopId: string, { name, kind, values }: Sealed): string[] => [
  'connection',
  shopId,
  name,
  kind,
  ...Object.keys(values)
    .sort()
    .map((field) => `${field}=${values[field]}`),
];

export function withSecrets(
  key: string,
  shopId: string,
  connection: Sealed,
  secrets: Record<string, string>,
): StoredConnection {
  const sealed = seal(key, ownerOf(shopId, connection), secrets).toString('base64');
  return { ...connection, secrets: Object.keys(secrets), sealed };
}

/** Empty if they were sealed under another key. */
export function secretsOf(key: string, shopId: string, connection: StoredConnection): Record<string, string> {
  const opened = unseal(key, ownerOf(shopId, connection), Buffer.from(connection.sealed, 'base64'));
  return z.record(z.string(), z.string()).catch({}).parse(opened);
}

/** Holds the shop's connections as they are, to the end of the transaction. */
export async function lockConnections(tx: Db, shopId: string): Promise<StoredConnection[]> {
  const row = tx.selectFrom('shops').select('connections').where('id', '=', shopId).forNoKeyUpdate();
  return (await row.executeTakeFirstOrThrow()).connections;
}

export async function saveConnections(
  tx: Db,
  shopId: string,
  connections: StoredConnection[],
): Promise<void> {
  await sql`update shops set connections = ${JSON.stringify(connections)} where id = ${shopId}`.execute(tx);
}

export type ConnectionTest = Selectable<Tables['connection_tests']>;

export function lastTests(db: Db, shopId: string): Promise<ConnectionTest[]> {
  return db.selectFrom('connection_tests').selectAll().where('shop_id', '=', shopId).execute();
}

export async function saveTest(db: Db, test: ConnectionTest): Promise<void> {
  const row = { ...test, remarks: JSON.stringify(test.remarks) };
  await db
    .insertInto('connection_tests')
    .values(row)
    .onConflict((conflict) => conflict.columns(['shop_id', 'name']).doUpdateSet(row))
    .execute();
}
