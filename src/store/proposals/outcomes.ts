import type { RawBuilder } from 'kysely';
import { sql } from 'kysely';
import type { Reason } from '../../domain/common/reasons.js';
import type { ItemOutcome, ProposalKey } from '../../domain/proposals/gate.js';
import type { TicketOutcome } from '../../domain/tickets/ticket.js';
import type { Db } from '../db.js';
import { onlyRow } from '../db.js';
import type { Tables } from '../tables.js';
import type { Proposal } from './proposals.js';
// Each item is looked up by its key, in a lateral join with a limit. Given a plain join and stale statistics, as of a
// new shop, the planner reads all of the shop's rows for each of a proposal's items.

/** A confirmed item is `created` for the proposal that sent it, and `existing` for every other. */
export const confirmedOutcome = (workflowId: string | RawBuilder<unknown>): RawBuilder<ItemOutcome> =>
  sql`case when outbox.workflow_id = ${workflowId} and first_sent_at is not null then 'created' else 'existing' end`;

/**
 * Puts each approved item in the outbox, or records that it has changed. With `atOnce` there is nothing to send, and
 * being in the outbox confirms it. It writes only while the proposal is sending, and a repeat leaves earlier outcomes
 * alone. Gives the items that it confirmed.
 */
export async function queueApproved(
  db: Db,
  { shop_id, workflow_id }: ProposalKey,
  changes: Map<string, Reason>,
  atOnce = false,
): Promise<string[]> {
  const { rows } = await sql<{ item_id: string }>`
    with proposal as materialized (
      select kind, array(select json_array_elements_text(decision->'item_ids')) as approved_ids from proposals
      where shop_id = ${shop_id} and workflow_id = ${workflow_id} and status = 'ticketing' for share
    ), item as (
      select kind, id collate "C" as item_id, ${JSON.stringify(Object.fromEntries(changes))}::jsonb -> id as change
      from proposal, unnest(approved_ids) as id
      where not exists (select from outcomes where workflow_id = ${workflow_id} and item_id = id)
    ), queued as (
      insert into outbox (shop_id, kind, item_id, workflow_id, state)
      select ${shop_id}, kind, item_id, ${workflow_id}, ${atOnce ? 'confirmed' : 'pending'} from item where change is null
      order by item_id -- every writer takes its locks in the same order
      on conflict (shop_id, kind, item_id) do update
        set workflow_id = excluded.workflow_id, state = 'confirmed', channel = 'builtin', body = null
        where ${atOnce} and outbox.state = 'pending'
      returning item_id
    ), recorded as (
      insert into outcomes (workflow_id, item_id, outcome, reason)
      select ${workflow_id}, item_id, case when change is not null then 'skipped_changed' else 'created' end, change
      from item where change is not null or (${atOnce} and item_id in (select item_id from queued))
      on conflict do nothing
    )
    select item_id from queued where ${atOnce}
  `.execute(db);
  return rows.map(({ item_id }) => item_id);
}

/** Stores the outcome of each item that is confirmed by now. Gives those that are still to settle. */
export async function settleConfirmed(db: Db, { shop_id, workflow_id }: ProposalKey): Promise<string[]> {
  const { rows } = await sql<{ item_id: string }>`
    with unsettled as (
      select kind, item.id collate "C" as item_id, place from proposals, unnest(item_ids) with ordinality as item (id, place)
      where shop_id = ${shop_id} and workflow_id = ${workflow_id} and status = 'ticketing' and not exists (
        select from outcomes where workflow_id = ${workflow_id} and item_id = item.id and outcome <> 'unknown')
    ), settled as (
      insert into outcomes (workflow_id, item_id, outcome)
      select ${workflow_id}, outbox.item_id, ${confirmedOutcome(workflow_id)}
      from unsettled, lateral (
        select * from outbox where shop_id = ${shop_id} and kind = unsettled.kind and item_id = unsettled.item_id limit 1
      ) as outbox
      where state = 'confirmed'
      on conflict (workflow_id, item_id) do update set outcome = excluded.outcome, reason = null
      returning item_id
    )
    select item_id from unsettled where item_id not in (select item_id from settled) order by place
  `.execute(db);
  return rows.map(({ item_id }) => item_id);
}

