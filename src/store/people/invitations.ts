import { randomBytes } from 'node:crypto';
import { sql } from 'kysely';
import type { Access } from '../../domain/shops/access.js';
import { hasSayOver } from '../../domain/shops/access.js';
import type { Invitation } from '../../domain/shops/people.js';
import { accessOfPerson } from '../../domain/shops/people.js';
import type { Db } from '../db.js';
import type { Tables } from '../tables.js';
import { findMember } from './members.js';
import { membershipsOf } from './people.js';
import { hashToken } from './tokens.js';

type Row = Tables['invitations'];

function invitationOf({ id, shop_id, rights, name, person_id, expires_at }: Row): Invitation {
  return { id, shop: shop_id, rights, name, person_id, expires_at: expires_at.toISOString() };
}

/** False if it had gone already. */
export async function deleteInvitation(db: Db, id: string): Promise<boolean> {
  return (await db.deleteFrom('invitations').where('id', '=', id).returning('id').execute()).length > 0;
}

/** `code` is what the link holds. Only its hash is stored. A link for a new password replaces the one before. */
export async function insertInvitation(
  db: Db,
  code: string,
  invitation: Omit<Row, 'id' | 'hash'>,
): Promise<Invitation> {
  const row = { ...invitation, id: randomBytes(6).toString('hex'), hash: hashToken(code) };
  await db
    .deleteFrom('invitations')
    .where(sql<boolean>`expires_at < now() or person_id = ${row.person_id}`)
    .execute();
  await db.insertInto('invitations').values(row).execute();
  return invitationOf(row);
}

/** Who a link would let in: a new member, or a person in each of their shops. */
async function admittedBy(db: Db, { person_id, shop_id, rights }: Row): Promise<Access[]> {
  if (!person_id) return [accessOfPerson(shop_id, rights)];
  const member = await findMember(db, person_id);
  return member?.person_id ? membershipsOf(db, member.person_id) : [];
}

/** A link works only while whoever made it could make it again. */
async function isLive(db: Db, row: Row): Promise<boolean> {
  const [maker, admitted] = await Promise.all([findMember(db, row.invited_by), admittedBy(db, row)]);
  if (!maker || admitted.length === 0 || row.expires_at <= new Date()) return false;
  return admitted.every((member) => hasSayOver(maker, member));
}

/** With a null shop, every shop's. */
export async function invitationsOf(db: Db, shopId: string | null): Promise<Invitation[]> {
  const all = db.selectFrom('invitations').selectAll().orderBy('expires_at');
  const live: Invitation[] = [];
  for (const row of await (shopId === null ? all : all.where('shop_id', '=', shopId)).execute())
    if (await isLive(db, row)) live.push(invitationOf(row));
  return live;
}

export async function findInvitation(db: Db, code: string): Promise<Invitation | undefined> {
  const row = await db
    .selectFrom('invitations')
    .selectAll()
    .where('hash', '=', hashToken(code))
    .executeTakeFirst();
  return row && (await isLive(db, row)) ? invitationOf(row) : undefined;
}
