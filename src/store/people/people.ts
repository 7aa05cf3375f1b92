import { sql } from 'kysely';
import type { Caller } from '../../domain/shops/access.js';
import type { Person, Rights } from '../../domain/shops/people.js';
import { rightsOf, rolesOf } from '../../domain/shops/people.js';
import type { Db } from '../db.js';
import type { Tables } from '../tables.js';
import { CALLER, liveMembers } from './members.js';
import { madeBy, tokenInfo, tokensOf } from './tokens.js';

/** Those who can work in a shop, which includes those of every shop. With a null shop, everyone. */
export async function peopleOf(db: Db, shopId: string | null): Promise<Person[]> {
  const [rows, tokens] = await Promise.all([
    liveMembers(db)
      .innerJoin('people', 'people.id', 'person_id')
      .select(['members.id', 'shop_id', 'name', 'login', 'role', 'also_approver', 'created_at'])
      .where(sql<boolean>`coalesce(shop_id = ${shopId}, true)`)
      .orderBy('created_at')
      .execute(),
    tokensOf(db, shopId),
  ]);
  return rows.map(({ id, shop_id, name, login, created_at, ...roles }) => ({
    id,
    shop: shop_id,
    name,
    login,
    rights: rightsOf(roles),
    joined_at: created_at.toISOString(),
    tokens_made: madeBy(id, tokens).map(tokenInfo),
  }));
}

/** A person's place in each of their shops. A place in every shop comes last. */
export function membershipsOf(db: Db, personId: string): Promise<Caller[]> {
  return liveMembers(db).select(CALLER).where('person_id', '=', personId).orderBy('shop_id').execute();
}

export function findPerson(db: Db, by: 'login' | 'id', value: string): Promise<Tables['people'] | undefined> {
  return db.selectFrom('people').selectAll().where(by, '=', value).executeTakeFirst();
}

/** False if someone else has that login. A new password ends every sign-in and link from before it. */
export async function savePerson(
  tx: Db,
  person: { id: string; login: string; password_hash: string },
): Promise<boolean> {
  // Two people who choose one login at once would both find it free.
  await sql`lock table people in share row exclusive mode`.execute(tx);
  const holder = await findPerson(tx, 'login', person.login);
  if (holder && holder.id !== person.id) return false;
  await tx
    .insertInto('people')
    .values(person)
    .onConflict((conflict) => conflict.column('id').doUpdateSet(person))
    .execute();
  await sql`
    delete from console_sessions where kind <> 'check' and member_id in (select id from members where person_id = ${person.id})
  `.execute(tx);
  await sql`delete from invitations where person_id in (select id from members where person_id = ${person.id})`.execute(
    tx,
  );
  return true;
}

export async function updateRights(db: Db, id: string, rights: Rights): Promise<void> {
  await db.updateTable('members').set(rolesOf(rights)).where('id', '=', id).execute();
}
