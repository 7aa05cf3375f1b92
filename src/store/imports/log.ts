// The log of a shop's imports.

import type { RawBuilder, Selectable } from 'kysely';
import { sql } from 'kysely';
import type { LoggedCounts } from '../../domain/imports/import-summary.js';
import type { RecordKind } from '../../domain/imports/records.js';
import type { Db } from '../db.js';
import type { Tables } from '../tables.js';
import type { Merge } from './merge-step.js';

export type LoggedImport = Selectable<Tables['imports']>;

/** Those that changed something, and have not been taken back. */
export const IS_IN_EFFECT: RawBuilder<boolean> = sql`applied and undone_at is null`;

/** With a digest, the last time that this same file was loaded. With a kind, the newest export of that kind. */
export function latestImport(
  db: Db,
  shopId: string,
  of: { kind: RecordKind } | { digest: string },
): Promise<LoggedImport | undefined> {
  return db
    .selectFrom('imports')
    .selectAll()
    .where((row) => row.and({ shop_id: shopId, ...of }))
    .where(IS_IN_EFFECT)
    .$if('kind' in of, (all) => all.orderBy('exported_at', 'desc'))
    .orderBy('id', 'desc')
    .executeTakeFirst();
}

/** Newest first, with those that were taken back. */
export function recentImports(db: Db, shopId: string, limit: number): Promise<LoggedImport[]> {
  return db
    .selectFrom('imports')
    .selectAll()
    .where('shop_id', '=', shopId)
    .orderBy('id', 'desc')
    .limit(limit)
    .execute();
}

/** The import, and those that were dropped together with it. Newest first. */
export function importsOfDrop(db: Db, { id, shop_id, first_of_drop }: LoggedImport): Promise<LoggedImport[]> {
  return db
    .selectFrom('imports')
    .selectAll()
    .where('shop_id', '=', shop_id)
    .where(sql`coalesce(first_of_drop, id)`, '=', first_of_drop ?? id)
    .orderBy('id', 'desc')
    .execute();
}

export async function finishImport(
  tx: Db,
  id: string,
  counts: LoggedCounts,
  applied: boolean,
): Promise<void> {
  await tx
    .updateTable('imports')
    .set({ counts: JSON.stringify(counts), applied })
    .where('id', '=', id)
    .execute();
}

/** Moves all that one file vouched for back from the date that it was first given to its true one. */
export async function backdate(
  { tx, shopId, exportedAt }: Merge,
  { kind, exported_at: wrong }: LoggedImport,
): Promise<void> {
  if (kind === 'fulfillers') return;
  const moveBack = (table: string, column: string, to: unknown = exportedAt): Promise<unknown> =>
    sql`
    update ${sql.id(table)} set ${sql.id(column)} = ${to}
    where ${sql.id(table === 'shops' ? 'id' : 'shop_id')} = ${shopId} and ${sql.id(column)} = ${wrong}
  `.execute(tx);
  // Each file counts with the date that it was last given.
  const newest = sql`(select max(exported_at) from (
    select distinct on (digest) exported_at from imports
    where shop_id = ${shopId} and kind = ${kind} and ${IS_IN_EFFECT} order by digest, id desc
  ) as files)`;
  await moveBack('shops', `${kind}_as_of`, newest);
  if (kind === 'stock') await moveBack('stock', 'counted_at');
  if (kind !== 'orders') return;
  await moveBack('orders', 'seen_at');
  await moveBack('orders', 'ended_at');
  await moveBack('shops', 'items_as_of');
  await moveBack('shops', 'complete_as_of');
}
