import { randomBytes } from 'node:crypto';
import { sql } from 'kysely';
import type { Invitation } from '../domain/shops/people.js';
import type { Db } from './db.js';
import type { Tables } from './tables.js';
import { hashToken } from './tokens.js';

type Row = Tables['invitations'];

function invitationOf({ id, shop_id, rights, name, person_id, expires_at }: Row): Invitation {
  return { id, shop: shop_id, rights, name, person_id, expires_at: expires_at.toISOString() };
}

/** A link is only as good as the rights of whoever made it, and of whoever it is for. */
const isLive = sql<boolean>`expires_at > now()
  and exists (select from tokens where id = invited_by and role = 'admin' and revoked_at is null)
  and not exists (select from tokens where id = person_id and revoked_at is not null)`;

/** `code` is what the link holds. Only its hash is stored. It replaces an earlier link for the same name. */
export async function insertInvitation(
  db: Db,
  code: string,
  invitation: Omit<Row, 'id' | 'hash'>,
): Promise<Invitation> {
  const row = { ...invitation, id: randomBytes(6).toString('hex'), hash: hashToken(code) };
  await db
    .deleteFrom('invitations')
    .where(
      sql<boolean>`expires_at < now() or shop_id is not distinct from ${row.shop_id} and name is not distinct from ${row.name}`,
    )
    .execute();
  await db.insertInto('invitations').values(row).execute();
  return invitationOf(row);
}

/** With a null shop, every shop's. */
export async function invitationsOf(db: Db, shopId: string | null): Promise<Invitation[]> {
  const all = db.selectFrom('invitations').selectAll().where(isLive).orderBy('expires_at');
  return (await (shopId === null ? all : all.where('shop_id', '=', shopId)).execute()).map(invitationOf);
}

export async function findInvitation(db: Db, code: string): Promise<Invitation | undefined> {
  const row = await db
    .selectFrom('invitations')
    .selectAll()
    .where('hash', '=', hashToken(code))
    .where(isLive)
    .executeTakeFirst();
  return row && invitationOf(row);
}

/** False if it had gone already. */
export async function deleteInvitation(db: Db, id: string): Promise<boolean> {
  return (await db.deleteFrom('invitations').where('id', '=', id).returning('id').execute()).length > 0;
}
