import { createHmac, timingSafeEqual } from 'node:crypto';
import { z } from 'zod';
import { ShipwatchError } from '../common/errors.js';
import { OrderId, someOf, text } from '../common/text.js';

/** As many as a person can review in one sitting. */
export const MAX_REPORT_ORDERS = 100;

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
  approver: text(100),
  proof: text(200).optional(),
});
export type DecideSignal = z.infer<typeof DecideSignal>;

export const Decision = z.object({
  decision: Verdict,
  approver: z.string(),
  note: z.string().nullable(),
  note_unsigned: z.boolean().optional().describe('If true, anyone who held the signal may have written it.'),
  order_ids: z.array(z.string()).describe('The approved orders.'),
  decided_at: z.string(),
});
export type Decision = z.infer<typeof Decision>;

/** A decision with its orders spelt out, in the report's order. */
export type Choice = Pick<Decision, 'decision' | 'order_ids'>;

export function choiceOf(
  asked: { decision: Verdict; order_ids?: string[] },
  reportOrderIds: string[],
): Choice {
  const { decision, order_ids: named } = asked;
  if (decision === 'reject') {
    if (!named) return { decision, order_ids: [] };
    throw new ShipwatchError(
      'VALIDATION_FAILED',
      'order_ids goes with "approve" only. To turn some orders down, approve the others.',
    );
  }
  const strangers = (named ?? []).filter((id) => !reportOrderIds.includes(id));
  if (strangers.length > 0) {
    throw new ShipwatchError(
      'VALIDATION_FAILED',
      `Not in this report: ${someOf(strangers)}. Name only orders that the report lists.`,
    );
  }
  return { decision, order_ids: reportOrderIds.filter((id) => named?.includes(id) ?? true) };
}

export function isOnRecord(
  asked: { decision: Verdict; order_ids?: string[] },
  record: Choice,
  all: string[],
): boolean {
  if (asked.decision !== record.decision) return false;
  const ids = new Set(asked.order_ids ?? (asked.decision === 'approve' ? all : []));
  return ids.size === record.order_ids.length && record.order_ids.every((id) => ids.has(id));
}

export interface ProofSubject extends Choice {
  workflow_id: string;
  report_digest: string;
  member_id: string;
  approver: string;
  note?: string;
}

/** `<token id>.<signature>`. The id lets the checker see whether that token has been revoked since. */
export function signProof(secret: string, subject: ProofSubject): string {
  const { workflow_id, report_digest, member_id, approver, decision, order_ids, note } = subject;
  const signed = [workflow_id, report_digest, member_id, approver, decision, order_ids];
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
