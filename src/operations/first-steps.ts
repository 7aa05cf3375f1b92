import { connectionsOf } from '../settings/connections.js';
import { schedulesOf } from '../store/shops/schedules.js';
import { shopOf } from './access.js';
import type { Call } from './context.js';
/** Which of the things that a new shop needs it has. It reads the database alone, since Today asks at every visit. */
export async function firstStepsOf(
  call: Call,
  shopId: string,
): Promise<Record<'orders' | 'schedule' | 'notice', boolean>> {
  const [shop, schedules] = await Promise.all([shopOf(call, shopId), schedulesOf(call.db, shopId)]);
  const { source, notices } = connectionsOf(call.settings, shop);
  return {
    orders: shop.orders_as_of !== null || source !== undefined,
    schedule: schedules.length > 0,
    notice: notices.length > 0,
  };
}
