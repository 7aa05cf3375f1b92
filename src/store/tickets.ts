import { type RawBuilder, type Selectable, sql } from 'kysely';
import type { Shop } from '../domain/shops/shop.js';
import type { Ticket } from '../domain/tickets/ticket.js';
import { anyOf, countAll, type Db } from './db.js';
import { isOver, listedAt } from './overdue.js';
import type { Tables } from './tables.js';

export type StoredTicket = Selectable<Tables['tickets']>;

export interface TicketFilter {
  status?: Ticket['status'];
  order_id?: string;
  workflow_id?: string;
  owner?: string;
  closed?: boolean;
  raised?: boolean;
  newest_first?: boolean;
  limit: number;
  offset: number;
}

/** A look-up by key. With stale statistics, a join may compare every ticket with every order. */
const ofItsOrder = (value: RawBuilder<unknown>): RawBuilder<unknown> =>
  sql`(select ${value} from orders where shop_id = tickets.shop_id and order_id = tickets.order_id)`;

/** Tickets that their desk has confirmed, unless those in doubt are asked for. */
export async function pageOfTickets(
  db: Db,
  shop: Shop,
  { status, order_id, workflow_id, owner, closed, raised, newest_first, limit, offset }: TicketFilter,
): Promise<{ total: number; rows: StoredTicket[] }> {
  let chosen = db
    .selectFrom('tickets')
    .where('tickets.shop_id', '=', shop.id)
    .where('delivery', '=', status === 'in_doubt' ? 'unknown' : 'confirmed');
  if (status === 'open' || status === 'resolved')
    chosen = chosen.where('resolved_at', status === 'open' ? 'is' : 'is not', null);
  if (order_id) chosen = chosen.where('tickets.order_id', '=', order_id);
  if (owner) chosen = chosen.where('owner', '=', owner);
  if (closed !== undefined) chosen = chosen.where('closed_at', closed ? 'is not' : 'is', null);
  if (raised !== undefined) chosen = chosen.where('raised_at', raised ? 'is not' : 'is', null);
  if (workflow_id) {
    const ticketed = db
      .selectFrom('outcomes')
      .select('order_id')
      .where('workflow_id', '=', workflow_id)
      .where('outcome', 'in', ['created', 'existing', 'unknown']);
    chosen = chosen.where('tickets.order_id', 'in', ticketed);
  }
  const [{ total }, rows] = await Promise.all([
    chosen.select(countAll.as('total')).executeTakeFirstOrThrow(),
    chosen
      .selectAll()
      .orderBy('tickets.created_at', newest_first ? 'desc' : 'asc')
      .orderBy(ofItsOrder(listedAt(shop)))
      .orderBy('tickets.order_id')
      .limit(limit)
      .offset(offset)
      .execute(),
  ]);
  return { total, rows };
}

export function findTicket(db: Db, shop_id: string, order_id: string): Promise<StoredTicket | undefined> {
  const chosen = db.selectFrom('tickets').where((where) => where.and({ shop_id, order_id }));
  return chosen.selectAll().where('delivery', '=', 'confirmed').executeTakeFirst();
}

/** By order id: those that are confirmed or in doubt. */
export async function ticketsOfOrders(
  db: Db,
  shopId: string,
  orderIds: string[],
): Promise<Map<string, StoredTicket>> {
  const rows = await db
    .selectFrom('tickets')
    .selectAll()
    .where('shop_id', '=', shopId)
    .where('order_id', '=', anyOf(orderIds))
    .where('delivery', '<>', 'pending')
    .execute();
  return new Map(rows.map((row) => [row.order_id, row]));
}

/** A ticket is resolved while its order is shipped, cancelled or no longer among the shop's open orders. */
export async function followOrders(db: Db, shopId: string): Promise<void> {
  await sql`
    with changed as (
      select order_id from tickets where shop_id = ${shopId} and ${ofItsOrder(isOver)} = (resolved_at is null)
      order by order_id for update -- in the order in which ticketing locks them
    )
    update tickets set resolved_at = case when resolved_at is null then now() end
    where shop_id = ${shopId} and order_id in (select order_id from changed)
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

/** Only those that their desk has confirmed. */
export async function countOpenTickets(db: Db, shop_id: string): Promise<number> {
  const open = db
    .selectFrom('tickets')
    .where((row) => row.and({ shop_id, delivery: 'confirmed' }))
    .where('resolved_at', 'is', null);
  return (await open.select(countAll.as('count')).executeTakeFirstOrThrow()).count;
}
