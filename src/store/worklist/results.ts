import type { RawBuilder } from 'kysely';
import { sql } from 'kysely';
import type { Span } from '../../domain/common/time.js';
import { spanOfDays } from '../../domain/common/time.js';
import { dataReachesTo } from '../../domain/orders/criteria.js';
import type {
  DueFigures,
  DueOrder,
  FigureRow,
  PeriodResults,
  ResultFigure,
} from '../../domain/results/figures.js';
import { countResults, sortDueOrders } from '../../domain/results/figures.js';
import type { Shop } from '../../domain/shops/shop.js';
import type { Db } from '../db.js';
import { inMs, ms } from '../orders/history.js';
import { isWaitingAt } from '../orders/late-lines.js';
import { FULFILLER, fellDueIn, isCounted, isOpen, paidAt } from '../orders/overdue.js';
import { ITS_ORDER } from '../tickets/tickets.js';

// The lists behind each figure of a period.

async function rows<Row = FigureRow>(db: Db, query: RawBuilder<Row>): Promise<Row[]> {
  return (await query.execute(db)).rows;
}

const within = (column: string, { from, to }: Span): RawBuilder<boolean> =>
  sql`${sql.ref(column)} >= ${from} and ${sql.ref(column)} < ${to}`;

/** The orders that fell due in a time. Those paid after `asOf` were not known then. */
export async function dueFigures(db: Db, shop: Shop, span: Span, asOf: Date): Promise<DueFigures> {
  const orders = await rows<DueOrder>(
    db,
    sql`
    select order_id, ${FULFILLER} as fulfiller, ${inMs(paidAt(shop))} as paid_at, ${ms('ship_by')} as ship_by,
      ${ms('line_ship_by')} as line_ship_by, ${ms('waited_until')} as waited_until, ${ms('ended_at')} as ended_at,
      case when status in ('shipped', 'cancelled') then status when absent then 'absent' else 'waiting' end as is,
      case status when 'shipped' then ${ms('shipped_at')} when 'cancelled' then ${ms('cancelled_at')} end as left_at
    from orders
    where shop_id = ${shop.id} and exemption is null and not withdrawn and ${fellDueIn(shop, span)}
      and (status <> 'unpaid' or ${isCounted(shop)}) and coalesce(${paidAt(shop)} <= ${asOf}, status <> 'cancelled')`,
  );
  return sortDueOrders(shop, orders, asOf.getTime(), dataReachesTo(shop, asOf));
}

/**
 * The promises whose day ended in a time, where the data tells whether they were kept. One that was put right within
 * the hour was a slip. An order's shipping time is that of its last line, so it cannot blame one of several fulfillers.
 */
export function judgedPromises(
  db: Db,
  shop: Shop,
  span?: Span,
): Promise<(FigureRow & { was_kept: boolean })[]> {
  return rows(
    db,
    sql`
    select * from (
      select order_id, answers.fulfiller, ${ms('promised_by')} - 1 as at, case
        when status = 'shipped' and shipped_at < promised_by then true
        when ${isOpen(shop.id)} then case when seen_at < promised_by then null
          when ${isWaitingAt(sql`answers.fulfiller`)} then false
          when seen_at < promised_by + interval '1 day' then true end
        when is_split then null
        when status = 'shipped' and shipped_at is not null or waited_until >= promised_by then false
        when status <> 'cancelled' and ended_at < promised_by + interval '1 day' then true end as was_kept
      from answers join orders using (shop_id, order_id)
      where shop_id = ${shop.id} and promised_by <= now()
        ${span ? sql`and promised_by > ${span.from} and promised_by <= ${span.to}` : sql``}
        and not exists (
          select from answers later
          where (later.shop_id, later.order_id, later.fulfiller) = (answers.shop_id, answers.order_id, answers.fulfiller)
            and later.id > answers.id and (later.day = answers.day
              or later.answer <> 'shipped' and later.at < least(answers.at + interval '1 hour', answers.promised_by)))
    ) as promises where was_kept is not null`,
  );
}

export async function resultFigures(
  db: Db,
  shop: Shop,
  span: Span,
): Promise<Record<ResultFigure, FigureRow[]> & DueFigures> {
  const ofTickets = (
    time: string,
    more: RawBuilder<unknown>,
    condition: RawBuilder<unknown>,
  ): Promise<FigureRow[]> =>
    rows(
      db,
      sql`
      select tickets.order_id, ${FULFILLER} as fulfiller, ${ms(time)} as at, ${more} from tickets, ${ITS_ORDER}
      where tickets.shop_id = ${shop.id} and ${within(time, span)} and ${condition}`,
    );
  const delivered = await rows<FigureRow & { in_time: boolean }>(
    db,
    sql`
    select order_id, ${FULFILLER} as fulfiller, ${ms('delivered_at')} as at, delivered_at <= deliver_by as in_time
    from orders where shop_id = ${shop.id} and status = 'shipped' and deliver_by is not null and ${within('delivered_at', span)}`,
  );
  const promises = await judgedPromises(db, shop, span);
  return {
    ...(await dueFigures(db, shop, span, new Date())),
    delivered,
    delivered_in_time: delivered.filter(({ in_time }) => in_time),
    promises,
    promises_kept: promises.filter(({ was_kept }) => was_kept),
    tickets_shipped: await ofTickets(
      'resolved_at',
      sql`date_part('epoch', resolved_at - tickets.created_at) / 3600 as hours`,
      sql`resolution <> 'cancelled' and resolved_at >= tickets.created_at`,
    ),
    closed: await ofTickets('closed_at', sql`cause`, sql`true`),
    asked: await rows(
      db,
      sql`
      select order_id, fulfiller, ${ms('sent_at')} as at from messages join message_orders using (shop_id, message_id)
      where shop_id = ${shop.id} and not is_dropped and ${within('sent_at', span)}`,
    ),
    answers: await rows(
      db,
      sql`
      select order_id, fulfiller, ${ms('at')} as at from answers where shop_id = ${shop.id} and ${within('at', span)}`,
    ),
  };
}

export async function periodResults(
  db: Db,
  shop: Shop,
  days: { from: string; to: string },
): Promise<{ results: PeriodResults; lists: DueFigures }> {
  const lists = await resultFigures(db, shop, spanOfDays(days.from, days.to, shop.time_zone));
  return { results: countResults(days, lists), lists };
}
