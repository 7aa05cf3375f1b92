import { createHash, randomBytes } from 'node:crypto';
import { type Selectable, sql } from 'kysely';
import type { Caller, TokenInfo } from '../domain/shops/access.js';
import { audit } from './audit.js';
import type { Db } from './db.js';
import type { Tables } from './tables.js';

/** A fast hash is enough, since a token is 192 random bits and not a password. */
export const hashToken = (token: string): string => createHash('sha256').update(token).digest('hex');

function infoOf(row: Selectable<Tables['tokens']>): TokenInfo {
  const { id, shop_id, role, name, created_at, revoked_at } = row;
  return {
    id,
    shop: shop_id,
    role,
    name,
    created_at: created_at.toISOString(),
    revoked_at: revoked_at?.toISOString() ?? null,
  };
}

type NewToken = TokenInfo & { token: string };

/** For use within a transaction. */
export async function addToken(tx: Db, owner: Omit<Caller, 'token_id'>, actor: string): Promise<NewToken> {
  const token = `sw_${randomBytes(24).toString('base64url')}`;
  const id = randomBytes(6).toString('hex');
  const row = await tx
    .insertInto('tokens')
    .values({ ...owner, id, hash: hashToken(token) })
    .returningAll()
    .executeTakeFirstOrThrow();
  await audit(tx, {
    shop_id: owner.shop_id,
    actor,
    action: 'token_created',
    detail: `${id} (${owner.role})`,
  });
  return { token, ...infoOf(row) };
}

export function insertToken(db: Db, owner: Omit<Caller, 'token_id'>, actor: string): Promise<NewToken> {
  return db.transaction().execute((tx) => addToken(tx, owner, actor));
}

function findLive(db: Db, column: 'id' | 'hash', value: string): Promise<Caller | undefined> {
  return db
    .selectFrom('tokens')
    .select(['id as token_id', 'name', 'role', 'shop_id', 'also_approver'])
    .where(column, '=', value)
    .where('revoked_at', 'is', null)
    .executeTakeFirst();
}

export function callerByToken(db: Db, token: string): Promise<Caller | undefined> {
  return findLive(db, 'hash', hashToken(token));
}

export function callerByTokenId(db: Db, id: string): Promise<Caller | undefined> {
  return findLive(db, 'id', id);
}

/** With a null shop, every token. People's are left out, since nobody holds them. */
export async function tokensOf(db: Db, shopId: string | null): Promise<TokenInfo[]> {
  const all = db
    .selectFrom('tokens')
    .selectAll()
    .where('id', 'not in', db.selectFrom('people').select('token_id'))
    .orderBy('created_at');
  return (await (shopId === null ? all : all.where('shop_id', '=', shopId)).execute()).map(infoOf);
}

export function revoke(db: Db, id: string, by: Caller): Promise<TokenInfo | undefined> {
  return db.transaction().execute(async (tx) => {
    const row = await tx
      .updateTable('tokens')
      .set({ revoked_at: sql`coalesce(revoked_at, now())` })
      .where('id', '=', id)
      .$if(by.shop_id !== null, (query) => query.where('shop_id', '=', by.shop_id))
      .returningAll()
      .executeTakeFirst();
    if (!row) return undefined;
    await tx
      .updateTable('people')
      .set({ login: null, password_hash: null })
      .where('token_id', '=', id)
      .execute();
    await audit(tx, { shop_id: row.shop_id, actor: by.name, action: 'token_revoked', detail: id });
    return infoOf(row);
  });
}
