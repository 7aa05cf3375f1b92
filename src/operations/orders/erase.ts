import { ShipwatchError } from '../../domain/common/errors.js';
import { ReasonError } from '../../domain/common/reasons.js';
import { eraseFreeText } from '../../store/orders/erasure.js';
import { logAction, shopOf } from '../access.js';
import type { Operation } from '../context.js';

export const eraseOrderText: Operation<'eraseOrderText'> = async (call, { shop: named, order_id }) => {
  const shop = await shopOf(call, named);
  // Even if the order has been pruned, a report may still quote it.
  const { found, needed_by } = await eraseFreeText(call.db, { shop_id: shop.id, order_id });
  if (needed_by)
    throw new ShipwatchError(
      'WRONG_STATUS',
      `${needed_by} is still open, and needs the text as it is. Finish, cancel or settle it, and erase again.`,
    );
  if (!found) throw new ReasonError('NOT_FOUND', { code: 'unknown_order' }, 'Nothing was erased.');
  await logAction(call, shop.id, 'order_text_erased', order_id);
  return { erased: order_id };
};
