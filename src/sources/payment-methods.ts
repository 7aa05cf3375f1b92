import type { OrderRow } from '../domain/imports/records.js';
import { holdsWordFor } from './shared-words.js';

const isCashOnDelivery = holdsWordFor('cash_on_delivery');
const isPaidFirst = holdsWordFor('paid_first');

/** What a payment method says of shipping before payment. Only the shop can tell for a name that is not known. */
export function termsOfMethod(method: string): NonNullable<OrderRow['terms']> | null {
  if (isCashOnDelivery(method)) return 'cod';
  return method === '' || isPaidFirst(method) ? null : 'other_method';
}
