import { type RawBuilder, sql } from 'kysely';
import { HOUR_MS } from '../../domain/common/time.js';
import type { MergeCounts } from '../../domain/imports/import-summary.js';
import { refuseFile } from '../../domain/imports/refusal.js';
import { onlyRow } from '../db.js';
import { inMs } from '../orders/history.js';
import { affected, type Merge } from './merge-step.js';
import { type StagedTable, stagedTime } from './staging.js';

type Counts = Pick<MergeCounts, 'created' | 'updated' | 'unchanged'> & {
  outdated?: number;
  removed?: number;
};

/** An items file that is older than the last one adds lines only to orders that have none. */
function dropOutdatedLines({ tx, shopId, exportedAt }: Merge, staged: StagedTable): Promise<number> {
  return affected(
    tx,
    sql`delete from ${staged} where (select items_as_of from shops where id = ${shopId}) > ${exportedAt}
        and order_id in (select order_id from order_lines where shop_id = ${shopId})`,
  );
}

/** A file with no column for a line's fulfiller or ship-by keeps the stored ones, where the SKU tells the line. */
async function keepUnstated({ tx, shopId, states = [] }: Merge, staged: StagedTable): Promise<void> {
  const kept = (['fulfiller', 'ship_by'] as const)
    .filter((name) => !states.includes(name))
    .map((name) => sql.id(name));
  if (kept.length === 0) return;
  await sql`
    update ${staged} new set ${sql.join(kept.map((name) => sql`${name} = coalesce(new.${name}, old.${name})`))}
    from (
      select order_id, sku, min(fulfiller) as fulfiller, ${inMs(sql`min(ship_by)`)}::bigint as ship_by from order_lines
      where shop_id = ${shopId} and order_id in (select order_id from ${staged}) group by order_id, sku having count(*) = 1
    ) as old
    where (old.order_id, old.sku) = (new.order_id, new.sku)
      and (${sql.join(
        kept.map((name) => sql`new.${name} is null and old.${name} is not null`),
        sql` or `,
      )})
  `.execute(tx);
}

/** A file's lines for one order, SKU and fulfiller are summed, and replace that order's stored lines. */
export async function mergeLines(merge: Merge, staged: StagedTable, isItemsFile: boolean): Promise<Counts> {
  const { tx, shopId } = merge;
  const outdated = isItemsFile ? await dropOutdatedLines(merge, staged) : 0;
  await keepUnstated(merge, staged);
  const summed = sql`(
    select order_id, sku, sum(quantity) as quantity, min(name) as name, fulfiller,
      to_timestamp(coalesce(min(ship_by) filter (where quantity > 0), max(ship_by)) / 1000::float8) as ship_by
    from ${staged} group by order_id, sku, fulfiller)`;
  const differs = sql`(old.quantity, old.name, old.ship_by)
    is distinct from (new.quantity, new.name, new.ship_by)`;
  const isSameLine = sql`old.shop_id = ${shopId} and old.order_id = new.order_id and old.sku = new.sku
    and coalesce(old.fulfiller, '') = coalesce(new.fulfiller, '')`;
  const counts = await onlyRow<Counts>(
    tx,
    sql`select count(*) filter (where old.sku is null)::int as created,
          count(*) filter (where old.sku is not null and ${differs})::int as updated,
          count(*) filter (where not ${differs})::int as unchanged
        from ${summed} new
        left join order_lines old on ${isSameLine}`,
  );
  const deleted = await affected(
    tx,
    sql`delete from order_lines old where shop_id = ${shopId} and order_id in (select order_id from ${staged})
        ${counts.unchanged > 0 ? sql`and not exists (select from ${summed} new where ${isSameLine} and not ${differs})` : sql``}`,
  );
  await sql`
    insert into order_lines (shop_id, order_id, sku, quantity, name, fulfiller, ship_by)
    select ${shopId}, new.* from ${summed} new
    ${counts.unchanged > 0 ? sql`where not exists (select from order_lines old where ${isSameLine})` : sql``}
  `.execute(tx);
  return { ...counts, outdated, removed: deleted - counts.updated };
}

/**
 * Copies to each of these orders what its lines say: their one fulfiller, and their earliest ship-by. The lines that
 * count are those still to ship, or all of them once none is. The latest ship-by counts then, as an order's shipping
 * time is that of its last line.
 */
