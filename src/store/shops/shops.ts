import { sql } from 'kysely';
import type { ExportFormat } from '../../domain/imports/export-format.js';
import { OPEN } from '../../domain/proposals/status.js';
import { DEFAULT_RULES, type Shop, type ShopRules } from '../../domain/shops/shop.js';
import type { Db } from '../db.js';
import { liveMembers } from '../people/members.js';

const isPresent = sql<boolean>`removed_at is null`;

export function findShop(db: Db, id: string): Promise<Shop | undefined> {
  return db.selectFrom('shops').selectAll().where('id', '=', id).where(isPresent).executeTakeFirst();
}

/** For an id that came from the store. A removed shop still has its row. */
export function getShop(db: Db, id: string): Promise<Shop> {
  return db.selectFrom('shops').selectAll().where('id', '=', id).executeTakeFirstOrThrow();
}

export function allShops(db: Db): Promise<Shop[]> {
  return db.selectFrom('shops').selectAll().where(isPresent).orderBy('id').execute();
}

/** Gives undefined if the id is taken. */
export function insertShop(
  db: Db,
  shop: Partial<ShopRules & Pick<Shop, 'name'>> & Pick<Shop, 'id' | 'time_zone'>,
): Promise<Shop | undefined> {
  return db
    .insertInto('shops')
    .values({ ...DEFAULT_RULES, zones_read: {}, ...shop })
    .onConflict((conflict) => conflict.doNothing())
    .returningAll()
    .executeTakeFirst();
}

export function updateShop(db: Db, id: string, changes: Partial<Omit<Shop, 'connections'>>): Promise<Shop> {
  return db
    .updateTable('shops')
    .set({ ...changes, id, payment_methods: sql`payment_methods || ${changes.payment_methods ?? {}}` })
    .where('id', '=', id)
    .returningAll()
    .executeTakeFirstOrThrow();
}

/** Every id that cannot be given again, a removed shop's too. */
export async function takenShopIds(db: Db): Promise<string[]> {
  return (await db.selectFrom('shops').select('id').execute()).map(({ id }) => id);
}

/** Its investigations, chases and sweeps that have not ended. */
export async function countOpenWork(db: Db, shopId: string): Promise<number> {
  const { rows } = await sql<{ count: number }>`select (
    (select count(*) from proposals where shop_id = ${shopId} and status = any(${OPEN})) +
    (select count(*) from sweeps where shop_id = ${shopId} and status = 'running'))::int as count`.execute(
    db,
  );
  return rows[0]?.count ?? 0;
}

/** Hides the shop, and deletes its secrets and its open invitations. Gives the ids of its members. */
export async function markShopRemoved(tx: Db, id: string): Promise<string[]> {
  await sql`update shops set removed_at = now(), connections = '[]' where id = ${id}`.execute(tx);
  await tx.deleteFrom('invitations').where('shop_id', '=', id).execute();
  const members = await liveMembers(tx).select('id').where('shop_id', '=', id).execute();
  return members.map((member) => member.id);
}

export function mappingsOf(db: Db, shopId: string): Promise<{ name: string; format: ExportFormat }[]> {
  return db.selectFrom('mappings').select(['name', 'format']).where('shop_id', '=', shopId).execute();
}

export async function saveMapping(db: Db, shopId: string, name: string, value: ExportFormat): Promise<void> {
  const format = JSON.stringify(value);
  await db
    .insertInto('mappings')
    .values({ shop_id: shopId, name, format })
    .onConflict((conflict) => conflict.columns(['shop_id', 'name']).doUpdateSet({ format }))
    .execute();
}
