import { randomUUID } from 'node:crypto';
import { type RawBuilder, sql, type UpdateObject } from 'kysely';
import type { Reason } from '../domain/common/reasons.js';
import type { DeliveryState } from '../domain/tickets/delivery.js';
import type { DeskTicket } from '../domain/tickets/desk-ticket.js';
import { anyOf, countAll, type Db } from './db.js';
import { confirmedOutcomeFor, setOutcome } from './outcomes.js';
import type { Tables } from './tables.js';

export interface TicketKey {
  shop_id: string;
  order_id: string;
}

/** The right to work on one ticket until a deadline, with the ticket as it stood. All times are the database's. */
export interface Lease extends TicketKey {
  lease_id: string;
  workflow_id: string;
  desk: string;
  delivery: DeliveryState;
  body: DeskTicket | null;
  ageMs: number;
  quietMs: number;
}

const fromNow = (ms: number): RawBuilder<Date> => sql`now() + make_interval(secs => ${ms / 1000})`;
const msSince = (column: string): RawBuilder<number> =>
  sql`coalesce(extract(epoch from now() - ${sql.ref(column)}) * 1000, 0)::float8`;

/** Undefined if the ticket is confirmed, another sender holds it, or the desk has asked us to wait. */
export function takeLease(
  db: Db,
  { shop_id, order_id }: TicketKey,
  forMs: number,
  { byPerson = false } = {},
): Promise<Lease | undefined> {
  const freeAt = byPerson ? sql`lease_until` : sql`greatest(lease_until, not_before)`;
  return db
    .updateTable('tickets')
    .set({ lease_id: randomUUID(), lease_until: fromNow(forMs) })
    .where((where) => where.and({ shop_id, order_id }))
    .where('delivery', '<>', 'confirmed')
    .where(sql<boolean>`coalesce(${freeAt} <= now(), true)`)
    .returning(['shop_id', 'order_id', 'lease_id', 'workflow_id', 'desk', 'delivery', 'body'])
    .returning([msSince('first_sent_at').as('ageMs'), msSince('quiet_since').as('quietMs')])
    .$narrowType<{ lease_id: string }>()
    .executeTakeFirst();
}

/** False, with nothing changed, if the lease has passed to another sender. */
async function underLease(
  db: Db,
  { shop_id, order_id, lease_id }: Lease,
  changes: UpdateObject<Tables, 'tickets'>,
): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable('tickets')
    .set(changes)
    .where((where) => where.and({ shop_id, order_id, lease_id }))
    .where('delivery', '<>', 'confirmed')
    .executeTakeFirstOrThrow();
  return numUpdatedRows > 0n;
}

export async function releaseLease(db: Db, lease: Lease): Promise<void> {
  await underLease(db, lease, { lease_id: null, lease_until: null });
}

export async function noteError(
  db: Db,
  shopId: string,
  orderIds: string[],
  last_reason: Reason,
): Promise<void> {
  for (const order_id of orderIds) {
    const ticket = db.updateTable('tickets').where((where) => where.and({ shop_id: shopId, order_id }));
    await ticket.set({ last_reason }).where('delivery', '<>', 'confirmed').execute();
  }
}

/** What holds one of these tickets up, and until when its desk has asked us to wait. */
export function findTrouble(
  db: Db,
  shopId: string,
  orderIds: string[],
): Promise<(Pick<Tables['tickets'], 'not_before'> & { last_reason: Reason | null }) | undefined> {
  const held = db.selectFrom('tickets').where('shop_id', '=', shopId).where('order_id', '=', anyOf(orderIds));
  return held.select(['not_before', 'last_reason']).where('last_reason', 'is not', null).executeTakeFirst();
}

/** A request for a ticket, on behalf of the investigation that wants it. */
export interface Send {
  workflow_id: string;
  desk: string;
  body: DeskTicket;
}

/** Locks the row, so that the answer holds to the end of the transaction. */
async function isTicketing(tx: Db, workflowId: string): Promise<boolean> {
  const row = await tx
    .selectFrom('investigations')
    .select('status')
    .where('workflow_id', '=', workflowId)
    .forShare()
    .executeTakeFirst();
  return row?.status === 'ticketing';
}

/**
 * Commits `unknown` before the request leaves, so that a kill at any later point leaves the ticket in doubt. A
 * first send also freezes the body. Gives whether the request may go: the investigation must still be ticketing,
 * because a sender can run on for a while after Temporal has given up on it.
 */
