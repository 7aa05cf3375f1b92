import type { Insertable, Selectable } from 'kysely';
import type { Db } from './db.js';
import type { Tables } from './tables.js';

/** The actor of whatever no person or agent asked for. */
export const SYSTEM = 'shipwatch';

export async function audit(db: Db, entry: Insertable<Tables['audit_log']>): Promise<void> {
  await db.insertInto('audit_log').values(entry).execute();
}

/** A sweep's own entries, such as its notice, belong to each of its investigations. */
export function timelineOf(
  db: Db,
  key: { shop_id: string; workflow_id: string; sweep_id?: string | null },
): Promise<Selectable<Tables['audit_log']>[]> {
  return db
    .selectFrom('audit_log')
    .selectAll()
    .where('shop_id', '=', key.shop_id)
    .where('workflow_id', 'in', [key.workflow_id, key.sweep_id ?? key.workflow_id])
    .orderBy('id')
    .execute();
}

export async function wasIgnored(db: Db, workflow_id: string, signal_id: string): Promise<boolean> {
  const entry = db
    .selectFrom('audit_log')
    .select('id')
    .where((row) => row.and({ workflow_id, signal_id }));
  return (await entry.executeTakeFirst()) !== undefined;
}
