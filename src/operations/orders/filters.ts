import { someOf } from '../../domain/common/text.js';
import { findOrders } from '../../store/orders/orders.js';
// A filter on something that does not exist would match nothing, which reads as "nothing is late". So it is refused.

import { z } from 'zod';
import { findName, nearestNames } from '../../domain/common/names.js';
import { ReasonError } from '../../domain/common/reasons.js';
import type { Order } from '../../domain/orders/order.js';
import type { Db } from '../../store/db.js';
import { matchFulfiller } from '../../store/orders/fulfillers.js';
import { findOrder } from '../../store/orders/orders.js';
import { shopOf } from '../access.js';
import type { Call } from '../context.js';

const Filtered = z.object({ shop: z.string().optional(), fulfiller: z.string() });

/** Any input, with its `fulfiller` as the shop spells it. */
export async function withKnownFulfiller<T>(call: Call, input: T): Promise<T> {
  const { data: asked } = Filtered.safeParse(input);
  if (!asked) return input;
  const fulfiller = await matchFulfiller(call.db, (await shopOf(call, asked.shop)).id, asked.fulfiller);
  if (fulfiller instanceof ReasonError) throw fulfiller;
  return { ...input, fulfiller };
}

export function knownOwner(name: string, known: string[]): string {
  const found = findName(name, known);
  if (found) return found;
  const near = nearestNames(name, known);
  throw new ReasonError('VALIDATION_FAILED', { code: 'unknown_owner', name, near }, '', {
    fields: ['owner'],
  });
}

export async function requireOrder(db: Db, shopId: string, orderId: string): Promise<Order> {
  const order = await findOrder(db, shopId, orderId);
  if (order) return order;
  const advice =
    (await hashAdvice(db, shopId, orderId)) ??
    `Take ids from list_overdue_orders (\`shipwatch overdue --shop ${shopId}\`).`;
  throw new ReasonError('NOT_FOUND', { code: 'unknown_order' }, advice);
}

/** Shopify's order numbers start with #, which people leave out, and which a shell takes for a comment. */
async function hashAdvice(db: Db, shopId: string, orderId: string): Promise<string | undefined> {
  return (
    (await findOrder(db, shopId, `#${orderId}`)) &&
    `There is one named "#${orderId}". In a shell, keep the quotes.`
  );
}

export async function requireOrders(db: Db, shopId: string, orderIds: string[]): Promise<void> {
  const known = new Set((await findOrders(db, shopId, orderIds)).map(({ order_id }) => order_id));
  const unknown = orderIds.filter((id) => !known.has(id));
  if (!unknown[0]) return;
  const advice = (await hashAdvice(db, shopId, unknown[0])) ?? `Check these: ${someOf(unknown)}.`;
  throw new ReasonError('NOT_FOUND', { code: 'unknown_order' }, advice);
}
