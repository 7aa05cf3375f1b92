import { sql } from 'kysely';
import type { EventRow } from '../../domain/imports/records.js';
import { anyOf, type Db } from '../db.js';
import { isOpen } from './overdue.js';

export interface SyncPosition {
  since: Date | null;
  started_at: Date;
  cursor: string | null;
}

/** Where the sync under way has got to. If none is, one begins now. */
export function joinSync(db: Db, shopId: string): Promise<SyncPosition> {
  return db
    .insertInto('syncs')
    .values({ shop_id: shopId, started_at: new Date() })
    .onConflict((conflict) =>
      conflict
        .column('shop_id')
        .doUpdateSet({ started_at: sql`coalesce(syncs.started_at, excluded.started_at)` }),
    )
    .returning(['since', 'started_at', 'cursor'])
    .$narrowType<{ started_at: Date }>()
    .executeTakeFirstOrThrow();
}

/** Moves past a page, or finishes when `next` is null. False if another worker got there first. */
export async function advanceSync(
  db: Db,
  shopId: string,
  from: SyncPosition,
  next: string | null,
): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable('syncs')
    .set(next === null ? { since: from.started_at, started_at: null, cursor: null } : { cursor: next })
    .where('shop_id', '=', shopId)
    .where('started_at', '=', from.started_at)
    .where('cursor', 'is not distinct from', from.cursor)
    .executeTakeFirstOrThrow();
  return numUpdatedRows > 0n;
}

/** The next sync then starts afresh, so that a cursor which the shop no longer takes cannot block it for good. */
export async function abandonSync(db: Db, shopId: string): Promise<void> {
  await db
    .updateTable('syncs')
    .set({ started_at: null, cursor: null })
    .where('shop_id', '=', shopId)
    .execute();
}

/** A sync reads every open order, so one that it missed, and that is too old to be shown, may long have shipped. */
export async function markOutOfSight(
  db: Db,
  shopId: string,
  oldestShown: Date,
  syncStart: Date,
): Promise<void> {
  await db
    .updateTable('orders')
    .set({ exemption: 'out_of_sight' })
    .where(isOpen(shopId))
    .where('exemption', 'is', null)
    .where('source_id', 'is not', null)
    .where('created_at', '<', oldestShown)
    .where('seen_at', '<', syncStart)
    .execute();
}

/** A sync reads the stock of every open order, so whatever it did not touch is no longer known. */
export async function dropStockBefore(db: Db, shopId: string, time: Date): Promise<void> {
  await db
    .deleteFrom('stock')
    .where('shop_id', '=', shopId)
    .where('net_of_orders', '=', true)
    .where('counted_at', '<', time)
    .execute();
}

/**
 * A live source shows only today's holds, so it reports a release for every order that has none. Keeps only the
 * releases that end a hold which the same source reported.
 */
export async function withoutIdleReleases(db: Db, shopId: string, events: EventRow[]): Promise<EventRow[]> {
  const released = events.filter(({ type }) => type === 'hold_released').map(({ order_id }) => order_id);
  if (released.length === 0) return events;
  const latest = await db
    .selectFrom('fulfilment_events')
    .distinctOn('order_id')
    .select(['order_id', 'type', 'live'])
    .where('shop_id', '=', shopId)
    .where('order_id', '=', anyOf(released))
    .where('type', 'in', ['warehouse_hold', 'hold_released'])
    .orderBy('order_id')
    .orderBy('at', 'desc')
    .orderBy('type')
    .execute();
  const held = new Set(
    latest.filter(({ type, live }) => live && type === 'warehouse_hold').map(({ order_id }) => order_id),
  );
  return events.filter(({ type, order_id }) => type !== 'hold_released' || held.has(order_id));
}

/** For a source that has been changed. The next sync reads everything, since the old position was another shop's. */
export async function forgetSyncs(db: Db, shopId: string): Promise<void> {
  await db
    .updateTable('syncs')
    .set({ since: null, started_at: null, cursor: null })
    .where('shop_id', '=', shopId)
    .execute();
  await db.updateTable('shops').set({ sync_reason: null }).where('id', '=', shopId).execute();
}
