import { createHash } from 'node:crypto';
import { z } from 'zod';
import { ShipwatchError } from '../common/errors.js';
import { Criteria } from '../orders/criteria.js';
import { Verification } from '../page-checks/verification.js';
import { Guidance } from '../reports/guidance.js';
import { Report } from '../reports/report.js';
import { TicketOutcome } from '../tickets/ticket.js';
import { Decision } from './decision.js';
import { STATUSES, type Status } from './status.js';

const HASH_LENGTH = 24;

/** The hash has a fixed length, so no two pairs of shop and request can spell the same id. */
export function workflowIdOf(prefix: string, shopId: string, requestId: string): string {
  return `${prefix}-${shopId}-${createHash('sha256').update(requestId).digest('hex').slice(0, HASH_LENGTH)}`;
}

export function shopOfWorkflowId(workflowId: string): string | undefined {
  return new RegExp(`^[a-z]+-([\\w-]+)-[0-9a-f]{${HASH_LENGTH}}$`).exec(workflowId)?.[1];
}

export const Failure = z.object({ code: z.string(), detail: z.string() });
export type Failure = z.infer<typeof Failure>;

export const InvestigationSummary = z.object({
  workflow_id: z.string(),
  request_id: z.string(),
  status: z.enum(STATUSES),
  auto_resume: z.boolean(),
  sweep_id: z.string().nullable(),
  order_count: z.int().nullable(),
  created_at: z.string(),
  expires_at: z.string().nullable(),
});
export type InvestigationSummary = z.infer<typeof InvestigationSummary>;

export const Investigation = InvestigationSummary.extend({
  criteria: Criteria,
  report: Report.nullable().describe('Null until it is built.'),
  decision: Decision.nullable(),
  tickets: z.array(TicketOutcome),
  verification: Verification.nullable(),
  guidance: Guidance.nullable().describe("From the shop's playbook, if it has one. It is not evidence."),
  console_url: z.string(),
  error: Failure.nullable(),
  next_step: z.string(),
});
export type Investigation = z.infer<typeof Investigation>;

export const STILL_WORKING =
  'The request was accepted, but has not been carried out yet. Call get_investigation in a few seconds.';

const NEXT_STEPS: Record<Status, string> = {
  investigating: 'The report is being built. Call get_investigation in a few seconds.',
  awaiting_approval:
    'Show the report to a person, who approves or rejects it. You cannot decide. No ticket is open yet.',
  approved: 'Approved, but no ticket is open yet. Call resume_investigation before expires_at.',
  ticketing: 'Tickets are being opened. Call get_investigation in a few seconds, and do not start again.',
  blocked:
    'Some tickets are not confirmed: see `tickets` and `error`. Once the cause is mended, call resume_investigation. Do not open them by hand.',
  completed: "Report each order's outcome from `tickets`. A ticket does not mean that the order has shipped.",
  unverified:
    'The tickets were written, but the page did not confirm them, so do not say "done". Do not write again: pass on `verification` or `error`. `shipwatch verify ID` looks again.',
  rejected: 'A person rejected this, and no ticket was opened. Do not start again unless asked to.',
  no_action: 'No order is overdue for these criteria. Pass on `criteria.warnings`, if there are any.',
  expired: 'Time ran out, and no ticket was opened. To go on, start again with a new request_id.',
  cancelled: 'It was cancelled. Whatever `tickets` lists stays on record.',
  failed: 'It failed: see `error`. That says nothing about the orders. Start again with a new request_id.',
};

export function nextStep({ status, auto_resume }: { status: Status; auto_resume: boolean }): string {
  if (status === 'approved' && auto_resume) return NEXT_STEPS.ticketing;
  if (status !== 'awaiting_approval') return NEXT_STEPS[status];
  const then = auto_resume ? 'it goes on by itself: call get_investigation' : 'call resume_investigation';
  return `${NEXT_STEPS.awaiting_approval} After approval, ${then}.`;
}

export function wrongStatus(
  action: 'decided' | 'resumed' | 'cancelled' | 'verified' | 'exported',
  investigation: { status: Status; auto_resume: boolean },
): ShipwatchError {
  const { status } = investigation;
  const detail = `It cannot be ${action}, because its status is ${status}. ${nextStep(investigation)}`;
  return new ShipwatchError('WRONG_STATUS', detail, { investigation_status: status });
}
