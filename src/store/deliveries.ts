import { randomUUID } from 'node:crypto';
import { type RawBuilder, sql, type UpdateObject } from 'kysely';
import type { DeliveryState } from '../domain/tickets/delivery.js';
import type { DeskTicket } from '../domain/tickets/desk-ticket.js';
import { countAll, type Db } from './db.js';
import { confirmedOutcomeFor, setOutcome } from './outcomes.js';
import type { Tables } from './tables.js';

export interface TicketKey {
  shop_id: string;
  order_id: string;
}

/** The right to work on one ticket until a deadline, with the ticket as it stood. All times are the database's. */
export interface Lease extends TicketKey {
  lease_id: string;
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
): Promise<Lease | undefined> {
  return db
    .updateTable('tickets')
    .set({ lease_id: randomUUID(), lease_until: fromNow(forMs) })
    .where((where) => where.and({ shop_id, order_id }))
    .where('delivery', '<>', 'confirmed')
    .where(sql<boolean>`coalesce(greatest(lease_until, not_before) <= now(), true)`)
    .returning(['shop_id', 'order_id', 'lease_id', 'desk', 'delivery', 'body'])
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

export async function noteError(db: Db, lease: Lease, error: string): Promise<void> {
  await underLease(db, lease, { last_error: error });
}

export interface FirstSend {
  workflow_id: string;
  desk: string;
  body: DeskTicket;
}

/** If so, it stays so to the end of the transaction. */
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
 * Committed before the request leaves, so that a kill at any later point leaves `unknown`. A first send also
 * freezes the body, and needs its investigation to be ticketing: a sender that Temporal has given up on runs
 * for a while yet. Gives whether the request may go.
 */
export function markSending(db: Db, lease: Lease, forMs: number, first?: FirstSend): Promise<boolean> {
  return db.transaction().execute(async (tx) => {
    if (first && !(await isTicketing(tx, first.workflow_id))) return false;
    const frozen = first && {
      ...first,
      approver: first.body.approver,
      body: JSON.stringify(first.body),
      first_sent_at: fromNow(0),
      created_at: fromNow(0),
    };
    const until = fromNow(forMs);
    const held = await underLease(tx, lease, {
      ...frozen,
      delivery: 'unknown',
      lease_until: until,
      quiet_since: until,
    });
    if (held && first) await setOutcome(tx, first.workflow_id, lease.order_id, 'unknown', null);
    return held;
  });
}

export async function markUnanswered(db: Db, lease: Lease, cause: string): Promise<void> {
  await underLease(db, lease, { quiet_since: fromNow(0), last_error: cause });
}

const ofThisOrder = ({ shop_id, order_id }: TicketKey): RawBuilder<boolean> =>
  sql`outcomes.order_id = ${order_id} and investigations.workflow_id = outcomes.workflow_id and investigations.shop_id = ${shop_id}`;

/** The desk is known not to have it. An investigation under way tries again; for the others it has failed. */
export function markNotMade(db: Db, lease: Lease): Promise<boolean> {
  return db.transaction().execute(async (tx) => {
    if (!(await underLease(tx, lease, { delivery: 'pending', first_sent_at: null }))) return false;
    const inDoubt = sql`${ofThisOrder(lease)} and outcome = 'unknown'`;
    await sql`delete from outcomes using investigations where ${inDoubt} and status = 'ticketing'`.execute(
      tx,
    );
    await sql`update outcomes set outcome = 'failed', detail = 'The desk is known not to have it.' from investigations where ${inDoubt}`.execute(
      tx,
    );
    return true;
  });
}

/** Needs no lease, as the desk's word is true whoever hears it. Settles every investigation that was left in doubt. */
export function confirm(
  db: Db,
  key: TicketKey,
  desk: string,
  found: { external_id: string | null; url: string | null },
): Promise<void> {
  const { shop_id, order_id } = key;
  return db.transaction().execute(async (tx) => {
    await tx
      .updateTable('tickets')
      .set({
        external_id: found.external_id,
        url: found.url,
        desk,
        delivery: 'confirmed',
        lease_id: null,
        lease_until: null,
        last_error: null,
      })
      .where((where) => where.and({ shop_id, order_id }))
      .where('delivery', '<>', 'confirmed')
      .execute();
    await sql`
      update outcomes set outcome = ${confirmedOutcomeFor(sql.ref('outcomes.workflow_id'))}, detail = null
      from investigations, tickets
      where ${ofThisOrder(key)} and outcome in ('unknown', 'failed') and tickets.shop_id = ${shop_id} and tickets.order_id = ${order_id}
    `.execute(tx);
  });
}

/** `Retry-After` speaks for the whole desk, so it holds back all of the shop's tickets. */
export async function holdBack(db: Db, shopId: string, forMs: number): Promise<void> {
  await sql`
    update tickets set not_before = greatest(not_before, ${fromNow(forMs)}) where (shop_id, order_id) in (
      select shop_id, order_id from tickets where shop_id = ${shopId} and delivery <> 'confirmed' order by order_id for update
    )
  `.execute(db);
}

/** Tickets in doubt that no running investigation is settling. A random few, so that none is starved. */
export function abandonedTickets(db: Db, limit: number): Promise<TicketKey[]> {
  return db
    .selectFrom('tickets')
    .innerJoin('investigations', 'investigations.workflow_id', 'tickets.workflow_id')
    .select(['tickets.shop_id', 'order_id'])
    .where('delivery', '=', 'unknown')
    .where('status', '<>', 'ticketing')
    .orderBy(sql`random()`)
    .limit(limit)
    .execute();
}

/** For a refusal that a retry would not mend. A ticket that is in doubt stays so. */
export async function failPending(
  db: Db,
  { shop_id, order_id }: TicketKey,
  workflowId: string,
): Promise<void> {
  const ticket = await db
    .selectFrom('tickets')
    .select(['delivery', 'last_error'])
    .where((where) => where.and({ shop_id, order_id }))
    .executeTakeFirst();
  if (ticket?.delivery === 'pending') await setOutcome(db, workflowId, order_id, 'failed', ticket.last_error);
}

export function countInDoubt(db: Db): Promise<{ shop_id: string; count: number }[]> {
  return db
    .selectFrom('tickets')
    .select(['shop_id', countAll.as('count')])
    .where('delivery', '=', 'unknown')
    .groupBy('shop_id')
    .execute();
}
