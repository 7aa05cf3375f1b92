import { type RawBuilder, sql } from 'kysely';
import type { OrderRow } from '../../domain/imports/records.js';
import type { Db } from '../db.js';
import type { Staged } from './staging.js';

/** What every step of one merge shares. */
export interface Merge {
  tx: Db;
  shopId: string;
  exportedAt: Date;
  /** True when the source said when it was exported; false when "now" was assumed. */
  dated: boolean;
  /** Which rows an earlier import misread: those with a corrected status word, or all of them. */
  corrects?: 'words' | 'all';
  /** The fields for which no value means "none". Of any other, the source may just not know. */
  states?: (keyof OrderRow)[];
  /** A list of fulfillers has a column for their language. */
  statesLanguage?: boolean;
}

/** Up to so many rows, it is quicker to look each one up than to read all of the shop's. */
const FEW_ROWS = 1000;

/**
 * Holds to the end of the transaction: one merge a shop at a time, under a lock that approvals do not take.
 * The planner takes a new shop, or a table that was empty, for a row or two, and would compare every row with
 * every other. So a large merge is kept from nested loops.
 */
export async function beginMerge(
  tx: Db,
  shopId: string,
  { rowCount }: Pick<Staged, 'rowCount'>,
): Promise<void> {
  await sql`select pg_advisory_xact_lock(hashtext(${`import ${shopId}`}))`.execute(tx);
  await sql`set local work_mem = '128MB'; set local jit = off`.execute(tx);
  if (rowCount > FEW_ROWS) await sql`set local enable_nestloop = off`.execute(tx);
}

export async function affected(tx: Db, statement: RawBuilder<unknown>): Promise<number> {
  return Number((await statement.execute(tx)).numAffectedRows ?? 0);
}
