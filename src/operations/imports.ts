import type { Readable } from 'node:stream';
import type { Input } from '../contract/index.js';
import { ShipwatchError } from '../domain/common/errors.js';
import { parseInput, someOf } from '../domain/common/text.js';
import { formatTime, hoursBetween } from '../domain/common/time.js';
import { ExportFormat, type ExportReading } from '../domain/imports/export-format.js';
import {
  type ImportSummary,
  MergeCounts,
  mergeNotes,
  missingEvidence,
} from '../domain/imports/import-summary.js';
import { CLOCK_SLACK_HOURS } from '../domain/orders/criteria.js';
import type { Shop } from '../domain/shops/shop.js';
import { settingsOfShop } from '../settings/settings.js';
import { readExport } from '../sources/files/read-export.js';
import { validateRecords as validate, validateExport } from '../sources/files/validate.js';
import { audit } from '../store/audit.js';
import type { Db } from '../store/db.js';
import { markLoaded, mergeStaged, refreshStatistics } from '../store/imports/merge.js';
import { timeOfOlderExport } from '../store/imports/merge-orders.js';
import { beginMerge, type Merge } from '../store/imports/merge-step.js';
import { type Staged, Staging } from '../store/imports/staging.js';
import { getShop, mappingsOf, saveMapping, updateShop } from '../store/shops.js';
import { shopOf } from './access.js';
import type { Call, Operation } from './context.js';

const LARGE_IMPORT_ROWS = 10_000;

// Not assumed, since the shop may have orders from another channel too.
const OPEN_ORDERS_ONLY =
  "This export drops an order when it ships, and never says so. If it holds all of the shop's open orders, import it with --complete, or shipped ones stay overdue.";

export { MAX_FILE_BYTES } from '../sources/files/limits.js';

function fileOf({ file }: Call): Readable {
  if (file) return file;
  throw new ShipwatchError('VALIDATION_FAILED', 'Send the file as the body of the request.');
}

function pairs(list: string[] = []): Record<string, string> {
  return Object.fromEntries(
    list.map((pair) => [pair.slice(0, pair.indexOf('=')), pair.slice(pair.indexOf('=') + 1)]),
  );
}

/** A saved mapping, with whatever this call says laid over it. */
async function formatOf({ db }: Call, shopId: string, input: Input<'validateFile'>): Promise<ExportFormat> {
  const mappings = input.mapping ? await mappingsOf(db, shopId) : [];
  const saved = mappings.find(({ name }) => name === input.mapping)?.format;
  if (input.mapping && !saved) {
    const names = mappings.map(({ name }) => name);
    const known = someOf(names, 20) || 'none';
    throw new ShipwatchError('NOT_FOUND', `No mapping is saved as "${input.mapping}". Saved: ${known}.`);
  }
  return parseInput(ExportFormat, {
    kind: input.kind ?? saved?.kind,
    encoding: input.encoding ?? saved?.encoding,
    date_order: input.date_order ?? saved?.date_order,
    decimal: input.decimal ?? saved?.decimal,
    map: { ...saved?.map, ...pairs(input.map) },
    statuses: { ...saved?.statuses, ...pairs(input.status) },
  });
}

export const validateRecords: Operation<'validateRecords'> = async (_call, { records, kind }) =>
  validate(records, kind);

export const validateFile: Operation<'validateFile'> = async (call, input) => {
  const shop = (input.shop ?? call.caller.shop_id) === null ? undefined : await shopOf(call, input.shop);
  const format = await formatOf(call, shop?.id ?? '', input);
  return validateExport(fileOf(call), { ...format, timeZone: shop?.time_zone ?? 'UTC' });
};

/** Never later than now, or the files and syncs that follow would count as older. */
function exportTimeOf(stated: string | undefined): Date {
  const now = new Date();
  const time = stated ? new Date(stated) : now;
  if (hoursBetween(now, time) <= CLOCK_SLACK_HOURS) return time < now ? time : now;
  throw new ShipwatchError('VALIDATION_FAILED', 'exported_at lies in the future. Check its date and offset.');
}

