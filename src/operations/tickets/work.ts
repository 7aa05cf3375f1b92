import type { Output } from '../../contract/index.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import { ReasonError } from '../../domain/common/reasons.js';
import { formatTime } from '../../domain/common/time.js';
import { TicketEvent } from '../../domain/tickets/ticket.js';
import { followUpRules } from '../../settings/settings.js';
import { loadAnswers } from '../../store/chases/answers.js';
import { loadInquiries } from '../../store/chases/inquiries.js';
import { colleaguesOf } from '../../store/people/members.js';
import { changeTicket, eventsOf, type TicketChange } from '../../store/tickets/events.js';
import { pageOfTickets } from '../../store/tickets/list.js';
import { shopOf } from '../access.js';
import type { Call, Operation } from '../context.js';
import { knownOwner } from '../orders/filters.js';
import { withOrders } from './view.js';

export const getTicket: Operation<'getTicket'> = async (call, input) => {
  const { db } = call;
  const { order_id } = input;
  const shop = await shopOf(call, input.shop);
  const { rows } = await pageOfTickets(db, shop, followUpRules(call.settings, shop.id), {
    order_id,
    limit: 1,
    offset: 0,
  });
  const [ticket] = await withOrders(db, shop, rows);
  if (!ticket)
    throw new ShipwatchError(
      'NOT_FOUND',
      `This order has no confirmed ticket. ${order_id.startsWith('TK-') ? 'Give the order id, without TK-.' : 'An approved investigation opens one.'}`,
    );
  const [events, answersTo, inquiriesOn] = await Promise.all([
    eventsOf(db, { shop_id: shop.id, order_id }),
    loadAnswers(db, shop, [order_id]),
    loadInquiries(db, shop, [order_id]),
  ]);
  return {
    ...ticket,
    events: events.map((event) => TicketEvent.parse({ ...event, at: formatTime(event.at, shop.time_zone) })),
    answers: answersTo(order_id),
    inquiries: inquiriesOn(order_id),
  };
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
  change(call, ref, { kind: 'noted', note, by_agent: call.caller.role === 'agent' });

export const closeTicket: Operation<'closeTicket'> = (call, { cause, note, ...ref }) =>
  change(call, ref, { kind: 'closed', cause, note });

export const reopenTicket: Operation<'reopenTicket'> = (call, ref) => change(call, ref, { kind: 'reopened' });

/** All of them change, or none. */
export const changeTickets: Operation<'changeTickets'> = (call, { shop, order_ids, owner, note, cause }) =>
  call.db.transaction().execute(async (db) => {
    // In the order in which every writer takes its locks.
    for (const order_id of [...new Set(order_ids)].sort()) {
      const [inTransaction, ref] = [
        { ...call, db },
        { shop, order_id },
      ];
      if (owner !== undefined) await assignTicket(inTransaction, { ...ref, owner: owner ?? undefined });
      if (cause) await closeTicket(inTransaction, { ...ref, cause, note });
      else if (note) await noteTicket(inTransaction, { ...ref, note });
    }
    return { changed: new Set(order_ids).size };
  });
