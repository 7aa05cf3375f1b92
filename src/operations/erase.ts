import { ShipwatchError } from '../domain/common/errors.js';
import { findOrder } from '../store/orders.js';
import { eraseFreeText } from '../store/retention.js';
import { logAction, shopOf } from './access.js';
import type { Operation } from './context.js';

export const eraseOrderText: Operation<'eraseOrderText'> = async (call, { shop: named, order_id }) => {
  const shop = await shopOf(call, named);
  // Even if the order has been pruned, a report may still quote it.
  const needs = await eraseFreeText(call.db, { shop_id: shop.id, order_id });
  if (needs)
    throw new ShipwatchError(
      'WRONG_STATUS',
      `${needs} is still open, and needs the text as it is. Finish, cancel or settle it, and erase again.`,
    );
  if (!(await findOrder(call.db, shop.id, order_id)))
    throw new ShipwatchError(
      'NOT_FOUND',
      'This shop has no such order. If it was pruned, no report quotes it any longer.',
    );
  await logAction(call, shop.id, 'order_text_erased', order_id);
  return { erased: order_id };
};