interface Load {
  shop: Shop;
  input: Input<'importFile'>;
  format: ExportFormat;
  reading: ExportReading;
  exportedAt: Date;
}

/** A file that has one of these columns says "none" with an empty cell. */
function statedBy({ columns }: ExportReading): Merge['states'] {
  return columns.flatMap(({ field }) => {
    if (field === 'refund') return 'refund_requested';
    return field === 'ship_by' || field === 'fulfiller' ? field : [];
  });
}

/** An undated file counts as exported now, unless it shows itself to be older than what is stored. */
async function mergeFile(tx: Db, staged: Staged, load: Load): Promise<ImportSummary> {
  const { shop, input, reading } = load;
  await beginMerge(tx, shop.id, staged);
  const dated = input.exported_at !== undefined;
  const olderTime = !dated && staged.orders ? await timeOfOlderExport(tx, shop.id, staged.orders) : undefined;
  const exportedAt = olderTime ?? load.exportedAt;
  const merge = { tx, shopId: shop.id, exportedAt, dated, states: statedBy(reading) };
  const complete = input.complete === true && !olderTime;
  const counts = await mergeStaged(merge, staged, { kind: reading.kind, complete });
  await markLoaded(merge, staged.lines ? [reading.kind, 'items'] : [reading.kind]);
  return {
    ...reading,
    ...counts,
    skipped: reading.skipped + counts.outdated,
    notes: [
      ...reading.notes,
      ...(reading.open_orders_only && !input.complete ? [OPEN_ORDERS_ONLY] : []),
      ...mergeNotes(counts, shop, olderTime !== undefined),
    ],
    exported_at: formatTime(exportedAt, shop.time_zone),
    dry_run: input.dry_run === true,
    missing_evidence: missingEvidence(await getShop(tx, shop.id)),
  };
}

/** One transaction. A dry run does all the same work, and rolls it back. */
async function store({ db, caller, settings }: Call, staged: Staged, load: Load): Promise<ImportSummary> {
  const { shop, input, format } = load;
  const tx = await db.startTransaction().execute();
  try {
    const summary = await mergeFile(tx, staged, load);
    // Once a source is taken out of the settings, no sync will ever clear its failure.
    if (shop.sync_error && summary.kind === 'orders' && !settingsOfShop(settings, shop.id).source)
      await updateShop(tx, shop.id, { sync_error: null });
    if (input.save_mapping) await saveMapping(tx, shop.id, input.save_mapping, format);
    const detail = JSON.stringify({ kind: summary.kind, ...MergeCounts.parse(summary) });
    await audit(tx, { shop_id: shop.id, actor: caller.name, action: 'imported', detail });
    if (!input.dry_run) await tx.commit().execute();
    return summary;
  } finally {
    if (!tx.isCommitted) await tx.rollback().execute();
  }
}

export const importFile: Operation<'importFile'> = async (call, input) => {
  const shop = await shopOf(call, input.shop);
  const format = await formatOf(call, shop.id, input);
  const exportedAt = exportTimeOf(input.exported_at);
  const staging = new Staging(call.db);
  try {
    const options = { ...format, timeZone: shop.time_zone };
    const reading = await readExport(fileOf(call), options, (batch) => staging.add(batch));
    if (input.complete && reading.kind !== 'orders') {
      const detail = `--complete goes with orders, and this file holds ${reading.kind}.`;
      throw new ShipwatchError('VALIDATION_FAILED', detail);
    }
    const summary = await store(call, await staging.finish(), { shop, input, format, reading, exportedAt });
    if (!input.dry_run && summary.created + summary.updated > LARGE_IMPORT_ROWS)
      await refreshStatistics(call.db);
    return summary;
  } finally {
    await staging.drop();
  }
};