/** Only `unknown` and `failed` are ever overwritten. */
export async function setOutcome(
  db: Db,
  workflow_id: string,
  item_id: string,
  outcome: ItemOutcome,
  reason: Reason | null,
): Promise<void> {
  await sql`
    insert into outcomes (workflow_id, item_id, outcome, reason) values (${workflow_id}, ${item_id}, ${outcome}, ${reason})
    on conflict (workflow_id, item_id) do update set outcome = excluded.outcome, reason = excluded.reason
      where outcomes.outcome in ('unknown', 'failed')
  `.execute(db);
}

/** When time is up, an item in doubt is `unknown`. Only one that is known not to have arrived is `failed`. */
export async function giveUpOn(db: Db, proposal: Proposal, itemIds: string[], cause?: Reason): Promise<void> {
  await sql`
    insert into outcomes (workflow_id, item_id, outcome, reason)
    select ${proposal.workflow_id}, item_id, case state when 'pending' then 'failed' else 'unknown' end,
      coalesce(${cause ?? null}::jsonb, last_reason, '{"code": "out_of_time"}')
    from outbox where shop_id = ${proposal.shop_id} and kind = ${proposal.kind} and item_id = any(${itemIds})
    on conflict (workflow_id, item_id) do update set outcome = excluded.outcome, reason = excluded.reason
      where outcomes.outcome = 'unknown'
  `.execute(db);
}

/** So that the next round tries them again. */
export async function forgetFailures(db: Db, workflowId: string): Promise<void> {
  await db
    .deleteFrom('outcomes')
    .where('workflow_id', '=', workflowId)
    .where('outcome', '=', 'failed')
    .execute();
}

/** One outcome of each kind that a proposal has. */
export function kindsOfOutcome(
  db: Db,
  workflowId: string,
): Promise<{ outcome: ItemOutcome; reason: Reason | null }[]> {
  const own = db.selectFrom('outcomes').where('workflow_id', '=', workflowId);
  return own.distinctOn('outcome').select(['outcome', 'reason']).execute();
}

/** An item that had changed when a decision left it out was not turned down. */
export async function recordLeftOut(
  tx: Db,
  workflow_id: string,
  itemIds: string[],
  changes: Map<string, Reason>,
): Promise<void> {
  const outcomes = itemIds.map((item_id): Tables['outcomes'] => {
    const reason = changes.get(item_id) ?? null;
    return { workflow_id, item_id, reason, outcome: reason ? 'skipped_changed' : 'not_approved' };
  });
  await tx
    .insertInto('outcomes')
    .values(outcomes)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/**
 * Lets one batch of a sweep tell the results of those others that nobody has told, even if several try at once.
 * Gives how many it has taken on, and the outcomes of those that were approved. A repeat gives the same.
 */
export async function claimResults(
  db: Db,
  teller: string,
  batchIds: string[],
): Promise<{ batches: number; outcomes: { order_id: string; outcome: TicketOutcome['outcome'] }[] }> {
  return onlyRow(
    db,
    sql`
    with claimed as (
      update proposals set result_told_by = ${teller}
      where workflow_id in (
        select workflow_id from proposals
        where workflow_id = any(${batchIds}) and coalesce(result_told_by, ${teller}) = ${teller}
        order by workflow_id for no key update
      )
      returning workflow_id, request_id, rounds
    )
    select (select count(*)::int from claimed) as batches, to_json(array(
      select json_build_object('order_id', item_id, 'outcome', outcome)
      from claimed join outcomes using (workflow_id) where rounds > 0 order by request_id, item_id
    )) as outcomes`,
  );
}
