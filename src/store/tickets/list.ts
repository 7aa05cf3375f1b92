import type { RawBuilder } from 'kysely';
import { sql } from 'kysely';
import type { Shop } from '../../domain/shops/shop.js';
import type { Ticket, TicketSort } from '../../domain/tickets/ticket.js';
import type { Db } from '../db.js';
import { countAll, onlyRow } from '../db.js';
import { lateFulfillers } from '../orders/late-lines.js';
import { listedAt, roughDueAt } from '../orders/overdue.js';
import type { FollowUpRules } from './follow-up.js';
import { nextDate } from './follow-up.js';
import type { StoredTicket } from './tickets.js';
import { ITS_ORDER, TICKETS_IN_DOUBT } from './tickets.js';
export interface TicketFilter {
  status?: Ticket['status'];
  order_id?: string;
  workflow_id?: string;
  search?: string;
  fulfiller?: string;
  owner?: string;
  closed?: boolean;
  raised?: boolean;
  sort?: TicketSort;
  newest_first?: boolean;
  limit: number;
  offset: number;
}

export type ListedTicket = StoredTicket & { fulfillers: string[]; next_at: Date | null };

function matches(shop: Shop, filter: TicketFilter, now: Date): RawBuilder<unknown> {
  const { status, order_id, workflow_id, search, fulfiller, owner, closed, raised } = filter;
  const conditions = [
    sql`tickets.shop_id = ${shop.id}`,
    status === 'open' && sql`resolved_at is null`,
    status === 'resolved' && sql`resolved_at is not null`,
    order_id && sql`tickets.order_id = ${order_id}`,
    search && sql`strpos(lower(ticket_id), lower(${search} collate "C")) > 0`,
    fulfiller && sql`${fulfiller} = any(${lateFulfillers(shop, now)})`,
    owner && sql`owner = ${owner}`,
    closed !== undefined && sql`(closed_at is not null) = ${closed}`,
    raised !== undefined && sql`(raised_for is not null) = ${raised}`,
    workflow_id &&
      sql`tickets.order_id in (
        select item_id from outcomes where workflow_id = ${workflow_id} and outcome in ('created', 'existing', 'unknown'))`,
  ];
  return sql.join(conditions.filter(Boolean), sql` and `);
}

/** Tickets that their desk has confirmed, unless those in doubt are asked for. */
export async function pageOfTickets(
  db: Db,
  shop: Shop,
  rules: FollowUpRules,
  filter: TicketFilter,
): Promise<{ total: number; rows: ListedTicket[] }> {
  const now = new Date();
  const isInDoubt = filter.status === 'in_doubt';
  const tickets = isInDoubt ? sql`${TICKETS_IN_DOUBT} as tickets` : sql`tickets`;
  const chosen = matches(shop, filter, now);
  const nextAt = sql`case when resolved_at is null and not ${isInDoubt} then nullif(${nextDate(shop, rules, now)}, 'infinity') end`;
  const opened = sql`tickets.created_at ${sql.raw(filter.newest_first ? 'desc' : 'asc')}`;
  const order = {
    opened,
    attention: sql`resolved_at is not null, raised_for is null, closed_at is not null, ${opened}`,
    next_at: sql`next_at`,
    lateness: sql`resolved_at is not null, ${roughDueAt(shop)}`,
    fulfiller: sql`fulfillers`,
  }[filter.sort ?? 'opened'];
  const [{ total }, { rows }] = await Promise.all([
    onlyRow(
      db,
      sql<{ total: number }>`
        select ${countAll} as total from ${tickets} ${filter.fulfiller ? sql`, ${ITS_ORDER}` : sql``} where ${chosen}`,
    ),
    sql<ListedTicket>`
      select tickets.*, ${lateFulfillers(shop, now)} as fulfillers, ${nextAt} as next_at
      from ${tickets}, ${ITS_ORDER} where ${chosen}
      order by ${order}, ${listedAt(shop)}, tickets.order_id limit ${filter.limit} offset ${filter.offset}
    `.execute(db),
  ]);
  return { total, rows };
}
