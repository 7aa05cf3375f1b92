import type { RawBuilder } from 'kysely';
import { sql } from 'kysely';
import { DAY_MS, HOUR_MS } from '../../domain/common/time.js';
import { allOverdue } from '../../domain/orders/criteria.js';
import type { Shop } from '../../domain/shops/shop.js';
import { SYSTEM } from '../audit.js';
import { byUrgency, inquiryState, isAboutLateLines, isOutOfRounds } from '../chases/inquiries.js';
import type { Db } from '../db.js';
import { onlyRow } from '../db.js';
import { lateFulfillers } from '../orders/late-lines.js';
import { isOverdue } from '../orders/overdue.js';
import type { StoredTicket } from './tickets.js';
import { ITS_ORDER } from './tickets.js';
// When each open ticket comes back to the top. It follows from rows alone, so a restore loses no follow-up.

export interface FollowUpRules {
  /** The first wait. Null where a ticket is not raised merely for staying late. */
  raiseAfterMs: number | null;
  /** How often a fulfiller is asked about an order before a person is asked to cancel or refund it. */
  rounds: number;
}

const after = (time: RawBuilder<unknown>, ms: number | null): RawBuilder<Date> =>
  sql`${time} + make_interval(secs => ${ms === null ? null : ms / 1000})`;

/** The inquiries of the row of `orders`, each with its `state` and when it is `due_at` to raise the ticket. */
function pendingInquiries(shop: Shop, rules: FollowUpRules, now: Date): RawBuilder<unknown> {
  // Every promise passes before the next export, so old data is trouble only once it is too old for the shop.
  const tooOld = after(sql`waits_until`, shop.max_data_age_hours * HOUR_MS);
  return sql`(
    select fulfiller, state, ${isOutOfRounds(rules.rounds)} as is_out_of_rounds,
      case when state = 'cannot_tell' then ${tooOld} else waits_until end as due_at
    from (select *, ${inquiryState(now)} as state from inquiries where ${isAboutLateLines(shop, now)}) as inquiries
    where state is distinct from raised_for
  )`;
}

/** The next date of a row of `tickets`, beside its order. While every late fulfiller is waited for, those waits alone count. */
export function nextDate(shop: Shop, rules: FollowUpRules, now: Date): RawBuilder<Date | null> {
  const { raiseAfterMs } = rules;
  const stillLateAt = sql`coalesce(
    ${after(sql`raised_at`, raiseAfterMs === null ? null : Math.max(raiseAfterMs, DAY_MS))},
    ${after(sql`tickets.created_at`, raiseAfterMs)})`;
  const allAreWaitedFor = sql`count(due_at) >= greatest(1, cardinality(${lateFulfillers(shop, now)}))`;
  return sql`greatest(snoozed_until, coalesce(
    late_again_at,
    (select least(min(due_at), case when not ${allAreWaitedFor} then ${stillLateAt} end)
      from ${pendingInquiries(shop, rules, now)} as pending),
    'infinity'))`;
}

const openTickets = (shop: Shop): RawBuilder<unknown> =>
  sql`tickets, ${ITS_ORDER} where tickets.shop_id = ${shop.id} and resolved_at is null`;

/** Raises each ticket whose date has come, if its order is overdue. One closed as "it had shipped" reopens. */
export async function raiseDueTickets(db: Db, shop: Shop, rules: FollowUpRules, now: Date): Promise<void> {
  const due = sql`${pendingInquiries(shop, rules, now)} as pending where due_at <= ${now}`;
  await sql`
    with due as (
      select tickets.order_id, cause = 'already_shipped' as reopens,
        (select jsonb_object_agg(fulfiller, state) from ${due}) as states,
        coalesce(
          (select case when is_out_of_rounds then 'out_of_rounds' else state end from ${due}
            order by is_out_of_rounds desc, ${byUrgency(sql`state`)} limit 1),
          case when late_again_at is null then 'still_late' else 'late_again' end) as raised_for
      from ${openTickets(shop)} and ${isOverdue(shop, allOverdue(now))} and ${nextDate(shop, rules, now)} <= ${now}
      order by tickets.order_id for update of tickets
    ), noted as (
      update inquiries set raised_for = states->>fulfiller from due
      where shop_id = ${shop.id} and inquiries.order_id = due.order_id and states ? fulfiller
    ), told as (
      insert into ticket_events (shop_id, order_id, actor, kind, raised_for)
      select ${shop.id}, order_id, ${SYSTEM}, 'raised', raised_for from due
      union all select ${shop.id}, order_id, ${SYSTEM}, 'reopened', null from due where reopens
    )
    update tickets set raised_at = ${now}, raised_for = due.raised_for, notice_owed = true, late_again_at = null,
      closed_at = case when reopens is not true then closed_at end,
      cause = case when reopens is not true then cause end
    from due where shop_id = ${shop.id} and tickets.order_id = due.order_id
  `.execute(db);
}

/** When to look again, if any ticket has a date. An order that is not overdue on its date is looked at hourly. */
export async function nextFollowUp(
  db: Db,
  shop: Shop,
  rules: FollowUpRules,
  now: Date,
): Promise<Date | null> {
  const soonest = sql<{ at: Date | null }>`
    select nullif(min(case when at > ${now} then at else ${new Date(now.getTime() + HOUR_MS)} end), 'infinity') as at
    from (select ${nextDate(shop, rules, now)} as at from ${openTickets(shop)} offset 0) as dates`;
  return (await onlyRow(db, soonest)).at;
}

/** The raised tickets that the team has not been told of. */
export function ticketsToTell(db: Db, shopId: string): Promise<StoredTicket[]> {
  const owed = db.selectFrom('tickets').where((row) => row.and({ shop_id: shopId, notice_owed: true }));
  return owed.selectAll().where('resolved_at', 'is', null).orderBy('order_id').execute();
}

export async function markTold(db: Db, shopId: string, raisedBy: Date): Promise<void> {
  const owed = db.updateTable('tickets').where((row) => row.and({ shop_id: shopId, notice_owed: true }));
  await owed.set({ notice_owed: false }).where('raised_at', '<=', raisedBy).execute();
}

/** Those who let down a ticket that has just been raised. */
export async function fulfillersToChaseAgain(db: Db, shopId: string): Promise<string[]> {
  const { rows } = await sql<{ fulfiller: string }>`
    select distinct fulfiller from inquiries join tickets using (shop_id, order_id)
    where shop_id = ${shopId} and notice_owed and tickets.raised_for in ('promise_broken', 'not_in_data', 'no_answer')
      and inquiries.raised_for is not null
  `.execute(db);
  return rows.map(({ fulfiller }) => fulfiller);
}
