import { createHmac, timingSafeEqual } from 'node:crypto';
import { z } from 'zod';
import type { Reason } from '../common/reasons.js';
import { ReasonError } from '../common/reasons.js';
import { OrderId, text } from '../common/text.js';
import { formatTime } from '../common/time.js';
import type { ProposalKind } from './gate.js';

/** As many as a person can review in one sitting. */
export const MAX_REPORT_ORDERS = 100;

/** A chase holds at most so many. */
export const MAX_MESSAGES = 2000;

const Verdict = z.enum(['approve', 'reject']);
export type Verdict = z.infer<typeof Verdict>;

export const decisionFields = {
  decision: Verdict,
  note: z.literal('').or(text(2000)).optional(),
  order_ids: z.array(OrderId).min(1).max(MAX_REPORT_ORDERS).optional().describe('Approve only these.'),
};

/** Strict, because a misspelt `order_ids` would otherwise approve every order. */
export const DecideSignal = z.strictObject({
  ...decisionFields,
  message_ids: z.array(text(100)).min(1).max(MAX_MESSAGES).optional(),
  approver: text(100),
  proof: text(200).optional(),
});
export type DecideSignal = z.infer<typeof DecideSignal>;

/** As it is stored. An answer names the approved items `order_ids` or `message_ids`. */
export const Decision = z.object({
  decision: Verdict,
  approver: z.string(),
  note: z.string().nullable(),
  note_unsigned: z.boolean().optional().describe('If true, anyone who held the signal may have written it.'),
  item_ids: z.array(z.string()),
  decided_at: z.string(),
});
export type Decision = z.infer<typeof Decision>;

/** A decision with its items spelt out, in the proposal's order. */
export type Choice = Pick<Decision, 'decision' | 'item_ids'>;

export type AskedDecision = Pick<DecideSignal, 'decision' | 'note' | 'order_ids' | 'message_ids'>;

interface Offer {
  kind: ProposalKind;
  item_ids: string[] | null;
}

const ITEMS = {
  investigation: { field: 'order_ids', otherField: 'message_ids' },
  chase: { field: 'message_ids', otherField: 'order_ids' },
} as const;

export function choiceOf(asked: AskedDecision, { kind, item_ids }: Offer): Choice {
  const { field, otherField } = ITEMS[kind];
  const { decision, [field]: named } = asked;
  const refuse = (reason: Reason): Error =>
    new ReasonError('VALIDATION_FAILED', reason, '', { fields: [field] });
  if (asked[otherField]) throw refuse({ code: 'not_proposed', ids: asked[otherField] });
  if (decision === 'reject') {
    if (named) throw refuse({ code: 'rejects_some', field });
    return { decision, item_ids: [] };
  }
  const [offered, chosen] = [new Set(item_ids), new Set(named ?? item_ids)];
  const strangers = [...chosen].filter((id) => !offered.has(id));
  if (strangers.length > 0) throw refuse({ code: 'not_proposed', ids: strangers });
  return { decision, item_ids: [...offered].filter((id) => chosen.has(id)) };
}

export function isOnRecord(asked: AskedDecision, record: Choice, { kind, item_ids }: Offer): boolean {
  if (asked.decision !== record.decision) return false;
  const ids = new Set(asked[ITEMS[kind].field] ?? (asked.decision === 'approve' ? item_ids : []));
  return ids.size === record.item_ids.length && record.item_ids.every((id) => ids.has(id));
}

export interface ProofSubject extends Choice {
  workflow_id: string;
  digest: string;
  member_id: string;
  approver: string;
  note?: string;
}

/** `<member id>.<signature>`. The id lets the checker see whether that member has been revoked since. */
export function signProof(secret: string, subject: ProofSubject): string {
  const { workflow_id, digest, member_id, approver, decision, item_ids, note } = subject;
  const signed = [workflow_id, digest, member_id, approver, decision, item_ids];
  const message = JSON.stringify(['decide', ...signed, ...(note ? [note] : [])]);
  return `${member_id}.${createHmac('sha256', secret).update(message).digest('base64url').slice(0, 22)}`;
}

export function memberIdOfProof(proof: string): string {
  return proof.split('.')[0] ?? '';
}

export function isValidProof(secret: string, subject: ProofSubject, proof: string): boolean {
  const expected = Buffer.from(signProof(secret, subject));
  const given = Buffer.from(proof);
  return expected.length === given.length && timingSafeEqual(expected, given);
}

/** For an answer, which names the approved items in its own way. */
export function shownDecision(
  { item_ids: _, decided_at, ...decision }: Decision,
  zone: string,
): Omit<Decision, 'item_ids'> {
  return { ...decision, decided_at: formatTime(new Date(decided_at), zone) };
}
