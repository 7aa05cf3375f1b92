import type { RawBuilder } from 'kysely';
import { sql } from 'kysely';
import type { Shop } from '../../domain/shops/shop.js';
import type { Because, WorkPlace } from '../../domain/worklist/worklist.js';
import { NextAction } from '../../domain/worklist/worklist.js';
import { inquiryState, isAboutLateLines, isOutOfRounds } from '../chases/inquiries.js';
import type { Db } from '../db.js';
import { onlyRow } from '../db.js';
import { lateFulfillers } from '../orders/late-lines.js';
import { isOpen, isPastDue, listedAt } from '../orders/overdue.js';
import type { FollowUpRules } from '../tickets/follow-up.js';
import {
  IS_TOLD,
  isAfterPlace,
  isOnItsWay,
  isWaitingOrder,
  recordsDeliveries,
  whyTell,
} from './customers.js';
// Every open problem with its next action. The rule is in `because`, and docs/worklist.md says it in words.

export interface WorkFilter {
  next_action?: NextAction;
  fulfiller?: string;
  chased?: boolean;
  after?: WorkPlace;
  limit: number;
  offset: number;
}

export interface WorkRow {
  order_id: string;
  /** Its place in `NextAction`. */
  rank: number;
  key: number;
  /** Null where the fulfillers' state is the reason. */
  because: Because | null;
}

/** For each order that a late fulfiller has been asked or has answered about. */
const inquiriesByOrder = (shop: Shop, rounds: number, now: Date): RawBuilder<unknown> => sql`(
  select order_id, bool_or(state = 'cannot_ship') as cannot_ship, bool_or(${isOutOfRounds(rounds)}) as is_out_of_rounds,
    count(*) filter (where state in ('asked', 'promised', 'said_shipped', 'cannot_tell')) = max(parts) as all_wait
  from (
    select orders.order_id, rounds, ${inquiryState(now)} as state, cardinality(${lateFulfillers(shop, now)}) as parts
    from inquiries join orders on ${isAboutLateLines(shop, now)} where inquiries.shop_id = ${shop.id} and ${isOpen(shop.id)}
  ) as inquiries group by order_id
)`;

function problems(
  shop: Shop,
  rounds: number,
  filter: WorkFilter,
  hasDeliveries: boolean,
  now: Date,
): RawBuilder<unknown> {
  const { fulfiller, chased } = filter;
  const facts = sql`order_id, deliver_by, least(ship_by, line_ship_by) < ${now} as is_past_ship_by, ${listedAt(shop)} as waits_since, ${whyTell(shop, now)} as why`;
  const atFulfiller = fulfiller ? sql`and ${fulfiller} = any(${lateFulfillers(shop, now)})` : sql``;
  return sql`
    select order_id, because,
      case when because in ('cannot_ship', 'out_of_rounds', 'told_and_unshipped') then 3
        when because is not null then 2 when all_wait then 1 else 0 end as rank,
      -- The nearest promise comes first. Of those that can be saved, one past its ship-by comes before any other.
      case when because is not null then -promised when is_past_ship_by then promised else promised + 1e11 end as key
    from (
      select *, date_part('epoch', coalesce(deliver_by, waits_since)) as promised, case
        when cannot_ship then 'cannot_ship'
        when is_out_of_rounds then 'out_of_rounds'
        when why is not null and not ${IS_TOLD} then why
        when why = 'unshipped_30_days' and all_wait is not true then 'told_and_unshipped' end as because
      from (
        select ${facts}, coalesce(${isPastDue(shop, now)}, false) as is_overdue from orders where ${isWaitingOrder(shop, now)} ${atFulfiller}
        union all select ${facts}, false from orders where ${isOnItsWay(shop, now, hasDeliveries)} ${atFulfiller}
      ) as orders
        left join (select order_id, told_at from customers_told where shop_id = ${shop.id}) as told using (order_id)
        left join ${inquiriesByOrder(shop, rounds, now)} as asked using (order_id)
      ${chased === undefined ? sql`` : sql`where is_overdue and (all_wait is not null) = ${chased}`}
      offset 0
    ) as orders
    where is_overdue or because is not null`;
}

/** One row more than the `limit` says that a next page exists. `remaining` counts those from `after` on. */
export async function pageOfWork(
  db: Db,
  shop: Shop,
  { rounds }: FollowUpRules,
  filter: WorkFilter,
): Promise<{ counts: Record<NextAction, number>; remaining: number; rows: WorkRow[] }> {
  const { next_action, after, limit, offset } = filter;
  const isListed = sql`${next_action ? sql`rank = ${NextAction.options.indexOf(next_action)}` : sql`true`}
    and ${isAfterPlace(after)}`;
  const hasDeliveries = await recordsDeliveries(db, shop.id);
  const { counts, remaining, rows } = await db.transaction().execute(async (tx) => {
    // The planner may take the inquiries for a row or two, and would then read them again for every order.
    await sql`set local enable_nestloop = off; set local jit = off`.execute(tx);
    return onlyRow<{ counts: number[]; remaining: number; rows: WorkRow[] }>(
      tx,
      sql`
      with problems as materialized (${problems(shop, rounds, filter, hasDeliveries, new Date())})
      select array[${sql.join(NextAction.options.map((_, rank) => sql`count(*) filter (where rank = ${sql.lit(rank)})::int`))}] as counts,
        count(*) filter (where ${isListed})::int as remaining,
        to_json(array(
          select problems from problems where ${isListed} order by rank, key, order_id limit ${limit + 1} offset ${offset})) as rows
      from problems`,
    );
  });
  const [chase = 0, wait = 0, tell_customer = 0, cancel_or_refund = 0] = counts;
  return { counts: { chase, wait, tell_customer, cancel_or_refund }, remaining, rows };
}
