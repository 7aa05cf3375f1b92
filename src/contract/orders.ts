import { z } from 'zod';
import { OrderId, text, writtenText } from '../domain/common/text.js';
import { Day, Instant } from '../domain/common/time.js';
import { Priority, Ranking } from '../domain/history/signs.js';
import { ExportFormat } from '../domain/imports/export-format.js';
import { ImportSummary } from '../domain/imports/import-summary.js';
import {
  Exemption,
  mapFields,
  type OrderField,
  OrderStatus,
  RecordKind,
  Terms,
} from '../domain/imports/records.js';
import {
  Criteria,
  Freshness,
  focusFields,
  LeftOutReason,
  OverdueSort,
  periodFields,
} from '../domain/orders/criteria.js';
import { FulfilmentEvent, OrderLine, OverdueOrder } from '../domain/orders/order.js';
import { Standing } from '../domain/orders/standing.js';
import { Assessment, Finding, SignsInWords } from '../domain/reports/report.js';
import {
  ANY_ROLE,
  Download,
  type Endpoint,
  langField,
  pageFields,
  pageShape,
  sheetFields,
  shopField,
} from './endpoint.js';

const OrderRef = z.strictObject({ ...shopField, order_id: OrderId });

export const narrowingFields = {
  search: OrderId.optional().describe('Only orders whose id holds this text, in either case.'),
  ticketed: z.boolean().optional().describe('A ticket in doubt counts as one.'),
  sort: OverdueSort.optional(),
};

const Inventory = z.object({ lines: z.array(OrderLine), freshness: Freshness, notes: z.array(z.string()) });
const Fulfilment = z.object({
  events: z.array(FulfilmentEvent),
  freshness: Freshness,
  notes: z.array(z.string()),
});

export const OrderFacts = z.object({
  order_id: z.string(),
  status: OrderStatus,
  ...mapFields<Record<OrderField, z.ZodNullable<z.ZodString>>>(() => z.string().nullable()),
  standing: Standing.describe('Whether it is overdue, and if not, why not.'),
  paid_at_is: OverdueOrder.shape.paid_at_is,
  due_at: z.string().nullable(),
  terms: Terms.nullable().describe('On which it may ship before it is fully paid.'),
  absent: z.boolean().describe('Missing from the last complete export, so it has probably shipped.'),
  exemption: Exemption.nullable(),
  snooze: z.object({ until: z.string(), reason: z.string() }).nullable(),
});

const Validation = z.object({
  valid: z.boolean(),
  record_count: z.int(),
  issues: z.array(
    z.object({
      record: z.int().describe('Counted from 0.'),
      field: z.string().nullable(),
      message: z.string(),
    }),
  ),
});

const Pairs = z.array(text(500).regex(/^[^=]+=.+$/, 'must look like NAME=VALUE')).optional();

const formatFields = {
  ...ExportFormat.omit({ map: true, statuses: true }).shape,
  map: Pairs.describe('FIELD=COLUMN'),
  status: Pairs.describe('WORD=STATUS'),
  mapping: text(100).optional().describe('The name of a saved mapping.'),
};

