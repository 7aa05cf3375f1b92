import { takenShopIds } from '../store/shops/shops.js';
import type { Context } from './context.js';

/** The name's Latin letters and digits, with a number if another shop has those. */
export async function freeShopId({ db }: Context, name: string): Promise<string> {
  const taken = await takenShopIds(db);
  const words = name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  const stem = words?.join('-').slice(0, 30) ?? 'shop';
  let id = stem;
  for (let number = 2; taken.includes(id); number++) id = `${stem}-${number}`;
  return id;
}
