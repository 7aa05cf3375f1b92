import { criteriaOf } from '../../domain/orders/criteria.js';
import { MAX_REPORT_ORDERS } from '../../domain/proposals/decision.js';
import type { GateState, ProposalKey } from '../../domain/proposals/gate.js';
import { batchTooLarge, digestOf, itemFactsOf } from '../../domain/reports/report.js';
import { loadEvidence } from '../../store/orders/orders.js';
import { findOverdue } from '../../store/orders/ranked.js';
import { findInvestigation, move } from '../../store/proposals/proposals.js';
import { getShop } from '../../store/shops/shops.js';
import { ADDED_ACTIVITIES } from '../add-ons.js';
import type { Dependencies } from '../dependencies.js';
import { gateState, waitEnds } from '../proposals/state.js';

/** Builds the report and freezes it, with its digest, before anyone is asked. Too many orders is not retried. */
export async function freezeReport(
  dependencies: Dependencies,
  key: ProposalKey,
  now: number,
): Promise<GateState> {
  const { db } = dependencies;
  const [stored, shop] = await Promise.all([findInvestigation(db, key), getShop(db, key.shop_id)]);
  if (stored?.status !== 'investigating') return gateState(dependencies, stored);
  const period = { ...stored.criteria, as_of: new Date(stored.criteria.as_of) };
  const slice = { limit: MAX_REPORT_ORDERS + 1, among: stored.item_ids ?? undefined };
  const { total, leftOut, orders } = await findOverdue(db, shop, period, slice);
  if (orders.length > MAX_REPORT_ORDERS) throw batchTooLarge(Math.max(total, orders.length));

  const orderIds = orders.map(({ order }) => order.order_id);
  const evidenceOf = await loadEvidence(db, shop, orderIds);
  const items = orders.map((each) => itemFactsOf(shop, each, evidenceOf(each.order.order_id), period.as_of));
  const criteria = criteriaOf(shop, period, { total, leftOut }, new Date());
  for (const added of ADDED_ACTIVITIES.afterReport) await added(dependencies, shop, items);
  const { proposal } = await move(db, key, {
    from: ['investigating'],
    to: items.length > 0 ? 'awaiting_approval' : 'no_action',
    reason: { code: 'orders', count: items.length },
    set: {
      criteria: JSON.stringify(criteria),
      item_ids: orderIds,
      report: JSON.stringify(items),
      digest: digestOf(criteria, items),
      expires_at: items.length > 0 ? waitEnds(dependencies, now) : null,
    },
  });
  return gateState(dependencies, proposal);
}
