import { CONSOLE } from '../contract/console.js';
import { ShipwatchError } from '../domain/common/errors.js';
import { type Reason, reasonOf } from '../domain/common/reasons.js';
import { formatTime } from '../domain/common/time.js';
import type { Status } from '../domain/investigations/status.js';
import { clockOf } from '../domain/orders/standing.js';
import type { Shop } from '../domain/shops/shop.js';
import { deskTicketOf } from '../domain/tickets/delivery.js';
import { WORDS } from '../domain/words/index.js';
import { type Settings, settingsOfShop } from '../settings/settings.js';
import type { Db } from '../store/db.js';
import { findTrouble, noteError } from '../store/deliveries.js';
import {
  beginTicketing,
  findHead,
  findInvestigation,
  type InvestigationHead,
  lockRound,
  markExpired,
  move,
  noteDelay,
} from '../store/investigations.js';
import { changesOf } from '../store/orders.js';
import {
  forgetFailures,
  giveUpOn,
  kindsOfOutcome,
  recordIntents,
  settleConfirmed,
} from '../store/outcomes.js';
import { getShop } from '../store/shops.js';
import { deliver, REQUESTS_A_LOOK_UP, type Wish } from './delivery.js';
import type { Dependencies, Key } from './dependencies.js';
import { type Work, withHeartbeat } from './heartbeat.js';
import { rereadOrders } from './reread.js';
import { cameTooLate, type SignalRef } from './signal-time.js';

/** Orders from a live source are read again once their last reading is this old. */
const REREAD_AFTER_MS = 60_000;

/**
 * Where ticketing stands once nothing more will be sent. `ticketing` means that only the page check is left.
 * The caller holds `lockRound`, or a new round could clear the failures just before they are counted.
 */
async function conclude(tx: Db, settings: Settings, key: Key, stoppedBy?: Reason): Promise<Status> {
  const kinds = await kindsOfOutcome(tx, key.workflow_id);
  const unsettled = kinds.find(({ outcome }) => outcome === 'unknown' || outcome === 'failed');
  if (unsettled) {
    const because = unsettled.reason ?? undefined;
    const reason: Reason = stoppedBy ?? { code: 'unconfirmed', error: 'TICKETS_UNCONFIRMED', because };
    const set = { reason: JSON.stringify(reason) };
    return (await move(tx, key, { from: ['ticketing'], to: 'blocked', set, reason })).status;
  }
  const hasTickets = kinds.some(({ outcome }) => outcome === 'created' || outcome === 'existing');
  if (settings.verify_tickets && hasTickets) return 'ticketing';
  return (await move(tx, key, { from: ['ticketing'], to: 'completed' })).status;
}

/**
 * Begins ticketing, in one transaction. With the built-in desk and no live source that is all of it. Otherwise
 * `deliver_for_ms` says how long to keep trying. `lastRound` is the newest round that the workflow knows of.
 */
export async function openTickets(
  dependencies: Dependencies,
  key: Key,
  resume?: SignalRef,
  lastRound?: number,
): Promise<{ status: Status; round?: number; deliver_for_ms?: number }> {
  const { db, settings } = dependencies;
  const [head, shop] = await Promise.all([findHead(db, key), getShop(db, key.shop_id)]);
  if (!head) return { status: 'failed' };
  if (resume && (await cameTooLate(dependencies, head, resume)))
    return { status: await markExpired(db, key) };
  const { desk, source } = settingsOfShop(settings, key.shop_id);
  return db.transaction().execute(async (tx) => {
    const before = await lockRound(tx, key);
    if (!before) return { status: 'failed' };
    // This is a late repeat, whose round is over. No workflow would see another one through.
    if (before.status === 'blocked' && before.rounds > (lastRound ?? before.rounds))
      return { status: 'blocked', round: before.rounds };
    const status = await beginTicketing(tx, key);
    if (status !== 'ticketing') return { status };
    const round = before.status === 'ticketing' ? before.rounds : before.rounds + 1;
    if (before.rounds > 0) await forgetFailures(tx, key.workflow_id);
    const changes = await changesOf(tx, shop, head.order_ids ?? [], clockOf(head));
    await recordIntents(tx, key, changes, desk.kind === 'builtin' && !source);
    if ((await settleConfirmed(tx, key)).length > 0)
      return { status, round, deliver_for_ms: desk.give_up_after };
    return { status: await conclude(tx, settings, key), round };
  });
}

