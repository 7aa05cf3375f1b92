import { sql } from 'kysely';
import { StorageState } from '../../domain/page-checks/storage-state.js';
import type { Db } from '../db.js';
import { seal, unseal } from '../sealing.js';

/** A sign-in belongs to one token, so nobody can borrow another's. */
export interface SessionKey {
  shop_id: string;
  member_id: string;
  site: string;
}

export interface SiteSession {
  state: StorageState;
  user_name: string | null;
  saved_at: Date;
}

const ownerOf = ({ shop_id, member_id, site }: SessionKey): string[] => [shop_id, member_id, site];

export async function saveSiteSession(
  db: Db,
  secret: string,
  key: SessionKey,
  session: Omit<SiteSession, 'saved_at'>,
): Promise<void> {
  const values = {
    sealed_state: seal(secret, ownerOf(key), session.state),
    user_name: session.user_name,
    saved_at: sql<Date>`now()`,
  };
  await db
    .insertInto('site_sessions')
    .values({ ...key, ...values })
    .onConflict((conflict) => conflict.columns(['shop_id', 'member_id', 'site']).doUpdateSet(values))
    .execute();
}

/** Undefined if there is none, if its token is revoked, or if it was sealed under another secret. */
export async function findSiteSession(
  db: Db,
  secret: string,
  key: SessionKey,
): Promise<SiteSession | undefined> {
  const row = await db
    .selectFrom('site_sessions')
    .innerJoin('members', 'members.id', 'member_id')
    .select(['sealed_state', 'user_name', 'saved_at'])
    .where('site_sessions.shop_id', '=', key.shop_id)
    .where('member_id', '=', key.member_id)
    .where('site', '=', key.site)
    .where('revoked_at', 'is', null)
    .executeTakeFirst();
  const state = row && StorageState.safeParse(unseal(secret, ownerOf(key), row.sealed_state)).data;
  return state && { state, user_name: row.user_name, saved_at: row.saved_at };
}

export async function deleteSiteSession(db: Db, key: SessionKey): Promise<void> {
  await db
    .deleteFrom('site_sessions')
    .where((where) => where.and(key))
    .execute();
}
