import type { Delivery } from '../../desks/desk.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import type { Reason } from '../../domain/common/reasons.js';
import { reasonOf } from '../../domain/common/reasons.js';
import { settleDoubt } from '../../domain/proposals/doubt.js';
import type { DeskRef } from '../../domain/tickets/desk-ticket.js';
import type { Db } from '../../store/db.js';
import type { ItemKey, Lease } from '../../store/proposals/outbox.js';
import {
  holdBack,
  markNotArrived,
  markSending,
  markUnanswered,
  noteError,
  releaseLease,
  takeLease,
} from '../../store/proposals/outbox.js';
import { setOutcome } from '../../store/proposals/outcomes.js';

// One item's way out: lease it, look it up, ask whether it is still wanted, send it, record the reply.

/** A lease outlasts its work by this much, so that the work has stopped before another sender starts. */
const LEASE_MARGIN_MS = 3000;

/** A look-up may take several requests. */
export const REQUESTS_A_LOOK_UP = 4;

/** Where one item goes: a desk, or a mail server. */
export interface Channel<Body> {
  name: string;
  /** Tells it from another of the same name. */
  destination?: string;
  timeout: number;
  /** How long a request that timed out may still land. */
  settle_after: number;
  /** For how long after the first send the other side itself drops a repeat. */
  dropsRepeatsForMs: number;
  /** What to tell people while it does not answer. */
  away: 'desk_away' | 'mail_away';
  send: (body: Body, signal: AbortSignal) => Promise<Delivery>;
  lookUp?: (body: Body, signal: AbortSignal) => Promise<DeskRef | null>;
  confirm: (found: DeskRef) => Promise<void>;
}

/** The proposal that wants an item sent. */
export interface Wish<Body> {
  workflow_id: string;
  body: Body;
  /** Why it is no longer needed, if it is not. It is asked just before each send. */
  findChange: () => Promise<Reason | undefined>;
}

interface Attempt<Body> {
  db: Db;
  channel: Channel<Body>;
  lease: Lease<Body>;
  signal: AbortSignal;
}

/** `later`: another try may settle it. `done`: it has its outcome, or only a person can settle it. */
export type Progress = 'later' | 'done';

async function send<Body>(
  attempt: Attempt<Body>,
  workflow_id: string,
  body: Body,
  isFirst: boolean,
): Promise<Progress> {
  const { db, channel, lease, signal } = attempt;
  const { timeout } = channel;
  const inTime = AbortSignal.any([signal, AbortSignal.timeout(timeout + LEASE_MARGIN_MS / 3)]);
  const request = { workflow_id, channel: channel.name, destination: channel.destination ?? null, body };
  if (!(await markSending(db, lease, timeout + LEASE_MARGIN_MS, request, isFirst))) return 'later';

  const delivery = await channel.send(body, inTime);
  if (delivery.state === 'confirmed') return channel.confirm(delivery).then(() => 'done');
  if (delivery.state === 'unknown') {
    await markUnanswered(db, lease, { code: channel.away, because: delivery.reason });
    if (delivery.retry_after_ms) await holdBack(db, lease, delivery.retry_after_ms);
    return 'later';
  }
  // A refused repeat says nothing about the send before it, which stays in doubt.
  await (isFirst ? markNotArrived(db, lease) : markUnanswered(db, lease, reasonOf(delivery.error)));
  throw delivery.error;
}

async function advance<Body>(attempt: Attempt<Body>, wish: Wish<Body> | undefined): Promise<Progress> {
  const { db, channel, lease, signal } = attempt;
  const note = (reason: Reason): Promise<void> => noteError(db, lease, reason);
  const isInDoubt = lease.state === 'unknown';
  const body = isInDoubt ? lease.body : wish?.body;
  if (!body) return 'done';
  if (isInDoubt && lease.channel !== channel.name)
    return note({ code: 'other_desk', desk: lease.channel }).then(() => 'done');
  if (isInDoubt && lease.destination && lease.destination !== channel.destination)
    return note({ code: 'other_desk', desk: lease.destination }).then(() => 'done');

  // Also before a first send, because a restored database has forgotten what it sent.
  const inTime = AbortSignal.any([signal, AbortSignal.timeout(REQUESTS_A_LOOK_UP * channel.timeout)]);
  const found = await channel.lookUp?.(body, inTime);
  if (found) return channel.confirm(found).then(() => 'done');

  const change = await wish?.findChange();
  if (isInDoubt) {
    const step = settleDoubt({
      ...lease,
      dropsRepeatsForMs: channel.dropsRepeatsForMs,
      settleAfterMs: channel.settle_after,
      lookedUp: channel.lookUp !== undefined,
      wanted: !!wish && !change,
    });
    if (step === 'send_again' && wish) return send(attempt, wish.workflow_id, body, false);
    if (step === 'ask_a_person' && change) await note({ code: 'doubt_outlived', because: change });
    if (step === 'ask_a_person') return 'done';
    if (step === 'wait') return note({ code: 'settling' }).then(() => 'later');
    if (!(await markNotArrived(db, lease))) return 'later';
  }
  if (wish && !change) return send(attempt, wish.workflow_id, wish.body, true);
  if (wish && change) await setOutcome(db, wish.workflow_id, lease.item_id, 'skipped_changed', change);
  return 'done';
}

/**
 * Takes one item a step further, if no other sender has it. With no `wish` it only looks the item up.
 * What goes wrong is noted on the item. Only bad credentials are also thrown, since they stop every item.
 */
export async function sendItem<Body>(
  db: Db,
  channel: Channel<Body>,
  key: ItemKey,
  wish: Wish<Body> | undefined,
  signal: AbortSignal,
): Promise<Progress> {
  const lease = await takeLease<Body>(db, key, REQUESTS_A_LOOK_UP * channel.timeout + LEASE_MARGIN_MS);
  if (!lease) return 'later';
  try {
    return await advance({ db, channel, lease, signal }, wish);
  } catch (error) {
    if (!(error instanceof ShipwatchError)) throw error;
    const reason = reasonOf(error);
    await noteError(db, key, error.retryable ? { code: channel.away, because: reason } : reason);
    if (typeof error.extra.retry_after_ms === 'number') await holdBack(db, key, error.extra.retry_after_ms);
    if (error.code === 'BAD_CREDENTIALS') throw error;
    return error.retryable ? 'later' : 'done';
  } finally {
    await releaseLease(db, lease);
  }
}
