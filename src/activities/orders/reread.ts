import { ShipwatchError } from '../../domain/common/errors.js';
import { type Reason, reasonOf } from '../../domain/common/reasons.js';
import { emptyBatch } from '../../domain/imports/records.js';
import type { Order } from '../../domain/orders/order.js';
import { mergeBatch } from '../../store/imports/merge.js';
import { findOrders, updateOrder } from '../../store/orders/orders.js';
import { getShop } from '../../store/shops/shops.js';
import { followOrders } from '../../store/tickets/tickets.js';
import type { Dependencies } from '../dependencies.js';
import type { Work } from '../heartbeat.js';

/** An order that may only be too old for the shop to show is not called deleted. */
function whyMissing({ created_at, paid_at }: Order, oldestShown?: Date | null): Partial<Order> {
  const isHidden = oldestShown && (created_at ?? paid_at ?? new Date(0)) < oldestShown;
  return isHidden ? { exemption: 'out_of_sight' } : { absent: true, ended_at: new Date() };
}

/**
 * Reads these orders again from the shop's live source, and stores them in one merge. Gives those that the shop
 * refused to show, each with the reason. If the shop does not answer, this throws rather than guesses.
 */
export async function rereadOrders(
  { db, sourceOf }: Dependencies,
  shopId: string,
  orderIds: string[],
  work: Work,
): Promise<Map<string, Reason>> {
  const refused = new Map<string, Reason>();
  const source = sourceOf(await getShop(db, shopId));
  if (!source) return refused;
  const merge = { shopId, exportedAt: new Date(), dated: true, states: source.states };
  const batch = emptyBatch();
  for (const stored of await findOrders(db, shopId, orderIds)) {
    try {
      const order = await source.readOrder(stored, work.signal);
      if (order) batch.orders.push(order);
      else await updateOrder(db, stored, whyMissing(stored, await source.oldestShown?.(work.signal)));
    } catch (error) {
      if (!(error instanceof ShipwatchError) || error.code !== 'UPSTREAM_REFUSED') throw error;
      refused.set(stored.order_id, reasonOf(error));
    }
    work.progressed();
  }
  await db.transaction().execute(async (tx) => {
    await mergeBatch({ ...merge, tx }, batch);
    if (batch.orders.length === 0) await followOrders(tx, shopId);
  });
  return refused;
}
