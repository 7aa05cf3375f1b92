import type { Reason } from '../../domain/common/reasons.js';
import { ReasonError } from '../../domain/common/reasons.js';
import type { DatedKind } from '../../domain/imports/records.js';
import { markLoaded, mergeBatch } from '../../store/imports/merge.js';
import {
  abandonSync,
  advanceSync,
  dropStockBefore,
  joinSync,
  markOutOfSight,
  withoutIdleReleases,
} from '../../store/orders/syncs.js';
import { getShop, updateShop } from '../../store/shops/shops.js';
import type { Dependencies } from '../dependencies.js';
import { withHeartbeat } from '../heartbeat.js';

/** Data is only as fresh as the start of its sync, so a sync that began longer ago than this is followed by another. */
const LONGEST_BREAK_MS = 15 * 60_000;

/** Stores one page and the cursor past it in one transaction. If that ends the sync, gives the time that it began. */
async function syncPage(
  { db, sourceOf }: Dependencies,
  shopId: string,
  signal: AbortSignal,
): Promise<Date | undefined> {
  const position = await joinSync(db, shopId);
  // After the position, which a change of source resets. So a page of the former source is never stored.
  const source = sourceOf(await getShop(db, shopId));
  if (!source) throw new ReasonError('BAD_SETTINGS', { code: 'no_source' });
  const exportedAt = new Date();
  const { batch, next } = await source.fetchPage(
    { since: position.since?.getTime() ?? null, cursor: position.cursor },
    signal,
  );
  const oldestShown = next === null && (await source.oldestShown?.(signal));
  return db.transaction().execute(async (tx) => {
    if (!(await advanceSync(tx, shopId, position, next))) return undefined;
    const merge = { tx, shopId, exportedAt, dated: true, states: source.states };
    await mergeBatch(merge, { ...batch, events: await withoutIdleReleases(tx, shopId, batch.events) });
    if (next !== null) return undefined;
    const holds: DatedKind[] = source.hasHolds ? ['events'] : [];
    if (oldestShown) await markOutOfSight(tx, shopId, oldestShown, position.started_at);
    await dropStockBefore(tx, shopId, position.started_at);
    await markLoaded({ ...merge, exportedAt: position.started_at }, ['orders', 'items', 'stock', ...holds]);
    await updateShop(tx, shopId, { sync_reason: null });
    return position.started_at;
  });
}

/** A retry goes on from the last stored page. Outages and throttling are retried; bad credentials are not. */
export function syncShop(dependencies: Dependencies, shopId: string): Promise<void> {
  return withHeartbeat(async ({ signal, progressed }) => {
    const recentEnough = new Date(Date.now() - LONGEST_BREAK_MS);
    let syncedAsOf: Date | undefined;
    for (; !syncedAsOf || syncedAsOf < recentEnough; progressed())
      syncedAsOf = await syncPage(dependencies, shopId, signal);
  });
}

export async function recordSyncFailure({ db }: Dependencies, shopId: string, reason: Reason): Promise<void> {
  if (reason.error === 'UPSTREAM_REFUSED') await abandonSync(db, shopId);
  await updateShop(db, shopId, { sync_reason: reason });
}
