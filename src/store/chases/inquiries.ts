import type { RawBuilder } from 'kysely';
import { sql } from 'kysely';
import type { AnswerKind, Inquiry } from '../../domain/chases/answer.js';
import { InquiryState } from '../../domain/chases/answer.js';
import { formatTime } from '../../domain/common/time.js';
import type { Shop } from '../../domain/shops/shop.js';
import type { Db } from '../db.js';
import { byOrder } from '../orders/by-order.js';
import { lateFulfillers } from '../orders/late-lines.js';
import { isOpen } from '../orders/overdue.js';
import { requestingFollowUp } from '../tickets/follow-up-requests.js';
// An inquiry is what the shop waits to hear from one fulfiller about one order. Its state is worked out only here.

/** The `InquiryState` of a row of `inquiries`, beside its order. Only an export from after a promise can break it. */
export const inquiryState = (now: Date): RawBuilder<InquiryState> => sql`case
  when last_word is null then 'not_asked'
  when last_word = 'cannot_ship' then 'cannot_ship'
  when waits_until > ${now} then case last_word when 'asked' then 'asked' when 'ships_on' then 'promised' else 'said_shipped' end
  when last_word = 'asked' then 'no_answer'
  when orders.seen_at < waits_until then 'cannot_tell'
  when last_word = 'ships_on' then 'promise_broken'
  else 'not_in_data' end`;

/** Of a row that has `rounds` and `state`. */
export const isOutOfRounds = (mostRounds: number): RawBuilder<boolean> =>
  sql`coalesce(rounds >= ${mostRounds} and state in ('promise_broken', 'not_in_data', 'no_answer'), false)`;

export const byUrgency = (state: RawBuilder<unknown>): RawBuilder<number> =>
  sql`array_position(${InquiryState.options}::text[], ${state})`;

const isAboutOrder = sql`inquiries.shop_id = orders.shop_id and inquiries.order_id = orders.order_id`;

/** An inquiry no longer matters once its fulfiller's own lines have shipped. */
export const isAboutLateLines = (shop: Shop, now: Date): RawBuilder<boolean> =>
  sql`${isAboutOrder} and inquiries.fulfiller = any(${lateFulfillers(shop, now)})`;

/** To follow `from orders`: a row for each late fulfiller, named `part`, with its inquiry if it has one. */
export const lateParts = (shop: Shop, lateAt: Date): RawBuilder<unknown> => sql`
  cross join lateral unnest(${lateFulfillers(shop, lateAt)}) as part (name)
  left join inquiries on ${isAboutOrder} and inquiries.fulfiller = part.name`;

/** Where each late fulfiller stands with each of these orders, the most pressing first. */
export async function loadInquiries(
  db: Db,
  shop: Shop,
  orderIds: string[],
): Promise<(orderId: string) => Inquiry[]> {
  const now = new Date();
  const { rows } = await sql<Omit<Inquiry, 'until'> & { order_id: string; until: Date | null }>`
    select orders.order_id, part.name as fulfiller, ${inquiryState(now)} as state, coalesce(rounds, 0) as rounds,
      case when last_word <> 'cannot_ship' then waits_until end as until
    from orders ${lateParts(shop, now)}
    where ${isOpen(shop.id)} and orders.order_id = any(${orderIds})
    order by ${byUrgency(inquiryState(now))}, part.name
  `.execute(db);
  const ofOrder = byOrder(rows);
  return (orderId) =>
    ofOrder(orderId).map(({ order_id: _, until, ...rest }) => ({
      ...rest,
      until: formatTime(until, shop.time_zone),
    }));
}

export interface Word {
  shop_id: string;
  fulfiller: string;
  order_ids: string[];
  word: 'asked' | AnswerKind;
  at: Date;
  waits_until: Date;
}

/** The latest word stands, so a message that is marked as sent after its answer came leaves that answer alone. */
export async function noteWord(
  tx: Db,
  { shop_id, fulfiller, order_ids, word, at, waits_until }: Word,
): Promise<void> {
  const latest = (column: string): RawBuilder<unknown> =>
    sql.raw(
      `${column} = case when excluded.last_word_at >= inquiries.last_word_at then excluded.${column} else inquiries.${column} end`,
    );
  await sql`
    with noted as (
      insert into inquiries (shop_id, order_id, fulfiller, rounds, last_word, last_word_at, waits_until)
      select shop_id, order_id, ${fulfiller}, ${Number(word === 'asked')}, ${word}, ${at}, ${waits_until}
      from orders where shop_id = ${shop_id} and order_id = any(${order_ids}) order by order_id
      on conflict (shop_id, order_id, fulfiller) do update set rounds = inquiries.rounds + excluded.rounds,
        ${sql.join(['last_word', 'last_word_at', 'waits_until', 'raised_for'].map(latest))}
      returning order_id, last_word_at
    ), asked as (${requestingFollowUp(shop_id)})
    update tickets set raised_for = null
    where shop_id = ${shop_id} and raised_for is not null
      and order_id = any(array(select order_id from noted where last_word_at = ${at}))
  `.execute(tx);
}
