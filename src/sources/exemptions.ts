import { beginsWithWordFor, holdsWordFor } from './shared-words.js';

/** Platforms have no field for these, so shops and their apps mark them with a tag or a shipping method. */
export function isPreorderTag(tag: string): boolean {
  return /^(pre[-_ ]?orders?|预售)$/i.test(tag.trim());
}

const isAtTheShop = beginsWithWordFor('at_the_shop');
const isCollected = holdsWordFor('collected');
export const namesACarrier = holdsWordFor('carried');

/** Collection at the shop. A carrier's pick-up point or locker still has to be shipped to. */
export function isPickupMethod(method: string): boolean {
  return isAtTheShop(method) || (isCollected(method) && !namesACarrier(method));
}
