import { isDeepStrictEqual } from 'node:util';
import { sql } from 'kysely';
import { MergeCounts } from '../../domain/imports/import-summary.js';
import type { DatedKind, RecordKind, RowBatch } from '../../domain/imports/records.js';
import type { Db } from '../db.js';
import { adoptFulfillers } from '../orders/fulfillers.js';
import { requestFollowUp } from '../tickets/follow-up-requests.js';
import { followOrders } from '../tickets/tickets.js';
import { forgetUndo } from './journal.js';
import { mergeContacts } from './merge-contacts.js';
import { copyFromLines, countUnknownOrders, mergeEvents, mergeLines, mergeStock } from './merge-evidence.js';
import { mergeOrders, setAsideAbsent, setAsideUnlisted } from './merge-orders.js';
import { beginMerge, type Merge } from './merge-step.js';
import type { StagedTable } from './staging.js';
import { type Staged, Staging } from './staging.js';

const NOTHING: MergeCounts = {
  created: 0,
  updated: 0,
  unchanged: 0,
  outdated: 0,
  absent: 0,
  no_payment_time: 0,
  unknown_orders: 0,
};

/** Gives each staged fulfiller its row, and the spelling that the shop already has for it. */
async function respellFulfillers({ tx, shopId }: Merge, staged: StagedTable): Promise<void> {
  const { rows } = await sql<{
    fulfiller: string;
  }>`select distinct fulfiller from ${staged} where fulfiller is not null order by 1`.execute(tx);
  if (rows.length === 0) return;
  const given = rows.map(({ fulfiller }) => fulfiller);
  const spelt = await adoptFulfillers(tx, shopId, given);
  if (isDeepStrictEqual(given, spelt)) return;
  await sql`
    update ${staged} set fulfiller = spelt from unnest(${given}::text[], ${spelt}::text[]) as names (given, spelt)
    where fulfiller = given and given <> spelt
  `.execute(tx);
}

/** Merges staged rows after `beginMerge`. The counts are those of the part that `kind` names. */
export async function mergeStaged(
  merge: Merge,
  staged: Staged,
  {
    kind,
    complete,
    openList,
    listedBeside = [],
  }: { kind: RecordKind; complete: boolean; openList?: string; listedBeside?: StagedTable[] },
): Promise<{ counts: MergeCounts; hasNews: boolean }> {
  for (const table of [staged.orders, staged.lines]) if (table) await respellFulfillers(merge, table);
  const counts = {
    orders: staged.orders && (await mergeOrders(merge, staged.orders, staged.lines)),
    items: staged.lines && (await mergeLines(merge, staged.lines, kind === 'items')),
    stock: staged.stock && (await mergeStock(merge, staged.stock)),
    events: staged.events && (await mergeEvents(merge, staged.events)),
    fulfillers: staged.contacts && (await mergeContacts(merge, staged.contacts)),
  };
  // The orders may be loaded before their lines, or after them.
  const touched = staged.orders ?? staged.lines;
  if (touched) await copyFromLines(merge, touched);
  const changesOrders = staged.orders !== undefined || complete || openList !== undefined;
  let absent = changesOrders ? await setAsideAbsent(merge, complete, staged.orders) : 0;
  if (openList) absent += await setAsideUnlisted(merge, openList, staged.orders, listedBeside);
  if (changesOrders) await followOrders(merge.tx, merge.shopId);
  await requestFollowUp(merge.tx, merge.shopId);
  const evidence = kind === 'items' ? staged.lines : kind === 'events' && staged.events;
  const unknown_orders = evidence ? await countUnknownOrders(merge, evidence) : 0;
  const changes = Object.values(counts).flatMap((part) => [part?.created, part?.updated]);
  return {
    counts: MergeCounts.parse({ ...NOTHING, ...counts[kind], absent, unknown_orders }),
    hasNews: [...changes, counts.items?.removed, absent].some(Boolean),
  };
}

/** Stages and merges rows that are already in memory, inside the caller's transaction. */
export async function mergeBatch(merge: Merge, batch: RowBatch): Promise<MergeCounts> {
  const staging = new Staging(merge.tx);
  await staging.add(batch);
  const staged = await staging.finish();
  await beginMerge(merge.tx, merge.shopId, staged);
  await forgetUndo(merge.tx, merge.shopId);
  const { counts } = await mergeStaged(merge, staged, { kind: 'orders', complete: false });
  await staging.drop();
  return counts;
}

/** Data is as fresh as its newest export, so an older file never winds these times back. */
export async function markLoaded({ tx, shopId, exportedAt }: Merge, kinds: DatedKind[]): Promise<void> {
  const columns = [...new Set(kinds)].map((kind) => sql.id(`${kind}_as_of`));
  const changes = columns.map((column) => sql`${column} = greatest(${column}, ${exportedAt})`);
  await sql`update shops set ${sql.join(changes)} where id = ${shopId}`.execute(tx);
}

/** After a large import the planner's figures are far off, and the next vacuum may be an hour away. */
export async function refreshStatistics(db: Db): Promise<void> {
  await sql`analyze orders, order_lines, stock, fulfilment_events`.execute(db);
}
