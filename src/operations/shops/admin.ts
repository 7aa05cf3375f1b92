import type { Output } from '../../contract/index.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import { ReasonError } from '../../domain/common/reasons.js';
import { freshnessOf } from '../../domain/orders/criteria.js';
import { mayRemoveShops } from '../../domain/shops/access.js';
import { type Shop, ShopRules } from '../../domain/shops/shop.js';
import { revokeMember } from '../../store/people/members.js';
import { membershipsOf } from '../../store/people/people.js';
import { schedulesOf } from '../../store/shops/schedules.js';
import { allShops, countOpenWork, insertShop, markShopRemoved, updateShop } from '../../store/shops/shops.js';
import { logAction, shopOf } from '../access.js';
import type { Operation } from '../context.js';
import { moveSchedulesToZone, removeSchedule } from './schedules.js';

function shopInfo(shop: Shop): Output<'addShop'> {
  return { id: shop.id, name: shop.name, ...ShopRules.parse(shop), freshness: freshnessOf(shop) };
}

export const listShops: Operation<'listShops'> = async (call) => {
  const { db, caller } = call;
  const places = caller.person_id ? await membershipsOf(db, caller.person_id) : [caller];
  const shops = (await allShops(db)).filter(({ id }) => places.some(({ shop_id }) => (shop_id ?? id) === id));
  return { items: shops.map(shopInfo) };
};

export const addShop: Operation<'addShop'> = async (call, input) => {
  const { db, caller } = call;
  if (caller.shop_id !== null) {
    throw new ShipwatchError('FORBIDDEN', 'Only an admin token that spans shops can add one.');
  }
  const shop = await insertShop(db, input);
  if (!shop) {
    throw new ShipwatchError(
      'ALREADY_EXISTS',
      `Shop ${input.id} exists, or was removed. Change a present one with \`shipwatch shop set ${input.id}\`.`,
    );
  }
  await logAction(call, shop.id, 'shop_added');
  await call.onShopAdded?.(shop.id);
  call.markAs('created');
  return shopInfo(shop);
};

export const setShop: Operation<'setShop'> = async (call, { shop: named, ...rules }) => {
  const before = await shopOf(call, named);
  const { id } = before;
  const { time_zone = before.time_zone } = rules;
  if (time_zone !== before.time_zone) await moveSchedulesToZone(call, { ...before, time_zone });
  // Asking for hours means hours, even if business days were set before.
  const changes = rules.threshold_hours === undefined ? rules : { business_days: null, ...rules };
  const shop = await updateShop(call.db, id, changes);
  await logAction(call, id, 'shop_changed', JSON.stringify(changes));
  return shopInfo(shop);
};

export const removeShop: Operation<'removeShop'> = async (call, { shop: named }) => {
  const { db, caller } = call;
  if (!mayRemoveShops(caller))
    throw new ShipwatchError(
      'FORBIDDEN',
      'Only an owner of every shop, or an admin token that spans shops, can remove one.',
    );
  const { id } = await shopOf(call, named);
  const count = await countOpenWork(db, id);
  if (count > 0) throw new ReasonError('WRONG_STATUS', { code: 'shop_in_use', count });

  for (const { name } of await schedulesOf(db, id)) await removeSchedule(call, { shop: id, name });
  await db.transaction().execute(async (tx) => {
    for (const member of await markShopRemoved(tx, id)) await revokeMember(tx, member, caller.name);
    await logAction({ ...call, db: tx }, id, 'shop_removed');
  });
  return { removed: id };
};
