import type { RawBuilder } from 'kysely';
import { sql } from 'kysely';
import { DAY_MS, dayOf, startOfDay } from '../../domain/common/time.js';
import { allOverdue } from '../../domain/orders/criteria.js';
import type { Order } from '../../domain/orders/order.js';
import type { Shop } from '../../domain/shops/shop.js';
import type { DraftFacts, WhyTell } from '../../domain/worklist/customers.js';
import { LONGEST_WAIT_DAYS, RISK_DAYS, SHORT_PROMISE_DAYS } from '../../domain/worklist/customers.js';
import type { WorkPlace } from '../../domain/worklist/worklist.js';
import type { Db } from '../db.js';
import { countAll, onlyRow } from '../db.js';
import { isCounted, isOpen, listedAt, paidAt, raisesAlarm } from '../orders/overdue.js';
import type { Tables } from '../tables.js';

// Which customers are being let down. It goes by what was known at `asOf`: a later shipment or delivery has not happened.

const daysAfter = (time: RawBuilder<unknown>, days: number): RawBuilder<Date> =>
  sql`${time} + make_interval(hours => ${24 * days})`;

const isUnshipped = (asOf: Date): RawBuilder<boolean> =>
  sql`(status <> 'shipped' or coalesce(shipped_at > ${asOf}, false))`;

/** The `WhyTell` of an undelivered row of `orders`, or null. */
export function whyTell(shop: Shop, asOf: Date): RawBuilder<WhyTell | null> {
  const endOfDayIn = (days: number): Date =>
    startOfDay(dayOf(asOf, shop.time_zone), shop.time_zone, days + 1);
  const longAgo = new Date(asOf.getTime() - LONGEST_WAIT_DAYS * DAY_MS);
  return sql`case
    when ${paidAt(shop)} <= ${longAgo} and ${isUnshipped(asOf)} then 'unshipped_30_days'
    when deliver_by < ${asOf} then 'promise_passed'
    when deliver_by < case when ${isUnshipped(asOf)}
        then ${endOfDayIn(RISK_DAYS.unshipped)}::timestamptz else ${endOfDayIn(RISK_DAYS.shipped)}::timestamptz end
      and deliver_by > ${daysAfter(listedAt(shop), SHORT_PROMISE_DAYS)} then 'promise_at_risk' end`;
}

/** Of a row with `why`, `waits_since` and `told_at`. Someone who was told of a delay is told again after 30 days. */
export const IS_TOLD: RawBuilder<boolean> = sql`
  (told_at is not null and (why <> 'unshipped_30_days' or told_at >= ${daysAfter(sql`waits_since`, LONGEST_WAIT_DAYS)}))`;

export async function recordsDeliveries(db: Db, shopId: string): Promise<boolean> {
  const delivered = db
    .selectFrom('orders')
    .select('order_id')
    .where('shop_id', '=', shopId)
    .where('delivered_at', 'is not', null);
  return (await delivered.orderBy('delivered_at').limit(1).executeTakeFirst()) !== undefined;
}

export const isWaitingOrder = (shop: Shop, asOf: Date): RawBuilder<boolean> =>
  sql`${isOpen(shop.id)} and ${isCounted(shop)} and ${raisesAlarm(allOverdue(asOf))}`;

/** Shipped now, and not known to have arrived by `asOf`. Without deliveries in the data, only those that shipped later. */
export function isOnItsWay(shop: Shop, asOf: Date, hasDeliveries: boolean): RawBuilder<boolean> {
  const horizon = new Date(asOf.getTime() + (RISK_DAYS.shipped + 2) * DAY_MS);
  const undelivered = hasDeliveries
    ? sql`or delivered_at is null and deliver_by < ${horizon} or delivered_at > ${asOf}`
    : sql``;
  return sql`orders.shop_id = ${shop.id} and status = 'shipped' and ${raisesAlarm(allOverdue(asOf))}
    and (shipped_at > ${asOf} ${undelivered})`;
}

export const isAfterPlace = (place?: WorkPlace): RawBuilder<boolean> =>
  place ? sql`(rank, key, order_id) > (${place[0]}, ${place[1]}::float8, ${place[2]})` : sql`true`;

export type CustomerRow = Order &
  Pick<DraftFacts, 'why' | 'is_shipped'> & {
    told_at: Date | null;
    told_by: string | null;
    rank: number;
    key: number;
  };

/** Those who can still be warned come first, and then the latest to be let down. */
export async function pageOfCustomers(
  db: Db,
  shop: Shop,
  {
    asOf,
    hasDeliveries,
    told,
    after,
    limit,
    offset,
  }: { asOf: Date; hasDeliveries: boolean; told: boolean; after?: WorkPlace; limit: number; offset: number },
): Promise<{ total: number; remaining: number; rows: CustomerRow[] }> {
  const facts = sql`*, ${whyTell(shop, asOf)} as why, not ${isUnshipped(asOf)} as is_shipped, ${listedAt(shop)} as waits_since,
    (${whyTell(shop, asOf)} <> 'promise_at_risk')::int as rank, -date_part('epoch', coalesce(deliver_by, ${listedAt(shop)})) as key`;
  const listed = sql`(
      select ${facts} from orders where ${isWaitingOrder(shop, asOf)} and ${listedAt(shop)} <= ${asOf}
      union all select ${facts} from orders where ${isOnItsWay(shop, asOf, hasDeliveries)} and ${listedAt(shop)} <= ${asOf}
    ) as orders left join customers_told using (shop_id, order_id)
    where why is not null and ${IS_TOLD} = ${told}`;
  const [counts, { rows }] = await Promise.all([
    onlyRow(
      db,
      sql<{ total: number; remaining: number }>`
      select ${countAll} as total, count(*) filter (where ${isAfterPlace(after)})::int as remaining from ${listed}`,
    ),
    sql<CustomerRow>`
      select * from ${listed} and ${isAfterPlace(after)} order by rank, key, order_id limit ${limit} offset ${offset}
    `.execute(db),
  ]);
  return { ...counts, rows };
}

/** With no name, the mark is taken off. */
export async function saveTold(db: Db, shopId: string, orderIds: string[], by: string | null): Promise<void> {
  await (by === null
    ? sql`delete from customers_told where shop_id = ${shopId} and order_id = any(${orderIds})`
    : sql`
      insert into customers_told select distinct ${shopId}, id, now(), ${by} from unnest(${orderIds}::text[]) as id
      on conflict (shop_id, order_id) do update set told_at = excluded.told_at, told_by = excluded.told_by`
  ).execute(db);
}

export function findTold(
  db: Db,
  shop_id: string,
  order_id: string,
): Promise<Tables['customers_told'] | undefined> {
  return db
    .selectFrom('customers_told')
    .selectAll()
    .where((row) => row.and({ shop_id, order_id }))
    .executeTakeFirst();
}
