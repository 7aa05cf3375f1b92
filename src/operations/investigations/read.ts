import { CONSOLE } from '../../contract/console.js';
import { nextOffset } from '../../contract/endpoint.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import { describeFailure, sayReason } from '../../domain/common/reasons.js';
import type { Language } from '../../domain/common/text.js';
import { formatTime } from '../../domain/common/time.js';
import {
  type Investigation,
  type InvestigationSummary,
  nextStep,
  shopOfWorkflowId,
  stillWorking,
} from '../../domain/investigations/investigation.js';
import { EXPIRABLE } from '../../domain/investigations/status.js';
import { clockOf } from '../../domain/orders/standing.js';
import type { Verification } from '../../domain/page-checks/verification.js';
import { withoutPageText } from '../../domain/reports/free-text.js';
import { describeCriteria, describeReport } from '../../domain/reports/report.js';
import type { Caller } from '../../domain/shops/access.js';
import type { Words } from '../../domain/words/en.js';
import { guidanceOf } from '../../notebook/operations/guidance.js';
import { timelineOf } from '../../store/audit.js';
import {
  findHead,
  findInvestigation,
  type InvestigationHead,
  type InvestigationKey,
  pageOfInvestigations,
} from '../../store/investigations.js';
import { changesOf } from '../../store/orders.js';
import { outcomesOf } from '../../store/outcomes.js';
import { findShop, getShop } from '../../store/shops.js';
import { shopIdOf, shopOf } from '../access.js';
import type { Call, Operation } from '../context.js';
import { requireOrder } from '../filters.js';
import { temporalPage } from '../temporal.js';
import { readUntil } from '../waiting.js';
import { wordsFor } from '../words.js';

export function keyOf(
  { caller }: Call,
  { shop, workflow_id }: { shop?: string; workflow_id: string },
): InvestigationKey {
  const named = shop ?? (caller.shop_id === null ? (shopOfWorkflowId(workflow_id) ?? '') : undefined);
  return { shop_id: shopIdOf(caller, named), workflow_id };
}

function found<T>(row: T | undefined, { shop_id }: InvestigationKey): T {
  if (row) return row;
  throw new ShipwatchError(
    'NOT_FOUND',
    `This shop has no such investigation. list_investigations (\`shipwatch list --shop ${shop_id || 'ID'}\`) shows the ids.`,
  );
}

export async function headOf({ db }: Call, key: InvestigationKey): Promise<InvestigationHead> {
  return found(await findHead(db, key), key);
}

export function summaryOf(head: InvestigationHead, zone: string, language: Language): InvestigationSummary {
  const { workflow_id, request_id, status, auto_resume, reason } = head;
  return {
    workflow_id,
    request_id,
    status,
    auto_resume,
    sweep_id: head.sweep_id,
    order_count: head.order_ids?.length ?? null,
    created_at: formatTime(head.created_at, zone),
    expires_at: formatTime(head.expires_at, zone),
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
export async function viewOf(call: Call, key: InvestigationKey, lang?: Language): Promise<Investigation> {
  const { db } = call;
  const [row, shopRow] = await Promise.all([findInvestigation(db, key), findShop(db, key.shop_id)]);
  const [stored, shop] = [found(row, key), found(shopRow, key)];
  const { criteria, report, report_digest, decision, verification } = stored;
  const orderIds = stored.order_ids ?? [];
  const [outcomes, changes] = await Promise.all([
    stored.rounds > 0 ? outcomesOf(db, key, orderIds) : [],
    EXPIRABLE.includes(stored.status) ? changesOf(db, shop, orderIds, clockOf(stored)) : new Map(),
  ]);
  const language = lang ?? shop.language;
  const words = wordsFor(call, language);
  const zone = criteria.time_zone;
  return {
    ...summaryOf(stored, zone, language),
    criteria: describeCriteria(criteria, words),
    report: report && report_digest ? describeReport(report_digest, report, changes, words) : null,
    pruned_at: formatTime(stored.pruned_at, zone) ?? undefined,
    decision: decision && { ...decision, decided_at: formatTime(new Date(decision.decided_at), zone) },
    tickets: outcomes.map(({ reason, ...ticket }) => ({
      ...ticket,
      reason: reason?.code ?? null,
      detail: reason && sayReason(reason, language),
    })),
    verification: verification && verificationFor(call.caller, verification, words),
    guidance: await guidanceOf(call, shop, report ?? [], language),
    console_url: call.publicUrl + CONSOLE.investigation(key.shop_id, key.workflow_id),
    request_pending: false,
    next_step: nextStep(stored),
  };
}

/** Long enough for a desk's hiccup to pass. After that the caller would rather be told of the delay. */
const SIT_OUT_DELAY_MS = 4000;

/** Waits for the workflow to get somewhere. If it does not in time, the answer says that it is still working. */
export async function viewOnce(
  call: Call,
  key: InvestigationKey,
  isDone: (head: InvestigationHead) => boolean | Promise<boolean>,
): Promise<Investigation> {
  const tellDelayAt = Date.now() + SIT_OUT_DELAY_MS;
  const { done } = await readUntil(call, {
    id: key.workflow_id,
    read: () => headOf(call, key).then(async (head) => ({ done: await isDone(head), reason: head.reason })),
    isDone: ({ done, reason }) => done || (reason?.code === 'delayed' && Date.now() > tellDelayAt),
  });
  if (done) return viewOf(call, key);
  call.markAs('accepted');
  return stillWorking(await viewOf(call, key));
}

export const getInvestigation: Operation<'getInvestigation'> = (call, input) =>
  viewOf(call, keyOf(call, input), input.lang);

export const listInvestigations: Operation<'listInvestigations'> = async (call, input) => {
  const { status, order_id, limit, offset = 0 } = input;
  const shop = await shopOf(call, input.shop);
  const { total, rows } = await pageOfInvestigations(call.db, shop.id, { status, order_id, limit, offset });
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
  const head = await headOf(call, keyOf(call, input));
  const [{ time_zone, language }, entries] = await Promise.all([
    getShop(call.db, head.shop_id),
    timelineOf(call.db, head),
  ]);
  return {
    items: entries.map(({ at, actor, action, reason, detail }) => ({
      at: formatTime(at, time_zone),
      actor,
      action,
      detail: reason ? sayReason(reason, input.lang ?? language) : detail,
      note: ((action === 'approved' || action === 'rejected') && head.decision?.note) || undefined,
    })),
  };
};
