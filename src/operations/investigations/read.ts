import { CONSOLE } from '../../contract/console.js';
import { nextOffset } from '../../contract/endpoint.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import type { Language } from '../../domain/common/text.js';
import { formatTime } from '../../domain/common/time.js';
import {
  type Investigation,
  type InvestigationSummary,
  nextStep,
  STILL_WORKING,
  shopOfWorkflowId,
} from '../../domain/investigations/investigation.js';
import { describeCriteria, describeReport } from '../../domain/reports/report.js';
import { WORDS } from '../../domain/words/index.js';
import { guidanceOf } from '../../notebook/operations/guidance.js';
import { timelineOf } from '../../store/audit.js';
import {
  findHead,
  findInvestigation,
  type InvestigationHead,
  type InvestigationKey,
  pageOfInvestigations,
} from '../../store/investigations.js';
import { outcomesOf } from '../../store/outcomes.js';
import { getShop } from '../../store/shops.js';
import { shopIdOf, shopOf } from '../access.js';
import type { Call, Operation } from '../context.js';
import { readUntil } from '../waiting.js';

export function keyOf(
  { caller }: Call,
  { shop, workflow_id }: { shop?: string; workflow_id: string },
): InvestigationKey {
  const named = shop ?? (caller.shop_id === null ? (shopOfWorkflowId(workflow_id) ?? '') : undefined);
  return { shop_id: shopIdOf(caller, named), workflow_id };
}

function found<T>(row: T | undefined): T {
  if (row) return row;
  throw new ShipwatchError(
    'NOT_FOUND',
    'This shop has no such investigation. list_investigations (`shipwatch list`) shows the ids.',
  );
}

export async function headOf({ db }: Call, key: InvestigationKey): Promise<InvestigationHead> {
  return found(await findHead(db, key));
}

export function summaryOf(head: InvestigationHead, zone: string): InvestigationSummary {
  const { workflow_id, request_id, status, auto_resume } = head;
  return {
    workflow_id,
    request_id,
    status,
    auto_resume,
    sweep_id: head.sweep_id,
    order_count: head.order_ids?.length ?? null,
    created_at: formatTime(head.created_at, zone),
    expires_at: formatTime(head.expires_at, zone),
  };
}

/** Always from the database, which remembers an investigation after Temporal has forgotten it. */
export async function viewOf(call: Call, key: InvestigationKey, lang?: Language): Promise<Investigation> {
  const { db } = call;
  const stored = found(await findInvestigation(db, key));
  const { criteria, report, report_digest, decision, order_ids } = stored;
  const [shop, tickets] = await Promise.all([
    getShop(db, key.shop_id),
    stored.rounds > 0 ? outcomesOf(db, key, order_ids ?? []) : [],
  ]);
  const language = lang ?? shop.language;
  const words = WORDS[language];
  const zone = criteria.time_zone;
  return {
    ...summaryOf(stored, zone),
    criteria: describeCriteria(criteria, words),
    report: report && report_digest ? describeReport(report_digest, report, words) : null,
    decision: decision && { ...decision, decided_at: formatTime(new Date(decision.decided_at), zone) },
    tickets,
    verification: stored.verification,
    guidance: await guidanceOf(call, shop, report ?? [], language),
    console_url: call.publicUrl + CONSOLE.investigation(key.shop_id, key.workflow_id),
    error: stored.error,
    next_step: nextStep(stored),
  };
}

/** Waits for the workflow to get somewhere. If it does not in time, the answer says that it is still working. */
export async function viewOnce(
  call: Call,
  key: InvestigationKey,
  isDone: (head: InvestigationHead) => boolean,
): Promise<Investigation> {
  const head = await readUntil(call, { id: key.workflow_id, read: () => headOf(call, key), isDone });
  if (isDone(head)) return viewOf(call, key);
  call.markAs('accepted');
  return { ...(await viewOf(call, key)), next_step: STILL_WORKING };
}

export const getInvestigation: Operation<'getInvestigation'> = (call, input) =>
  viewOf(call, keyOf(call, input), input.lang);

export const listInvestigations: Operation<'listInvestigations'> = async (call, input) => {
  const { status, limit, offset = 0 } = input;
  const shop = await shopOf(call, input.shop);
  const { total, rows } = await pageOfInvestigations(call.db, shop.id, { status, limit, offset });
  const items = rows.map((row) => summaryOf(row, shop.time_zone));
  return { total, items, next_offset: nextOffset(offset, items.length, total) };
};

export const getTimeline: Operation<'getTimeline'> = async (call, input) => {
  const head = await headOf(call, keyOf(call, input));
  const [{ time_zone }, entries] = await Promise.all([
    getShop(call.db, head.shop_id),
    timelineOf(call.db, head),
  ]);
  return {
    items: entries.map(({ at, actor, action, detail }) => ({
      at: formatTime(at, time_zone),
      actor,
      action,
      detail,
    })),
  };
};
