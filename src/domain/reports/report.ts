import { createHash } from 'node:crypto';
import { z } from 'zod';
import { Failure, type ShipwatchError } from '../common/errors.js';
import { ReasonError, sayReason } from '../common/reasons.js';
import { MAX_REPORT_ORDERS } from '../investigations/decision.js';
import { type Criteria, type CriteriaFacts, describeFreshness } from '../orders/criteria.js';
import { FindingCode, FindingFacts, findingsOf, type Gaps, gapsOf } from '../orders/findings.js';
import { type OrderEvidence, OverdueOrder, overdueOrderOf, type PaidOrder } from '../orders/order.js';
import type { Change } from '../orders/standing.js';
import type { Shop } from '../shops/shop.js';
import type { Words } from '../words/en.js';

/** One order of a frozen report. It holds no sentences, so that it can be shown in any language. */
export interface ItemFacts extends OverdueOrder {
  findings: FindingFacts[];
  gaps: Gaps;
}

export const Finding = FindingFacts.extend({ summary: z.string() });
export type Finding = z.infer<typeof Finding>;

export const Assessment = z.object({
  findings: z.array(Finding),
  advice: z.array(z.string()),
  open_questions: z.array(z.string()),
});

export const ReportItem = OverdueOrder.extend(Assessment.shape);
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
  items: z.array(ReportItem.extend({ changed: Changed })),
  groups: z.array(Group).describe('Findings that several orders share.'),
});
export type Report = z.infer<typeof Report>;

export function itemFactsOf(shop: Shop, order: PaidOrder, evidence: OrderEvidence, asOf: Date): ItemFacts {
  return {
    ...overdueOrderOf(shop, order, asOf),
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

export function describeCriteria(facts: CriteriaFacts, words: Words): Criteria {
  const { left_out } = facts;
  const freshness = describeFreshness(facts.freshness, words.language);
  const warnings = [
    facts.as_of_in_future && words.warning.future,
    freshness.sync_error !== null && words.warning.syncFailed(freshness.sync_error),
    freshness.orders_as_of === null && words.warning.noOrders,
    freshness.orders_as_of !== null && freshness.stale && words.warning.stale(freshness.orders_as_of),
    left_out.no_payment_time > 0 && words.warning.noPaymentTime(left_out.no_payment_time),
  ];
  return {
    ...facts,
    freshness,
    rule: words.rule(facts),
    warnings: warnings.filter((line) => line !== false),
  };
}

export function describeFinding(finding: FindingFacts, words: Words): Finding {
  const sentences = [...finding.evidence.map(words.evidence), words.finding[finding.code].meaning];
  return { ...finding, summary: sentences.join(' ') };
}

export function gapQuestions(gaps: Gaps, { gap }: Words): { stock: string[]; events: string[] } {
  const noStock = gaps.skus_without_stock.length > 0 ? [gap.noStock(gaps.skus_without_stock)] : [];
  return { stock: gaps.no_lines ? [gap.noLines] : noStock, events: gaps.no_event_data ? [gap.noEvents] : [] };
}

export function describeItem({ findings, gaps, ...order }: ItemFacts, words: Words): ReportItem {
  const { stock, events } = gapQuestions(gaps, words);
  return {
    ...order,
    findings: findings.map((finding) => describeFinding(finding, words)),
    advice: findings.map(({ code }) => words.finding[code].advice),
    open_questions: [
      ...(order.unconfirmed ? [words.gap.unconfirmed] : []),
      ...findings.map(({ code }) => words.finding[code].question),
      ...stock,
      ...events,
    ],
  };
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
  changes: Map<string, Change>,
  words: Words,
): Report {
  const items = facts.map((item) => {
    const change = changes.get(item.order_id);
    const changed = change ? { code: change.code, detail: sayReason(change, words.language) } : null;
    return { ...describeItem(item, words), changed };
  });
  return { digest, items, groups: groupFindings(facts, words) };
}
