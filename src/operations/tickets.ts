import { nextOffset } from '../contract/endpoint.js';
import { type Reason, ReasonError } from '../domain/common/reasons.js';
import { formatTime } from '../domain/common/time.js';
import type { Ticket } from '../domain/tickets/ticket.js';
import { settingsOfShop } from '../settings/settings.js';
import { audit } from '../store/audit.js';
import { confirmTicket, markNotOnDesk, releaseLease, takeLease } from '../store/deliveries.js';
import { colleaguesOf } from '../store/members.js';
import { pageOfTickets, type StoredTicket, ticketOwners } from '../store/tickets.js';
import { shopOf } from './access.js';
import type { Operation } from './context.js';
import { knownOwner, requireOrder } from './filters.js';
import { headOf, viewOf } from './investigations/read.js';
import { resume } from './investigations/resume.js';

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
    status: row.delivery === 'unknown' ? 'in_doubt' : row.resolved_at ? 'resolved' : 'open',
    created_at: formatTime(row.created_at, zone),
    resolved_at: formatTime(row.resolved_at, zone),
    owner: row.owner,
    closed_at: formatTime(row.closed_at, zone),
    cause: row.cause,
    raised_at: formatTime(row.raised_at, zone),
  };
}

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
  const { total, rows } = await pageOfTickets(db, shop, { ...filter, owner, offset });
  if (total === 0 && order_id) await requireOrder(db, shop.id, order_id);
  if (total === 0 && workflow_id) await headOf(call, { shop_id: shop.id, workflow_id });
  const items = rows.map((row) => ticketOf(row, shop.time_zone));
  return { total, items, next_offset: nextOffset(offset, items.length, total) };
};

const SETTLE_WITHIN_MS = 30_000;

/** A person's word on a ticket in doubt. A blocked investigation then goes on, and sends only what is still wanted. */
export const settleTicket: Operation<'settleTicket'> = async (call, input) => {
  const { db, caller } = call;
  const { order_id, on_desk, external_id = null, url = null } = input;
  const shop_id = (await shopOf(call, input.shop)).id;
  const lease = await takeLease(db, { shop_id, order_id }, SETTLE_WITHIN_MS, { byPerson: true });
  try {
    if (lease?.delivery !== 'unknown') throw new ReasonError('WRONG_STATUS', { code: 'nothing_in_doubt' });
    // A request that lands later would be a second ticket or, if none is sent again, one that is on no record.
    const waitMs = settingsOfShop(call.settings, shop_id).desk.settle_after - lease.quietMs;
    if (!on_desk && waitMs > 0)
      throw new ReasonError('WRONG_STATUS', { code: 'may_still_arrive', seconds: Math.ceil(waitMs / 1000) });
    await (on_desk ? confirmTicket(db, lease, lease.desk, { external_id, url }) : markNotOnDesk(db, lease));
  } finally {
    if (lease) await releaseLease(db, lease);
  }
  const key = { shop_id, workflow_id: lease.workflow_id };
  const reason: Reason = { code: on_desk ? 'found_on_desk' : 'send_again', order_id };
  await audit(db, { ...key, actor: caller.name, action: 'ticket_settled', reason });
  const view = await viewOf(call, key);
  // Going on sends every unconfirmed ticket again, so it waits until the person has settled the last one.
  const goesOn = view.status === 'blocked' && view.tickets.every(({ outcome }) => outcome !== 'unknown');
  return goesOn ? resume(call, { shop: shop_id, workflow_id: key.workflow_id }) : view;
};
