import type { Load } from './dating.js';
// Merges a staged file, and says what it did.

import { formatTime } from '../../domain/common/time.js';
import {
  type ExportReading,
  type ImportSummary,
  LoggedCounts,
  mergeRemarks,
  missingEvidence,
  unusualShares,
} from '../../domain/imports/import-summary.js';
import { type Remark, remarkWithFlags } from '../../domain/imports/remarks.js';
import { periodOf } from '../../domain/orders/criteria.js';
import type { Shop } from '../../domain/shops/shop.js';
import type { Db } from '../../store/db.js';
import { beginJournal, dropMerge } from '../../store/imports/journal.js';
import { backdate, finishImport } from '../../store/imports/log.js';
import { markLoaded, mergeStaged } from '../../store/imports/merge.js';
import { beginMerge, type Merge } from '../../store/imports/merge-step.js';
import { countOpenOrders, countOverdue } from '../../store/orders/overdue.js';
import { getShop, updateShop } from '../../store/shops/shops.js';
import { countOpenTickets } from '../../store/tickets/tickets.js';
import { datingOf } from './dating.js';

/** A file that has one of these columns says "none" with an empty cell. */
function statedBy({ columns }: ExportReading): Merge['states'] {
  return columns.flatMap(({ field }) => {
    if (field === 'refund') return 'refund_requested';
    return field === 'ship_by' || field === 'fulfiller' ? field : [];
  });
}

async function countWithoutTime(tx: Db, shop: Shop): Promise<number> {
  return (await countOverdue(tx, shop, periodOf({}, new Date()))).leftOut.no_payment_time;
}

/** So that a later change of the shop's zone is known to have put these times in doubt. */
async function noteZoneRead(
  tx: Db,
  { id, zones_read, time_zone }: Shop,
  { reading, hasLocalTimes }: Load,
): Promise<void> {
  await updateShop(tx, id, {
    zones_read: { ...zones_read, [reading.kind]: hasLocalTimes ? time_zone : undefined },
  });
}

/** `first_of_drop` is the import of the first file, where several are loaded together. */
export async function mergeFile(
  tx: Db,
  load: Load,
  first_of_drop: string | null,
): Promise<{ importId: string; summary: Omit<ImportSummary, 'dry_run'> }> {
  const { shopId, reading, staged, openList, digest, format } = load;
  const { kind } = reading;
  const dated = load.statedAt !== undefined;
  await beginMerge(tx, shopId, staged);
  const shop = await getShop(tx, shopId);
  const { exportedAt, corrects, by, misdated } = await datingOf(tx, shop, load);
  const seemsOlder = by === 'step_back';
  const statesLanguage = reading.columns.some(({ field }) => field === 'lang');
  const merge = { tx, shopId, exportedAt, dated, corrects, states: statedBy(reading), statesLanguage };
  const complete = load.complete && !seemsOlder;
  const before = { orders: await countOpenOrders(tx, shopId), tickets: await countOpenTickets(tx, shopId) };

  const logged = { kind, digest, format, exported_at: exportedAt, file_name: load.fileName ?? null };
  const importId = await beginJournal(tx, shopId, {
    ...logged,
    first_of_drop,
    open_list: openList ?? null,
    dated_by_event: by === 'newest_event',
  });
  if (misdated) await backdate(merge, misdated);
  const { counts, hasNews } = await mergeStaged(merge, staged, {
    kind,
    complete,
    openList,
    listedBeside: load.listedBeside,
  });
  const hasRows = reading.read > reading.skipped;
  // Someone who dates a file with no rows vouches that there are none, if it is the kind that lists them all.
  const isDatedKind = kind !== 'fulfillers';
  const isFresher = dated
    ? hasRows || complete || openList !== undefined || kind !== 'orders'
    : hasRows && hasNews;
  if (isFresher && isDatedKind) await markLoaded(merge, staged.lines ? [kind, 'items'] : [kind]);
  // A file that did nothing must not confirm old orders as still open.
  else if (!hasNews) await dropMerge(tx);
  if (hasRows && corrects) await noteZoneRead(tx, shop, load);
  await finishImport(
    tx,
    importId,
    LoggedCounts.parse({ ...counts, read: reading.read }),
    isFresher || hasNews,
  );

  const tickets_resolved = Math.max(0, before.tickets - (await countOpenTickets(tx, shopId)));
  const unusual = unusualShares(reading.read - reading.skipped, before, {
    orders: counts.absent,
    tickets: tickets_resolved,
  });
  const remarks: Remark[] = [
    ...unusual,
    ...reading.remarks,
    ...(by === 'newest_event' ? [{ code: 'dated_by_event' as const }] : []),
    ...(reading.open_orders_only && !openList ? [{ code: 'open_orders_only' as const }] : []),
    ...(!isDatedKind && counts.created > 0
      ? [{ code: 'new_fulfillers' as const, count: counts.created }]
      : []),
    ...(isDatedKind && (by === 'earlier_import' || !isFresher) && counts.outdated === 0
      ? [{ code: 'no_fresher' as const }]
      : []),
    ...mergeRemarks(counts, seemsOlder, counts.no_payment_time > 0 ? await countWithoutTime(tx, shop) : 0),
  ];
  const withFlags = (remark: Remark): string => remarkWithFlags(remark, shopId);
  const summary = {
    ...reading,
    ...counts,
    skipped: reading.skipped + counts.outdated,
    tickets_resolved,
    unusual: unusual.length > 0,
    needs_date: by === 'newest_event',
    has_local_times: load.hasLocalTimes,
    remarks,
    notes: remarks.map(withFlags),
    exported_at: formatTime(exportedAt, shop.time_zone),
    missing_evidence: isDatedKind ? missingEvidence(await getShop(tx, shopId)).map(withFlags) : [],
  };
  return { importId, summary };
}
