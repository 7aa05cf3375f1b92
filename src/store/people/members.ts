import { randomBytes } from 'node:crypto';
import type { Insertable, Selectable } from 'kysely';
import { sql } from 'kysely';
import type { Caller } from '../../domain/shops/access.js';
import { audit } from '../audit.js';
import type { Db } from '../db.js';
import type { Tables } from '../tables.js';

export type Member = Selectable<Tables['members']>;

export const CALLER = [
  'members.id as member_id',
  'members.name',
  'members.role',
  'members.shop_id',
  'also_approver',
  'person_id',
] as const;

export function liveMembers(db: Db) {
  return db.selectFrom('members').where('revoked_at', 'is', null);
}

export function findMember(db: Db, id: string): Promise<Caller | undefined> {
  return liveMembers(db).select(CALLER).where('id', '=', id).executeTakeFirst();
}

export function insertMember(tx: Db, member: Omit<Insertable<Tables['members']>, 'id'>): Promise<Member> {
  const id = randomBytes(6).toString('hex');
  return tx
    .insertInto('members')
    .values({ ...member, id })
    .returningAll()
    .executeTakeFirstOrThrow();
}

/** Ends a member's token, sign-ins, proofs and invitations. */
export async function revokeMember(tx: Db, id: string, actor: string): Promise<Member> {
  const member = await tx
    .updateTable('members')
    .set({ revoked_at: sql`coalesce(revoked_at, now())` })
    .where('id', '=', id)
    .returningAll()
    .executeTakeFirstOrThrow();
  await tx
    .updateTable('people')
    .set({ login: null, password_hash: null })
    .where('id', '=', member.person_id)
    .where(({ not, exists }) =>
      not(exists(liveMembers(tx).select('id').where('person_id', '=', member.person_id))),
    )
    .execute();
  await audit(tx, { shop_id: member.shop_id, actor, action: 'token_revoked', detail: id });
  return member;
}

/** The names of those who can work on a shop's tickets: its people, and the holders of its approvers' tokens. */
export async function colleaguesOf(db: Db, shopId: string): Promise<string[]> {
  const rows = await liveMembers(db)
    .select('name')
    .distinct()
    .where(sql<boolean>`coalesce(shop_id = ${shopId}, true) and (role = 'approver' or person_id is not null)`)
    .orderBy('name')
    .execute();
  return rows.map(({ name }) => name);
}
