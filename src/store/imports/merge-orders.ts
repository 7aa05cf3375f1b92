import { type RawBuilder, sql } from 'kysely';
import type { MergeCounts } from '../../domain/imports/import-summary.js';
import { FIELD_NAMES, isTimeField, LATEST_OF_LINES } from '../../domain/imports/records.js';
import { refuseFile } from '../../domain/imports/refusal.js';
import { type Db, onlyRow } from '../db.js';
import { AWAITS_SHIPPING } from '../orders/overdue.js';
import { IS_IN_EFFECT } from './log.js';
import { affected, type Merge } from './merge-step.js';
import { type StagedTable, stagedTime } from './staging.js';

/** Each column's staged value. */
const STAGED: Record<string, RawBuilder<unknown>> = Object.fromEntries([
  ...['status', 'source_id', 'partly_shipped', 'refund_requested', 'exemption', 'terms', 'stated_causes'].map(
    (name) => [name, sql.id('new', name)],
  ),
  ...FIELD_NAMES.map((name) => [name, isTimeField(name) ? stagedTime(`new.${name}`) : sql.id('new', name)]),
]);
const NAMES = sql.join(Object.keys(STAGED).map((name) => sql.id(name)));
const STORED = sql.join(Object.keys(STAGED).map((name) => sql.id('orders', name)));

/** What a source does not state keeps its stored value. An exemption, though, ends when it is not named. */
function mergedValues({ states = [] }: Merge): RawBuilder<unknown> {
  const replaced = new Set<string>([...states, 'exemption']);
  return sql.join(
    Object.entries(STAGED).map(([name, value]) => {
      if (replaced.has(name)) return value;
      const stored = sql.id('orders', name);
      // An order keeps its terms once it is paid, so that paying the rest does not restart its clock.
      if (name === 'terms')
        return sql`case when new.status = 'unpaid' then ${value} else coalesce(${value}, ${stored}) end`;
      if (name === 'cancelled_at')
        return sql`case when new.status = 'cancelled' then coalesce(${value}, ${stored}) end`;
      return name === 'refund_requested' ? sql`(${value} or ${stored})` : sql`coalesce(${value}, ${stored})`;
    }),
  );
}

const stage = (table: string): RawBuilder<number> =>
  sql`case ${sql.id(table, 'status')} when 'unpaid' then 0 when 'paid' then 1 else 2 end`;

/**
 * An order may always move on. Otherwise the file must not be older than what is stored, and a step back,
 * such as shipped to paid, needs a file that is known to be newer, or a mapping that has been corrected.
 */
function isOutdated({ exportedAt, dated, corrects }: Merge): RawBuilder<boolean> {
  const isCorrected = corrects === 'words' ? sql`new.corrected is true` : sql.lit(corrects === 'all');
  return sql`(not orders.withdrawn and (
    ${stage('new')} <=  ${stage('orders')} and orders.seen_at > ${exportedAt}
    or ${stage('new')} < ${stage('orders')} and not (${dated} and orders.seen_at < ${exportedAt} or ${isCorrected})
  ))`;
}

/** Makes one row of an order that the file names in several places, unless they disagree. */
async function collapseRepeats({ tx }: Merge, staged: StagedTable): Promise<void> {
  const repeated = sql`select order_id from ${staged} group by order_id having count(*) > 1`;
  if ((await sql`${repeated} limit 1`.execute(tx)).rows.length === 0) return;
  const { rows } = await sql<{ order_id: string }>`
    ${repeated} and (min(status) <> max(status) or min(paid_at) <> max(paid_at)) limit 6
  `.execute(tx);
  if (rows.length > 0) throw refuseFile({ code: 'repeated_orders', ids: rows.map((row) => row.order_id) });
  const fields = FIELD_NAMES.map((name) => {
    if (isTimeField(name))
      return sql.raw(`${LATEST_OF_LINES.some((each) => each === name) ? 'max' : 'min'}(${name})`);
    return sql.raw(`case when min(${name}) = max(${name}) then min(${name}) end`);
  });
  await sql`
    with rows as (delete from ${staged} where order_id in (${repeated}) returning *)
    insert into ${staged} (order_id, ${NAMES}, corrected)
    select order_id, min(status), min(source_id), bool_or(partly_shipped), bool_or(refund_requested),
      case when every(exemption is not null) then min(exemption) end, min(terms), max(stated_causes),
      ${sql.join(fields)}, bool_or(corrected)
    from rows group by order_id
  `.execute(tx);
}

/**
 * Dates an undated file that shows itself to be an older export: it has an order at an earlier stage than the
 * store has, and nothing in it happened after the newest export. It is then as fresh as its own last order or
 * payment. Undefined for any other file.
 */
export async function timeOfOlderExport(
  tx: Db,
  shopId: string,
  staged: StagedTable,
): Promise<Date | undefined> {
  const stepsBack = await sql`
    select from ${staged} new join orders on orders.shop_id = ${shopId} and orders.order_id = new.order_id
    where ${stage('new')} < ${stage('orders')} and new.corrected is not true and not withdrawn limit 1
  `.execute(tx);
  if (stepsBack.rows.length === 0) return undefined;
  const { rows } = await sql<{ time: Date }>`
    with file as (
      select max(greatest(paid_at, created_at)) as latest from ${staged}
      where greatest(paid_at, created_at) <= ${Date.now()}
    )
    select least(${stagedTime('latest')}, orders_as_of - interval '1 millisecond') as time from shops, file
    where id = ${shopId} and orders_as_of >= coalesce(${stagedTime('latest')}, orders_as_of)
  `.execute(tx);
  return rows[0]?.time;
}

