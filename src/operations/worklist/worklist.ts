import { formatTime } from '../../domain/common/time.js';
import { dueAt } from '../../domain/orders/due.js';
import { overdueOrderOf } from '../../domain/orders/order.js';
import { asPaid } from '../../domain/orders/standing.js';
import type { Shop } from '../../domain/shops/shop.js';
import type { WorkItem } from '../../domain/worklist/worklist.js';
import { NextAction, WorkPlace } from '../../domain/worklist/worklist.js';
import { followUpRules } from '../../settings/settings.js';
import { loadInquiries } from '../../store/chases/inquiries.js';
import type { Db } from '../../store/db.js';
import { byOrder } from '../../store/orders/by-order.js';
import { findOrders } from '../../store/orders/orders.js';
import { ticketsOfOrders } from '../../store/tickets/tickets.js';
import type { WorkRow } from '../../store/worklist/worklist.js';
import { pageOfWork } from '../../store/worklist/worklist.js';
import { shopOf } from '../access.js';
import type { Operation } from '../context.js';
import { readCursor, writeCursor } from '../cursor.js';
import { dataWarnings } from '../orders/basis.js';
import { wordsFor } from '../words.js';

async function describeWork(db: Db, shop: Shop, rows: WorkRow[]): Promise<WorkItem[]> {
  const [now, orderIds] = [new Date(), rows.map(({ order_id }) => order_id)];
  const [orders, inquiriesOn, tickets] = await Promise.all([
    findOrders(db, shop.id, orderIds).then(byOrder),
    loadInquiries(db, shop, orderIds),
    ticketsOfOrders(db, shop.id, orderIds),
  ]);
  return rows.map(({ order_id, rank, because }) => {
    const [[order], inquiries] = [orders(order_id), inquiriesOn(order_id)];
    const [mostPressing] = inquiries;
    const paid = mostPressing && order && asPaid(shop, order);
    const late = paid && dueAt(shop, paid) < now ? overdueOrderOf(shop, paid, now) : undefined;
    return {
      order_id,
      next_action: NextAction.options[rank] ?? 'chase',
      because: because ?? mostPressing?.state ?? 'not_asked',
      fulfillers: mostPressing && inquiries.map(({ fulfiller }) => fulfiller),
      overdue_hours: late?.overdue_hours,
      deliver_by: formatTime(order?.deliver_by ?? null, shop.time_zone) ?? undefined,
      rounds: mostPressing?.rounds || undefined,
      until: mostPressing?.until ?? undefined,
      ticketed: tickets.has(order_id),
      unconfirmed: late?.unconfirmed || undefined,
    };
  });
}

export const getWorklist: Operation<'getWorklist'> = async (call, input) => {
  const { db } = call;
  const { next_action, limit, offset = 0 } = input;
  const shop = await shopOf(call, input.shop);
  const after = readCursor(input, WorkPlace);
  const [{ counts, remaining, rows }, { freshness, warnings }] = await Promise.all([
    pageOfWork(db, shop, followUpRules(call.settings, shop.id), { ...input, after, offset }),
    dataWarnings(db, shop, wordsFor(call, input.lang ?? shop.language)),
  ]);
  const total = next_action ? counts[next_action] : Object.values(counts).reduce((sum, count) => sum + count);
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    total,
    counts,
    items: await describeWork(db, shop, rows.slice(0, limit)),
    next_offset: last ? total - remaining + offset + limit : null,
    next_cursor: last ? writeCursor([last.rank, last.key, last.order_id]) : null,
    freshness,
    warnings,
  };
};
