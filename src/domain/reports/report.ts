import { createHash } from 'node:crypto';
import { z } from 'zod';
import { Answer } from '../chases/answer.js';
import { Failure, type ShipwatchError } from '../common/errors.js';
import type { Reason } from '../common/reasons.js';
import { ReasonError, sayReason } from '../common/reasons.js';
import { Lack, Ranking, Sign, type Signs } from '../history/signs.js';
import {
  type Criteria,
  type CriteriaFacts,
  countUncounted,
  describeFreshness,
  type Freshness,
  LeftOutReason,
  uncountedTerms,
} from '../orders/criteria.js';
import { FindingCode, FindingFacts, findingsOf, type Gaps, gapsOf } from '../orders/findings.js';
import { isStandIn } from '../orders/lines.js';
import { type OrderEvidence, OverdueOrder, overdueOrderOf, type PaidOrder } from '../orders/order.js';
import type { Change } from '../orders/standing.js';
import { MAX_REPORT_ORDERS } from '../proposals/decision.js';
import type { Shop } from '../shops/shop.js';
import type { Words } from '../words/en.js';
import { summarise } from './summary.js';

/** One order of a frozen report. It holds no sentences, so that it can be shown in any language. */
export interface ItemFacts extends OverdueOrder, Signs {
  findings: FindingFacts[];
  gaps: Gaps;
}

export const Finding = FindingFacts.extend({ summary: z.string() });
export type Finding = z.infer<typeof Finding>;

export const SignsInWords = z.object({
  signs: z.array(Sign).describe('Checkable facts about the delay. A sign is never a cause.'),
  signs_lack: z.array(Lack).describe('What would give more signs.'),
  signs_note: z.string().nullable(),
});

export const Assessment = z.object({
  findings: z.array(Finding),
  ...SignsInWords.shape,
  advice: z.array(z.string()),
  open_questions: z.array(z.string()),
});

export const ReportItem = OverdueOrder.extend({ ...Ranking.shape, ...Assessment.shape });
export type ReportItem = z.infer<typeof ReportItem>;

const Group = z.object({
  code: FindingCode,
  sku: z.string().nullable(),
  order_ids: z.array(z.string()),
  summary: z.string(),
});
type Group = z.infer<typeof Group>;

const Changed = Failure.nullable().describe('Why it is no longer overdue, and so would get no ticket.');

export const Report = z.object({
  digest: z.string(),
  summary: z.string().describe('How many, how urgent, and where they cluster.'),
  items: z.array(ReportItem.extend({ changed: Changed, answers: z.array(Answer).optional() })),
  groups: z.array(Group).describe('Findings that several orders share.'),
});
export type Report = z.infer<typeof Report>;

export type RankedOrder = Signs & { order: PaidOrder };

export function itemFactsOf(
  shop: Shop,
  { order, ...signs }: RankedOrder,
  evidence: OrderEvidence,
  asOf: Date,
): ItemFacts {
  return {
    ...overdueOrderOf(shop, order, asOf),
    ...signs,
    findings: findingsOf({ ...order, ...evidence }),
    gaps: gapsOf(evidence, shop.events_as_of !== null),
  };
}

export function digestOf(criteria: CriteriaFacts, items: ItemFacts[]): string {
  return createHash('sha256').update(JSON.stringify({ criteria, items })).digest('hex');
}

export function batchTooLarge(count: number): ShipwatchError {
  const facts = { count, limit: MAX_REPORT_ORDERS };
  const advice =
    'Ask for fewer days, or use start_sweep (`shipwatch sweep`), which splits them into batches.';
  return new ReasonError('BATCH_TOO_LARGE', { code: 'too_many_orders', ...facts }, advice, facts);
}

export function freshnessWarnings(
  { sync_error, orders_as_of, stale, read_in_zone: zone }: Freshness,
  { warning, language }: Words,
): string[] {
  return [
    sync_error !== null && warning.syncFailed(sync_error),
    zone !== undefined && sayReason({ code: 'zone_changed', zone }, language),
    orders_as_of === null ? warning.noOrders : stale && !zone && warning.stale(orders_as_of),
  ].filter((line) => line !== false);
}

export function describeCriteria(facts: CriteriaFacts, words: Words): Criteria {
  const { left_out } = facts;
  const terms = uncountedTerms(left_out);
  const say = (reason: Reason): string => sayReason(reason, words.language);
  const freshness = describeFreshness(facts.freshness, words.language);
  const warnings = [
    facts.as_of_in_future && words.warning.future,
    facts.paid_from !== null && facts.paid_from > facts.as_of.slice(0, 10) && words.warning.paidLater,
    ...freshnessWarnings(freshness, words),
    facts.stock_days_off !== undefined && words.warning.stockDaysOff(facts.stock_days_off),
    left_out.no_payment_time > 0 && words.warning.noPaymentTime(left_out.no_payment_time, facts.shop),
    terms.length > 0 &&
      `${say({ code: 'not_counted', count: countUncounted({ ...left_out, other_method: 0 }) })} ${words.warning.alsoCount(terms, facts.shop)}`,
    ...(left_out.methods ?? []).map(
      ({ name, count }) =>
        `${words.warning.otherMethod(name, count)} ${words.warning.methodAdvice(name, facts.shop)}`,
    ),
    left_out.out_of_sight !== undefined && say({ code: 'out_of_sight', count: left_out.out_of_sight }),
  ];
  const { priority, fulfiller } = facts;
  const focus =
    priority || fulfiller
      ? ` ${words.signs.focus(priority && words.signs.priority[priority], fulfiller)}`
      : '';
  return {
    ...facts,
    freshness,
    rule: words.rule(facts) + focus,
    warnings: warnings.filter((line) => line !== false),
  };
}

