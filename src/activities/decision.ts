import { plural } from '../domain/common/text.js';
import {
  type Choice,
  choiceOf,
  DecideSignal,
  type Decision,
  isValidProof,
  tokenIdOfProof,
} from '../domain/investigations/decision.js';
import type { Status } from '../domain/investigations/status.js';
import { audit, SYSTEM } from '../store/audit.js';
import { findHead, type InvestigationHead, move } from '../store/investigations.js';
import { callerByTokenId } from '../store/tokens.js';
import type { Dependencies, Key } from './dependencies.js';

type Checked = { refusal: string } | { signal: DecideSignal; choice: Choice; tokenId: string | null };

const COPY_AGAIN = 'Copy its data from `shipwatch show ID --signal`.';

/** Refusals go into workflow history and the Temporal UI, so they never repeat what the signal said. */
async function check(
  { db, settings, secret }: Dependencies,
  head: InvestigationHead,
  body: unknown,
): Promise<Checked> {
  const { data: signal } = DecideSignal.safeParse(body);
  if (!signal) return { refusal: `\`decide\` was malformed. ${COPY_AGAIN}` };
  let choice: Choice;
  try {
    choice = choiceOf(signal, head.order_ids ?? []);
  } catch {
    return {
      refusal: '`decide` named orders that it cannot: only an approval may, and only from this report.',
    };
  }
  if (signal.proof === undefined) {
    if (settings.approval.signal_auth === 'temporal') return { signal, choice, tokenId: null };
    return { refusal: `\`decide\` had no proof. ${COPY_AGAIN}` };
  }
  const tokenId = tokenIdOfProof(signal.proof);
  const subject = {
    ...choice,
    workflow_id: head.workflow_id,
    report_digest: head.report_digest ?? '',
    token_id: tokenId,
    approver: signal.approver,
  };
  if (!isValidProof(secret, subject, signal.proof)) {
    return {
      refusal: `\`decide\` had a proof for another workflow, report, approver, decision, set of orders or SHIPWATCH_SECRET. ${COPY_AGAIN}`,
    };
  }
  if (!(await callerByTokenId(db, tokenId)))
    return { refusal: "`decide` had a proof whose approver's token is revoked." };
  return { signal, choice, tokenId };
}

/** Checks a `decide` signal and records it. The first valid one wins. A bad one is a result, never an error. */
export async function recordDecision(
  dependencies: Dependencies,
  key: Key,
  body: unknown,
  expiresAfterMs: number,
): Promise<{ status: Status; refusal?: string }> {
  const { db } = dependencies;
  const head = await findHead(db, key);
  if (head?.status !== 'awaiting_approval') return { status: head?.status ?? 'failed' };

  const checked = await check(dependencies, head, body);
  if ('refusal' in checked) {
    const { shop_id, workflow_id } = key;
    await audit(db, {
      shop_id,
      workflow_id,
      actor: SYSTEM,
      action: 'signal_ignored',
      detail: checked.refusal,
    });
    return { status: head.status, refusal: checked.refusal };
  }
  const { signal, choice, tokenId } = checked;
  const approved = choice.decision === 'approve';
  const decision: Decision = {
    ...choice,
    approver: signal.approver,
    note: signal.note || null,
    decided_at: new Date().toISOString(),
  };
  const { status } = await move(db, key, {
    from: ['awaiting_approval'],
    to: approved ? 'approved' : 'rejected',
    actor: signal.approver,
    detail: approved ? plural(choice.order_ids.length, 'order') : undefined,
    set: {
      decision: JSON.stringify(decision),
      approver_token_id: tokenId,
      expires_at: approved ? new Date(Date.now() + expiresAfterMs) : null,
    },
  });
  return { status };
}
