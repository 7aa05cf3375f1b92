// The log of a shop's imports, and what it takes to undo the latest. The triggers of migration 0009 keep the rows.

import { type RawBuilder, type Selectable, sql } from 'kysely';
import type { ExportFormat } from '../../domain/imports/export-format.js';
import type { UndoSummary } from '../../domain/imports/import-summary.js';
import type { RecordKind } from '../../domain/imports/records.js';
import { type Db, onlyRow } from '../db.js';
import { isOpen } from '../overdue.js';
import type { Tables } from '../tables.js';
import { followOrders } from '../tickets.js';
import { affected } from './merge-step.js';

export type LoggedImport = Selectable<Tables['imports']>;

/** What an import changes of the shop itself. */
const SHOP_STATE = sql.raw(
  'orders_as_of, items_as_of, stock_as_of, events_as_of, complete_as_of, sync_reason',
);

/** Each journalled table's key within a shop. */
const KEYS = {
  orders: ['order_id'],
  order_lines: ['order_id', 'sku'],
  stock: ['sku'],
  fulfilment_events: ['order_id', 'at', 'type'],
};

/** People set these, and an undo leaves them. */
const NOT_IMPORTED = ['snoozed_until', 'snooze_reason'];

/** The newest import of this kind; with a digest, the newest of that same file. */
export function latestImport(
  db: Db,
  shopId: string,
  of: { kind: RecordKind } | { digest: string },
): Promise<LoggedImport | undefined> {
  return db
    .selectFrom('imports')
    .selectAll()
    .where((row) => row.and({ shop_id: shopId, ...of }))
    .orderBy('exported_at', 'desc')
    .orderBy('id', 'desc')
    .executeTakeFirst();
}

export async function countOpenOrders(db: Db, shopId: string): Promise<number> {
  return (await onlyRow(db, sql<{ count: number }>`select count(*)::int from orders where ${isOpen(shopId)}`))
    .count;
}

export async function countOpenTickets(db: Db, shopId: string): Promise<number> {
  const open = sql<{
    count: number;
  }>`select count(*)::int from tickets where shop_id = ${shopId} and resolved_at is null`;
  return (await onlyRow(db, open)).count;
}

/** Once something else has changed the shop's orders, the rows that an import replaced are of no more use. */
export async function forgetUndo(tx: Db, shopId: string): Promise<void> {
  await sql`
    with ended as (update imports set shop_before = null where shop_id = ${shopId} and shop_before is not null returning id)
    delete from replaced_rows where import_id = any(array(select id from ended))
  `.execute(tx);
}

/** Logs an import, and journals whatever this transaction goes on to write. */
export async function beginJournal(
  tx: Db,
  shopId: string,
  file: { kind: RecordKind; digest: string; format: ExportFormat; exportedAt: Date },
): Promise<void> {
  await sql`savepoint before_journal`.execute(tx);
  await forgetUndo(tx, shopId);
  await sql`
    with logged as (
      insert into imports (shop_id, kind, digest, format, exported_at, shop_before)
      select ${shopId}, ${file.kind}, ${file.digest}, ${JSON.stringify(file.format)}, ${file.exportedAt}, to_jsonb(state)
      from (select ${SHOP_STATE} from shops where id = ${shopId}) as state returning id
    )
    select set_config('shipwatch.import_id', id::text, true) from logged
  `.execute(tx);
}

/** Leaves the transaction as it was before `beginJournal`. */
export async function dropSinceJournal(tx: Db): Promise<void> {
  await sql`rollback to savepoint before_journal`.execute(tx);
}

export function undoableImport(db: Db, shopId: string): Promise<LoggedImport | undefined> {
  return db
    .selectFrom('imports')
    .selectAll()
    .where('shop_id', '=', shopId)
    .where('shop_before', 'is not', null)
    .executeTakeFirst();
}

const idsOf = (names: string[], table?: string): RawBuilder<unknown> =>
  sql.join(names.map((name) => (table ? sql.id(table, name) : sql.id(name))));

/** Puts back each row as it was when the import first replaced it. */
async function restoreRows(tx: Db, importId: string, table: string, key: string[]): Promise<number> {
  const { rows } = await sql<{ name: string }>`
    select attname as name from pg_attribute where attrelid = ${table}::regclass and attnum > 0 and not attisdropped
  `.execute(tx);
  const columns = rows.map(({ name }) => name).filter((name) => !NOT_IMPORTED.includes(name));
  return affected(
    tx,
    sql`insert into ${sql.id(table)} (${idsOf(columns)})
        select distinct on (${idsOf(key, 'old')}) ${idsOf(columns, 'old')}
        from replaced_rows kept, jsonb_populate_record(null::${sql.id(table)}, kept.content) as old
        where kept.import_id = ${importId} and kept.table_name = ${table} order by ${idsOf(key, 'old')}, kept.id
        on conflict (shop_id, ${idsOf(key)}) do update set (${idsOf(columns)}) = (${idsOf(columns, 'excluded')})`,
  );
}

/** Takes an import back, after `beginMerge`. */
export async function undoImport(
  tx: Db,
  { id, shop_id }: LoggedImport,
): Promise<Pick<UndoSummary, 'removed' | 'restored' | 'kept'>> {
  const isMade = sql`shop_id = ${shop_id} and import_id = ${id}`;
  const kept = await affected(
    tx,
    sql`update orders set absent = true, import_id = null, seen_at = 'epoch' where ${isMade} and order_id in (
          select order_id from tickets where shop_id = ${shop_id}
          union select unnest(order_ids) from investigations where shop_id = ${shop_id}
        )`,
  );
  let [removed, restored] = [0, 0];
  for (const [table, key] of Object.entries(KEYS)) {
    removed += await affected(tx, sql`delete from ${sql.id(table)} where ${isMade}`);
    restored += await restoreRows(tx, id, table, key);
  }
  await sql`
    update shops set (${SHOP_STATE}) = (
      select ${SHOP_STATE} from jsonb_populate_record(null::shops, (select shop_before from imports where id = ${id}))
    ) where id = ${shop_id}
  `.execute(tx);
  await forgetUndo(tx, shop_id);
  await tx.deleteFrom('imports').where('id', '=', id).execute();
  await followOrders(tx, shop_id);
  return { removed, restored, kept };
}
