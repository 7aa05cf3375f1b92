// Each order and ticket is looked up by its key, in a lateral join with a limit. Given a plain join and stale
// statistics, as of a new shop, the planner reads all of the shop's rows for each of the 100 orders.

import { type RawBuilder, sql } from 'kysely';
import type { Reason } from '../domain/common/reasons.js';
import type { Change } from '../domain/orders/standing.js';
import { type Outcome, TICKET_PREFIX, type TicketOutcome } from '../domain/tickets/ticket.js';
import type { Db } from './db.js';
import type { InvestigationKey } from './investigations.js';

/** A confirmed ticket is `created` for the investigation that sent it, and `existing` for every other. */
export const confirmedOutcomeFor = (workflowId: string | RawBuilder<unknown>): RawBuilder<Outcome> =>
  sql<Outcome>`case when tickets.workflow_id = ${workflowId} and first_sent_at is not null then 'created' else 'existing' end`;

/**
 * Records, in one statement, an intent for each approved order that has not changed, and the outcome of each that
 * has. With `atOnce` the intent is the ticket. It writes only while the status is `ticketing`, and a repeat
 * leaves earlier outcomes alone.
 */
export async function recordIntents(
  db: Db,
  { shop_id, workflow_id }: InvestigationKey,
  changes: Map<string, Change>,
  atOnce: boolean,
): Promise<void> {
  await sql`
    with investigation as materialized (
      select decision->>'approver' as approver, array(select json_array_elements_text(decision->'order_ids')) as approved_ids
      from investigations
      where shop_id = ${shop_id} and workflow_id = ${workflow_id} and status = 'ticketing'
      for share
    ), item as (
      select id collate "C" as order_id, approver, 
        ${JSON.stringify(Object.fromEntries(changes))}::jsonb -> id as change
      from investigation, unnest(approved_ids) as id
      where not exists (select from outcomes where workflow_id = ${workflow_id} and order_id = id)
    ), opened as (
      insert into tickets (shop_id, order_id, ticket_id, workflow_id, approver, delivery)
      select ${shop_id}, order_id, ${TICKET_PREFIX} || order_id, ${workflow_id}, approver, ${atOnce ? 'confirmed' : 'pending'}
      from item where change is null
      order by order_id -- every writer takes its locks in the same order
      on conflict (shop_id, order_id) do update
        set workflow_id = excluded.workflow_id, approver = excluded.approver, delivery = 'confirmed', desk = 'builtin',
          created_at = excluded.created_at
        where ${atOnce} and tickets.delivery = 'pending'
      returning order_id
    )
    insert into outcomes (workflow_id, order_id, outcome, reason)
    select ${workflow_id}, order_id,
      case when change is not null then 'skipped_changed' else 'created' end, change
    from item
    where change is not null or (${atOnce} and order_id in (select order_id from opened))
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
      on conflict (workflow_id, order_id) do update set outcome = excluded.outcome, reason = null
      returning order_id
    )
    select order_id from unsettled where order_id not in (select order_id from settled) order by place
  `.execute(db);
  return rows.map(({ order_id }) => order_id);
}

/** `created` and `existing` are final, so nothing overwrites them. */
export async function setOutcome(
  db: Db,
  workflow_id: string,
  order_id: string,
  outcome: Outcome,
  reason: Reason | null,
): Promise<void> {
  await sql`
    insert into outcomes (workflow_id, order_id, outcome, reason) values (${workflow_id}, ${order_id}, ${outcome}, ${reason})
    on conflict (workflow_id, order_id) do update set outcome = excluded.outcome, reason = excluded.reason
      where outcomes.outcome in ('unknown', 'failed')
  `.execute(db);
}

/** When time is up: a ticket in doubt is `unknown`, and only one that the desk is known not to have is `failed`. */
export async function giveUpOn(
  db: Db,
  { shop_id, workflow_id }: InvestigationKey,
  orderIds: string[],
  cause?: Reason,
): Promise<void> {
  await sql`
    insert into outcomes (workflow_id, order_id, outcome, reason)
    select ${workflow_id}, order_id, case delivery when 'pending' then 'failed' else 'unknown' end,
      coalesce(${cause ?? null}::jsonb, last_reason, '{"code": "out_of_time"}')
    from tickets where shop_id = ${shop_id} and order_id = any(${orderIds})
    on conflict (workflow_id, order_id) do update set outcome = excluded.outcome, reason = excluded.reason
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

export type StoredOutcome = Omit<TicketOutcome, 'reason' | 'detail'> & { reason: Reason | null };

/** In the order of `orderIds`. */
export async function outcomesOf(
  db: Db,
  key: InvestigationKey,
  orderIds: string[],
): Promise<StoredOutcome[]> {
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
    .select(['outcomes.order_id', 'ticket_id', 'outcome', 'reason', 'desk', 'external_id', 'url'])
    .where('outcomes.workflow_id', '=', key.workflow_id)
    .execute();
  const byOrder = new Map(rows.map((row) => [row.order_id, row]));
  return orderIds.flatMap((id) => byOrder.get(id) ?? []);
}

/** One outcome of each kind that an investigation has. */
export function kindsOfOutcome(
  db: Db,
  workflowId: string,
): Promise<Pick<StoredOutcome, 'outcome' | 'reason'>[]> {
  const own = db.selectFrom('outcomes').where('workflow_id', '=', workflowId);
  return own.distinctOn('outcome').select(['outcome', 'reason']).execute();
}

/** An order that was no longer overdue when a decision left it out was not turned down: it had changed. */
export async function recordLeftOut(
  tx: Db,
  workflow_id: string,
  orderIds: string[],
  changes: Map<string, Change>,
): Promise<void> {
  const outcomes = orderIds.map((order_id) => {
    const reason = changes.get(order_id) ?? null;
    const outcome: Outcome = reason ? 'skipped_changed' : 'not_approved';
    return {
      workflow_id,
      order_id,
      reason,
      outcome,
    };
  });
  await tx.insertInto('outcomes').values(outcomes).execute();
}
