import { z } from 'zod';
import { type Reason, sayReason } from '../domain/common/reasons.js';
import {
  type Choice,
  choiceOf,
  DecideSignal,
  type Decision,
  isValidProof,
  tokenIdOfProof,
} from '../domain/investigations/decision.js';
import type { Status } from '../domain/investigations/status.js';
import { mayActAs } from '../domain/shops/access.js';
import { audit, SYSTEM } from '../store/audit.js';
import { findHead, type InvestigationHead, markExpired, move } from '../store/investigations.js';
import { callerByTokenId } from '../store/tokens.js';
import type { Dependencies, Key } from './dependencies.js';
import { cameTooLate, type SignalRef } from './signal-time.js';

type Checked = { refusal: Reason } | { decision: Decision; tokenId: string | null };

async function check(
  { db, settings, secret }: Dependencies,
  head: InvestigationHead,
  body: unknown,
): Promise<Checked> {
  const { data: signal } = DecideSignal.safeParse(body);
  if (!signal) return { refusal: { code: 'malformed' } };
  const { approver, proof, note } = signal;
  let choice: Choice;
  try {
    choice = choiceOf(signal, head.order_ids ?? []);
  } catch {
    return { refusal: { code: 'foreign_orders' } };
  }
  const decision: Decision = {
    ...choice,
    approver,
    note: note || null,
    decided_at: new Date().toISOString(),
  };
  if (proof === undefined)
    return settings.approval.signal_auth === 'temporal'
      ? { decision, tokenId: null }
      : { refusal: { code: 'no_proof' } };

  const tokenId = tokenIdOfProof(proof);
  const { workflow_id, report_digest } = head;
  const subject = { ...choice, workflow_id, report_digest: report_digest ?? '', token_id: tokenId, approver };
  const coversNote = isValidProof(secret, { ...subject, note }, proof);
  // A note may be added to a printed signal, but it is then not known to be the approver's.
  if (!coversNote && !isValidProof(secret, subject, proof)) return { refusal: { code: 'wrong_proof' } };
  const signer = await callerByTokenId(db, tokenId);
  if (!signer || !mayActAs(signer, ['approver'])) return { refusal: { code: 'token_revoked' } };
  return { decision: { ...decision, note_unsigned: !coversNote }, tokenId };
}

/** Checks a `decide` signal and records it. The first valid one wins. `refusal` is for the Temporal UI to show. */
export async function recordDecision(
  dependencies: Dependencies,
  key: Key,
  body: unknown,
  expiresAfterMs: number,
  signal: SignalRef,
): Promise<{ status: Status; refusal?: string }> {
  const { db } = dependencies;
  const head = await findHead(db, key);
  if (head?.status !== 'awaiting_approval') return { status: head?.status ?? 'failed' };
  if (await cameTooLate(dependencies, head, signal)) return { status: await markExpired(db, key) };

  const checked = await check(dependencies, head, body);
  if ('refusal' in checked) {
    const entry = {
      shop_id: key.shop_id,
      workflow_id: key.workflow_id,
      actor: SYSTEM,
      action: 'signal_ignored',
    };
    await audit(db, { ...entry, reason: checked.refusal, signal_id: z.uuid().safeParse(signal.id).data });
    return { status: head.status, refusal: sayReason(checked.refusal, 'en') };
  }
  const { decision, tokenId } = checked;
  const approved = decision.decision === 'approve';
  const { status } = await move(db, key, {
    from: ['awaiting_approval'],
    to: approved ? 'approved' : 'rejected',
    actor: decision.approver,
    reason: approved ? { code: 'orders', count: decision.order_ids.length } : undefined,
    set: {
      decision: JSON.stringify(decision),
      approver_token_id: tokenId,
      expires_at: approved ? new Date(Date.now() + expiresAfterMs) : null,
    },
  });
  return { status };
}
