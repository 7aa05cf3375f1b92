import { emptyBatch } from '../sources/empty-batch.js';
import type { TicketKey } from '../store/deliveries.js';
import { mergeBatch } from '../store/imports/merge.js';
import { findOrder, setAside } from '../store/orders.js';
import type { Dependencies } from './dependencies.js';

/**
 * What has become of an order, or undefined if it is still paid and unshipped. With a live source the shop itself
 * is asked; if it does not answer, this throws rather than guesses.
 */
export async function changeOfOrder(
  { db, sourceOf }: Dependencies,
  { shop_id, order_id }: TicketKey,
  signal: AbortSignal,
): Promise<string | undefined> {
  const stored = await findOrder(db, shop_id, order_id);
  if (!stored || stored.absent) return 'absent from the last complete export';
  if (stored.status !== 'paid') return stored.status;
  const source = sourceOf(shop_id);
  if (!source) return undefined;

  const merge = { shopId: shop_id, exportedAt: new Date(), dated: true, states: source.states };
  const order = await source.readOrder(stored, signal);
  if (!order) {
    await setAside(db, stored);
    return 'deleted from the shop';
  }
  const batch = { ...emptyBatch(), orders: [order] };
  await db.transaction().execute((tx) => mergeBatch({ ...merge, tx }, batch));
  return order.status === 'paid' ? undefined : order.status;
}