export async function copyFromLines(
  { tx, shopId }: Pick<Merge, 'tx' | 'shopId'>,
  staged: StagedTable,
): Promise<void> {
  const ofLines = (aggregate: string, onceShipped = aggregate): RawBuilder<unknown> =>
    sql.raw(
      `case when max(quantity) > 0 then ${aggregate} filter (where quantity > 0) else ${onceShipped} end`,
    );
  const isSplit = sql`nullif((has_open or status = 'shipped') and (
    first_name <> last_name or first_name <> orders.fulfiller
    or has_unnamed and first_name is not null and orders.fulfiller is null), false)`;
  const lineFulfiller = sql`case when first_name = last_name then first_name end`;
  await sql`
    update orders set line_fulfiller = ${lineFulfiller}, line_ship_by = lines.ship_by, is_split = ${isSplit}
    from (
      select order_id, ${ofLines('min(ship_by)', 'max(ship_by)')} as ship_by, max(quantity) > 0 as has_open,
        ${ofLines('bool_or(fulfiller is null)')} as has_unnamed,
        ${ofLines('min(fulfiller)')} as first_name, ${ofLines('max(fulfiller)')} as last_name
      from order_lines where shop_id = ${shopId} and order_id in (select order_id from ${staged}) group by order_id
    ) as lines
    where shop_id = ${shopId} and orders.order_id = lines.order_id
      and (line_fulfiller, line_ship_by, is_split) is distinct from (${lineFulfiller}, lines.ship_by, ${isSplit})
      and exists (select from order_lines where shop_id = ${shopId})
  `.execute(tx);
}

async function refuseFutureCounts({ tx }: Merge, staged: StagedTable): Promise<void> {
  const { rows } = await sql<{ sku: string }>`
    select sku from ${staged} where counted_at > ${Date.now() + HOUR_MS} limit 6
  `.execute(tx);
  if (rows.length === 0) return;
  throw refuseFile({ code: 'future_counts', skus: rows.map((row) => row.sku) });
}

/** The latest count of each SKU wins. Two different counts at one time are ambiguous. */
export async function mergeStock(merge: Merge, staged: StagedTable): Promise<Counts> {
  const { tx, shopId, exportedAt } = merge;
  await refuseFutureCounts(merge, staged);
  const { rows } = await sql<{ sku: string }>`
    select distinct sku from ${staged} group by sku, counted_at having min(available) <> max(available) limit 6
  `.execute(tx);
  if (rows.length > 0) throw refuseFile({ code: 'repeated_stock', skus: rows.map((row) => row.sku) });
  return onlyRow<Counts>(
    tx,
    sql`with new as (
          select distinct on (sku) sku, available, net_of_orders,
            coalesce(${stagedTime('staged.counted_at')}, ${exportedAt}) as counted_at
          from ${staged} staged order by sku, 4 desc
        ), written as (
          insert into stock (shop_id, sku, available, net_of_orders, counted_at) select ${shopId}, new.* from new
          on conflict (shop_id, sku) do update
            set available = excluded.available, net_of_orders = excluded.net_of_orders, counted_at = excluded.counted_at
            where excluded.counted_at >= stock.counted_at
        )
        select count(*) filter (where old.sku is null)::int as created,
          count(*) filter (where old.available <> new.available and old.counted_at <= new.counted_at)::int as updated,
          count(*) filter (where old.available = new.available)::int as unchanged,
          count(*) filter (where old.available <> new.available and old.counted_at > new.counted_at)::int as outdated
        from new left join stock old on old.shop_id = ${shopId} and old.sku = new.sku`,
  );
}

/** An event is known by its order, type and time, so loading it twice keeps one, and its note. */
export function mergeEvents({ tx, shopId }: Merge, staged: StagedTable): Promise<Counts> {
  return onlyRow<Counts>(
    tx,
    sql`with new as (
          select order_id, type, ${stagedTime('at')} as at, string_agg(distinct note, '; ') as note,
            bool_or(live is true) as live
          from ${staged} staged group by order_id, type, staged.at
        ), written as (
          insert into fulfilment_events (shop_id, order_id, type, at, note, live) select ${shopId}, new.* from new
          on conflict (shop_id, order_id, at, type) do update set note = excluded.note where excluded.note is not null
        )
        select count(*) filter (where old.type is null)::int as created,
          count(*) filter (where old.type is not null and old.note is distinct from coalesce(new.note, old.note))::int as updated,
          count(*) filter (where old.type is not null and old.note is not distinct from coalesce(new.note, old.note))::int as unchanged
        from new left join fulfilment_events old
          on old.shop_id = ${shopId} and (old.order_id, old.type, old.at) = (new.order_id, new.type, new.at)`,
  );
}

export async function countUnknownOrders({ tx, shopId }: Merge, staged: StagedTable): Promise<number> {
  const unknown = sql<{ count: number }>`
    select count(distinct order_id)::int from ${staged} new
    where not exists (select from orders where shop_id = ${shopId} and order_id = new.order_id)
  `;
  return (await onlyRow(tx, unknown)).count;
}
