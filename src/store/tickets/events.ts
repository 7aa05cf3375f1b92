import type { TicketKey } from './tickets.js';
// What people do with a ticket once it is open.

import { type Selectable, sql } from 'kysely';
import type { Cause } from '../../domain/tickets/ticket.js';
import type { Db } from '../db.js';
import type { Tables } from '../tables.js';

export type TicketChange =
  | { kind: 'assigned'; owner: string | null }
  | { kind: 'noted'; note: string; by_agent: boolean }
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
  const { kind, owner, cause, note, by_agent } = {
    by_agent: false,
    owner: null,
    cause: null,
    note: null,
    ...change,
  };
  const { rows } = await sql`
    with changed as (
      update tickets set ${effectOf(change)} and shop_id = ${key.shop_id} and order_id = ${key.order_id}
      returning shop_id, order_id
    )
    insert into ticket_events (shop_id, order_id, actor, kind, owner, cause, note, by_agent)
    select shop_id, order_id, ${actor}, ${kind}, ${owner}, ${cause}, ${note ?? null}, ${by_agent} from changed returning id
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