/** The time of the last thing that happened in a file, if it has any times. */
export async function newestEvent(tx: Db, staged: StagedTable): Promise<Date | null> {
  const past = ['paid_at', 'created_at', 'shipped_at', 'delivered_at'].map(
    (name) => sql`max(${sql.id(name)}) filter (where ${sql.id(name)} <= ${Date.now()})`,
  );
  const newest = sql<{
    at: Date | null;
  }>`select ${stagedTime('at')} as at from (select greatest(${sql.join(past)}) as at from ${staged}) as file`;
  return (await onlyRow(tx, newest)).at;
}

const isUnnamed = (staged?: StagedTable): RawBuilder<boolean> =>
  staged ? sql`not exists (select from ${staged} new where new.order_id = orders.order_id)` : sql`true`;

/**
 * For a kind of export that lists open orders only: sets aside those that it once named, and that its newest file
 * does not, nor another that was dropped with it. Orders that it has never named are left alone.
 */
export async function setAsideUnlisted(
  { tx, shopId, exportedAt }: Merge,
  list: string,
  staged: StagedTable | undefined,
  listedBeside: StagedTable[],
): Promise<number> {
  await sql`
    update orders set open_list = ${list}
    where shop_id = ${shopId} and open_list is distinct from ${list} and not ${isUnnamed(staged)}
  `.execute(tx);
  return affected(
    tx,
    sql`update orders set absent = true, waited_until = seen_at, seen_at = newest, ended_at = newest from (
          select max(exported_at) as newest from imports where shop_id = ${shopId} and open_list = ${list} and ${IS_IN_EFFECT}
        ) as files
        where shop_id = ${shopId} and open_list = ${list} and ${AWAITS_SHIPPING} and not absent
          and (seen_at < newest or seen_at = ${exportedAt} and ${isUnnamed(staged)})
          and ${sql.join([sql`true`, ...listedBeside.map(isUnnamed)], sql` and `)}`,
  );
}

/**
 * Sets aside the paid orders that were last seen before the newest complete export, and so were not in it.
 * That also covers an older file which is loaded after it.
 */
export async function setAsideAbsent(
  { tx, shopId, exportedAt }: Merge,
  complete: boolean,
  staged?: StagedTable,
): Promise<number> {
  if (complete)
    await sql`update shops set complete_as_of = greatest(complete_as_of, ${exportedAt}) where id = ${shopId}`.execute(
      tx,
    );

  const isLeftOut = complete ? sql`seen_at = ${exportedAt} and ${isUnnamed(staged)}` : sql`false`;
  return affected(
    tx,
    sql`update orders set absent = true, waited_until = seen_at, seen_at = complete_as_of, ended_at = complete_as_of from shops
        where id = ${shopId} and shop_id = ${shopId} and complete_as_of is not null
          and ${AWAITS_SHIPPING} and not absent and (seen_at < complete_as_of or ${isLeftOut})`,
  );
}

export async function mergeOrders(
  merge: Merge,
  staged: StagedTable,
  stagedLines?: StagedTable,
): Promise<Partial<MergeCounts>> {
  const { tx, shopId, exportedAt } = merge;
  await collapseRepeats(merge, staged);
  const isSameOrder = sql`orders.shop_id = ${shopId} and orders.order_id = new.order_id`;
  const outdated = isOutdated(merge);
  const merged = mergedValues(merge);
  const differs = sql`(absent or (${STORED}) is distinct from (${merged}))`;

  const known = await onlyRow<{ updated: number; unchanged: number; outdated: number }>(
    tx,
    sql`select count(*) filter (where ${differs} and not ${outdated})::int as updated,
          count(*) filter (where not ${differs})::int as unchanged,
          count(*) filter (where ${differs} and ${outdated})::int as outdated
        from ${staged} new join orders on ${isSameOrder}`,
  );
  if (known.updated + known.unchanged + known.outdated > 0) {
    if (stagedLines) {
      await sql`
        delete from ${stagedLines} line using ${staged} new, orders
        where line.order_id = new.order_id and ${isSameOrder} and ${outdated}
      `.execute(tx);
    }
    // Unchanged orders are rewritten only while open, where `seen_at` confirms that they are still unshipped.
    await sql`
      update orders set (${NAMES}) = (${merged}), absent = false, withdrawn = false, seen_at = greatest(seen_at, ${exportedAt}),
        waited_until = case when ${AWAITS_SHIPPING} and not absent and new.status in ('shipped', 'cancelled')
          then seen_at else waited_until end,
        ended_at = case when new.status not in ('shipped', 'cancelled') then null
          when ${AWAITS_SHIPPING} and not absent then greatest(seen_at, ${exportedAt}) else ended_at end
      from ${staged} new where ${isSameOrder} and not ${outdated} and (${differs} or ${AWAITS_SHIPPING})
    `.execute(tx);
  }
  const created = await affected(
    tx,
    sql`insert into orders (shop_id, order_id, seen_at, ${NAMES})
        select ${shopId}, order_id, ${exportedAt}, ${sql.join(Object.values(STAGED))}
        from ${staged} new where not exists (select from orders where ${isSameOrder})`,
  );
  const { no_payment_time } = await onlyRow<{ no_payment_time: number }>(
    tx,
    sql`select count(*)::int as no_payment_time from ${staged} new join orders on ${isSameOrder}
        where new.status = 'paid' and new.paid_at is null and orders.paid_at is null`,
  );
  return { created, ...known, no_payment_time };
}