export function markSending(
  db: Db,
  lease: Lease,
  forMs: number,
  send: Send,
  isFirst: boolean,
): Promise<boolean> {
  return db.transaction().execute(async (tx) => {
    if (!(await isTicketing(tx, send.workflow_id))) return false;
    const [now, until] = [fromNow(0), fromNow(forMs)];
    const frozen = { ...send, approver: send.body.approver, body: JSON.stringify(send.body) };
    const first = isFirst && { ...frozen, first_sent_at: now, created_at: now };
    const sending = { lease_until: until, quiet_since: until, look_at: now };
    const held = await underLease(tx, lease, { ...first, ...sending, delivery: 'unknown' });
    if (held) await setOutcome(tx, send.workflow_id, lease.order_id, 'unknown', null);
    return held;
  });
}

export async function markUnanswered(db: Db, lease: Lease, cause: Reason): Promise<void> {
  await underLease(db, lease, { quiet_since: fromNow(0), last_reason: cause });
}

const ofThisOrder = ({ shop_id, order_id }: TicketKey): RawBuilder<boolean> =>
  sql`outcomes.order_id = ${order_id} and investigations.workflow_id = outcomes.workflow_id and investigations.shop_id = ${shop_id}`;

/** An investigation that is ticketing will try again. For any other, the ticket has failed. */
export function markNotOnDesk(db: Db, lease: Lease): Promise<boolean> {
  return db.transaction().execute(async (tx) => {
    if (!(await underLease(tx, lease, { delivery: 'pending', first_sent_at: null }))) return false;
    const inDoubt = sql`${ofThisOrder(lease)} and outcome = 'unknown'`;
    await sql`delete from outcomes using investigations where ${inDoubt} and status = 'ticketing'`.execute(
      tx,
    );
    await sql`update outcomes set outcome = 'failed', reason = '{"code": "not_on_desk"}' from investigations where ${inDoubt}`.execute(
      tx,
    );
    return true;
  });
}

/** Needs no lease, since the desk has the ticket whoever learns of it. Settles every investigation that waited for it. */
export async function confirmTicket(
  db: Db,
  key: TicketKey,
  desk: string,
  found: { external_id: string | null; url: string | null },
): Promise<void> {
  const { shop_id, order_id } = key;
  const settled = await db.transaction().execute(async (tx) => {
    await tx
      .updateTable('tickets')
      .set({ external_id: found.external_id, url: found.url, desk, delivery: 'confirmed' })
      .set({ lease_id: null, lease_until: null, last_reason: null })
      .where((where) => where.and({ shop_id, order_id }))
      .where('delivery', '<>', 'confirmed')
      .execute();
    const { rows } = await sql<{ workflow_id: string }>`
      update outcomes set outcome = ${confirmedOutcomeFor(sql.ref('outcomes.workflow_id'))}, reason = null
      from investigations, tickets
      where ${ofThisOrder(key)} and outcome in ('unknown', 'failed') and tickets.shop_id = ${shop_id} and tickets.order_id = ${order_id}
      returning outcomes.workflow_id
    `.execute(tx);
    return rows.map(({ workflow_id }) => workflow_id);
  });
  // After the commit, so that of two tickets confirmed at once, the later one sees the other.
  await sql`
    update investigations set reason = null
    where workflow_id = any(${settled}) and status in ('blocked', 'cancelled') and not exists (
      select from outcomes where outcomes.workflow_id = investigations.workflow_id and outcome in ('unknown', 'failed')
    )
  `.execute(db);
}

/** `Retry-After` speaks for the whole desk, so it holds back all of the shop's tickets. */
export async function holdBack(db: Db, shopId: string, forMs: number): Promise<void> {
  await sql`
    update tickets set not_before = greatest(not_before, ${fromNow(forMs)}) where (shop_id, order_id) in (
      select shop_id, order_id from tickets where shop_id = ${shopId} and delivery <> 'confirmed' order by order_id for update
    )
  `.execute(db);
}

/**
 * Takes the tickets in doubt that no running investigation is settling, and that are due for a look-up. The next
 * is put off by half of the time since the send, up to an hour. After a day only a person settles the ticket.
 */
export async function takeDueLookUps(db: Db): Promise<TicketKey[]> {
  const { rows } = await sql<TicketKey>`
    update tickets set look_at = case when quiet_since > now() - interval '1 day'
      then now() + least((now() - quiet_since) / 2, interval '1 hour') end
    where (shop_id, order_id) in (
      select tickets.shop_id, order_id from tickets join investigations using (workflow_id)
      where delivery = 'unknown' and look_at <= now() and status <> 'ticketing'
      order by look_at limit 20 for update of tickets skip locked
    )
    returning shop_id, order_id
  `.execute(db);
  return rows;
}

export function countInDoubt(db: Db): Promise<{ shop_id: string; count: number }[]> {
  return db
    .selectFrom('tickets')
    .select(['shop_id', countAll.as('count')])
    .where('delivery', '=', 'unknown')
    .groupBy('shop_id')
    .execute();
}
