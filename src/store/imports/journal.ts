import { revokeStrayLinks } from '../orders/fulfillers.js';
import { requestFollowUp } from '../tickets/follow-up-requests.js';
import { copyFromLines } from './merge-evidence.js';
// What it takes to undo a shop's latest imports. Triggers keep each row that an import replaces.

import type { RawBuilder } from 'kysely';
import { sql } from 'kysely';
import type { UndoSummary } from '../../domain/imports/import-summary.js';
import { FIELD_NAMES } from '../../domain/imports/records.js';
import type { Db } from '../db.js';
import { followOrders } from '../tickets/tickets.js';
import type { LoggedImport } from './log.js';
import { affected } from './merge-step.js';

const MOST_UNDOABLE = 10;

/** What an import changes of the shop itself. */
const SHOP_STATE = sql.raw(
  'orders_as_of, items_as_of, stock_as_of, events_as_of, complete_as_of, sync_reason, zones_read',
);

/** The key, within a shop, of each table that holds a file's records. */
const RECORD_KEYS = {
  orders: ['order_id'],
  order_lines: ['order_id', 'sku', "coalesce(fulfiller, '')"],
  stock: ['sku'],
  fulfilment_events: ['order_id', 'at', 'type'],
};

/** People set these, and an undo leaves them. */
const NOT_IMPORTED = ['snoozed_until', 'snooze_reason'];

/** Drops what an undo would need: of every import, or of all but the newest few, or of those loaded before a time. */
export async function forgetUndo(
  tx: Db,
  shopId: string,
  { keep = 0, before }: { keep?: number; before?: Date } = {},
): Promise<void> {
  await sql`
    with ended as (
      update imports set shop_before = null where shop_id = ${shopId} and coalesce(first_of_drop, id) in (
        select id from imports
        where shop_id = ${shopId} and shop_before is not null and first_of_drop is null
          and loaded_at < coalesce(${before ?? null}::timestamptz, 'infinity')
        order by id desc offset ${keep}
      ) returning id
    )
    delete from replaced_rows where import_id = any(array(select id from ended))
  `.execute(tx);
}

type NewImport = Pick<
  LoggedImport,
  | 'kind'
  | 'digest'
  | 'format'
  | 'exported_at'
  | 'file_name'
  | 'open_list'
  | 'dated_by_event'
  | 'first_of_drop'
>;

/** Logs an import, and journals whatever this transaction goes on to write. Gives its id. */
export async function beginJournal(tx: Db, shopId: string, file: NewImport): Promise<string> {
  if (!file.first_of_drop) await forgetUndo(tx, shopId, { keep: MOST_UNDOABLE - 1 });
  const shop_before = sql`(select to_jsonb(state) from (select ${SHOP_STATE} from shops where id = ${shopId}) as state)`;
  const { id } = await tx
    .insertInto('imports')
    .values({ ...file, format: JSON.stringify(file.format), shop_id: shopId, shop_before })
    .returning('id')
    .executeTakeFirstOrThrow();
  await sql`select set_config('shipwatch.import_id', ${id}, true)`.execute(tx);
  await sql`savepoint before_merge`.execute(tx);
  return id;
}

/** Leaves the import in the log, and takes back all that it has written. */
export async function dropMerge(tx: Db): Promise<void> {
  await sql`rollback to savepoint before_merge`.execute(tx);
}

/** The import that an undo would take back. */
export function undoableImport(db: Db, shopId: string): Promise<LoggedImport | undefined> {
  return db
    .selectFrom('imports')
    .selectAll()
    .where('shop_id', '=', shopId)
    .where('shop_before', 'is not', null)
    .orderBy('id', 'desc')
    .executeTakeFirst();
}

const idsOf = (names: string[], table?: string): RawBuilder<unknown> =>
  sql.join(names.map((name) => (table ? sql.id(table, name) : sql.id(name))));

