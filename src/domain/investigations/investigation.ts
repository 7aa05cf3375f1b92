import { z } from 'zod';
import { CHASE_NEXT_STEPS } from '../chases/next-steps.js';
import { Failure, ShipwatchError } from '../common/errors.js';
import { Criteria } from '../orders/criteria.js';
import { Verification } from '../page-checks/verification.js';
import { Decision } from '../proposals/decision.js';
import type { ProposalKind } from '../proposals/gate.js';
import { OPEN, STATUSES, type Status } from '../proposals/status.js';
import { Guidance } from '../reports/guidance.js';
import { Report } from '../reports/report.js';
import { TicketOutcome } from '../tickets/ticket.js';

export const InvestigationSummary = z.object({
  workflow_id: z.string(),
  request_id: z.string(),
  status: z.enum(STATUSES),
  auto_resume: z.boolean(),
  sweep_id: z.string().nullable(),
  order_count: z.int().nullable(),
  created_at: z.string(),
  expires_at: z.string().nullable(),
  error: Failure.nullable(),
  next_try_at: z.string().nullable().describe('Set while tickets wait for a desk or a shop that is away.'),
});
export type InvestigationSummary = z.infer<typeof InvestigationSummary>;

export const Investigation = InvestigationSummary.extend({
  criteria: Criteria,
  report: Report.nullable().describe('Null until it is built, and once it is pruned.'),
  pruned_at: z.string().optional(),
  decision: Decision.omit({ item_ids: true })
    .extend({ order_ids: z.array(z.string()).describe('The approved orders.') })
    .nullable(),
  tickets: z.array(TicketOutcome),
  verification: Verification.nullable(),
  guidance: Guidance.nullable().describe("From the shop's playbook, if it has one. It is not evidence."),
  console_url: z.string(),
  request_pending: z.boolean().describe('This request was accepted, and is still being carried out.'),
  already_decided: z.boolean().optional().describe('Your decision repeats an earlier one, which stands.'),
  next_step: z.string(),
});
export type Investigation = z.infer<typeof Investigation>;

const STILL_WORKING =
  'The request was accepted, but has not been carried out yet. Call get_investigation in a few seconds.';

const NEXT_STEPS: Record<Status, string> = {
  investigating: 'The report is being built. Call get_investigation in a few seconds.',
  awaiting_approval:
    'Show the report to a person, who approves or rejects it. You cannot decide. No ticket is open yet.',
  approved: 'Approved, but no ticket is open yet. Call resume_investigation before expires_at.',
  ticketing: 'Tickets are being opened. Call get_investigation in a few seconds, and do not start again.',
  blocked:
    'Some tickets are not confirmed: see `tickets` and `error`. Once the cause is mended, call resume_investigation. A person can settle an `unknown` one. Do not open them by hand.',
  completed: "Report each order's outcome from `tickets`. A ticket does not mean that the order has shipped.",
  unverified:
    'The tickets were written, but the page did not confirm them, so do not say "done". Do not write again: pass on `verification`.',
  rejected: 'A person rejected this, and no ticket was opened. Do not start again unless asked to.',
  no_action:
    'No overdue order was found. Pass on any `criteria.warnings`: with one, that does not prove that there is none.',
  expired:
    'Time ran out, and no ticket was opened beyond those that `tickets` lists. To go on, start again with a new request_id.',
  cancelled: 'It was cancelled. Whatever `tickets` lists stays on record.',
  failed: 'It failed: see `error`. That says nothing about the orders. Start again with a new request_id.',
};

interface Progress {
  kind?: ProposalKind;
  workflow_id: string;
  /** Null for `unverified` when the page gave a verdict. */
  reason?: object | null;
  status: Status;
  auto_resume: boolean;
  pruned_at?: Date | string | null;
}

const COULD_NOT_LOOK =
  'The tickets were written, but shipwatch could not look at the page, so do not say "done". Do not write again: pass on `error`.';

const PRUNED =
  "Its report was pruned, as the shop's retention asks. The decision and `tickets` are still on record.";

/** For an agent. The terminal and the console each have words of their own. */
export function nextStep({ kind, workflow_id, status, auto_resume, pruned_at, reason }: Progress): string {
  if (kind === 'chase') return CHASE_NEXT_STEPS[status];
  if (pruned_at) return PRUNED;
  if (status === 'unverified')
    return `${reason ? COULD_NOT_LOOK : NEXT_STEPS.unverified} \`shipwatch verify ${workflow_id}\` looks again.`;
  if (status === 'approved' && auto_resume) return NEXT_STEPS.ticketing;
  if (status !== 'awaiting_approval') return NEXT_STEPS[status];
  const then = auto_resume ? 'it goes on by itself: call get_investigation' : 'call resume_investigation';
  return `${NEXT_STEPS.awaiting_approval} After approval, ${then}.`;
}

export function stillWorking<View extends { next_try_at: string | null }>(
  view: View,
  kind: ProposalKind,
): View {
  const sending = kind === 'chase' ? CHASE_NEXT_STEPS.ticketing : NEXT_STEPS.ticketing;
  const waiting =
    kind === 'chase' ? 'The request was accepted. Read this chase again in a few seconds.' : STILL_WORKING;
  return {
    ...view,
    request_pending: true,
    next_step: view.next_try_at ? `Pass on \`error\`. ${sending}` : waiting,
  };
}

/** The facts of a refusal for an investigation's status, from which a terminal or a page words its own advice. */
export const StatusRefusal = z.object({
  cause: z.string(),
  investigation_status: z.enum(STATUSES),
  auto_resume: z.boolean(),
});

export function wrongStatus(
  action: 'decided' | 'resumed' | 'cancelled' | 'verified' | 'exported',
  progress: Progress,
): ShipwatchError {
  const { status, auto_resume, pruned_at } = progress;
  if (pruned_at) return new ShipwatchError('WRONG_STATUS', `It cannot be ${action}. ${PRUNED}`);
  const isEarly = action === 'resumed' && OPEN.includes(status);
  const cause = isEarly
    ? 'Nobody has decided yet.'
    : `It cannot be ${action}, because its status is ${status}.`;
  const detail = `${cause} ${nextStep(progress)}`;
  const facts = { cause, investigation_status: status, auto_resume };
  return new ShipwatchError(isEarly ? 'NOT_DECIDED' : 'WRONG_STATUS', detail, facts);
}
