import { nextOffset } from '../../contract/endpoint.js';
import type { FollowedTicket } from '../../domain/tickets/ticket.js';
import { CHASE_WORDS } from '../../domain/words/chases.js';
import { followUpRules } from '../../settings/settings.js';
import { colleaguesOf } from '../../store/people/members.js';
import { pageOfTickets } from '../../store/tickets/list.js';
import { ticketOwners } from '../../store/tickets/tickets.js';
import { shopOf } from '../access.js';
import type { Operation } from '../context.js';
import { knownOwner, requireOrder } from '../orders/filters.js';
import { requireProposal } from '../proposals/gate.js';
import type { Cell } from '../spreadsheet.js';
import { MAX_FILE_ROWS, requireRoomInFile, tableFile, timeCell } from '../spreadsheet.js';
import { withOrders } from './view.js';

export const listTickets: Operation<'listTickets'> = async (call, { shop: named, offset = 0, ...filter }) => {
  const shop = await shopOf(call, named);
  const { db, caller } = call;
  const { order_id, workflow_id } = filter;
  const owner =
    filter.owner &&
    knownOwner(filter.owner, [
      caller.name,
      ...(await colleaguesOf(db, shop.id)),
      ...(await ticketOwners(db, shop.id)),
    ]);
  const { total, rows } = await pageOfTickets(db, shop, followUpRules(call.settings, shop.id), {
    ...filter,
    owner,
    offset,
  });
  if (total === 0 && order_id) await requireOrder(db, shop.id, order_id);
  if (total === 0 && workflow_id)
    await requireProposal(call, 'investigation', { shop_id: shop.id, workflow_id });
  const items = await withOrders(db, shop, rows);
  return { total, items, next_offset: nextOffset(offset, items.length, total) };
};

const COLUMNS: Record<string, (ticket: FollowedTicket) => Cell> = {
  ticket_id: ({ ticket_id }) => ticket_id,
  order_id: ({ order_id }) => order_id,
  status: ({ status, resolution }) => resolution ?? status,
  fulfiller: ({ fulfillers }) => fulfillers.join('; '),
  overdue_hours: ({ overdue_hours }) => overdue_hours,
  raised_for: ({ raised_for }) => raised_for,
  said: ({ last_word }) => last_word && CHASE_WORDS.en.said(last_word),
  next_at: ({ next_at }) => timeCell(next_at),
  owner: ({ owner }) => owner,
  cause: ({ cause }) => cause,
  opened_at: ({ created_at }) => timeCell(created_at),
  closed_at: ({ closed_at }) => timeCell(closed_at),
  resolved_at: ({ resolved_at }) => timeCell(resolved_at),
  url: ({ url }) => url,
};

export const downloadTickets: Operation<'downloadTickets'> = async (
  call,
  { format, local_times, ...filter },
) => {
  const { total } = await listTickets(call, { ...filter, limit: 1 });
  requireRoomInFile(total);
  const { items } = await listTickets(call, { ...filter, limit: MAX_FILE_ROWS });
  return tableFile(
    `tickets-${(await shopOf(call, filter.shop)).id}`,
    { format, local_times },
    COLUMNS,
    items,
  );
};