export const orderEndpoints = {
  listOverdue: {
    method: 'GET',
    path: '/v1/orders/overdue',
    summary: 'List overdue orders, oldest payment first',
    roles: ANY_ROLE,
    input: z.strictObject({
      ...shopField,
      ...periodFields,
      ...focusFields,
      sort: z.enum(['paid_at', 'priority']).optional(),
      ...pageFields,
      cursor: text(2000).optional().describe('next_cursor of the page before. Safer than offset.'),
      with_evidence: z.boolean().optional().describe("Add each order's stock, events, findings and signs."),
      ...langField,
    }),
    output: z.object({
      ...pageShape,
      items: z.array(
        OverdueOrder.extend({
          ...Ranking.shape,
          ...Assessment.partial().shape,
          lines: z.array(OrderLine).optional(),
          events: z.array(FulfilmentEvent).optional(),
        }),
      ),
      next_cursor: z.string().nullable(),
      criteria: Criteria,
    }),
  },
  listLeftOut: {
    method: 'GET',
    path: '/v1/orders/left-out',
    summary: 'List the open orders that the overdue list leaves out, each with the reason',
    roles: ANY_ROLE,
    input: z.strictObject({
      ...shopField,
      ...periodFields,
      fulfiller: focusFields.fulfiller,
      reason: LeftOutReason.optional(),
      ...pageFields,
      ...langField,
    }),
    output: z.object({
      ...pageShape,
      items: z.array(OrderFacts.extend({ reason: LeftOutReason })),
      criteria: Criteria,
    }),
  },
  countOverdueByAge: {
    method: 'GET',
    path: '/v1/orders/overdue/ages',
    summary: 'Count overdue orders by the days since their payment',
    roles: ANY_ROLE,
    input: z.strictObject({ ...shopField, ...periodFields }),
    output: z.object({
      items: z.array(z.object({ from_days: z.int(), under_days: z.int().nullable(), count: z.int() })),
    }),
  },
  downloadOverdue: {
    method: 'GET',
    path: '/v1/orders/overdue/export',
    summary: 'Up to 10,000 overdue orders with their findings, as a spreadsheet',
    roles: ANY_ROLE,
    input: z.strictObject({
      ...shopField,
      ...periodFields,
      ...focusFields,
      ...narrowingFields,
      format: z.enum(['csv', 'xlsx']).default('csv'),
      ...sheetFields,
      ...langField,
    }),
    output: Download,
  },
  getEvidence: {
    method: 'GET',
    path: '/v1/orders/{order_id}/evidence',
    summary: "An order's stock and fulfilment events, with what they suggest",
    roles: ANY_ROLE,
    input: OrderRef.extend({ ...langField, as_of: periodFields.as_of }),
    output: OrderFacts.extend({
      ...Inventory.shape,
      ...Fulfilment.shape,
      ...SignsInWords.shape,
      ...Ranking.shape,
      priority: Priority.nullable().describe('Null, with no signs, unless it is overdue.'),
      findings: z.array(Finding).describe('Empty unless the order is paid and unshipped.'),
    }),
  },
  getInventory: {
    method: 'GET',
    path: '/v1/orders/{order_id}/inventory',
    summary: "An order's lines with today's stock",
    roles: ANY_ROLE,
    input: OrderRef,
    output: Inventory.extend({ order_id: z.string() }),
  },
  getFulfilment: {
    method: 'GET',
    path: '/v1/orders/{order_id}/fulfillment',
    summary: "An order's fulfilment events",
    roles: ANY_ROLE,
    input: OrderRef,
    output: Fulfilment.extend({ order_id: z.string(), status: OrderStatus }),
  },
  snoozeOrder: {
    method: 'POST',
    path: '/v1/orders/{order_id}/snooze',
    summary: 'Raise no alarm for an order before a day',
    roles: ['approver', 'admin'],
    input: OrderRef.extend({ until: Day, reason: writtenText(500) }),
    output: OrderFacts,
  },
  wakeOrder: {
    method: 'DELETE',
    path: '/v1/orders/{order_id}/snooze',
    summary: "End an order's snooze",
    roles: ['approver', 'admin'],
    input: OrderRef,
    output: OrderFacts,
  },
  validateRecords: {
    method: 'POST',
    path: '/v1/records/validate',
    summary: 'Check records, and store nothing',
    roles: ANY_ROLE,
    readOnly: true,
    input: z.strictObject({
      ...shopField,
      records: z.array(z.unknown()).max(10_000),
      kind: RecordKind.default('orders'),
    }),
    output: Validation,
  },
  validateFile: {
    method: 'POST',
    path: '/v1/records/validate-file',
    summary: 'Check an export, and store nothing',
    roles: ANY_ROLE,
    readOnly: true,
    upload: true,
    input: z.strictObject({ ...shopField, ...formatFields }),
    output: Validation,
  },
  importFile: {
    method: 'POST',
    path: '/v1/imports',
    summary: 'Load an export: all of it, or nothing',
    roles: ['admin'],
    upload: true,
    input: z.strictObject({
      ...shopField,
      ...formatFields,
      save_mapping: text(100).optional().describe('Keep the way that this file was read, under this name.'),
      exported_at: Instant.optional(),
      complete: z.boolean().optional().describe('The file holds every open order.'),
      dry_run: z.boolean().optional(),
    }),
    output: ImportSummary,
  },
} as const satisfies Record<string, Endpoint>;
