import { type RawBuilder, sql } from 'kysely';
import type { OrderRow } from '../../domain/records.js';
import type { Db } from '../db.js';

/** What every step of one merge shares. */
export interface Merge {
  tx: Db;
  shopId: string;
  exportedAt: Date;
  /** True when the source said when it was exported; false when "now" was assumed. */
  dated: boolean;
  /** The fields for which no value means "none". Of any other, the source may just not know. */
  states?: (keyof OrderRow)[];
}

/** One merge a shop at a time, to the end of the transaction. Nothing else takes this lock, so approvals do not wait. */
export async function lockMerges(tx: Db, shopId: string): Promise<void> {
  await sql`select pg_advisory_xact_lock(hashtext(${`import ${shopId}`}))`.execute(tx);
}

export async function affected(tx: Db, statement: RawBuilder<unknown>): Promise<number> {
  return Number((await statement.execute(tx)).numAffectedRows ?? 0);
}

export async function onlyRow<T>(tx: Db, statement: RawBuilder<T>): Promise<T> {
  const [row] = (await statement.execute(tx)).rows;
  if (!row) throw new Error('An aggregate gave no row.');
  return row;
}
