import { z } from 'zod';
import { itemCount, type Reason, sayReason } from '../../domain/common/reasons.js';
import { clockOf } from '../../domain/orders/standing.js';
import {
  type Choice,
  choiceOf,
  DecideSignal,
  type Decision,
  isValidProof,
  memberIdOfProof,
} from '../../domain/proposals/decision.js';
import type { GateState, ProposalKey } from '../../domain/proposals/gate.js';
import { mayActAs } from '../../domain/shops/access.js';
import { audit, SYSTEM } from '../../store/audit.js';
import type { Db } from '../../store/db.js';
import { changesOf } from '../../store/orders/orders.js';
import { findMember } from '../../store/people/members.js';
import { recordLeftOut } from '../../store/proposals/outcomes.js';
import type { Move } from '../../store/proposals/proposals.js';
import { findProposal, move, type Proposal } from '../../store/proposals/proposals.js';
import { getShop } from '../../store/shops/shops.js';
import type { Dependencies } from '../dependencies.js';
import { gateState, waitEnds } from './state.js';

type Checked = { refusal: Reason } | { decision: Decision; memberId: string | null };

async function check(
  { db, settings, secret }: Dependencies,
  proposal: Proposal,
  body: unknown,
): Promise<Checked> {
  const { data: signal } = DecideSignal.safeParse(body);
  if (!signal) return { refusal: { code: 'malformed' } };
  const { approver, proof, note } = signal;
  let choice: Choice;
  try {
    choice = choiceOf(signal, proposal);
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
  const { workflow_id, digest } = proposal;
  const subject = {
    ...choice,
    workflow_id,
    digest: digest ?? '',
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

/** Why an order that a decision leaves out would have had no ticket anyway. */
async function changesAmong(db: Db, proposal: Proposal, itemIds: string[]): Promise<Map<string, Reason>> {
  if (proposal.kind !== 'investigation') return new Map();
  return changesOf(db, await getShop(db, proposal.shop_id), itemIds, clockOf(proposal));
}

/** Checks a `decide` signal and records it. The first valid one wins. `refusal` is for the Temporal UI to show. */
export async function recordDecision(
  dependencies: Dependencies,
  key: ProposalKey,
  signal: { body?: unknown; id?: unknown },
  now: number,
): Promise<GateState & { refusal?: string }> {
  const { db } = dependencies;
  const proposal = await findProposal(db, key);
  if (proposal?.status !== 'awaiting_approval') return gateState(dependencies, proposal);

  const checked = await check(dependencies, proposal, signal.body);
  if ('refusal' in checked) {
    const signal_id = z.uuid().safeParse(signal.id).data;
    await audit(db, { ...key, actor: SYSTEM, action: 'signal_ignored', reason: checked.refusal, signal_id });
    return { ...gateState(dependencies, proposal), refusal: sayReason(checked.refusal, 'en') };
  }

  const { decision, memberId } = checked;
  const approved = new Set(decision.item_ids);
  const isApproval = decision.decision === 'approve';
  const decided: Move = {
    from: ['awaiting_approval'],
    to: isApproval ? 'approved' : 'rejected',
    actor: decision.approver,
    reason: isApproval ? itemCount(proposal.kind, approved.size) : undefined,
    set: {
      decision: JSON.stringify(decision),
      approver_id: memberId,
      expires_at: isApproval ? waitEnds(dependencies, now) : null,
    },
  };
  const leftOut = proposal.item_ids?.filter((id) => !approved.has(id)) ?? [];
  if (leftOut.length === 0) return gateState(dependencies, (await move(db, key, decided)).proposal);

  const changes = await changesAmong(db, proposal, leftOut);
  return db.transaction().execute(async (tx) => {
    const result = await move(tx, key, decided);
    if (result.moved) await recordLeftOut(tx, key.workflow_id, leftOut, changes);
    return gateState(dependencies, result.proposal);
  });
}
