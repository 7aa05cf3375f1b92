import { formatTime, hoursBetween } from '../../domain/common/time.js';
import { awaitsShipping } from '../../domain/imports/records.js';
import { dueAt } from '../../domain/orders/due.js';
import { roundHours } from '../../domain/orders/order.js';
import { asPaid } from '../../domain/orders/standing.js';
import type { Shop } from '../../domain/shops/shop.js';
import type { FollowedTicket, Ticket } from '../../domain/tickets/ticket.js';
import { loadAnswers } from '../../store/chases/answers.js';
import type { Db } from '../../store/db.js';
import { byOrder } from '../../store/orders/by-order.js';
import { findOrders } from '../../store/orders/orders.js';
import type { ListedTicket } from '../../store/tickets/list.js';
import type { StoredTicket } from '../../store/tickets/tickets.js';
import { ticketsOfOrders } from '../../store/tickets/tickets.js';
import type { Context } from '../context.js';

export function ticketOf(row: StoredTicket, zone: string): Ticket {
  const { ticket_id, order_id, workflow_id, approver, desk, external_id, url } = row;
  return {
    ticket_id,
    order_id,
    workflow_id,
    approver,
    desk,
    external_id,
    url,
    status: row.is_in_doubt ? 'in_doubt' : row.resolved_at ? 'resolved' : 'open',
    created_at: formatTime(row.created_at, zone),
    resolved_at: formatTime(row.resolved_at, zone),
    resolution: row.resolution,
    raised_for: row.resolved_at ? null : row.raised_for,
    owner: row.owner,
    closed_at: formatTime(row.closed_at, zone),
    cause: row.cause,
    raised_at: formatTime(row.raised_at, zone),
  };
}

export async function withOrders(db: Db, shop: Shop, rows: ListedTicket[]): Promise<FollowedTicket[]> {
  const [now, orderIds] = [new Date(), rows.map(({ order_id }) => order_id)];
  const [orders, answersTo] = await Promise.all([
    findOrders(db, shop.id, orderIds),
    loadAnswers(db, shop, orderIds),
  ]);
  const orderOf = byOrder(orders);
  return rows.map((row) => {
    const [order] = orderOf(row.order_id);
    // A ticket in doubt is never resolved, though its order may have shipped.
    const paid = order && !row.resolved_at && awaitsShipping(order) && asPaid(shop, order);
    const hours = paid ? hoursBetween(dueAt(shop, paid), now) : 0;
    return {
      ...ticketOf(row, shop.time_zone),
      fulfillers: row.fulfillers,
      overdue_hours: hours > 0 ? roundHours(hours) : null,
      last_word: answersTo(row.order_id).at(-1) ?? null,
      next_at: formatTime(row.next_at, shop.time_zone),
    };
  });
}

/** The tickets that these orders have now, whichever investigation opened them. */
export async function ticketsOn(
  { db }: Context,
  { id, time_zone }: Pick<Shop, 'id' | 'time_zone'>,
  orderIds: string[],
): Promise<Ticket[]> {
  return [...(await ticketsOfOrders(db, id, orderIds)).values()].map((row) => ticketOf(row, time_zone));
}
