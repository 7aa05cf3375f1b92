import { ShipwatchError } from '../../domain/common/errors.js';
import { revokeMember } from '../../store/people/members.js';
import { insertToken, tokenInfo, tokensOf } from '../../store/people/tokens.js';
import { requireSayOver, shopOf, shopOrAll } from '../access.js';
import type { Operation } from '../context.js';

export const createToken: Operation<'createToken'> = async (call, { shop, role, name }) => {
  const { db, caller } = call;
  const spansShops = role === 'admin' && shop === undefined && caller.shop_id === null;
  const holder = { shop_id: spansShops ? null : (await shopOf(call, shop)).id, role, name };
  requireSayOver(call, holder);
  call.markAs('created');
  return insertToken(db, { ...holder, made_by: caller.member_id }, caller.name);
};

export const listTokens: Operation<'listTokens'> = async (call, { shop }) => ({
  items: (await tokensOf(call.db, await shopOrAll(call, shop))).map(tokenInfo),
});

export const revokeToken: Operation<'revokeToken'> = async (call, { id }) => {
  const { db, caller } = call;
  const token = (await tokensOf(db, caller.shop_id)).find((each) => each.id === id);
  if (!token)
    throw new ShipwatchError('NOT_FOUND', 'No token has that id. `shipwatch token list` shows the ids.');
  requireSayOver(call, token);
  return tokenInfo(await db.transaction().execute((tx) => revokeMember(tx, id, caller.name)));
};
