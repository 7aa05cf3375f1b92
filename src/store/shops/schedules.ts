import type { Db } from '../db.js';
import type { Tables } from '../tables.js';

/** Temporal runs a schedule. This row is how we find it, and say so if Temporal has lost it. */
export type StoredSchedule = Tables['schedules'];

export function schedulesOf(db: Db, shopId: string): Promise<StoredSchedule[]> {
  return db.selectFrom('schedules').selectAll().where('shop_id', '=', shopId).orderBy('name').execute();
}

export async function insertSchedule(db: Db, schedule: StoredSchedule): Promise<void> {
  await db
    .insertInto('schedules')
    .values(schedule)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export async function deleteSchedule(db: Db, { shop_id, name }: StoredSchedule): Promise<void> {
  await db
    .deleteFrom('schedules')
    .where((where) => where.and({ shop_id, name }))
    .execute();
}

export async function markPaused(db: Db, { shop_id, name }: StoredSchedule, paused: boolean): Promise<void> {
  await db
    .updateTable('schedules')
    .set({ paused })
    .where((where) => where.and({ shop_id, name }))
    .execute();
}
