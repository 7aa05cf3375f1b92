// What people do with a ticket once it is open.

import { type Selectable, sql } from 'kysely';
import type { Shop } from '../domain/shops/shop.js';
import type { Cause } from '../domain/tickets/ticket.js';
import { SYSTEM } from './audit.js';
import type { Db } from './db.js';
import type { TicketKey } from './deliveries.js';
import { isOverdue } from './overdue.js';
import type { Tables } from './tables.js';
import type { StoredTicket } from './tickets.js';

export type TicketChange =
  | { kind: 'assigned'; owner: string | null }
  | { kind: 'noted'; note: string }
  | { kind: 'closed'; cause: Cause; note?: string }
  | { kind: 'reopened' };

/** What a change sets, and when it has anything to change. */
function effectOf(change: TicketChange) {
  switch (change.kind) {
    case 'assigned':
      return sql`owner = ${change.owner} where owner is distinct from ${change.owner}`;
    case 'noted':
      return sql`owner = owner where true`;
    case 'closed':
      return sql`closed_at = now(), cause = ${change.cause} where closed_at is null`;
    case 'reopened':
      return sql`closed_at = null, cause = null where closed_at is not null`;
  }
}

/** Changes the ticket and records that, in one statement. False, with nothing recorded, if it was so already. */
export async function changeTicket(
  db: Db,
  key: TicketKey,
  actor: string,
  change: TicketChange,
): Promise<boolean> {
  const { kind, owner, cause, note } = { owner: null, cause: null, note: null, ...change };
  const { rows } = await sql`
    with changed as (
      update tickets set ${effectOf(change)} and shop_id = ${key.shop_id} and order_id = ${key.order_id}
      returning shop_id, order_id
    )
    insert into ticket_events (shop_id, order_id, actor, kind, owner, cause, note)
    select shop_id, order_id, ${actor}, ${kind}, ${owner}, ${cause}, ${note ?? null} from changed returning id
  `.execute(db);
  return rows.length > 0;
}

export function eventsOf(
  db: Db,
  { shop_id, order_id }: TicketKey,
): Promise<Selectable<Tables['ticket_events']>[]> {
  return db
    .selectFrom('ticket_events')
    .selectAll()
    .where((row) => row.and({ shop_id, order_id }))
    .orderBy('id')
    .execute();
}

/** Marks each ticket of an investigation whose order is still overdue, once. Gives all of its marked tickets. */
export async function raiseLateTickets(db: Db, shop: Shop, workflowId: string): Promise<StoredTicket[]> {
  const isOwn = sql<boolean>`tickets.shop_id = ${shop.id} and workflow_id = ${workflowId} and delivery = 'confirmed'`;
  const isLate = isOverdue(shop, { paid_from: null, paid_to: null, as_of: new Date() });
  await sql`
    with raised as (
      update tickets set raised_at = now()
      where ${isOwn} and raised_at is null
        and (select ${isLate} from orders where shop_id = tickets.shop_id and order_id = tickets.order_id)
      returning shop_id, order_id
    )
    insert into ticket_events (shop_id, order_id, actor, kind) select shop_id, order_id, ${SYSTEM}, 'raised' from raised
  `.execute(db);
  return db
    .selectFrom('tickets')
    .selectAll()
    .where(isOwn)
    .where('raised_at', 'is not', null)
    .orderBy('order_id')
    .execute();
}
