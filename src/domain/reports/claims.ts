import { z } from 'zod';
import type { Answer } from '../chases/answer.js';
import { foldName } from '../common/names.js';
import { OrderId, text } from '../common/text.js';
import { SignCode } from '../history/signs.js';
import { Certainty, FindingCode, type FindingFacts } from '../orders/findings.js';

export const MAX_CLAIMED_ORDERS = 1000;

/** A cause's code is free text, so that an invented cause can be stated, and then named. */
const Cause = z.strictObject({
  code: text(200).describe("A finding's code, or your own words."),
  certainty: Certainty,
});

export const OrderClaim = z.strictObject({
  order_id: OrderId,
  causes: z.array(Cause).max(20).optional(),
  signs: z.array(text(200)).max(20).optional().describe('Codes of the signs that you mention.'),
  answers: z.array(text(200)).max(20).optional().describe('Codes of the answers that you quote as said.'),
  ticket_id: text(200).optional().describe('Only if you say that it has a ticket.'),
});
export type OrderClaim = z.infer<typeof OrderClaim>;

export const ClaimIssue = z.object({
  code: z.enum([
    'missed_order',
    'extra_order',
    'repeated_order',
    'cause_without_evidence',
    'guess_as_fact',
    'missed_finding',
    'ticket_not_on_record',
    'sign_as_cause',
    'sign_without_evidence',
    'answer_as_fact',
    'answer_not_on_record',
  ]),
  order_id: z.string(),
  detail: z.string(),
});
export type ClaimIssue = z.infer<typeof ClaimIssue>;

export interface OnRecord {
  overdue: { order_id: string; findings: FindingFacts[]; signs: { code: string }[]; answers?: Answer[] }[];
  tickets: { order_id: string; ticket_id: string; external_id: string | null }[];
}

type Fault = Omit<ClaimIssue, 'order_id'>;

const asWords = (value: string): string => foldName(value.replaceAll('_', ' '));

/** Whether a cause only repeats what a fulfiller has said. */
function isHearsay(code: string, answers: Answer[]): boolean {
  const said = answers.flatMap(({ answer, reason }) => [answer, ...(reason ? [reason] : [])]).map(asWords);
  return said.some((words) => words.includes(asWords(code)) || asWords(code).includes(words));
}

function answerFault(code: string, answers: Answer[]): Fault | undefined {
  if (answers.some(({ answer }) => answer === code)) return undefined;
  const known = answers.map(({ answer }) => answer).join(', ') || 'none';
  return {
    code: 'answer_not_on_record',
    detail: `Nobody has answered "${code}" for this order. Its answers: ${known}.`,
  };
}

function causeFault(
  { code, certainty }: z.infer<typeof Cause>,
  { findings, answers = [] }: OnRecord['overdue'][number],
): Fault | undefined {
  const found = findings.find((finding) => finding.code === code);
  if (found) {
    if (certainty !== 'observed' || found.certainty !== 'possible') return undefined;
    return { code: 'guess_as_fact', detail: `${code} is a possible cause, and not a proven one. Say so.` };
  }
  if (isHearsay(code, answers))
    return {
      code: 'answer_as_fact',
      detail: `"${code}" is what a fulfiller said, and nobody has observed it. List the answer under answers, and say who said it and when.`,
    };
  if (SignCode.safeParse(code.trim().toLowerCase().replace(/[ -]/g, '_')).success)
    return {
      code: 'sign_as_cause',
      detail: `${code} is a sign: it shows how worrying the wait is, and not why. List it under signs, and do not give it as a cause.`,
    };
  const known = findings.map((finding) => `${finding.code} (${finding.certainty})`).join(', ');
  if (code === FindingCode.enum.unknown)
    return { code: 'missed_finding', detail: `There is evidence to report: ${known}.` };
  return {
    code: 'cause_without_evidence',
    detail: `Nothing on record shows "${code}". Drop it, or use a code of this order's findings: ${known}.`,
  };
}

function signFault(code: string, signs: { code: string }[]): Fault | undefined {
  if (signs.some((sign) => sign.code === code)) return undefined;
  const known = signs.map((sign) => sign.code).join(', ') || 'none';
  return { code: 'sign_without_evidence', detail: `This order has no sign "${code}". Its signs: ${known}.` };
}

function ticketFault({ order_id, ticket_id }: OrderClaim, tickets: OnRecord['tickets']): Fault | undefined {
  const ticket = tickets.find((each) => each.order_id === order_id);
  if (!ticket_id || ticket_id === ticket?.ticket_id || ticket_id === ticket?.external_id) return undefined;
  const truth = ticket
    ? `Its ticket is ${ticket.ticket_id}.`
    : 'It has none, so do not say that one was opened.';
  return { code: 'ticket_not_on_record', detail: `${ticket_id} is not on record for this order. ${truth}` };
}

const MISSED: Fault = { code: 'missed_order', detail: 'It is overdue. Read every page, and add it.' };
const EXTRA: Fault = { code: 'extra_order', detail: 'It is not overdue for these criteria. Take it out.' };
const REPEATED: Fault = { code: 'repeated_order', detail: 'It is listed more than once. Count it once.' };

/** Everything in a draft that the record does not bear out, and every order that the draft leaves out. */
export function checkClaims(claims: OrderClaim[], { overdue, tickets }: OnRecord): ClaimIssue[] {
  const onRecord = new Map(overdue.map((order) => [order.order_id, order]));
  const claimed = claims.map(({ order_id }) => order_id);
  const missed = [...onRecord.keys()].filter((id) => !claimed.includes(id));
  const wrong = claims.flatMap((claim, index) => {
    const { order_id, causes = [], signs = [], answers = [] } = claim;
    const order = onRecord.get(order_id);
    const faults = [
      claimed.indexOf(order_id) < index ? REPEATED : undefined,
      ...(order ? causes.map((cause) => causeFault(cause, order)) : [EXTRA]),
      ...(order ? signs.map((code) => signFault(code, order.signs)) : []),
      ...(order ? answers.map((code) => answerFault(code, order.answers ?? [])) : []),
      ticketFault(claim, tickets),
    ];
    return faults.flatMap((fault) => (fault ? [{ order_id, ...fault }] : []));
  });
  return [...missed.map((order_id) => ({ order_id, ...MISSED })), ...wrong];
}
