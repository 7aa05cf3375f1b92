import { ShipwatchError } from '../domain/common/errors.js';
import { ReasonError } from '../domain/common/reasons.js';
import type { Access, Caller } from '../domain/shops/access.js';
import { hasSayOver } from '../domain/shops/access.js';
import type { Shop } from '../domain/shops/shop.js';
import { audit } from '../store/audit.js';
import { holderOfToken } from '../store/people/tokens.js';
import { findShop } from '../store/shops/shops.js';
import type { Call, Context } from './context.js';

export async function authenticate({ db }: Context, token: string | undefined): Promise<Caller> {
  const holder = token ? await holderOfToken(db, token) : undefined;
  if (holder && !holder.revoked_at) return holder;
  if (holder?.is_local)
    throw new ShipwatchError(
      'UNAUTHENTICATED',
      `The data folder's token "${holder.name}" has been revoked. Set SHIPWATCH_TOKEN to another, or start the server once with \`shipwatch serve --renew-local-tokens\`.`,
    );
  throw new ShipwatchError(
    'UNAUTHENTICATED',
    token
      ? 'The token is unknown or revoked. An admin makes a new one with `shipwatch token create`.'
      : 'Send a token, as `Authorization: Bearer <token>`.',
  );
}

/** The shop that a call is about: the token's own, or the one that an admin of every shop names. */
export function shopIdOf(caller: Caller, named: string | undefined): string {
  const id = caller.shop_id ?? named;
  if (id === undefined) {
    throw new ShipwatchError('VALIDATION_FAILED', 'This token spans shops. Name one with `shop` (--shop).');
  }
  if (named !== undefined && named !== id) {
    throw new ShipwatchError('FORBIDDEN', `This token belongs to shop ${id}. Use a token of shop ${named}.`);
  }
  return id;
}

export async function shopOf({ db, caller }: Call, named: string | undefined): Promise<Shop> {
  const id = shopIdOf(caller, named);
  const shop = await findShop(db, id);
  if (shop) return shop;
  throw new ShipwatchError('NOT_FOUND', `There is no shop ${id}. \`shipwatch shop list\` shows the shops.`);
}

/** The same, but null where an admin of every shop names none. */
export async function shopOrAll(call: Call, named: string | undefined): Promise<string | null> {
  return named === undefined ? call.caller.shop_id : (await shopOf(call, named)).id;
}

export function requireSayOver({ caller }: Call, member: Access): void {
  if (hasSayOver(caller, member)) return;
  const isElsewhere = caller.shop_id !== null && caller.shop_id !== member.shop_id;
  throw new ReasonError('FORBIDDEN', { code: isElsewhere ? 'works_elsewhere' : 'owners_only' });
}

/** Puts what a caller has done in the audit log. */
export function logAction(
  { db, caller }: Call,
  shop_id: string | null,
  action: string,
  detail?: string,
): Promise<void> {
  return audit(db, { shop_id, actor: caller.name, action, detail });
}
