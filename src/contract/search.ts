import { z } from 'zod';
import { Inquiry } from '../domain/chases/answer.js';
import { OrderId } from '../domain/common/text.js';
import { Criteria, Freshness, focusFields, periodFields } from '../domain/orders/criteria.js';
import { ReportItem } from '../domain/reports/report.js';
import { Ticket } from '../domain/tickets/ticket.js';
import { ANY_ROLE, type Endpoint, langField, pageFields, pageShape, shopField } from './endpoint.js';
import { narrowingFields, OrderFacts } from './orders.js';

export const searchEndpoints = {
  searchOverdue: {
    method: 'GET',
    path: '/v1/orders/overdue/search',
    summary: 'Search, filter and sort the overdue orders. Each comes with its findings and its ticket',
    roles: ANY_ROLE,
    input: z.strictObject({
      ...shopField,
      ...periodFields,
      ...focusFields,
      ...narrowingFields,

      ...pageFields,
      ...langField,
    }),
    output: z.object({
      ...pageShape,

      items: z.array(ReportItem.extend({ ticket: Ticket.nullable() })),
      criteria: Criteria,
    }),
  },
  searchOrders: {
    method: 'GET',
    path: '/v1/orders',
    summary: 'Orders of any standing whose id begins with a text or, if none does, holds it',
    roles: ANY_ROLE,
    input: z.strictObject({ ...shopField, search: OrderId, limit: pageFields.limit }),
    output: z.object({
      items: z.array(OrderFacts.extend({ ticket_id: z.string().nullable(), inquiries: z.array(Inquiry) })),
      has_more: z.boolean(),
      freshness: Freshness,
    }),
  },
} as const satisfies Record<string, Endpoint>;
