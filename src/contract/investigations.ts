import { z } from 'zod';
import { OrderId, RequestId, text } from '../domain/common/text.js';
import { Investigation, InvestigationSummary } from '../domain/investigations/investigation.js';
import { focusFields, periodFields } from '../domain/orders/criteria.js';
import { DecideSignal, decisionFields, MAX_REPORT_ORDERS } from '../domain/proposals/decision.js';
import { STATUSES } from '../domain/proposals/status.js';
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

export const InvestigationRef = z.strictObject({ ...shopField, workflow_id: text(200) });

const SignalWay = z.object({
  input: DecideSignal.describe('The data of the signal `decide`, for the Temporal UI.'),
  command: z.string().describe('The same as a `temporal` command, quoted for a POSIX shell.'),
});

export const Signals = z.object({
  temporal_ui: z.string().nullable(),
  approve: SignalWay,
  reject: SignalWay,
});

export const investigationEndpoints = {
  startInvestigation: {
    method: 'POST',
    path: '/v1/investigations',
    summary: 'Build a report on overdue orders, and ask for approval. 201, or 200 for a repeat',
    roles: ['agent', 'admin'],
    input: z.strictObject({
      ...shopField,
      request_id: RequestId,
      ...periodFields,
      ...focusFields,
      order_ids: z
        .array(OrderId)
        .min(1)
        .max(MAX_REPORT_ORDERS)
        .optional()
        .describe('Only these overdue orders.'),
      auto_resume: z.boolean().default(false).describe('Open the tickets as soon as a person approves.'),
    }),
    output: Investigation,
  },
  listInvestigations: {
    method: 'GET',
    path: '/v1/investigations',
    summary: 'List investigations, newest first',
    roles: ANY_ROLE,
    input: z.strictObject({
      ...shopField,
      ...pageFields,
      status: z.enum(STATUSES).optional(),
      order_id: OrderId.optional(),
      ...langField,
    }),
    output: z.object({
      ...pageShape,
      items: z.array(InvestigationSummary),
      temporal_inbox: z.string().nullable().describe('Lists those that await approval in the Temporal UI.'),
    }),
  },
  getInvestigation: {
    method: 'GET',
    path: '/v1/investigations/{workflow_id}',
    summary: 'An investigation with its report, decision and tickets',
    roles: ANY_ROLE,
    input: InvestigationRef.extend(langField),
    output: Investigation,
  },
  downloadReport: {
    method: 'GET',
    path: '/v1/investigations/{workflow_id}/report',
    summary: 'The report as a file',
    roles: ANY_ROLE,
    input: InvestigationRef.extend({
      format: z.enum(['markdown', 'csv', 'xlsx']).default('markdown'),
      ...sheetFields,
      ...langField,
    }),
    output: Download,
  },
  getTimeline: {
    method: 'GET',
    path: '/v1/investigations/{workflow_id}/timeline',
    summary: "An investigation's entries in the audit log, oldest first",
    roles: ANY_ROLE,
    input: InvestigationRef.extend(langField),
    output: z.object({
      items: z.array(
        z.object({
          at: z.string(),
          actor: z.string(),
          action: z.string(),
          detail: z.string().nullable(),
          note: z.string().optional().describe("The approver's note, on a decision."),
        }),
      ),
    }),
  },
  decide: {
    method: 'POST',
    path: '/v1/investigations/{workflow_id}/decision',
    summary: 'Approve or reject. The first decision stands',
    roles: ['approver'],
    input: InvestigationRef.extend(decisionFields),
    output: Investigation,
  },
  prepareSignal: {
    method: 'POST',
    path: '/v1/investigations/{workflow_id}/signal',
    summary: 'The signed signals that would approve or reject. It sends neither',
    roles: ['approver'],
    readOnly: true,
    input: InvestigationRef.extend({ order_ids: decisionFields.order_ids, note: decisionFields.note }),
    output: Signals,
  },
  resume: {
    method: 'POST',
    path: '/v1/investigations/{workflow_id}/resume',
    summary: 'Open the approved tickets. Safe to repeat',
    roles: ANY_ROLE,
    input: InvestigationRef,
    output: Investigation,
  },
  cancel: {
    method: 'POST',
    path: '/v1/investigations/{workflow_id}/cancel',
    summary: 'Cancel, unless tickets are being opened',
    roles: ANY_ROLE,
    input: InvestigationRef,
    output: Investigation,
  },
  settleTicket: {
    method: 'POST',
    path: '/v1/tickets/{order_id}/settlement',
    summary:
      'Say whether the desk has a ticket that is in doubt. If not, it is sent again while it is still wanted',
    roles: ['approver'],
    input: z
      .strictObject({
        ...shopField,
        order_id: OrderId,
        on_desk: z.boolean(),
        external_id: text(200).optional().describe("The desk's own id for it."),
        url: text(2000)
          .pipe(z.url({ protocol: /^https?$/ }))
          .optional(),
      })
      .refine(
        (said) => said.on_desk || !(said.external_id || said.url),
        'An id or a url goes with on_desk: true',
      ),
    output: Investigation,
  },
} as const satisfies Record<string, Endpoint>;
