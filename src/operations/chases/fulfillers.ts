import { nextOffset } from '../../contract/endpoint.js';
import { OWN_WAREHOUSE } from '../../domain/chases/answer.js';
import { foldName } from '../../domain/common/names.js';
import { allOverdue } from '../../domain/orders/criteria.js';
import { beginMerge } from '../../store/imports/merge-step.js';
import { loadContacts, saveContact } from '../../store/orders/fulfillers.js';
import { countByFulfiller, countOverdue } from '../../store/orders/overdue.js';
import { logAction, shopOf } from '../access.js';
import type { Operation } from '../context.js';
export const listFulfillers: Operation<'listFulfillers'> = async (
  call,
  { shop: named, fulfiller, search, limit, offset = 0 },
) => {
  const shop = await shopOf(call, named);
  const [contacts, late] = await Promise.all([
    loadContacts(call.db, shop.id),
    countByFulfiller(call.db, shop, allOverdue(new Date())),
  ]);
  const names = fulfiller ? [fulfiller] : [...new Set([...contacts.keys(), ...late.keys()])];
  const found = (names.length > 0 ? names : [OWN_WAREHOUSE])
    .filter((name) => !search || foldName(name).includes(foldName(search)))
    .map((name) => {
      const { email = null, language = null } = contacts.get(name) ?? {};
      return { name, email, lang: language, open_late: late.get(name) ?? 0 };
    })
    .sort((a, b) => b.open_late - a.open_late);
  const items = found.slice(offset, offset + limit);
  return { total: found.length, items, next_offset: nextOffset(offset, items.length, found.length) };
};

export const setFulfiller: Operation<'setFulfiller'> = async (
  call,
  { shop: named, name: given, email, lang },
) => {
  const { db } = call;
  const shop = await shopOf(call, named);
  const name = await db.transaction().execute(async (tx) => {
    // An import may be adding the same name.
    await beginMerge(tx, shop.id, { rowCount: 0 });
    return saveContact(tx, shop.id, { name: given, email, language: lang });
  });
  await logAction(call, shop.id, 'fulfiller_changed', name);
  const { email: address = null, language = null } =
    (await loadContacts(db, shop.id, [name])).get(name) ?? {};
  const { total } = await countOverdue(db, shop, { ...allOverdue(new Date()), fulfiller: name });
  return { name, email: address, lang: language, open_late: total };
};
