import type { Span } from '../../domain/common/time.js';
import { dueAt } from '../../domain/orders/due.js';
import { countAll } from '../db.js';
import { LINE_OWNER } from './late-lines.js';
import { fellDueIn } from './overdue.js';
// A shop's shipped orders. Pre-orders, pick-ups and goods that need no shipping say nothing about its pace.

import { type RawBuilder, sql } from 'kysely';
import type { Known, PastOrder } from '../../domain/history/backtest.js';
import {
  fulfillerHistoryOf,
  hoursFromTo,
  type Pace,
  paceOf,
  SAMPLE,
  type Shipment,
  type ShopHistory,
} from '../../domain/history/pace.js';
import { dataReachesTo } from '../../domain/orders/criteria.js';
import type { Shop } from '../../domain/shops/shop.js';
import { type Db, onlyRow } from '../db.js';
import { FULFILLER, isCounted, isOpen, paidAt } from './overdue.js';

const PAGE_ROWS = 20_000;

export const inMs = (time: RawBuilder<unknown>): RawBuilder<number> =>
  sql`round(date_part('epoch', ${time}) * 1000)`;
export const ms = (column: string): RawBuilder<number> => inMs(sql.ref(column));

const isOrdinary = (shop: Shop): RawBuilder<boolean> =>
  sql`shop_id = ${shop.id} and exemption is null and ${paidAt(shop)} is not null`;
export const isWaiting = (shop: Shop): RawBuilder<boolean> => sql`${isOpen(shop.id)} and ${isCounted(shop)}`;
export const hasShipped = (shop: Shop): RawBuilder<boolean> =>
  sql`${isOrdinary(shop)} and status = 'shipped' and shipped_at is not null`;

const IS_UNTIMED = sql<boolean>`(status = 'shipped' and shipped_at is null or absent and not withdrawn)`;

/** How many orders were paid, and had not shipped, at each of these fulfillers. */
async function countWaiting(
  db: Db,
  shop: Shop,
  fulfillers: string[],
  asOf: Date,
): Promise<{ name: string; count: number }[]> {
  const atThem = sql`${FULFILLER} = any(${fulfillers}) and ${paidAt(shop)} <= ${asOf}`;
  const { rows } = await sql<{ name: string; count: number }>`
    select name, count(*)::int from (
      select ${FULFILLER} as name from orders where ${isOrdinary(shop)} and ${isWaiting(shop)} and ${atThem}
      union all
      select ${FULFILLER} from orders where ${hasShipped(shop)} and shipped_at > ${asOf} and ${atThem}
    ) as waiting group by name
  `.execute(db);
  return rows;
}

/** The latest shipments and deliveries up to `asOf`, of the shop and of each of these fulfillers. */
export async function loadHistory(db: Db, shop: Shop, names: string[], asOf: Date): Promise<ShopHistory> {
  const latest = (count: number): RawBuilder<unknown> => sql`
    ${hasShipped(shop)} and shipped_at <= ${asOf} order by orders.shipped_at desc, order_id desc limit ${sql.lit(count)}`;
  const { handling, delivery, shipments } = await onlyRow<{
    handling: number[];
    delivery: number[];
    shipments: [string, Shipment[]][];
  }>(
    db,
    sql`
    select
      to_json(array(select ${ms('shipped_at')} - ${inMs(paidAt(shop))} from orders where ${latest(SAMPLE.shop)})) as handling,
      to_json(array(
        select ${ms('delivered_at')} - ${ms('shipped_at')} from orders
        where ${hasShipped(shop)} and shipped_at <= delivered_at and delivered_at <= ${asOf}
        order by delivered_at desc, order_id desc limit ${sql.lit(SAMPLE.shop)}
      )) as delivery,
      to_json(array(
        select json_build_array(name, array(
          select json_build_object('order_id', order_id, 'paid_at', ${inMs(paidAt(shop))}, 'shipped_at', ${ms('shipped_at')})
          from orders where ${FULFILLER} = name and ${latest(SAMPLE.fulfiller)}
        )) from unnest(${names}::text[]) as name
      )) as shipments
  `,
  );
  const knownUntil = dataReachesTo(shop, asOf);
  const fulfillers = new Map(shipments.map(([name, own]) => [name, fulfillerHistoryOf(own, knownUntil)]));
  const silent = names.filter((name) => fulfillers.get(name)?.silence);
  for (const { name, count } of silent.length > 0 ? await countWaiting(db, shop, silent, asOf) : []) {
    const silence = fulfillers.get(name)?.silence;
    if (silence) silence.waiting = count;
  }
  const paceFrom = (spansMs: number[]): Pace => paceOf(spansMs.map((span) => hoursFromTo(0, span)));
  return { handling: paceFrom(handling), delivery: paceFrom(delivery), fulfillers };
}

