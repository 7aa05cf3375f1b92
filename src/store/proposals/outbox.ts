// The outbox sends a keyed item at most once, and knows which are in doubt. All times are the database's.
import { randomUUID } from 'node:crypto';
import type { RawBuilder, UpdateObject } from 'kysely';
import { sql } from 'kysely';
import type { Reason } from '../../domain/common/reasons.js';
import type { DeliveryState } from '../../domain/proposals/doubt.js';
import type { ProposalKind } from '../../domain/proposals/gate.js';
import type { Db } from '../db.js';
import { anyOf, countAll } from '../db.js';
import type { Tables } from '../tables.js';
import { confirmedOutcome, setOutcome } from './outcomes.js';

export interface ItemKey {
  shop_id: string;
  kind: ProposalKind;
  item_id: string;
}

/** The right to work on one item until a deadline, with the item as it stood. */
export interface Lease<Body = unknown> extends ItemKey {
  lease_id: string;
  workflow_id: string;
  channel: string;
  destination: string | null;
  state: DeliveryState;
  body: Body | null;
  ageMs: number;
  quietMs: number;
}

const fromNow = (ms: number): RawBuilder<Date> => sql`now() + make_interval(secs => ${ms / 1000})`;

const msSince = (column: string): RawBuilder<number> =>
  sql`coalesce(extract(epoch from now() - ${sql.ref(column)}) * 1000, 0)::float8`;

function unconfirmed(db: Db, { shop_id, kind, item_id }: ItemKey) {
  return db
    .updateTable('outbox')
    .where((row) => row.and({ shop_id, kind, item_id }))
    .where('state', '<>', 'confirmed');
}

/** Undefined if the item is confirmed, another sender holds it, or the other side has asked us to wait. */
export function takeLease<Body>(
  db: Db,
  key: ItemKey,
  forMs: number,
  { byPerson = false } = {},
): Promise<Lease<Body> | undefined> {
  const freeAt = byPerson ? sql`lease_until` : sql`greatest(lease_until, not_before)`;
  return unconfirmed(db, key)
    .set({ lease_id: randomUUID(), lease_until: fromNow(forMs) })
    .where(sql<boolean>`coalesce(${freeAt} <= now(), true)`)
    .returning([
      'shop_id',
      'kind',
      'item_id',
      'lease_id',
      'workflow_id',
      'channel',
      'destination',
      'state',
      'body',
    ])
    .returning([msSince('first_sent_at').as('ageMs'), msSince('quiet_since').as('quietMs')])
    .$castTo<Lease<Body>>()
    .executeTakeFirst();
}

/** False, with nothing changed, if the lease has passed to another sender. */
async function underLease(db: Db, lease: Lease, changes: UpdateObject<Tables, 'outbox'>): Promise<boolean> {
  const held = unconfirmed(db, lease).where('lease_id', '=', lease.lease_id);
  return (await held.set(changes).executeTakeFirstOrThrow()).numUpdatedRows > 0n;
}

export async function releaseLease(db: Db, lease: Lease): Promise<void> {
  await underLease(db, lease, { lease_id: null, lease_until: null });
}

export async function noteError(db: Db, key: ItemKey, last_reason: Reason): Promise<void> {
  await unconfirmed(db, key).set({ last_reason }).execute();
}

/** What holds one of these items up, and until when the other side has asked us to wait. */
export function findTrouble(
  db: Db,
  { shop_id, kind }: Omit<ItemKey, 'item_id'>,
  itemIds: string[],
): Promise<Pick<Tables['outbox'], 'not_before' | 'last_reason'> | undefined> {
  const held = db
    .selectFrom('outbox')
    .where((row) => row.and({ shop_id, kind }))
    .where('item_id', '=', anyOf(itemIds));
  return held.select(['not_before', 'last_reason']).where('last_reason', 'is not', null).executeTakeFirst();
}

/** Locks the row, so that the answer holds to the end of the transaction. */
async function isSending(tx: Db, workflowId: string): Promise<boolean> {
  const row = tx.selectFrom('proposals').select('status').where('workflow_id', '=', workflowId).forShare();
  return (await row.executeTakeFirst())?.status === 'ticketing';
}

/**
 * Commits `unknown` before the request leaves, so that a kill at any later point leaves the item in doubt. A first
 * send also freezes the body. Gives whether the request may go: the proposal must still be sending, because a sender
 * can run on for a while after Temporal has given up on it.
 */
export function markSending(
  db: Db,
  lease: Lease,
  forMs: number,
  {
    workflow_id,
    channel,
    destination,
    body,
  }: Pick<Lease, 'workflow_id' | 'channel' | 'destination' | 'body'>,
  isFirst: boolean,
): Promise<boolean> {
  return db.transaction().execute(async (tx) => {
    if (!(await isSending(tx, workflow_id))) return false;
    const [now, until] = [fromNow(0), fromNow(forMs)];
    const first = isFirst && {
      workflow_id,
      channel,
      destination,
      body: JSON.stringify(body),
      first_sent_at: now,
    };
    const sending = { lease_until: until, quiet_since: until, look_at: now };
    const held = await underLease(tx, lease, { ...first, ...sending, state: 'unknown' });
    if (held) await setOutcome(tx, workflow_id, lease.item_id, 'unknown', null);
    return held;
  });
}

