import { z } from 'zod';
import { OrderId } from '../domain/common/text.js';
import { Criteria, focusFields, periodFields } from '../domain/orders/criteria.js';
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
  findOrders: {
    method: 'GET',
    path: '/v1/orders',
    summary: 'Orders of any standing whose id begins with a text, with or without a #',
    roles: ANY_ROLE,
    input: z.strictObject({ ...shopField, search: OrderId, limit: pageFields.limit }),
    output: z.object({ items: z.array(OrderFacts), has_more: z.boolean() }),
  },
} as const satisfies Record<string, Endpoint>;
