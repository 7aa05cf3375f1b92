import { sql } from 'kysely';
import type { ExportFormat } from '../domain/imports/export-format.js';
import { DEFAULT_RULES, type Shop, type ShopRules } from '../domain/shops/shop.js';
import type { Db } from './db.js';

export function findShop(db: Db, id: string): Promise<Shop | undefined> {
  return db.selectFrom('shops').selectAll().where('id', '=', id).executeTakeFirst();
}

/** For an id that came from the store. Shops are never removed. */
export function getShop(db: Db, id: string): Promise<Shop> {
  return db.selectFrom('shops').selectAll().where('id', '=', id).executeTakeFirstOrThrow();
}

export function allShops(db: Db): Promise<Shop[]> {
  return db.selectFrom('shops').selectAll().orderBy('id').execute();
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
