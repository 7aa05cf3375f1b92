import { sql } from 'kysely';
import { ShipwatchError } from '../../domain/common/errors.js';
import { someOf } from '../../domain/common/text.js';
import { HOUR_MS } from '../../domain/common/time.js';
import type { MergeCounts } from '../../domain/imports/import-summary.js';
import { affected, type Merge, onlyRow } from './merge-step.js';
import { type StagedTable, stagedTime } from './staging.js';

type Counts = Pick<MergeCounts, 'created' | 'updated' | 'unchanged'> & { outdated?: number };

/** An items file that is older than the last one adds lines only to orders that have none. */
function dropOutdatedLines({ tx, shopId, exportedAt }: Merge, staged: StagedTable): Promise<number> {
  return affected(
    tx,
    sql`delete from ${staged} where (select items_as_of from shops where id = ${shopId}) > ${exportedAt}
        and order_id in (select order_id from order_lines where shop_id = ${shopId})`,
  );
}

/** A file's lines for one order and SKU are summed, and replace that order's stored lines. */
export async function mergeLines(merge: Merge, staged: StagedTable, isItemsFile: boolean): Promise<Counts> {
  const { tx, shopId } = merge;
  const outdated = isItemsFile ? await dropOutdatedLines(merge, staged) : 0;
  const summed = sql`(
    select order_id, sku, sum(quantity) as quantity, min(name) as name from ${staged} group by order_id, sku
  )`;
  const counts = await onlyRow<Counts>(
    tx,
    sql`select count(*) filter (where old.sku is null)::int as created,
          count(*) filter (where old.sku is not null and (old.quantity, old.name) is distinct from (new.quantity, new.name))::int as updated,
          count(*) filter (where (old.quantity, old.name) is not distinct from (new.quantity, new.name))::int as unchanged
        from ${summed} new
        left join order_lines old on old.shop_id = ${shopId} and old.order_id = new.order_id and old.sku = new.sku`,
  );
  await sql`
    delete from order_lines where shop_id = ${shopId} and order_id in (select order_id from ${staged})
  `.execute(tx);
  await sql`
    insert into order_lines (shop_id, order_id, sku, quantity, name) select ${shopId}, new.* from ${summed} new
  `.execute(tx);
  return { ...counts, outdated };
}

async function refuseFutureCounts({ tx }: Merge, staged: StagedTable): Promise<void> {
  const { rows } = await sql<{ sku: string }>`
    select sku from ${staged} where counted_at > ${Date.now() + HOUR_MS} limit 6
  `.execute(tx);
  if (rows.length === 0) return;
  const detail = `These SKUs have a counted_at in the future: ${someOf(rows.map((row) => row.sku))}. Nothing was imported. Correct the dates.`;
  throw new ShipwatchError('VALIDATION_FAILED', detail);
}

/** The latest count of each SKU wins. Two different counts at one time are ambiguous. */
export async function mergeStock(merge: Merge, staged: StagedTable): Promise<Counts> {
  const { tx, shopId, exportedAt } = merge;
  await refuseFutureCounts(merge, staged);
  const { rows } = await sql<{ sku: string }>`
    select distinct sku from ${staged} group by sku, counted_at having min(available) <> max(available) limit 6
  `.execute(tx);
  if (rows.length > 0) {
    throw new ShipwatchError(
      'VALIDATION_FAILED',
      `These SKUs appear more than once, with different stock: ${someOf(rows.map((row) => row.sku))}. ` +
        'Nothing was imported. If the rows are locations, add them up to one row for each SKU.',
    );
  }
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