/** Puts back each row as it was when the import first replaced it. */
async function restoreRows(tx: Db, importId: string, table: string, key: string[]): Promise<number> {
  const { rows } = await sql<{ name: string }>`
    select attname as name from pg_attribute where attrelid = ${table}::regclass and attnum > 0 and not attisdropped
  `.execute(tx);
  const keyParts = sql.raw(key.join(', '));
  const columns = rows.map(({ name }) => name).filter((name) => !NOT_IMPORTED.includes(name));
  return affected(
    tx,
    sql`insert into ${sql.id(table)} (${idsOf(columns)})
        select distinct on (${keyParts}) ${idsOf(columns, 'old')}
        from replaced_rows kept, jsonb_populate_record(null::${sql.id(table)}, kept.content) as old
        where kept.import_id = ${importId} and kept.table_name = ${table} order by ${keyParts}, kept.id
        on conflict (shop_id, ${keyParts}) do update set (${idsOf(columns)}) = (${idsOf(columns, 'excluded')})`,
  );
}

/** Closes again the tickets that the import reopened, unless a person has closed them since. */
async function restoreClosings(tx: Db, importId: string, shopId: string): Promise<void> {
  await sql`
    update tickets set closed_at = old.closed_at, cause = old.cause
    from replaced_rows kept, jsonb_populate_record(null::tickets, kept.content) as old
    where kept.import_id = ${importId} and kept.table_name = 'tickets'
      and tickets.shop_id = ${shopId} and tickets.order_id = old.order_id and tickets.closed_at is null
  `.execute(tx);
}

/** Takes an import back, after `beginMerge`. */
export async function takeBack(
  tx: Db,
  { id, shop_id, kind }: LoggedImport,
): Promise<Pick<UndoSummary, 'removed' | 'restored' | 'kept'>> {
  const isMade = sql`shop_id = ${shop_id} and import_id = ${id}`;
  const facts = [
    ...FIELD_NAMES,
    'line_fulfiller',
    'line_ship_by',
    'is_split',
    'terms',
    'stated_causes',
    'open_list',
    'import_id',
  ];
  // An order that a report, a message or a person has named must stay, but nothing that the file said of it does.
  const kept = await affected(
    tx,
    sql`update orders set absent = true, withdrawn = true, seen_at = 'epoch', refund_requested = false,
          ${sql.join(facts.map((name) => sql`${sql.id(name)} = null`))}
        where ${isMade} and order_id in (
          select unnest(item_ids) from proposals where shop_id = ${shop_id} and kind = 'investigation'
          union select order_id from message_orders where shop_id = ${shop_id}
          union select order_id from answers where shop_id = ${shop_id}
          union select order_id from customers_told where shop_id = ${shop_id}
          union select order_id from orders where ${isMade} and snoozed_until is not null
        )`,
  );
  const removeFrom = (table: string): Promise<number> =>
    affected(tx, sql`delete from ${sql.id(table)} where ${isMade}`);
  let [removed, restored] = [0, 0];
  for (const [table, key] of Object.entries(RECORD_KEYS)) {
    removed += await removeFrom(table);
    restored += await restoreRows(tx, id, table, key);
  }
  // Rows that an earlier release journalled do not say whether their order is split.
  await copyFromLines(
    { tx, shopId: shop_id },
    sql`(select content->>'order_id' as order_id from replaced_rows
      where import_id = ${id} and table_name = 'orders' and not content ? 'is_split') as restored`,
  );
  await restoreClosings(tx, id, shop_id);
  const contacts = await sql<{ name: string }>`select name from fulfillers where ${isMade}`.execute(tx);
  const names = contacts.rows.map(({ name }) => name);
  // One that a person has changed since is no longer the import's, and stays as they left it.
  await sql`
    delete from replaced_rows where import_id = ${id} and table_name = 'fulfillers' and content->>'name' <> all(${names})
  `.execute(tx);
  const [gone, back] = [await removeFrom('fulfillers'), await restoreRows(tx, id, 'fulfillers', ['name'])];
  if (kind === 'fulfillers') [removed, restored] = [gone - back, back];
  await revokeStrayLinks(tx, shop_id, names);
  await removeFrom('mappings');
  await restoreRows(tx, id, 'mappings', ['name']);
  await sql`
    update shops set (${SHOP_STATE}) = (
      select ${SHOP_STATE} from jsonb_populate_record(null::shops, (select shop_before from imports where id = ${id}))
    ) where id = ${shop_id}
  `.execute(tx);
  await sql`delete from replaced_rows where import_id = ${id}`.execute(tx);
  await tx
    .updateTable('imports')
    .set({ shop_before: null, undone_at: new Date() })
    .where('id', '=', id)
    .execute();
  await followOrders(tx, shop_id, { isUndo: true });
  await requestFollowUp(tx, shop_id);
  return { removed, restored, kept };
}
