import { sql } from 'kysely';
import { OWN_WAREHOUSE } from '../../domain/chases/answer.js';
import { findName, foldName, nearestNames } from '../../domain/common/names.js';
import { ReasonError } from '../../domain/common/reasons.js';
import type { Db } from '../db.js';
import { anyOf } from '../db.js';
import type { Tables } from '../tables.js';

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

/** A link that went to a former address stops working. */
export async function revokeStrayLinks(tx: Db, shopId: string, names: string[]): Promise<void> {
  await sql`
    update messages set link_expires_at = null
    where shop_id = ${shopId} and fulfiller = any(${names}) and lower(sent_to) <> coalesce(
      (select lower(email) from fulfillers where shop_id = ${shopId} and name = messages.fulfiller), '')
  `.execute(tx);
}

/** Adds the fulfillers that the shop lacks. Gives the shop's own spelling of each. */
export async function saveContacts(tx: Db, shopId: string, contacts: Contact[]): Promise<string[]> {
  const names = await adoptFulfillers(
    tx,
    shopId,
    contacts.map(({ name }) => findName(name, [OWN_WAREHOUSE]) ?? name),
  );
  const [emails, languages] = [contacts.map(({ email }) => email), contacts.map(({ language }) => language)];
  // What a person types belongs to no import, so no undo takes it back.
  await sql`
    update fulfillers set email = given.email, language = given.language, import_id = running_import()
    from unnest(${names}::text[], ${emails}::text[], ${languages}::text[]) as given (name, email, language)
    where shop_id = ${shopId} and fulfillers.name = given.name
  `.execute(tx);
  await revokeStrayLinks(tx, shopId, names);
  return names;
}

/** What is left out stays as it is. Gives the fulfiller's name. */
export async function saveContact(
  tx: Db,
  shopId: string,
  given: Partial<Contact> & { name: string },
): Promise<string> {
  const contacts = await loadContacts(tx, shopId);
  const before = contacts.get(findName(given.name, [...contacts.keys()]) ?? '');
  const { name, email = before?.email ?? null, language = before?.language ?? null } = given;
  const [saved = name] = await saveContacts(tx, shopId, [{ name, email, language }]);
  return saved;
}
