import type { Desk } from '../desks/desk.js';
import type { DeskSettings } from '../desks/settings.js';
import { ShipwatchError } from '../domain/common/errors.js';
import { type Reason, reasonOf } from '../domain/common/reasons.js';
import type { Change } from '../domain/orders/standing.js';
import { settleDoubt } from '../domain/tickets/delivery.js';
import type { DeskTicket } from '../domain/tickets/desk-ticket.js';
import { settingsOfShop } from '../settings/settings.js';
import type { Db } from '../store/db.js';
import {
  confirmTicket,
  holdBack,
  type Lease,
  markNotOnDesk,
  markSending,
  markUnanswered,
  noteError,
  releaseLease,
  type TicketKey,
  takeDueLookUps,
  takeLease,
} from '../store/deliveries.js';
import { noLongerBlocked } from '../store/investigations.js';
import { setOutcome } from '../store/outcomes.js';
import type { Dependencies } from './dependencies.js';

// One ticket's way to its desk: lease it, look it up, ask whether it is still wanted, send it, record the reply.

/** A lease outlasts its work by this much, so that the work has stopped before another sender starts. */
const LEASE_MARGIN_MS = 3000;
/** A look-up may take several requests. */
export const REQUESTS_A_LOOK_UP = 4;

/** The investigation that wants a ticket, and what it would send. */
export interface Wish {
  workflow_id: string;
  body: DeskTicket;
  /** Why the order is no longer overdue, if it is not. It is asked just before each send. */
  findChange: () => Promise<Change | undefined>;
}

interface Attempt extends Pick<DeskSettings, 'kind' | 'timeout' | 'settle_after'> {
  db: Db;
  desk: Desk;
  lease: Lease;
  signal: AbortSignal;
}

/** `later`: another try may settle it. `done`: it has its outcome, or only a person can settle it. */
type Progress = 'later' | 'done';

async function send(
  attempt: Attempt,
  workflow_id: string,
  body: DeskTicket,
  isFirst: boolean,
): Promise<Progress> {
  const { db, desk, kind, lease, timeout, signal } = attempt;
  const inTime = AbortSignal.any([signal, AbortSignal.timeout(timeout + LEASE_MARGIN_MS / 3)]);
  const request = { workflow_id, desk: kind, body };
  if (!(await markSending(db, lease, timeout + LEASE_MARGIN_MS, request, isFirst))) return 'later';
  const delivery = await desk.send(body, inTime);
  if (delivery.state === 'confirmed') return confirmTicket(db, lease, kind, delivery).then(() => 'done');
  if (delivery.state === 'unknown') {
    await markUnanswered(db, lease, { code: 'desk_away', because: delivery.reason });
    if (delivery.retry_after_ms) await holdBack(db, lease.shop_id, delivery.retry_after_ms);
    return 'later';
  }
  // A refused repeat says nothing about the send before it, which stays in doubt.
  await (isFirst ? markNotOnDesk(db, lease) : markUnanswered(db, lease, reasonOf(delivery.error)));
  throw delivery.error;
}

async function advance(attempt: Attempt, wish: Wish | undefined): Promise<Progress> {
  const { db, desk, kind, lease, timeout, settle_after, signal } = attempt;
  const note = (reason: Reason): Promise<void> => noteError(db, lease.shop_id, [lease.order_id], reason);
  const sentBefore = lease.delivery === 'unknown' ? lease.body : null;
  const body = sentBefore ?? wish?.body;
  if (!body) return 'done';
  if (sentBefore && lease.desk !== kind)
    return note({ code: 'other_desk', desk: lease.desk }).then(() => 'done');

  // Also before a first send, because a restored database has forgotten what it sent.
  const inTime = AbortSignal.any([signal, AbortSignal.timeout(REQUESTS_A_LOOK_UP * timeout)]);
  const found = await desk.lookUp?.(body, inTime);
  if (found) return confirmTicket(db, lease, kind, found).then(() => 'done');

  const change = await wish?.findChange();
  if (sentBefore) {
    const lookedUp = desk.lookUp !== undefined;
    const { dropsRepeatsForMs } = desk;
    const step = settleDoubt({
      ...lease,
      dropsRepeatsForMs,
      settleAfterMs: settle_after,
      lookedUp,
      wanted: !!wish && !change,
    });
    if (step === 'send_again' && wish) return send(attempt, wish.workflow_id, sentBefore, false);
    if (step === 'ask_a_person') return 'done';
    if (step === 'wait') return note({ code: 'settling' }).then(() => 'later');
    if (!(await markNotOnDesk(db, lease))) return 'later';
  }
  if (wish && !change) return send(attempt, wish.workflow_id, wish.body, true);
  if (wish && change) await setOutcome(db, wish.workflow_id, lease.order_id, 'skipped_changed', change);
  return 'done';
}

/**
 * Takes one ticket a step further, if no other sender has it. With no `wish` it only looks the ticket up.
 * What goes wrong is noted on the ticket. Only bad credentials are also thrown, since they stop every ticket.
 */
export async function deliver(
  { db, settings, deskOf }: Dependencies,
  key: TicketKey,
  wish: Wish | undefined,
  signal: AbortSignal,
): Promise<Progress> {
  const { shop_id, order_id } = key;
  const deskSettings = settingsOfShop(settings, shop_id).desk;
  const lease = await takeLease(db, key, REQUESTS_A_LOOK_UP * deskSettings.timeout + LEASE_MARGIN_MS);
  if (!lease) return 'later';
  try {
    return await advance({ ...deskSettings, db, desk: deskOf(shop_id), lease, signal }, wish);
  } catch (error) {
    if (!(error instanceof ShipwatchError)) throw error;
    const reason = reasonOf(error);
    await noteError(
      db,
      shop_id,
      [order_id],
      error.retryable ? { code: 'desk_away', because: reason } : reason,
    );
    if (typeof error.extra.retry_after_ms === 'number')
      await holdBack(db, shop_id, error.extra.retry_after_ms);
    if (error.code === 'BAD_CREDENTIALS') throw error;
    return error.retryable ? 'later' : 'done';
  } finally {
    await releaseLease(db, lease);
  }
}

/** A worker's chore: looks for the tickets that were left in doubt, and finishes investigations that no longer wait for one. */
export async function followUpDoubts(dependencies: Dependencies, signal: AbortSignal): Promise<void> {
  const { db, temporal } = dependencies;
  for (const key of await takeDueLookUps(db)) {
    signal.throwIfAborted();
    await deliver(dependencies, key, undefined, signal).catch((error: unknown) => {
      if (!(error instanceof ShipwatchError)) throw error;
    });
  }
  for (const { workflow_id } of await noLongerBlocked(db))
    await temporal.workflow.getHandle(workflow_id).signal('resume');
}
