import { z } from 'zod';
import { type Reason, sayReason } from '../domain/common/reasons.js';
import {
  type Choice,
  choiceOf,
  DecideSignal,
  type Decision,
  isValidProof,
  memberIdOfProof,
} from '../domain/investigations/decision.js';
import type { Status } from '../domain/investigations/status.js';
import { clockOf } from '../domain/orders/standing.js';
import { mayActAs } from '../domain/shops/access.js';
import { audit, SYSTEM } from '../store/audit.js';
import type { Move } from '../store/investigations.js';
import { findHead, type InvestigationHead, markExpired, move } from '../store/investigations.js';
import { findMember } from '../store/members.js';
import { changesOf } from '../store/orders.js';
import { recordLeftOut } from '../store/outcomes.js';
import { getShop } from '../store/shops.js';
import type { Dependencies, Key } from './dependencies.js';
import { cameTooLate, type SignalRef } from './signal-time.js';

type Checked = { refusal: Reason } | { decision: Decision; memberId: string | null };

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
      ? { decision, memberId: null }
      : { refusal: { code: 'no_proof' } };

  const memberId = memberIdOfProof(proof);
  const { workflow_id, report_digest } = head;
  const subject = {
    ...choice,
    workflow_id,
    report_digest: report_digest ?? '',
    member_id: memberId,
    approver,
  };
  const coversNote = isValidProof(secret, { ...subject, note }, proof);
  // A note may be added to a printed signal, but it is then not known to be the approver's.
  if (!coversNote && !isValidProof(secret, subject, proof)) return { refusal: { code: 'wrong_proof' } };
  const signer = await findMember(db, memberId);
  if (!signer || !mayActAs(signer, ['approver'])) return { refusal: { code: 'token_revoked' } };
  return { decision: { ...decision, note_unsigned: !coversNote }, memberId };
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
  const { decision, memberId } = checked;
  const approved = decision.decision === 'approve';
  const decided: Move = {
    from: ['awaiting_approval'],
    to: approved ? 'approved' : 'rejected',
    actor: decision.approver,
    reason: approved ? { code: 'orders', count: decision.order_ids.length } : undefined,
    set: {
      decision: JSON.stringify(decision),
      approver_id: memberId,
      expires_at: approved ? new Date(Date.now() + expiresAfterMs) : null,
    },
  };
  const leftOut = head.order_ids?.filter((id) => !decision.order_ids.includes(id)) ?? [];
  if (leftOut.length === 0) return { status: (await move(db, key, decided)).status };
  const changes = await changesOf(db, await getShop(db, key.shop_id), leftOut, clockOf(head));
  return db.transaction().execute(async (tx) => {
    const { moved, status } = await move(tx, key, decided);
    if (moved) await recordLeftOut(tx, key.workflow_id, leftOut, changes);
    return { status };
  });
}
