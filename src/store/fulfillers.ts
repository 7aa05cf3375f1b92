import { sql } from 'kysely';
import { OWN_WAREHOUSE } from '../domain/chases/answer.js';
import { findName, foldName, nearestNames } from '../domain/common/names.js';
import { ReasonError } from '../domain/common/reasons.js';
import type { Db } from './db.js';
import { anyOf } from './db.js';
import type { Tables } from './tables.js';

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
  const found = findName(name, [...known, OWN_WAREHOUSE]);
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

export type Contact = Pick<Tables['fulfillers'], 'name' | 'email' | 'language'>;

/** By name. With `names`, only those. */
export async function loadContacts(db: Db, shopId: string, names?: string[]): Promise<Map<string, Contact>> {
  const all = db.selectFrom('fulfillers').select(['name', 'email', 'language']).where('shop_id', '=', shopId);
  const rows = await (names ? all.where('name', '=', anyOf(names)) : all).orderBy('name').execute();
  return new Map(rows.map((row) => [row.name, row]));
}

/** Adds the fulfiller if the shop lacks it. Links that went to a former address stop working. Gives its name. */
export async function saveContact(
  tx: Db,
  shop_id: string,
  given: Partial<Contact> & { name: string },
): Promise<string> {
  const [name = given.name] = await adoptFulfillers(tx, shop_id, [
    findName(given.name, [OWN_WAREHOUSE]) ?? given.name,
  ]);
  // It no longer belongs to the import that made it, so an undo of that import keeps what a person has typed.
  await sql`update fulfillers set import_id = running_import() where shop_id = ${shop_id} and name = ${name}`.execute(
    tx,
  );
  await tx
    .updateTable('fulfillers')
    .set({ ...given, name })
    .where((row) => row.and({ shop_id, name }))
    .execute();
  if (given.email !== undefined) {
    await sql`
      update messages set link_expires_at = null
      where shop_id = ${shop_id} and fulfiller = ${name} and lower(sent_to) <> lower(${given.email ?? ''})
    `.execute(tx);
  }
  return name;
}
