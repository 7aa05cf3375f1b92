import { sql } from 'kysely';
import { findName, foldName, nearestNames } from '../domain/common/names.js';
import { ReasonError } from '../domain/common/reasons.js';
import type { Db } from './db.js';

export async function fulfillerNames(db: Db, shopId: string): Promise<string[]> {
  const rows = await db
    .selectFrom('fulfillers')
    .select('name')
    .where('shop_id', '=', shopId)
    .orderBy('name')
    .execute();
  return rows.map(({ name }) => name);
}

/** The shop's own spelling of a name, or else the refusal to give. */
export async function matchFulfiller(db: Db, shopId: string, name: string): Promise<string | ReasonError> {
  const known = await fulfillerNames(db, shopId);
  const found = findName(name, known);
  if (found) return found;
  const near = nearestNames(name, known);
  return new ReasonError('VALIDATION_FAILED', { code: 'unknown_fulfiller', name, near }, '', {
    fields: ['fulfiller'],
    near,
  });
}

/** Adds the names that the shop lacks. Gives the shop's own spelling of each. */
export async function adoptFulfillers(tx: Db, shopId: string, names: string[]): Promise<string[]> {
  const known = new Map((await fulfillerNames(tx, shopId)).map((name) => [foldName(name), name]));
  const added: string[] = [];
  const spellings = names.map((name) => {
    const stored = known.get(foldName(name));
    if (stored) return stored;
    known.set(foldName(name), name);
    added.push(name);
    return name;
  });
  await sql`insert into fulfillers (shop_id, name) select ${shopId}, unnest(${added}::text[])`.execute(tx);
  return spellings;
}
