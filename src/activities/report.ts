import { MAX_REPORT_ORDERS } from '../domain/investigations/decision.js';
import type { Status } from '../domain/investigations/status.js';
import { criteriaOf } from '../domain/orders/criteria.js';
import { batchTooLarge, digestOf, itemFactsOf } from '../domain/reports/report.js';
import { requestGuidance } from '../notebook/activities/guidance.js';
import { findInvestigation, move } from '../store/investigations.js';
import { loadEvidence } from '../store/orders.js';
import { findOverdue } from '../store/ranked.js';
import { getShop } from '../store/shops.js';
import type { Dependencies, Key } from './dependencies.js';

/** Builds the report and freezes it, with its digest, before anyone is asked. Too many orders is not retried. */
export async function freezeReport(
  dependencies: Dependencies,
  key: Key,
  expiresAfterMs: number,
): Promise<{ status: Status; order_count: number | null }> {
  const { db } = dependencies;
  const [stored, shop] = await Promise.all([findInvestigation(db, key), getShop(db, key.shop_id)]);
  if (stored?.status !== 'investigating') {
    return { status: stored?.status ?? 'failed', order_count: stored?.order_ids?.length ?? null };
  }
  const period = { ...stored.criteria, as_of: new Date(stored.criteria.as_of) };
  const slice = { limit: MAX_REPORT_ORDERS + 1, among: stored.order_ids ?? undefined };
  const { total, leftOut, orders } = await findOverdue(db, shop, period, slice);
  if (orders.length > MAX_REPORT_ORDERS) throw batchTooLarge(Math.max(total, orders.length));

  const orderIds = orders.map(({ order }) => order.order_id);
  const evidenceOf = await loadEvidence(db, shop, orderIds);
  const items = orders.map((each) => itemFactsOf(shop, each, evidenceOf(each.order.order_id), period.as_of));
  const criteria = criteriaOf(shop, period, { total, leftOut }, new Date());
  await requestGuidance(dependencies, shop, items);
  const { status } = await move(db, key, {
    from: ['investigating'],
    to: items.length > 0 ? 'awaiting_approval' : 'no_action',
    reason: { code: 'orders', count: items.length },
    set: {
      criteria: JSON.stringify(criteria),
      order_ids: orderIds,
      report: JSON.stringify(items),
      report_digest: digestOf(criteria, items),
      expires_at: items.length > 0 ? new Date(Date.now() + expiresAfterMs) : null,
    },
  });
  return { status, order_count: items.length };
}
