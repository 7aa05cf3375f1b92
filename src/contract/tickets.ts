import { z } from 'zod';
import { OrderId, text, writtenText } from '../domain/common/text.js';
import { Cause, Ticket, TicketEvent } from '../domain/tickets/ticket.js';
import { ANY_ROLE, type Endpoint, pageFields, pageShape, shopField } from './endpoint.js';

const TicketRef = z.strictObject({ ...shopField, order_id: OrderId });
const Note = writtenText(2000);
const TicketInFull = Ticket.extend({ events: z.array(TicketEvent).describe('Oldest first.') });
const PEOPLE = ['approver', 'admin'] as const;

export const ticketEndpoints = {
  listTickets: {
    method: 'GET',
    path: '/v1/tickets',
    summary: 'List tickets, oldest first',
    roles: ANY_ROLE,
    input: z.strictObject({
      ...shopField,
      ...pageFields,
      status: Ticket.shape.status.optional(),
      order_id: OrderId.optional(),
      workflow_id: text(200).optional().describe("Only the tickets of this investigation's orders."),
      owner: text(100).optional(),
      closed: z.boolean().optional(),
      raised: z.boolean().optional(),
      newest_first: z.boolean().optional(),
    }),
    output: z.object({ ...pageShape, items: z.array(Ticket) }),
  },
  getTicket: {
    method: 'GET',
    path: '/v1/tickets/{order_id}',
    summary: "An order's ticket, with its notes and all that has happened to it",
    roles: ANY_ROLE,
    input: TicketRef,
    output: TicketInFull,
  },
  listTicketOwners: {
    method: 'GET',
    path: '/v1/ticket-owners',
    summary: 'The names of those who can own a ticket',
    roles: PEOPLE,
    input: z.strictObject(shopField),
    output: z.object({ items: z.array(z.string()) }),
  },
  assignTicket: {
    method: 'POST',
    path: '/v1/tickets/{order_id}/owner',
    summary: 'Give a ticket on the built-in desk an owner, or with none named, take its owner off',
    roles: PEOPLE,
    input: TicketRef.extend({ owner: text(100).optional() }),
    output: TicketInFull,
  },
  noteTicket: {
    method: 'POST',
    path: '/v1/tickets/{order_id}/notes',
    summary: 'Add a note to a ticket on the built-in desk',
    roles: PEOPLE,
    input: TicketRef.extend({ note: Note }),
    output: TicketInFull,
  },
  closeTicket: {
    method: 'POST',
    path: '/v1/tickets/{order_id}/closing',
    summary: 'Close a ticket on the built-in desk, with what the cause turned out to be',
    roles: PEOPLE,
    input: TicketRef.extend({ cause: Cause, note: Note.optional() }),
    output: TicketInFull,
  },
  reopenTicket: {
    method: 'DELETE',
    path: '/v1/tickets/{order_id}/closing',
    summary: 'Reopen a closed ticket',
    roles: PEOPLE,
    input: TicketRef,
    output: TicketInFull,
  },
} as const satisfies Record<string, Endpoint>;
