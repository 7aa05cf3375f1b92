import type { ExportFormat } from '../../domain/imports/export-format.js';
import type { ExportReading } from '../../domain/imports/import-summary.js';
import type { Staged, StagedTable } from '../../store/imports/staging.js';
// Decides when a file was exported, which says how fresh it is and whether it may overrule what is stored.

import { isDeepStrictEqual } from 'node:util';
import { hoursBetween } from '../../domain/common/time.js';
import type { Shop } from '../../domain/shops/shop.js';
import type { Db } from '../../store/db.js';
import type { LoggedImport } from '../../store/imports/log.js';
import { latestImport } from '../../store/imports/log.js';
import { newestEvent, timeOfOlderExport } from '../../store/imports/merge-orders.js';
import type { Merge } from '../../store/imports/merge-step.js';

export interface Dating extends Pick<Merge, 'exportedAt' | 'corrects'> {
  by: 'statement' | 'earlier_import' | 'step_back' | 'newest_event' | 'now';
  /** An import of the same file whose date has turned out too late. */
  misdated?: LoggedImport;
}

async function timeOfUndated(
  tx: Db,
  shop: Shop,
  { staged: { orders }, complete, openList }: Load,
): Promise<Pick<Dating, 'exportedAt' | 'by'>> {
  const now = new Date();
  const older = orders && (await timeOfOlderExport(tx, shop.id, orders));
  if (older) return { exportedAt: older, by: 'step_back' };
  const newest = orders && (await newestEvent(tx, orders));
  if (!newest || hoursBetween(newest, now) <= shop.max_data_age_hours) return { exportedAt: now, by: 'now' };
  // Events cannot tell which of two such files is the later, nor can they for a list of open orders, which loses its
  // newest as they ship. Then the one that is loaded later is.
  const isLater =
    complete || openList || (await latestImport(tx, shop.id, { kind: 'orders' }))?.dated_by_event;
  const follows = isLater && shop.orders_as_of ? shop.orders_as_of.getTime() + 1 : 0;
  return { exportedAt: new Date(Math.max(newest.getTime(), follows)), by: 'newest_event' };
}

export async function datingOf(tx: Db, shop: Shop, load: Load): Promise<Dating> {
  const { statedAt, digest, format } = load;
  const { kind } = load.reading;
  // An address does not grow stale, so the list that is loaded last holds.
  if (kind === 'fulfillers') return { exportedAt: new Date(), by: 'now' };
  const earlier = await latestImport(tx, shop.id, { digest });
  let time: Omit<Dating, 'corrects'>;
  if (statedAt)
    time = {
      exportedAt: statedAt,
      by: 'statement',
      misdated: earlier && earlier.exported_at > statedAt ? earlier : undefined,
    };
  else if (earlier) time = { exportedAt: earlier.exported_at, by: 'earlier_import' };
  else time = await timeOfUndated(tx, shop, load);

  const newest = shop[`${kind}_as_of`];
  if (newest && (time.misdated?.exported_at ?? time.exportedAt) < newest) return time;
  return { ...time, corrects: earlier && !isDeepStrictEqual(earlier.format, format) ? 'all' : 'words' };
}

export interface Load {
  shopId: string;
  format: ExportFormat;
  digest: string;
  reading: ExportReading;
  staged: Staged;
  fileName?: string;
  /** When it was exported, if that was said. */
  statedAt?: Date;
  complete: boolean;
  /** Names the kind of export, if it lists open orders only. */
  openList?: string;
  /** The orders of the other files of that kind in its drop. Together they are the whole list. */
  listedBeside?: StagedTable[];
  hasLocalTimes: boolean;
}
