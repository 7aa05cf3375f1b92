import type { RawBuilder, Selectable } from 'kysely';
import { sql } from 'kysely';
import type { Reason } from '../../domain/common/reasons.js';
import type { DeskRef } from '../../domain/tickets/desk-ticket.js';
import type { TicketOutcome } from '../../domain/tickets/ticket.js';
import { TICKET_PREFIX } from '../../domain/tickets/ticket.js';
import { SYSTEM } from '../audit.js';
import type { Db } from '../db.js';
import { countAll } from '../db.js';
import type { ItemKey } from '../proposals/outbox.js';
import { confirmItem } from '../proposals/outbox.js';
import type { Proposal } from '../proposals/proposals.js';
import type { Tables } from '../tables.js';
import { requestingFollowUp } from './follow-up-requests.js';
export interface TicketKey {
  shop_id: string;
  order_id: string;
}

export type StoredTicket = Selectable<Tables['tickets']> & { is_in_doubt?: boolean };

export const ticketItem = ({ shop_id, order_id }: TicketKey): ItemKey => ({
  shop_id,
  kind: 'investigation',
  item_id: order_id,
});

/** A look-up by key. With stale statistics, a join may compare every ticket with every order. */
export const ITS_ORDER: RawBuilder<unknown> = sql`
  lateral (select * from orders where shop_id = tickets.shop_id and order_id = tickets.order_id limit 1) as orders`;

const IDENTITY = sql`
  outbox.shop_id, item_id as order_id, ${sql.lit(TICKET_PREFIX)} || item_id as ticket_id, workflow_id,
  decision->>'approver' as approver, channel as desk, coalesce(first_sent_at, now()) as created_at`;

/** The outbox's tickets that may be on their desk, with a ticket's columns. */
export const TICKETS_IN_DOUBT: RawBuilder<unknown> = sql`(
  select true as is_in_doubt, ticket.*
  from (
    select ${IDENTITY} from outbox join proposals using (workflow_id) where outbox.kind = 'investigation' and state = 'unknown'
  ) as doubt, jsonb_populate_record(null::tickets, to_jsonb(doubt)) as ticket
)`;

/** Makes the tickets that the outbox has just confirmed. */
export async function insertTickets(
  tx: Db,
  shopId: string,
  orderIds: string[],
  onDesk?: DeskRef,
): Promise<void> {
  if (orderIds.length === 0) return;
  await sql`
    with asked as (${requestingFollowUp(shopId)})
    insert into tickets (shop_id, order_id, ticket_id, workflow_id, approver, desk, created_at, external_id, url)
    select ticket.*, ${onDesk?.external_id ?? null}, ${onDesk?.url ?? null}
    from unnest(${orderIds}::text[]) as id, lateral (
      select ${IDENTITY} from outbox join proposals using (workflow_id)
      where outbox.shop_id = ${shopId} and outbox.kind = 'investigation' and item_id = id limit 1
    ) as ticket
    on conflict do nothing
  `.execute(tx);
}

export function confirmTicket(db: Db, key: TicketKey, desk: string, onDesk: DeskRef): Promise<void> {
  return confirmItem(db, ticketItem(key), desk, async (tx) => {
    await insertTickets(tx, key.shop_id, [key.order_id], onDesk);
    // The order may have shipped while its ticket was in doubt.
    await followOrders(tx, key.shop_id, { only: key.order_id });
  });
}

export function findTicket(db: Db, shop_id: string, order_id: string): Promise<StoredTicket | undefined> {
  return db
    .selectFrom('tickets')
    .selectAll()
    .where((row) => row.and({ shop_id, order_id }))
    .executeTakeFirst();
}

/** By order id: those that are confirmed or in doubt. */
export async function ticketsOfOrders(
  db: Db,
  shopId: string,
  orderIds: string[],
): Promise<Map<string, StoredTicket>> {
  const { rows } = await sql<StoredTicket>`
    select * from (select false as is_in_doubt, * from tickets union all ${TICKETS_IN_DOUBT}) as tickets
    where shop_id = ${shopId} and order_id = any(${orderIds})
  `.execute(db);
  return new Map(rows.map((row) => [row.order_id, row]));
}

export type StoredOutcome = Omit<TicketOutcome, 'reason' | 'detail'> & { reason: Reason | null };

/** What an investigation did for each of its orders, in the order of its report. */
export async function ticketOutcomes(
  db: Db,
  { shop_id, workflow_id, item_ids }: Proposal,
): Promise<StoredOutcome[]> {
  const { rows } = await sql<StoredOutcome>`
    select item_id as order_id, ticket_id, outcome, reason, desk, external_id, url
    from outcomes left join lateral (
      select * from tickets where shop_id = ${shop_id} and order_id = outcomes.item_id limit 1
    ) as ticket on outcome in ('created', 'existing')
    where outcomes.workflow_id = ${workflow_id}
    order by array_position(${item_ids}::text[], item_id)
  `.execute(db);
  return rows;
}

const RESOLUTION = sql`case
  when withdrawn then null when status in ('shipped', 'cancelled') then status when absent then 'absent' end`;

/**
 * A ticket is resolved while its order is shipped, cancelled or no longer among the shop's open orders. If the order
 * comes back, the ticket reopens and is raised anew. After an undo it is only put back as it was.
 */
export async function followOrders(
  db: Db,
  shopId: string,
  { only, isUndo = false }: { only?: string; isUndo?: boolean } = {},
): Promise<void> {
  await sql`
    with changed as (
      select tickets.order_id, ${RESOLUTION} as resolution, ${RESOLUTION} is null and not ${isUndo} as is_late_again,
        least(now(), case status when 'shipped' then shipped_at when 'cancelled' then cancelled_at end, ended_at) as at,
        closed_at as was_closed_at, cause as had_cause
      from tickets, ${ITS_ORDER}
      where tickets.shop_id = ${shopId} ${only === undefined ? sql`` : sql`and tickets.order_id = ${only}`}
        and ${RESOLUTION} is distinct from tickets.resolution
      order by tickets.order_id for update of tickets -- every writer takes its locks in the same order
    ), told as (
      insert into ticket_events (shop_id, order_id, actor, kind)
      select ${shopId}, order_id, ${SYSTEM}, 'late_again' from changed where is_late_again
    ), kept_for_undo as (
      insert into replaced_rows (import_id, table_name, content)
      select running_import(), 'tickets', jsonb_build_object('order_id', order_id, 'closed_at', was_closed_at, 'cause', had_cause)
      from changed where is_late_again and was_closed_at is not null and running_import() is not null
    )
    update tickets set
      resolution = changed.resolution,
      resolved_at = case when changed.resolution is not null then at end,
      late_again_at = case when is_late_again then now() end,
      closed_at = case when not is_late_again then closed_at end,
      cause = case when not is_late_again then cause end
    from changed where shop_id = ${shopId} and tickets.order_id = changed.order_id
  `.execute(db);
}

/** Some may have left the shop since. */
export async function ticketOwners(db: Db, shopId: string): Promise<string[]> {
  const rows = await db
    .selectFrom('tickets')
    .select('owner')
    .distinct()
    .where('shop_id', '=', shopId)
    .execute();
  return rows.flatMap(({ owner }) => owner ?? []);
}

export async function countOpenTickets(db: Db, shopId: string): Promise<number> {
  const open = db.selectFrom('tickets').where('shop_id', '=', shopId).where('resolved_at', 'is', null);
  return (await open.select(countAll.as('count')).executeTakeFirstOrThrow()).count;
}