export async function markUnanswered(db: Db, lease: Lease, cause: Reason): Promise<void> {
  await underLease(db, lease, { quiet_since: fromNow(0), last_reason: cause });
}

const ofThisItem = ({ shop_id, kind, item_id }: ItemKey): RawBuilder<boolean> => sql`
  outcomes.item_id = ${item_id} and proposals.workflow_id = outcomes.workflow_id
  and proposals.shop_id = ${shop_id} and proposals.kind = ${kind}`;

/** A proposal that is sending will try again. For any other, the item has failed. */
export function markNotArrived(db: Db, lease: Lease): Promise<boolean> {
  return db.transaction().execute(async (tx) => {
    if (!(await underLease(tx, lease, { state: 'pending', first_sent_at: null }))) return false;
    const inDoubt = sql`${ofThisItem(lease)} and outcome = 'unknown'`;
    await sql`delete from outcomes using proposals where ${inDoubt} and status = 'ticketing'`.execute(tx);
    await sql`
      update outcomes set outcome = 'failed', reason = '{"code": "not_on_desk"}' from proposals where ${inDoubt}
    `.execute(tx);
    return true;
  });
}

/**
 * Needs no lease, since the item has arrived whoever learns of it. Settles every proposal that waited for it.
 * `recordArrival` stores what follows, in the same transaction, and only the first time.
 */
export async function confirmItem(
  db: Db,
  key: ItemKey,
  channel: string,
  recordArrival: (tx: Db) => Promise<void>,
): Promise<void> {
  const settled = await db.transaction().execute(async (tx) => {
    const { numUpdatedRows } = await unconfirmed(tx, key)
      .set({ channel, state: 'confirmed', body: null, lease_id: null, lease_until: null, last_reason: null })
      .executeTakeFirstOrThrow();
    if (numUpdatedRows > 0n) await recordArrival(tx);
    const { rows } = await sql<{ workflow_id: string }>`
      update outcomes set outcome = ${confirmedOutcome(sql.ref('outcomes.workflow_id'))}, reason = null
      from proposals, outbox
      where ${ofThisItem(key)} and outcome in ('unknown', 'failed', 'to_copy')
        and outbox.shop_id = ${key.shop_id} and outbox.kind = ${key.kind} and outbox.item_id = ${key.item_id}
      returning outcomes.workflow_id
    `.execute(tx);
    return rows.map(({ workflow_id }) => workflow_id);
  });
  // After the commit, so that of two items confirmed at once, the later one sees the other.
  await sql`
    update proposals set reason = null
    where workflow_id = any(${settled}) and status in ('blocked', 'cancelled', 'expired') and not exists (
      select from outcomes where outcomes.workflow_id = proposals.workflow_id and outcome in ('unknown', 'failed'))
  `.execute(db);
}

/** `Retry-After` speaks for the whole service, so it holds back all of the shop's items of that kind. */
export async function holdBack(db: Db, { shop_id, kind }: ItemKey, forMs: number): Promise<void> {
  await sql`
    update outbox set not_before = greatest(not_before, ${fromNow(forMs)})
    where (shop_id, kind, item_id) in (
      select shop_id, kind, item_id from outbox where shop_id = ${shop_id} and kind = ${kind} and state <> 'confirmed'
      order by item_id for update)
  `.execute(db);
}

/** For a database that may have forgotten what it sent, where the other side cannot be asked. */
export async function doubtPending(db: Db, workflowId: string): Promise<void> {
  await sql`
    update outbox set state = 'unknown', last_reason = '{"code": "maybe_sent"}'
    where workflow_id = ${workflowId} and state = 'pending'
      and item_id not in (select item_id from outcomes where workflow_id = ${workflowId} and outcome <> 'failed')
  `.execute(db);
}

/**
 * Takes the items in doubt that no running proposal is settling, and that are due for a look-up. The next is put off
 * by half of the time since the send, up to an hour. After a day only a person settles the item.
 */
export async function takeDueLookUps(db: Db, kind: ProposalKind): Promise<ItemKey[]> {
  const { rows } = await sql<ItemKey>`
    update outbox set look_at = case when quiet_since > now() - interval '1 day'
      then now() + least((now() - quiet_since) / 2, interval '1 hour') end
    where (shop_id, kind, item_id) in (
      select outbox.shop_id, outbox.kind, item_id from outbox join proposals using (workflow_id)
      where outbox.kind = ${kind} and state = 'unknown' and look_at <= now() and status <> 'ticketing'
      order by look_at limit 20 for update of outbox skip locked)
    returning shop_id, kind, item_id
  `.execute(db);
  return rows;
}

export async function isPending(db: Db, { shop_id, kind, item_id }: ItemKey): Promise<boolean> {
  const row = db
    .selectFrom('outbox')
    .select('state')
    .where((row) => row.and({ shop_id, kind, item_id }));
  return (await row.executeTakeFirst())?.state === 'pending';
}

export function countInDoubt(db: Db, kind: ProposalKind): Promise<{ shop_id: string; count: number }[]> {
  return db
    .selectFrom('outbox')
    .select(['shop_id', countAll.as('count')])
    .where((row) => row.and({ kind, state: 'unknown' }))
    .groupBy('shop_id')
    .execute();
}
