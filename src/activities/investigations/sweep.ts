import type { Reason } from '../../domain/common/reasons.js';
import { ReasonError, reasonOf } from '../../domain/common/reasons.js';
import { formatTime } from '../../domain/common/time.js';
import type { SweepFocus } from '../../domain/investigations/sweep.js';
import { MAX_SWEEP_BATCHES } from '../../domain/investigations/sweep.js';
import {
  countUncounted,
  criteriaOf,
  formerZone,
  isTooOld,
  type LeftOut,
  periodOf,
} from '../../domain/orders/criteria.js';
import { MAX_REPORT_ORDERS } from '../../domain/proposals/decision.js';
import type { ProposalStart } from '../../domain/proposals/gate.js';
import { proposalStart } from '../../domain/proposals/gate.js';
import { ownWorkflowId } from '../../domain/proposals/ids.js';
import type { Shop } from '../../domain/shops/shop.js';
import { connectionsOf } from '../../settings/connections.js';
import type { Db } from '../../store/db.js';
import { matchFulfiller } from '../../store/orders/fulfillers.js';
import { countOverdue } from '../../store/orders/overdue.js';
import { findOverdue } from '../../store/orders/ranked.js';
import { claimProposal, proposalsOfSweep } from '../../store/proposals/proposals.js';
import {
  claimSweep,
  findSweep,
  finishSweep,
  lockSweeps,
  type StoredSweep,
  type SweepKey,
  type SweptOrder,
  sweepOrders,
} from '../../store/proposals/sweeps.js';
import { getShop } from '../../store/shops/shops.js';
import { proposeChase } from '../chases/draft.js';
import type { Dependencies } from '../dependencies.js';

/** A scheduled sweep has no row yet. */
export async function beginSweep(
  { db, settings }: Dependencies,
  key: SweepKey,
  focus: SweepFocus,
): Promise<{ hasSource: boolean; hasNotices: boolean }> {
  await claimSweep(db, key, null, focus);
  const { source, notices } = connectionsOf(settings, await getShop(db, key.shop_id));
  return { hasSource: source !== undefined, hasNotices: notices.length > 0 };
}

function oldData({ orders_as_of, time_zone, max_data_age_hours: hours, sync_reason }: Shop): Reason {
  const because: Reason = sync_reason
    ? { code: 'sync_failed', because: sync_reason }
    : { code: 'load_orders' };
  if (!orders_as_of) return { code: 'no_orders', error: 'STALE_DATA', because };
  return {
    code: 'old_orders',
    as_of: formatTime(orders_as_of, time_zone),
    hours,
    error: 'STALE_DATA',
    because,
  };
}

/** Why a sweep that ran may still have missed orders. */
function blindSpotOf({ sync_reason }: Shop, leftOut: LeftOut): Reason | undefined {
  if (sync_reason) return { code: 'sync_failed', error: 'SYNC_FAILED', because: sync_reason };
  const unjudged = [
    { code: 'not_judged', count: leftOut.no_payment_time },
    { code: 'not_counted', count: countUncounted(leftOut) },
    { code: 'out_of_sight', count: leftOut.out_of_sight ?? 0 },
  ] as const;
  const first = unjudged.find(({ count }) => count > 0);
  return first && { ...first, error: 'ORDERS_NOT_JUDGED' };
}

async function storeBatches(tx: Db, shop: Shop, sweep: StoredSweep, skipTurnedDownMs: number): Promise<void> {
  const key = { shop_id: shop.id, sweep_id: sweep.sweep_id };
  const now = new Date();
  const period = periodOf(sweep, now);
  const swept = await sweepOrders(tx, shop, period, new Date(now.getTime() - skipTurnedDownMs));
  const ofPriority =
    period.priority &&
    new Set((await findOverdue(tx, shop, period, {})).orders.map(({ order }) => order.order_id));
  const orders = ofPriority ? swept.filter(({ order_id }) => ofPriority.has(order_id)) : swept;
  const idsOf = (reason: SweptOrder['left_out']): string[] =>
    orders.filter(({ left_out }) => left_out === reason).map(({ order_id }) => order_id);
  const fresh = idsOf(null);
  const taken = fresh.slice(0, MAX_SWEEP_BATCHES * MAX_REPORT_ORDERS);
  const { total, leftOut } = await countOverdue(tx, shop, period);
  const criteria = JSON.stringify(criteriaOf(shop, period, { total, leftOut }, now));

  for (let batch = 0; batch * MAX_REPORT_ORDERS < taken.length; batch += 1) {
    const request_id = `${key.sweep_id}/${String(batch + 1).padStart(3, '0')}`;
    const item_ids = taken.slice(batch * MAX_REPORT_ORDERS, (batch + 1) * MAX_REPORT_ORDERS);
    const workflow_id = ownWorkflowId('inv', shop.id, request_id);
    await claimProposal(
      tx,
      { ...key, workflow_id, request_id, request_hash: 'sweep', auto_resume: true, criteria, item_ids },
      'sweep',
    );
  }
  if (sweep.chase) {
    const fulfillers = sweep.fulfiller ? [sweep.fulfiller] : null;
    await proposeChase(tx, shop, {
      request_id: `${key.sweep_id}/chase`,
      sweep_id: key.sweep_id,
      fulfillers,
      actor: 'sweep',
    });
  }
  const counts = {
    overdue: orders.length,
    investigated: taken.length,
    ticketed: idsOf('ticketed').length,
    in_progress: idsOf('in_progress').length,
    turned_down: idsOf('turned_down').length,
    deferred: fresh.length - taken.length,
  };
  await finishSweep(tx, key, { status: 'done', counts, reason: blindSpotOf(shop, leftOut) });
}

async function chooseOrders(tx: Db, shop: Shop, sweep: StoredSweep, skipTurnedDownMs: number): Promise<void> {
  const zone = formerZone(shop);
  if (isTooOld(shop, new Date()))
    return finishSweep(tx, sweep, { status: 'needs_data', reason: oldData(shop) });
  if (zone)
    return finishSweep(tx, sweep, {
      status: 'needs_data',
      reason: { code: 'zone_changed', zone, error: 'STALE_DATA' },
    });
  // A schedule may name a fulfiller that the shop no longer has.
  const fulfiller = sweep.fulfiller && (await matchFulfiller(tx, shop.id, sweep.fulfiller));
  if (fulfiller instanceof ReasonError)
    return finishSweep(tx, sweep, { status: 'failed', reason: reasonOf(fulfiller) });
  return storeBatches(tx, shop, { ...sweep, fulfiller }, skipTurnedDownMs);
}

/** Chooses the orders and stores their batches, once. Gives the proposals to start. */
export function planSweep({ db, settings }: Dependencies, key: SweepKey): Promise<ProposalStart[]> {
  return db.transaction().execute(async (tx) => {
    await lockSweeps(tx, key.shop_id);
    const shop = await getShop(tx, key.shop_id);
    const sweep = await findSweep(tx, key);
    if (sweep?.status === 'running') await chooseOrders(tx, shop, sweep, settings.sweep.skip_turned_down_for);
    return (await proposalsOfSweep(tx, key)).map(proposalStart);
  });
}
