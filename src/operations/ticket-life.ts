import type { Output } from '../contract/index.js';
import { ShipwatchError } from '../domain/common/errors.js';
import { ReasonError } from '../domain/common/reasons.js';
import { formatTime } from '../domain/common/time.js';
import { colleaguesOf } from '../store/members.js';
import { changeTicket, eventsOf, type TicketChange } from '../store/ticket-life.js';
import { findTicket } from '../store/tickets.js';
import { shopOf } from './access.js';
import type { Call, Operation } from './context.js';
import { knownOwner } from './filters.js';
import { ticketOf } from './tickets.js';

export const getTicket: Operation<'getTicket'> = async (call, input) => {
  const { id, time_zone } = await shopOf(call, input.shop);
  const row = await findTicket(call.db, id, input.order_id);
  if (!row)
    throw new ShipwatchError(
      'NOT_FOUND',
      'This order has no confirmed ticket. Give the order id, without TK-.',
    );
  const events = (await eventsOf(call.db, row)).map(({ at, actor, kind, owner, cause, note }) => ({
    at: formatTime(at, time_zone),
    actor,
    kind,
    owner,
    cause,
    note,
  }));
  return { ...ticketOf(row, time_zone), events };
};

export const listTicketOwners: Operation<'listTicketOwners'> = async (call, { shop }) => ({
  items: await colleaguesOf(call.db, (await shopOf(call, shop)).id),
});

/** An outside desk has its own owners and notes, and a second set here would soon disagree with them. */
async function change(
  call: Call,
  ref: { shop?: string; order_id: string },
  asked: TicketChange,
): Promise<Output<'getTicket'>> {
  const { desk, order_id } = await getTicket(call, ref);
  if (desk !== 'builtin') throw new ReasonError('WRONG_STATUS', { code: 'kept_on_desk', desk });
  const key = { shop_id: (await shopOf(call, ref.shop)).id, order_id };
  const hasChanged = await changeTicket(call.db, key, call.caller.name, asked);
  const ticket = await getTicket(call, ref);
  if (asked.kind === 'closed' && !hasChanged) {
    const first = ticket.events.findLast(({ kind }) => kind === 'closed');
    const isRepeat = first?.cause === asked.cause && (!asked.note || asked.note === first.note);
    if (!isRepeat) throw new ReasonError('WRONG_STATUS', { code: 'already_closed' });
  }
  return ticket;
}

export const assignTicket: Operation<'assignTicket'> = async (call, { owner = null, ...ref }) => {
  const { items: names } = await listTicketOwners(call, ref);
  return change(call, ref, { kind: 'assigned', owner: owner && knownOwner(owner, names) });
};

export const noteTicket: Operation<'noteTicket'> = (call, { note, ...ref }) =>
  change(call, ref, { kind: 'noted', note });

export const closeTicket: Operation<'closeTicket'> = (call, { cause, note, ...ref }) =>
  change(call, ref, { kind: 'closed', cause, note });

export const reopenTicket: Operation<'reopenTicket'> = (call, ref) => change(call, ref, { kind: 'reopened' });
