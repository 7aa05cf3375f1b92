import { CONSOLE } from '../../contract/console.js';
import { nextOffset } from '../../contract/endpoint.js';
import { describeFailure, sayReason } from '../../domain/common/reasons.js';
import type { Language } from '../../domain/common/text.js';
import { formatTime } from '../../domain/common/time.js';
import {
  type Investigation,
  type InvestigationSummary,
  nextStep,
} from '../../domain/investigations/investigation.js';
import { clockOf } from '../../domain/orders/standing.js';
import type { Verification } from '../../domain/page-checks/verification.js';
import { shownDecision } from '../../domain/proposals/decision.js';
import type { ProposalKey } from '../../domain/proposals/gate.js';
import { isChaseId } from '../../domain/proposals/ids.js';
import { withoutPageText } from '../../domain/reports/free-text.js';
import { describeCriteria, describeReport } from '../../domain/reports/report.js';
import type { Caller } from '../../domain/shops/access.js';
import type { Words } from '../../domain/words/en.js';
import { timelineOf } from '../../store/audit.js';
import { loadAnswers } from '../../store/chases/answers.js';
import { changesOf } from '../../store/orders/orders.js';
import { findInvestigation, type Proposal, pageOfProposals } from '../../store/proposals/proposals.js';
import { findShop, getShop } from '../../store/shops/shops.js';
import { ticketOutcomes } from '../../store/tickets/tickets.js';
import { shopOf } from '../access.js';
import { ADDED_OPERATIONS } from '../add-ons.js';
import type { Call, Operation } from '../context.js';
import { requireOrder } from '../orders/filters.js';
import type { Viewing } from '../proposals/gate.js';
import { noSuchProposal, proposalKey, requireProposal } from '../proposals/gate.js';
import { temporalPage } from '../temporal.js';
import { wordsFor } from '../words.js';

export function summaryOf(proposal: Proposal, zone: string, language: Language): InvestigationSummary {
  const { workflow_id, request_id, status, auto_resume, reason } = proposal;
  return {
    workflow_id,
    request_id,
    status,
    auto_resume,
    sweep_id: proposal.sweep_id,
    order_count: proposal.item_ids?.length ?? null,
    created_at: formatTime(proposal.created_at, zone),
    expires_at: formatTime(proposal.expires_at, zone),
    error: reason && describeFailure(reason, language),
    next_try_at: reason?.code === 'delayed' ? reason.next_try_at : null,
  };
}

/** The page was opened with an approver's sign-in, so an agent gets the verdict and nothing that the page showed. */
function verificationFor({ role }: Caller, stored: Verification, { report: say }: Words): Verification {
  const { passed, failure_class } = stored;
  const advice = passed ? null : failure_class === 'session' ? say.signInAdvice : say.mismatchAdvice;
  return { ...(role === 'agent' ? withoutPageText(stored, '') : stored), advice };
}

/** Always from the database, which remembers an investigation after Temporal has forgotten it. */
export async function viewOf(call: Call, key: ProposalKey, lang?: Language): Promise<Investigation> {
  const { db } = call;
  const [stored, shop] = await Promise.all([findInvestigation(db, key), findShop(db, key.shop_id)]);
  if (!stored || !shop) throw noSuchProposal('investigation', key);
  const { criteria, report, digest, decision, verification } = stored;
  const orderIds = stored.item_ids ?? [];
  const [answersTo, outcomes, changes] = await Promise.all([
    loadAnswers(db, shop, orderIds),
    stored.rounds > 0 ? ticketOutcomes(db, stored) : [],
    stored.status === 'awaiting_approval' || stored.status === 'approved'
      ? changesOf(db, shop, orderIds, clockOf(stored))
      : new Map(),
  ]);
  const language = lang ?? shop.language;
  const words = wordsFor(call, language);
  const zone = criteria.time_zone;
  return {
    ...summaryOf(stored, zone, language),
    criteria: describeCriteria(criteria, words),
    report: report && digest ? describeReport(digest, report, { changes, answersTo }, words) : null,
    pruned_at: formatTime(stored.pruned_at, zone) ?? undefined,
    decision: decision && { ...shownDecision(decision, zone), order_ids: decision.item_ids },
    tickets: outcomes.map(({ reason, ...ticket }) => ({
      ...ticket,
      reason: reason?.code ?? null,
      detail: reason && sayReason(reason, language),
    })),
    verification: verification && verificationFor(call.caller, verification, words),
    guidance: (await ADDED_OPERATIONS.guidance?.(call, shop, report ?? [], language)) ?? null,
    console_url: call.publicUrl + CONSOLE.investigation(key.shop_id, key.workflow_id),
    request_pending: false,
    next_step: nextStep(stored),
  };
}

export const INVESTIGATIONS: Viewing<Investigation> = { kind: 'investigation', view: viewOf };

export const getInvestigation: Operation<'getInvestigation'> = (call, input) =>
  viewOf(call, proposalKey(call, input), input.lang);

export const listInvestigations: Operation<'listInvestigations'> = async (call, input) => {
  const { status, order_id, limit, offset = 0 } = input;
  const shop = await shopOf(call, input.shop);
  const { total, rows } = await pageOfProposals(call.db, shop.id, 'investigation', {
    status,
    order_id,
    limit,
    offset,
  });
  if (total === 0 && order_id) await requireOrder(call.db, shop.id, order_id);
  const items = rows.map((row) => summaryOf(row, shop.time_zone, input.lang ?? shop.language));
  // A workflow that was terminated keeps its last attributes, so the link also asks that it runs.
  const query = `InvestigationStatus='awaiting_approval' AND ShopId='${shop.id}' AND ExecutionStatus='Running'`;
  const temporal_inbox = call.searchable
    ? temporalPage(call, `workflows?query=${encodeURIComponent(query).replaceAll("'", '%27')}`)
    : null;
  return { total, items, next_offset: nextOffset(offset, items.length, total), temporal_inbox };
};

export const getTimeline: Operation<'getTimeline'> = async (call, input) => {
  const proposal = await requireProposal(
    call,
    isChaseId(input.workflow_id) ? 'chase' : 'investigation',
    proposalKey(call, input),
  );
  const [{ time_zone, language }, entries] = await Promise.all([
    getShop(call.db, proposal.shop_id),
    timelineOf(call.db, proposal),
  ]);
  return {
    items: entries.map(({ at, actor, action, reason, detail }) => ({
      at: formatTime(at, time_zone),
      actor,
      action,
      detail: reason ? sayReason(reason, input.lang ?? language) : detail,
      note: ((action === 'approved' || action === 'rejected') && proposal.decision?.note) || undefined,
    })),
  };
};
