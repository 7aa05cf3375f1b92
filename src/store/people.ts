import { sql } from 'kysely';
import type { Caller } from '../domain/shops/access.js';
import { type Person, type Rights, rightsOf, rolesOf } from '../domain/shops/people.js';
import type { Db } from './db.js';

function livePeople(db: Db) {
  return db.selectFrom('people').innerJoin('tokens', 'tokens.id', 'token_id').where('revoked_at', 'is', null);
}

/** Those who can work in a shop, which includes those of every shop. With a null shop, everyone. */
export async function peopleOf(db: Db, shopId: string | null): Promise<Person[]> {
  const rows = await livePeople(db)
    .select(['id', 'shop_id', 'name', 'login', 'role', 'also_approver', 'created_at'])
    .where(sql<boolean>`coalesce(shop_id = ${shopId}, true)`)
    .orderBy('created_at')
    .execute();
  return rows.map(({ id, shop_id, name, login, created_at, ...roles }) => ({
    id,
    shop: shop_id,
    name,
    login,
    rights: rightsOf(roles),
    joined_at: created_at.toISOString(),
  }));
}

/** The names of those who can work on a shop's tickets: its people, and the holders of its approvers' tokens. */
export async function colleaguesOf(db: Db, shopId: string): Promise<string[]> {
  const { rows } = await sql<{ name: string }>`
    select distinct name from tokens where revoked_at is null and coalesce(shop_id = ${shopId}, true)
      and (role = 'approver' or id in (select token_id from people)) order by name
  `.execute(db);
  return rows.map(({ name }) => name);
}

export function findCredentials(
  db: Db,
  by: 'login' | 'token_id',
  value: string,
): Promise<(Caller & { login: string | null; password_hash: string | null }) | undefined> {
  return livePeople(db)
    .select(['token_id', 'shop_id', 'name', 'role', 'also_approver', 'login', 'password_hash'])
    .where(by, '=', value)
    .executeTakeFirst();
}

/** False if someone else has that login. A new password ends every sign-in and link made with the old one. */
export async function saveCredentials(
  tx: Db,
  person: { token_id: string; login: string; password_hash: string },
): Promise<boolean> {
  const { token_id, login } = person;
  // Two people who choose one login at once would both find it free.
  await sql`lock table people in share row exclusive mode`.execute(tx);
  const holder = await tx
    .selectFrom('people')
    .select('token_id')
    .where('login', '=', login)
    .executeTakeFirst();
  if (holder && holder.token_id !== token_id) return false;
  await tx
    .insertInto('people')
    .values(person)
    .onConflict((conflict) => conflict.column('token_id').doUpdateSet(person))
    .execute();
  await tx
    .deleteFrom('console_sessions')
    .where('token_id', '=', token_id)
    .where('kind', '<>', 'check')
    .execute();
  return true;
}

export async function updateRights(db: Db, id: string, rights: Rights): Promise<void> {
  await db.updateTable('tokens').set(rolesOf(rights)).where('id', '=', id).execute();
}
