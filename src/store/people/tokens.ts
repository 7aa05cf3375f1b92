import { createHash, randomBytes } from 'node:crypto';
import type { Caller, TokenInfo } from '../../domain/shops/access.js';
import { audit } from '../audit.js';
import type { Db } from '../db.js';
import type { Member } from './members.js';
import { CALLER, insertMember } from './members.js';

/** A fast hash is enough, since a token is 192 random bits and not a password. */
export const hashToken = (token: string): string => createHash('sha256').update(token).digest('hex');

export function tokenInfo({
  id,
  shop_id,
  role,
  name,
  created_at,
  revoked_at,
  made_by,
  is_local,
}: Member): TokenInfo {
  return {
    id,
    shop: shop_id,
    role,
    name,
    created_at: created_at.toISOString(),
    revoked_at: revoked_at?.toISOString() ?? null,
    made_by,
    is_local,
  };
}

export type NewToken = Pick<Member, 'shop_id' | 'role' | 'name'> &
  Partial<Pick<Member, 'made_by' | 'is_local'>>;

export function insertToken(db: Db, holder: NewToken, actor: string): Promise<TokenInfo & { token: string }> {
  const token = `sw_${randomBytes(24).toString('base64url')}`;
  return db.transaction().execute(async (tx) => {
    const member = await insertMember(tx, holder);
    const { id, shop_id, role } = member;
    await tx
      .insertInto('tokens')
      .values({ hash: hashToken(token), member_id: id })
      .execute();
    await audit(tx, { shop_id, actor, action: 'token_created', detail: `${id} (${role})` });
    return { token, ...tokenInfo(member) };
  });
}

/** Revoked or not. */
export function holderOfToken(
  db: Db,
  token: string,
): Promise<(Caller & Pick<Member, 'revoked_at' | 'is_local'>) | undefined> {
  return db
    .selectFrom('tokens')
    .innerJoin('members', 'members.id', 'member_id')
    .select([...CALLER, 'revoked_at', 'is_local'])
    .where('hash', '=', hashToken(token))
    .executeTakeFirst();
}

/** With a null shop, every shop's. */
export function tokensOf(db: Db, shopId: string | null): Promise<Member[]> {
  const all = db.selectFrom('members').selectAll().where('person_id', 'is', null).orderBy('created_at');
  return (shopId === null ? all : all.where('shop_id', '=', shopId)).execute();
}

/** The live ones among the tokens that a member made, and that those made in turn. */
export function madeBy(memberId: string, tokens: Member[]): Member[] {
  return tokens
    .filter(({ made_by }) => made_by === memberId)
    .flatMap((token) => [...(token.revoked_at ? [] : [token]), ...madeBy(token.id, tokens)]);
}