/** Shows on the investigation what holds these orders up, and when they are tried again. */
async function reportDelay(db: Db, shop: Shop, key: Key, orderIds: string[], pauseMs: number): Promise<void> {
  const trouble = await findTrouble(db, shop.id, orderIds);
  if (!trouble?.last_reason) return;
  const nextTry = Math.max(Date.now() + pauseMs, trouble.not_before?.getTime() ?? 0);
  const next_try_at = formatTime(new Date(nextTry), shop.time_zone);
  await noteDelay(db, key, { code: 'delayed', next_try_at, because: trouble.last_reason });
}

/** Brings these orders up to date, and gives those that are still to be sent. Undefined if the shop is away. */
async function stillToSend(
  dependencies: Dependencies,
  shop: Shop,
  head: InvestigationHead,
  orderIds: string[],
  work: Work,
): Promise<string[] | undefined> {
  const { db } = dependencies;
  try {
    const refused = await rereadOrders(dependencies, shop.id, orderIds, work);
    for (const [orderId, reason] of refused) await noteError(db, shop.id, [orderId], reason);
    await recordIntents(db, head, await changesOf(db, shop, orderIds, clockOf(head)), false);
    return (await settleConfirmed(db, head)).filter((id) => orderIds.includes(id) && !refused.has(id));
  } catch (error) {
    if (!(error instanceof ShipwatchError && error.retryable)) throw error;
    await noteError(db, shop.id, orderIds, { code: 'shop_away', because: reasonOf(error) });
    return undefined;
  }
}

/**
 * One pass over the orders still to settle. Gives how many are worth another, which follows after `pauseMs`.
 * One order's failure does not stop the others.
 */
export function deliverTickets(
  dependencies: Dependencies,
  key: Key,
  withinMs: number,
  pauseMs = 0,
): Promise<number> {
  const { db, settings, installationId, links } = dependencies;
  const deadline = Date.now() + withinMs;
  const longestStep =
    (REQUESTS_A_LOOK_UP + 1) * settingsOfShop(settings, key.shop_id).desk.timeout + 5 * 60_000;
  return withHeartbeat(async (work) => {
    const [stored, shop] = await Promise.all([findInvestigation(db, key), getShop(db, key.shop_id)]);
    if (!stored) return 0;
    const link = (await links()).publicUrl + CONSOLE.investigation(key.shop_id, key.workflow_id);
    const origin = { ...key, installationId, link, approver: stored.decision?.approver ?? '' };
    const later: string[] = [];
    let queue = await settleConfirmed(db, key);
    for (let readAt = 0; queue.length > 0; work.progressed()) {
      if (Date.now() - readAt > REREAD_AFTER_MS) {
        const fresh = await stillToSend(dependencies, shop, stored, queue, work);
        if (!fresh) break;
        [queue, readAt] = [fresh, Date.now()];
      }
      const order_id = queue.shift();
      const item = stored.report?.find((each) => each.order_id === order_id);
      if (!order_id || !item) continue;
      const wish: Wish = {
        workflow_id: key.workflow_id,
        body: { ...deskTicketOf(origin, item, WORDS[shop.language]), timestamp: new Date().toISOString() },
        findChange: async () =>
          (await changesOf(db, await getShop(db, shop.id), [order_id], clockOf(stored))).get(order_id),
      };
      if ((await deliver(dependencies, { shop_id: shop.id, order_id }, wish, work.signal)) === 'later') {
        later.push(order_id);
        await reportDelay(db, shop, key, [order_id], pauseMs);
      }
      work.signal.throwIfAborted();
      if (Date.now() > deadline) break;
    }
    const left = (await settleConfirmed(db, key)).filter((id) => later.includes(id) || queue.includes(id));
    await reportDelay(db, shop, key, left, pauseMs);
    return left.length;
  }, longestStep);
}

export function finishDelivery(
  { db, settings }: Dependencies,
  key: Key,
  stoppedBy?: Reason,
): Promise<Status> {
  return db.transaction().execute(async (tx) => {
    const status = (await lockRound(tx, key))?.status ?? 'failed';
    if (status !== 'ticketing') return status;
    await noteDelay(tx, key, null);
    await giveUpOn(tx, key, await settleConfirmed(tx, key), stoppedBy);
    return conclude(tx, settings, key, stoppedBy);
  });
}
