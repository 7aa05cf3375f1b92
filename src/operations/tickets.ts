import { nextOffset } from '../contract/endpoint.js';
import { formatTime } from '../domain/common/time.js';
import type { Ticket } from '../domain/tickets/ticket.js';
import { pageOfTickets, type StoredTicket } from '../store/tickets.js';
import { shopOf } from './access.js';
import type { Operation } from './context.js';

function ticketOf(row: StoredTicket, zone: string): Ticket {
  const { ticket_id, order_id, workflow_id, approver, desk, external_id, url } = row;
  return {
    ticket_id,
    order_id,
    workflow_id,
    approver,
    desk,
    external_id,
    url,
    status: row.resolved_at ? 'resolved' : 'open',
    created_at: formatTime(row.created_at, zone),
    resolved_at: formatTime(row.resolved_at, zone),
  };
}

export const listTickets: Operation<'listTickets'> = async (call, { shop: named, offset = 0, ...filter }) => {
  const shop = await shopOf(call, named);
  const { total, rows } = await pageOfTickets(call.db, shop.id, { ...filter, offset });
  const items = rows.map((row) => ticketOf(row, shop.time_zone));
  return { total, items, next_offset: nextOffset(offset, items.length, total) };
};