type PastRow = PastOrder & { order_id: string };

const pastColumns = (shop: Shop): RawBuilder<unknown> => sql`
  order_id, case when is_split is not true then ${FULFILLER} end as fulfiller, ${inMs(paidAt(shop))} as paid_at,
  ${ms('ship_by')} as ship_by, ${ms('line_ship_by')} as line_ship_by, ${ms('deliver_by')} as deliver_by,
  ${ms('delivered_at')} as delivered_at, case when status = 'shipped' then ${ms('shipped_at')} end as shipped_at,
  ${ms('ended_at')} as ended_at`;

async function* pagesOfOrders<Row extends PastRow>(
  db: Db,
  columns: RawBuilder<unknown>,
  isWanted: RawBuilder<unknown>,
): AsyncGenerator<Row[]> {
  for (let after: string | undefined = ''; after !== undefined; ) {
    const { rows }: { rows: Row[] } = await sql<Row>`
      select ${columns} from orders where ${isWanted} and order_id > ${after} order by order_id limit ${sql.lit(PAGE_ROWS)}
    `.execute(db);
    yield rows;
    after = rows[PAGE_ROWS - 1]?.order_id;
  }
}

/** Every ordinary order that is open, or whose shipping time is known. `withUntimed` adds those that were seen to leave. */
export function pastOrders(db: Db, shop: Shop, { withUntimed = false } = {}): AsyncGenerator<PastRow[]> {
  const isWanted = sql`${isOrdinary(shop)}
    and (${isWaiting(shop)} or status = 'shipped' and shipped_at is not null or ${withUntimed} and ended_at is not null)`;
  return pagesOfOrders(db, pastColumns(shop), isWanted);
}

/**
 * The shipments that count for a fulfiller. An order has one shipping time, so a split one counts for all of its
 * fulfillers if it left in time, and otherwise for none.
 */
export async function* shipmentsDueIn(db: Db, shop: Shop, span?: Span): AsyncGenerator<PastRow[]> {
  const columns = sql`${pastColumns(shop)}, case when is_split then array(
    select distinct ${LINE_OWNER} from order_lines line where (line.shop_id, line.order_id) = (orders.shop_id, orders.order_id)
  ) end as split_among`;
  const isWanted = span ? sql`${hasShipped(shop)} and ${fellDueIn(shop, span)}` : hasShipped(shop);
  for await (const page of pagesOfOrders<PastRow & { split_among: string[] | null }>(db, columns, isWanted))
    yield page.flatMap((order) => {
      if (!order.split_among) return order;
      const wasInTime = (order.shipped_at ?? 0) <= dueAt(shop, order).getTime();
      return wasInTime ? order.split_among.map((fulfiller) => ({ ...order, fulfiller })) : [];
    });
}

/** Which dates a shop's orders have, how many shipped orders do not say when, and how many of those were never seen to wait. */
export function surveyHistory(db: Db, shop: Shop): Promise<Known & { untimed: number; unseen: number }> {
  return onlyRow(
    db,
    sql`
    select count(ship_by) > 0 as ship_by, count(line_ship_by) > 0 as line_ship_by, count(delivered_at) > 0 as delivered_at,
      count(*) filter (where ${IS_UNTIMED})::int as untimed,
      count(*) filter (where status = 'shipped' and shipped_at is null and ended_at is null)::int as unseen
    from orders where ${isOrdinary(shop)}
  `,
  );
}

/** The time of the last payment or shipment. */
export async function latestActivity(db: Db, shop: Shop): Promise<Date | null> {
  const latest = sql<{ at: Date | null }>`
    select greatest(max(${paidAt(shop)}), max(shipped_at), max(ended_at)) as at from orders where ${isOrdinary(shop)}`;
  return (await onlyRow(db, latest)).at;
}

/** The orders that have left, and do not say when. */
export async function countUntimed(db: Db, shop: Shop): Promise<number> {
  const untimed = db.selectFrom('orders').where(isOrdinary(shop)).where(IS_UNTIMED);
  return (await untimed.select(countAll.as('count')).executeTakeFirstOrThrow()).count;
}
