import { z } from 'zod';
import { Answer, Inquiry } from '../domain/chases/answer.js';
import { OrderId, text, writtenText } from '../domain/common/text.js';
import { focusFields } from '../domain/orders/criteria.js';
import { Cause, FollowedTicket, Ticket, TicketEvent, TicketSort } from '../domain/tickets/ticket.js';
import {
  ANY_ROLE,
  Download,
  type Endpoint,
  pageFields,
  pageShape,
  sheetFields,
  shopField,
} from './endpoint.js';

const TicketRef = z.strictObject({ ...shopField, order_id: OrderId });
const Note = writtenText(2000);
const TicketInFull = FollowedTicket.extend({
  events: z.array(TicketEvent).describe('Oldest first.'),
  answers: z.array(Answer),
  inquiries: z.array(Inquiry),
});
const PEOPLE = ['approver', 'admin'] as const;

const filterFields = {
  status: Ticket.shape.status.optional(),
  order_id: OrderId.optional(),
  workflow_id: text(200).optional().describe("Only the tickets of this investigation's orders."),
  search: OrderId.optional().describe('A part of the id.'),
  fulfiller: focusFields.fulfiller,
  owner: text(100).optional(),
  closed: z.boolean().optional(),
  raised: z.boolean().optional(),
  sort: TicketSort.optional(),
  newest_first: z.boolean().optional(),
};

export const ticketEndpoints = {
  listTickets: {
    method: 'GET',
    path: '/v1/tickets',
    summary: 'List tickets, oldest first',
    roles: ANY_ROLE,
    input: z.strictObject({
      ...shopField,
      ...pageFields,
      ...filterFields,
    }),
    output: z.object({ ...pageShape, items: z.array(FollowedTicket) }),
  },
  downloadTickets: {
    method: 'GET',
    path: '/v1/tickets-export',
    summary: 'Up to 10,000 tickets, as a spreadsheet',
    roles: ANY_ROLE,
    input: z.strictObject({
      ...shopField,
      ...filterFields,
      format: z.enum(['csv', 'xlsx']).default('csv'),
      ...sheetFields,
    }),
    output: Download,
  },
  changeTickets: {
    method: 'PATCH',
    path: '/v1/tickets',
    summary: 'Give many tickets an owner or a note, or close them. All change, or none',
    roles: PEOPLE,
    input: z
      .strictObject({
        ...shopField,
        order_ids: z.array(OrderId).min(1).max(100),
        owner: text(100).nullable().optional().describe('Null takes the owner off.'),
        note: Note.optional(),
        cause: Cause.optional().describe('Closes them.'),
      })
      .refine(
        ({ owner, note, cause }) => owner !== undefined || note || cause,
        'Give an owner, a note or a cause',
      ),
    output: z.object({ changed: z.int() }),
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
    summary: "Add a note to a ticket on the built-in desk. An agent's is marked as such",
    roles: ANY_ROLE,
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