/** Null where every open order was judged. */
export function leftOutLine({ left_out }: Pick<Criteria, 'left_out'>, words: Words): string | null {
  const counts = LeftOutReason.options.map((reason): [LeftOutReason, number] => [
    reason,
    left_out[reason] ?? 0,
  ]);
  const some = counts.filter(([, count]) => count > 0);
  return some.length > 0 ? words.report.leftOut(some) : null;
}

/** What an empty list proves. */
export function emptyListLine(
  { freshness, warnings, priority, fulfiller, paid_from, paid_to }: Criteria,
  { report: say }: Words,
): string {
  if (freshness.orders_as_of === null) return say.noData;
  // A warning means that the data cannot vouch for an empty list.
  if (warnings.length > 0) return say.notKnown;
  return priority || fulfiller || paid_from || paid_to ? say.noneMatches : say.noneOverdue;
}

/** A summary goes into tickets, notices and a spreadsheet's cell, and an order may have thousands of lines. */
const EVIDENCE_IN_SUMMARY = 10;

export function describeFinding(finding: FindingFacts, words: Words): Finding {
  const more = finding.evidence.length - EVIDENCE_IN_SUMMARY;
  const sentences = [
    ...finding.evidence.slice(0, EVIDENCE_IN_SUMMARY).map(words.evidence),
    ...(more > 0 ? [words.moreEvidence(more)] : []),
    words.finding[finding.code].meaning,
  ];
  return { ...finding, summary: sentences.join(' ') };
}

export function gapQuestions(gaps: Gaps, { gap }: Words): { stock: string[]; events: string[] } {
  const unknown = new Set(gaps.skus_without_stock.map((sku) => (isStandIn(sku) ? gap.noSku : sku)));
  const noStock = unknown.size > 0 ? [gap.noStock([...unknown])] : [];
  return { stock: gaps.no_lines ? [gap.noLines] : noStock, events: gaps.no_event_data ? [gap.noEvents] : [] };
}

export function describeSigns(
  { signs, signs_lack }: Pick<Signs, 'signs' | 'signs_lack'>,
  { signs: say }: Words,
): z.infer<typeof SignsInWords> {
  const isThin = signs_lack.includes('shipped_at') || signs_lack.includes('history');
  const worded = signs.map((sign) => ({ ...sign, summary: say.sign(sign).summary }));
  return { signs: worded, signs_lack, signs_note: isThin ? say.tooLittleHistory : null };
}

export function describeItem({ findings, gaps, ...order }: ItemFacts, words: Words): ReportItem {
  const { stock, events } = gapQuestions(gaps, words);
  const bySigns = order.signs.map(words.signs.sign);
  return {
    ...order,
    ...describeSigns(order, words),
    findings: findings.map((finding) => describeFinding(finding, words)),
    advice: [
      ...findings.map(({ code }) => words.finding[code].advice),
      ...bySigns.flatMap(({ advice }) => advice ?? []),
    ],
    open_questions: [
      ...(order.unconfirmed ? [words.gap.unconfirmed] : []),
      ...findings.map(({ code }) => words.finding[code].question),
      ...bySigns.flatMap(({ question }) => question ?? []),
      ...stock,
      ...events,
    ],
  };
}

/** An order's priority with the signs that set it, and its fulfiller, in one line. */
export function rankingLine(
  { priority, priority_signs, fulfiller }: ReportItem,
  { signs: say }: Words,
): string {
  const why =
    priority_signs.length > 0 ? ` (${priority_signs.map((code) => say.label[code]).join(', ')})` : '';
  return `${say.priorityTitle}: ${say.priority[priority]}${why}${fulfiller ? `; ${say.fulfiller}: ${fulfiller}` : ''}`;
}

export function signLine({ code, summary }: Sign, { signs: say }: Words): string {
  return `${say.label[code]} (${say.notACause}): ${summary}`;
}

/** Largest first. Low stock is grouped by SKU, since each SKU has its own remedy. */
export function groupFindings(
  items: { order_id: string; findings: FindingFacts[] }[],
  words: Words,
): Group[] {
  const groups = new Map<string, Omit<Group, 'summary'>>();
  for (const { order_id, findings } of items) {
    for (const { code, evidence } of findings) {
      const skus = evidence.flatMap((fact) => (fact.kind === 'stock' ? [fact.sku] : []));
      for (const sku of skus.length > 0 ? skus : [null]) {
        const group = groups.get(`${code} ${sku}`) ?? { code, sku, order_ids: [] };
        group.order_ids.push(order_id);
        groups.set(`${code} ${sku}`, group);
      }
    }
  }
  return [...groups.values()]
    .filter((group) => group.order_ids.length > 1)
    .sort((a, b) => b.order_ids.length - a.order_ids.length)
    .map((group) => ({
      ...group,
      summary: words.finding[group.code].group(group.order_ids.length, group.sku),
    }));
}

export function describeReport(
  digest: string,
  facts: ItemFacts[],
  { changes, answersTo }: { changes: Map<string, Change>; answersTo: (orderId: string) => Answer[] },
  words: Words,
): Report {
  const items = facts.map((item) => {
    const change = changes.get(item.order_id);
    const changed = change ? { code: change.code, detail: sayReason(change, words.language) } : null;
    const answers = answersTo(item.order_id);
    return { ...describeItem(item, words), changed, ...(answers.length > 0 && { answers }) };
  });
  return { digest, summary: summarise(facts, words).join(' '), items, groups: groupFindings(facts, words) };
}
