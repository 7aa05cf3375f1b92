// One ticket's way to its desk: lease, look up, re-read the order, send, record.
import type { Delivery, Desk } from '../desks/desk.js';
import type { DeskSettings } from '../desks/settings.js';
import { ShipwatchError } from '../domain/common/errors.js';
import { settleDoubt } from '../domain/tickets/delivery.js';
import type { DeskTicket } from '../domain/tickets/desk-ticket.js';
import { settingsOfShop } from '../settings/settings.js';
import type { Db } from '../store/db.js';
import {
  confirm,
  type FirstSend,
  holdBack,
  type Lease,
  markNotMade,
  markSending,
  markUnanswered,
  noteError,
  releaseLease,
  type TicketKey,
  takeLease,
} from '../store/deliveries.js';
import { setOutcome } from '../store/outcomes.js';
import type { Dependencies } from './dependencies.js';
import { changeOfOrder } from './reread.js';

/** A lease outlasts its work by this much, so that the work has stopped before another sender starts. */
const LEASE_MARGIN_MS = 3000;

/** A look-up may take several requests. */
const REQUESTS_A_LOOK = 4;

/** The investigation that wants a ticket, and what it would send. */
export interface Wish {
  workflow_id: string;
  body: DeskTicket;
}

interface Attempt extends Pick<DeskSettings, 'kind' | 'timeout' | 'settle_after'> {
  db: Db;
  desk: Desk;
  lease: Lease;
  signal: AbortSignal;
}

async function record({ db, lease, kind }: Attempt, delivery: Delivery, isFirst: boolean): Promise<void> {
  if (delivery.state === 'made') return confirm(db, lease, kind, delivery);
  if (delivery.state === 'unknown') {
    await markUnanswered(db, lease, delivery.cause);
    if (delivery.retry_after_ms) await holdBack(db, lease.shop_id, delivery.retry_after_ms);
    return;
  }
  // A refused repeat says nothing about the send before it, which stays in doubt.
  if (!isFirst) await markUnanswered(db, lease, delivery.error.message);
  else await markNotMade(db, lease);
  throw delivery.error;
}

async function send(attempt: Attempt, body: DeskTicket, first?: FirstSend): Promise<void> {
  const { db, desk, lease, timeout, signal } = attempt;
  const inTime = AbortSignal.any([signal, AbortSignal.timeout(timeout + LEASE_MARGIN_MS / 3)]);
  if (!(await markSending(db, lease, timeout + LEASE_MARGIN_MS, first))) return;
  await record(attempt, await desk.send(body, inTime), first !== undefined);
}

/** Gives true once the desk is known not to have the ticket. */
async function resolveDoubt(attempt: Attempt, body: DeskTicket, wanted: boolean): Promise<boolean> {
  const { db, desk, lease, settle_after } = attempt;
  const { dropsRepeatsForMs } = desk;
  const step = settleDoubt({
    ...lease,
    dropsRepeatsForMs,
    settleAfterMs: settle_after,
    lookedUp: desk.lookUp !== undefined,
    wanted,
  });
  if (step === 'send_again') await send(attempt, body);
  return step === 'not_made' && markNotMade(db, lease);
}

async function advance(dependencies: Dependencies, attempt: Attempt, wish: Wish | undefined): Promise<void> {
  const { db, desk, kind, lease, timeout, signal } = attempt;
  const sentBefore = lease.delivery === 'unknown' ? lease.body : null;
  const body = sentBefore ?? wish?.body;
  if (!body) return;
  if (sentBefore && lease.desk !== kind) {
    return noteError(
      db,
      lease,
      `It was sent to ${lease.desk}, which is no longer the shop's desk. Set that desk again to settle it.`,
    );
  }
  const inTime = AbortSignal.any([signal, AbortSignal.timeout(REQUESTS_A_LOOK * timeout)]);
  // Also before a first send, because a restored database has forgotten what it sent.
  const found = await desk.lookUp?.(body, inTime);
  if (found) return confirm(db, lease, kind, found);
  if (sentBefore && !(await resolveDoubt(attempt, sentBefore, wish !== undefined))) return;
  if (!wish) return;

  const change = await changeOfOrder(dependencies, lease, inTime);
  if (change) return setOutcome(db, wish.workflow_id, lease.order_id, 'skipped_changed', `now ${change}`);
  await send(attempt, wish.body, { ...wish, desk: kind });
}

/**
 * Takes one ticket a step further, if no other sender has it. With no `wish` it only settles a doubt.
 * It throws what the desk or the shop refused with, after noting that on the ticket.
 */
export async function deliver(
  dependencies: Dependencies,
  key: TicketKey,
  wish: Wish | undefined,
  signal: AbortSignal,
): Promise<void> {
  const { db, settings, deskOf } = dependencies;
  const deskSettings = settingsOfShop(settings, key.shop_id).desk;
  const lease = await takeLease(db, key, REQUESTS_A_LOOK * deskSettings.timeout + LEASE_MARGIN_MS);
  if (!lease) return;
  try {
    await advance(dependencies, { ...deskSettings, db, desk: deskOf(key.shop_id), lease, signal }, wish);
  } catch (thrown) {
    const timedOut =
      thrown instanceof Error && ['TimeoutError', 'AbortError'].includes(thrown.name) && !signal.aborted;
    const error = timedOut
      ? new ShipwatchError('UNAVAILABLE', 'The desk or the shop did not answer in time.')
      : thrown;
    if (!(error instanceof ShipwatchError)) throw error;
    await noteError(db, lease, `${error.code}: ${error.message}`);
    if (typeof error.extra.retry_after_ms === 'number')
      await holdBack(db, key.shop_id, error.extra.retry_after_ms);
    throw error;
  } finally {
    await releaseLease(db, lease);
  }
}
