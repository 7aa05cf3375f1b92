// Decides how fresh a staged file is, merges it, and says what it did.

import { isDeepStrictEqual } from 'node:util';
import { formatTime } from '../domain/common/time.js';
import type { ExportFormat } from '../domain/imports/export-format.js';
import {
  type ExportReading,
  type ImportSummary,
  mergeRemarks,
  missingEvidence,
  unusualShares,
} from '../domain/imports/import-summary.js';
import { type Remark, remarkWithFlags } from '../domain/imports/remarks.js';
import { periodOf } from '../domain/orders/criteria.js';
import type { Shop } from '../domain/shops/shop.js';
import type { Db } from '../store/db.js';
import {
  beginJournal,
  countOpenOrders,
  countOpenTickets,
  dropSinceJournal,
  latestImport,
} from '../store/imports/journal.js';
import { markLoaded, mergeStaged } from '../store/imports/merge.js';
import { timeOfOlderExport } from '../store/imports/merge-orders.js';
import { beginMerge, type Merge } from '../store/imports/merge-step.js';
import type { Staged } from '../store/imports/staging.js';
import { countOverdue } from '../store/overdue.js';
import { getShop } from '../store/shops.js';

export interface Load {
  shopId: string;
  format: ExportFormat;
  digest: string;
  reading: ExportReading;
  staged: Staged;
  /** When it was exported, if that was said; and else now. */
  exportedAt: Date;
  dated: boolean;
  complete: boolean;
}

/** A file that has one of these columns says "none" with an empty cell. */
function statedBy({ columns }: ExportReading): Merge['states'] {
  return columns.flatMap(({ field }) => {
    if (field === 'refund') return 'refund_requested';
    return field === 'ship_by' || field === 'fulfiller' ? field : [];
  });
}

interface Dating extends Pick<Merge, 'exportedAt' | 'corrects'> {
  isRepeat: boolean;
  seemsOlder: boolean;
}

/** An undated file counts as exported now, unless it has been loaded before, or shows itself to be older. */
async function datingOf(
  tx: Db,
  shop: Shop,
  { digest, format, staged, dated, ...load }: Load,
): Promise<Dating> {
  const earlier = await latestImport(tx, shop.id, { digest });
  const olderTime =
    !dated && !earlier && staged.orders ? await timeOfOlderExport(tx, shop.id, staged.orders) : undefined;
  const exportedAt = dated ? load.exportedAt : (earlier?.exported_at ?? olderTime ?? load.exportedAt);
  const isNewest = exportedAt >= (shop.orders_as_of ?? exportedAt);
  const isReadAnew = earlier && !isDeepStrictEqual(earlier.format, format);
  return {
    exportedAt,
    corrects: isNewest ? (isReadAnew ? 'all' : 'words') : undefined,
    isRepeat: !dated && earlier !== undefined,
    seemsOlder: olderTime !== undefined,
  };
}

async function countWithoutTime(tx: Db, shop: Shop): Promise<number> {
  return (await countOverdue(tx, shop, periodOf({}, new Date()))).leftOut.no_payment_time;
}

export async function mergeFile(tx: Db, load: Load): Promise<Omit<ImportSummary, 'dry_run'>> {
  const { shopId, reading, staged, dated } = load;
  await beginMerge(tx, shopId, staged);
  const shop = await getShop(tx, shopId);
  const { exportedAt, corrects, isRepeat, seemsOlder } = await datingOf(tx, shop, load);
  const merge = { tx, shopId, exportedAt, dated, corrects, states: statedBy(reading) };
  const complete = load.complete && !seemsOlder;
  const before = { orders: await countOpenOrders(tx, shopId), tickets: await countOpenTickets(tx, shopId) };

  await beginJournal(tx, shopId, { ...load, kind: reading.kind, exportedAt });
  const { counts, hasNews } = await mergeStaged(merge, staged, { kind: reading.kind, complete });
  const hasRows = reading.read > reading.skipped;
  // Someone who dates a file with no rows vouches that there are none, if it is the kind that lists them all.
  const isFresher = dated ? hasRows || complete || reading.kind !== 'orders' : hasRows && hasNews;
  if (isFresher) await markLoaded(merge, staged.lines ? [reading.kind, 'items'] : [reading.kind]);
  // A file that did nothing must not confirm old orders as still open, nor take the place of one to undo.
  else if (!hasNews) await dropSinceJournal(tx);

  const tickets_resolved = Math.max(0, before.tickets - (await countOpenTickets(tx, shopId)));
  const unusual = unusualShares(reading.read - reading.skipped, before, {
    orders: counts.absent,
    tickets: tickets_resolved,
  });
  const remarks: Remark[] = [
    ...unusual,
    ...reading.remarks,
    // Not assumed, since the shop may have orders from another channel too.
    ...(reading.open_orders_only && !load.complete ? [{ code: 'open_orders_only' as const }] : []),
    ...((isRepeat || !isFresher) && counts.outdated === 0 ? [{ code: 'no_fresher' as const }] : []),
    ...mergeRemarks(counts, seemsOlder, counts.no_payment_time > 0 ? await countWithoutTime(tx, shop) : 0),
  ];
  const withFlags = (remark: Remark): string => remarkWithFlags(remark, shopId);
  return {
    ...reading,
    ...counts,
    skipped: reading.skipped + counts.outdated,
    tickets_resolved,
    unusual: unusual.length > 0,
    remarks,
    notes: remarks.map(withFlags),
    exported_at: formatTime(exportedAt, shop.time_zone),
    missing_evidence: missingEvidence(await getShop(tx, shopId)).map(withFlags),
  };
}
