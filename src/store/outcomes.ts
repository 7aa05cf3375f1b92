// Each order and ticket is looked up by its key, in a lateral join with a limit. Given a plain join and stale
// statistics, as of a new shop, the planner reads all of the shop's rows for each of the 100 orders.
import { type RawBuilder, sql } from 'kysely';
import { type Outcome, TICKET_PREFIX, type TicketOutcome } from '../domain/tickets/ticket.js';
import type { Db } from './db.js';
import type { InvestigationKey } from './investigations.js';

/** A confirmed ticket is `created` for the investigation that sent it, and `existing` for every other. */
export const confirmedOutcomeFor = (workflowId: string | RawBuilder<unknown>): RawBuilder<Outcome> =>
  sql<Outcome>`case when tickets.workflow_id = ${workflowId} and first_sent_at is not null then 'created' else 'existing' end`;

/**
 * Records an intent for each approved order that is still unshipped, and the outcomes that are plain already, in
 * one statement. With `atOnce` the intent is the ticket. It writes nothing unless the status is `ticketing`, and
 * a repeat leaves the first outcomes alone.
 */
export async function recordIntents(
  db: Db,
  { shop_id, workflow_id }: InvestigationKey,
  atOnce: boolean,
): Promise<void> {
  await sql`
    with investigation as materialized (
      select order_ids, decision->>'approver' as approver,
        array(select json_array_elements_text(decision->'order_ids')) as approved_ids
      from investigations
      where shop_id = ${shop_id} and workflow_id = ${workflow_id} and status = 'ticketing'
      for share
    ), item as (
      select orders.order_id, approver, orders.order_id = any(approved_ids) as approved,
        case when absent then 'absent from the last complete export' when status <> 'paid' then status end as change
      from investigation, unnest(order_ids) as id,
        lateral (select * from orders where shop_id = ${shop_id} and order_id = id limit 1) as orders
      where not exists (select from outcomes where workflow_id = ${workflow_id} and order_id = orders.order_id)
    ), opened as (
      insert into tickets (shop_id, order_id, ticket_id, workflow_id, approver, delivery)
      select ${shop_id}, order_id, ${TICKET_PREFIX} || order_id, ${workflow_id}, approver, ${atOnce ? 'confirmed' : 'pending'}
      from item where approved and change is null
      order by order_id -- every writer takes its locks in the same order
      on conflict (shop_id, order_id) do update
        set workflow_id = excluded.workflow_id, approver = excluded.approver, delivery = 'confirmed', desk = 'builtin',
          created_at = excluded.created_at
        where ${atOnce} and tickets.delivery = 'pending'
      returning order_id
    )
    insert into outcomes (workflow_id, order_id, outcome, detail)
    select ${workflow_id}, order_id,
      case when not approved then 'not_approved' when change is not null then 'skipped_changed' else 'created' end,
      case when approved then 'now ' || change end
    from item
    where not approved or change is not null or (${atOnce} and order_id in (select order_id from opened))
    on conflict do nothing
  `.execute(db);
}

/** Stores the outcome of each order whose ticket is confirmed by now. Gives the orders that are still to settle. */
export async function settleConfirmed(db: Db, { shop_id, workflow_id }: InvestigationKey): Promise<string[]> {
  const { rows } = await sql<{ order_id: string }>`
    with unsettled as (
      select item.order_id collate "C" as order_id, place
      from investigations, unnest(order_ids) with ordinality as item (order_id, place)
      where shop_id = ${shop_id} and workflow_id = ${workflow_id} and status = 'ticketing' and not exists (
        select from outcomes where workflow_id = ${workflow_id} and order_id = item.order_id and outcome <> 'unknown'
      )
    ), settled as (
      insert into outcomes (workflow_id, order_id, outcome)
      select ${workflow_id}, tickets.order_id, ${confirmedOutcomeFor(workflow_id)}
      from unsettled,
        lateral (select * from tickets where shop_id = ${shop_id} and order_id = unsettled.order_id limit 1) as tickets
      where delivery = 'confirmed'
      on conflict (workflow_id, order_id) do update set outcome = excluded.outcome, detail = null
      returning order_id
    )
    select order_id from unsettled where order_id not in (select order_id from settled) order by place
  `.execute(db);
  return rows.map(({ order_id }) => order_id);
}

/** `created` and `existing` are final, so nothing overwrites them. */
export async function setOutcome(
  db: Db,
  workflowId: string,
  orderId: string,
  outcome: Outcome,
  detail: string | null,
): Promise<void> {
  await db
    .insertInto('outcomes')
    .values({ workflow_id: workflowId, order_id: orderId, outcome, detail })
    .onConflict((conflict) =>
      conflict
        .columns(['workflow_id', 'order_id'])
        .doUpdateSet({ outcome, detail })
        .where('outcomes.outcome', 'in', ['unknown', 'failed']),
    )
    .execute();
}

/** When time is up: a ticket in doubt is `unknown`, and only one that the desk is known not to have is `failed`. */
export async function giveUpOn(
  db: Db,
  { shop_id, workflow_id }: InvestigationKey,
  orderIds: string[],
  cause: string | null,
): Promise<void> {
  await sql`
    insert into outcomes (workflow_id, order_id, outcome, detail)
    select ${workflow_id}, order_id, case delivery when 'pending' then 'failed' else 'unknown' end,
      coalesce(${cause}, last_error, 'Time ran out before its turn came.')
    from tickets where shop_id = ${shop_id} and order_id = any(${orderIds})
    on conflict (workflow_id, order_id) do update set outcome = excluded.outcome, detail = excluded.detail
      where outcomes.outcome = 'unknown'
  `.execute(db);
}

/** So that a resumed investigation tries them again. */
export async function forgetFailures(db: Db, workflowId: string): Promise<void> {
  await db
    .deleteFrom('outcomes')
    .where('workflow_id', '=', workflowId)
    .where('outcome', '=', 'failed')
    .execute();
}

/** In the order of `orderIds`. */
export async function outcomesOf(
  db: Db,
  key: InvestigationKey,
  orderIds: string[],
): Promise<TicketOutcome[]> {
  const rows = await db
    .selectFrom('outcomes')
    .leftJoinLateral(
      (query) =>
        query
          .selectFrom('tickets')
          .select(['ticket_id', 'desk', 'external_id', 'url'])
          .where('tickets.shop_id', '=', key.shop_id)
          .whereRef('tickets.order_id', '=', 'outcomes.order_id')
          .limit(1)
          .as('ticket'),
      (join) => join.on('outcome', 'in', ['created', 'existing']),
    )
    .select([
      'outcomes.order_id',
      'ticket_id',
      'outcomes.outcome',
      'outcomes.detail',
      'desk',
      'external_id',
      'url',
    ])
    .where('outcomes.workflow_id', '=', key.workflow_id)
    .execute();
  const byOrder = new Map(rows.map((row) => [row.order_id, row]));
  return orderIds.flatMap((id) => byOrder.get(id) ?? []);
}

export function tallyOutcomes(
  db: Db,
  workflowId: string,
): Promise<{ tickets: number; unsettled: number; cause: string | null }> {
  const isUnsettled = sql`outcome in ('unknown', 'failed')`;
  return db
    .selectFrom('outcomes')
    .select([
      sql<number>`count(*) filter (where outcome in ('created', 'existing'))::int`.as('tickets'),
      sql<number>`count(*) filter (where ${isUnsettled})::int`.as('unsettled'),
      sql<string | null>`min(detail) filter (where ${isUnsettled})`.as('cause'),
    ])
    .where('workflow_id', '=', workflowId)
    .executeTakeFirstOrThrow();
}
