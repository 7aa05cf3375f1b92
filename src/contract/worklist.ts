import { z } from 'zod';
import { OrderId, text } from '../domain/common/text.js';
import { Day, Instant } from '../domain/common/time.js';
import { focusFields, periodFields } from '../domain/orders/criteria.js';
import { Figure, PeriodResults } from '../domain/results/figures.js';
import { Cause } from '../domain/tickets/ticket.js';
import { CustomerToTell } from '../domain/worklist/customers.js';
import { NextAction, WorkItem } from '../domain/worklist/worklist.js';
import type { Endpoint } from './endpoint.js';
import { ANY_ROLE, Download, langField, pageFields, pageShape, sheetFields, shopField } from './endpoint.js';
import { Basis } from './history.js';

const cursorFields = {
  ...pageFields,
  cursor: text(2000).optional().describe('next_cursor of the page before.'),
};
const cursorShape = { ...pageShape, next_cursor: z.string().nullable() };
const customerFields = {
  ...shopField,
  as_of: periodFields.as_of,
  told: z.boolean().default(false).describe('List those who have been told instead.'),
  ...langField,
};
const dayFields = {
  ...shopField,
  from: Day.optional().describe('Default: the last seven days.'),
  to: Day.optional(),
  ...langField,
};
const fileFields = { format: z.enum(['csv', 'xlsx']).default('csv'), ...sheetFields };

export const worklistEndpoints = {
  getWorklist: {
    method: 'GET',
    path: '/v1/worklist',
    summary: 'Each open problem with its next action. Those that can still be saved come first',
    roles: ANY_ROLE,
    input: z.strictObject({
      ...shopField,
      next_action: NextAction.optional(),
      fulfiller: focusFields.fulfiller,
      chased: z.boolean().optional().describe('false: overdue orders that nobody has been asked about.'),
      ...cursorFields,
      ...langField,
    }),
    output: z.object({
      ...cursorShape,
      items: z.array(WorkItem),
      counts: z.record(NextAction, z.int()),
      ...Basis,
    }),
  },
  listCustomersToTell: {
    method: 'GET',
    path: '/v1/customers-to-tell',
    summary: 'Orders whose customer is being let down, each with a draft of what to write',
    roles: ANY_ROLE,
    input: z.strictObject({ ...customerFields, ...cursorFields }),
    output: z.object({
      ...cursorShape,
      items: z.array(CustomerToTell),
      judges_shipped: z.boolean().describe("False where the shop's data records no deliveries."),
      ...Basis,
    }),
  },
  downloadCustomersToTell: {
    method: 'GET',
    path: '/v1/customers-to-tell/export',
    summary: 'Up to 10,000 of them, as a spreadsheet',
    roles: ANY_ROLE,
    input: z.strictObject({ ...customerFields, ...fileFields }),
    output: Download,
  },
  markCustomersTold: {
    method: 'POST',
    path: '/v1/customers-to-tell/told',
    summary: 'Record that these customers have been told, or take that back',
    roles: ['approver', 'admin'],
    input: z.strictObject({
      ...shopField,
      order_ids: z.array(OrderId).min(1).max(1000),
      told: z.boolean().default(true),
    }),
    output: z.object({ marked: z.int() }),
  },
  getLateShipmentRate: {
    method: 'GET',
    path: '/v1/late-shipment-rate',
    summary: "The late-shipment rate over 10 and 30 days, against the shop's limit",
    roles: ANY_ROLE,
    input: z.strictObject({ ...shopField, as_of: periodFields.as_of, ...langField }),
    output: z.object({
      as_of: z.string(),
      windows: z.array(
        z.object({
          days: z.int(),
          due: z.int(),
          late: z.int(),
          rate: z.number().nullable().describe('From 0 to 1.'),
          rate_if_missed: z.number().nullable().describe('A day on, if none of `due_next_day` ships.'),
        }),
      ),
      limit: z.number().describe('From 0 to 1.'),
      due_next_day: z.int().describe('Unshipped orders that fall due within 24 hours.'),
      note: z.string(),
      ...Basis,
    }),
  },
  getResults: {
    method: 'GET',
    path: '/v1/results',
    summary: "A period's results, beside those of the period before",
    roles: ANY_ROLE,
    input: z.strictObject(dayFields),
    output: z.object({
      period: PeriodResults,
      before: PeriodResults,
      late_by_day: z.array(z.int()).describe('For each day of the period, the orders that went late.'),
      note: z.string(),
      ...Basis,
    }),
  },
  downloadResults: {
    method: 'GET',
    path: '/v1/results/export',
    summary: 'The same, as a spreadsheet',
    roles: ANY_ROLE,
    input: z.strictObject({ ...dayFields, ...fileFields }),
    output: Download,
  },
  listFigure: {
    method: 'GET',
    path: '/v1/figures/{figure}',
    summary: 'The orders that a figure of the rate, the results or the scorecard counts',
    roles: ANY_ROLE,
    input: z.strictObject({
      ...shopField,
      figure: Figure,
      from: Instant.optional(),
      to: Instant.optional().describe('Not included.'),
      as_of: periodFields.as_of,
      fulfiller: focusFields.fulfiller,
      cause: Cause.optional(),
      ...pageFields,
    }),
    output: z.object({
      ...pageShape,
      items: z.array(z.object({ order_id: z.string(), fulfiller: z.string().nullable(), at: z.string() })),
    }),
  },
} as const satisfies Record<string, Endpoint>;
