import { randomUUID } from 'node:crypto';
import type { Readable } from 'node:stream';
import type { Input } from '../contract/index.js';
import { ShipwatchError } from '../domain/common/errors.js';
import { formatTime, hoursBetween } from '../domain/common/time.js';
import { wordsChanged } from '../domain/imports/export-format.js';
import { type ImportSummary, MergeCounts } from '../domain/imports/import-summary.js';
import { refuseFile } from '../domain/imports/refusal.js';
import { CLOCK_SLACK_HOURS } from '../domain/orders/criteria.js';
import type { Shop } from '../domain/shops/shop.js';
import { settingsOfShop } from '../settings/settings.js';
import { readExport } from '../sources/files/read-export.js';
import { sampleExport } from '../sources/files/sample.js';
import type { ReadOptions } from '../sources/files/scan.js';
import { withSpooled } from '../sources/files/spool.js';
import { validateRecords as validate, validateExport } from '../sources/files/validate.js';
import { audit } from '../store/audit.js';
import { latestImport, undoImport as undo, undoableImport } from '../store/imports/journal.js';
import { refreshStatistics } from '../store/imports/merge.js';
import { beginMerge } from '../store/imports/merge-step.js';
import { Staging } from '../store/imports/staging.js';
import { getShop, insertShop, saveMapping, updateShop } from '../store/shops.js';
import { shopOf } from './access.js';
import type { Call, Operation } from './context.js';
import { formatOf } from './import-format.js';
import { type Load, mergeFile } from './import-merge.js';

const LARGE_IMPORT_ROWS = 10_000;

export { MAX_FILE_BYTES } from '../sources/files/limits.js';

type ImportInput = Input<'importFile'>;
type Target = Pick<Shop, 'id' | 'time_zone' | 'sync_reason'>;

function fileOf({ file }: Call): Readable {
  if (file) return file;
  throw new ShipwatchError('VALIDATION_FAILED', 'Send the file as the body of the request.');
}

export const validateRecords: Operation<'validateRecords'> = async (_call, { records, kind }) =>
  validate(records, kind);

async function optionsOf(call: Call, input: Input<'validateFile'>): Promise<ReadOptions> {
  const shop = (input.shop ?? call.caller.shop_id) === null ? undefined : await shopOf(call, input.shop);
  return { ...(await formatOf(call.db, shop?.id ?? '', input)), timeZone: shop?.time_zone ?? 'UTC' };
}

export const validateFile: Operation<'validateFile'> = async (call, input) => {
  const options = await optionsOf(call, input);
  return withSpooled(fileOf(call), (file) => validateExport(file, options));
};

export const sampleFile: Operation<'sampleFile'> = async (call, input) => {
  const options = await optionsOf(call, input);
  return withSpooled(fileOf(call), (file) => sampleExport(file, options));
};

/** Never later than now, or the files and syncs that follow would count as older. */
function exportTimeOf(stated: string | undefined): Date {
  const now = new Date();
  const time = stated ? new Date(stated) : now;
  if (hoursBetween(now, time) > CLOCK_SLACK_HOURS) throw refuseFile({ code: 'future_export' });
  return time < now ? time : now;
}

/** A trial's shop lives only in its transaction, which is rolled back. */
async function targetOf(call: Call, { shop, trial_tz }: ImportInput): Promise<Target> {
  return trial_tz
    ? { id: `trial-${randomUUID().slice(0, 8)}`, time_zone: trial_tz, sync_reason: null }
    : shopOf(call, shop);
}

/** One transaction. A dry run does all the same work, and rolls it back. */
async function store(
  { db, caller, settings }: Call,
  shop: Target,
  input: ImportInput,
  load: Load,
): Promise<ImportSummary> {
  const tx = await db.startTransaction().execute();
  try {
    if (input.trial_tz) await insertShop(tx, { id: shop.id, time_zone: shop.time_zone });
    const summary = await mergeFile(tx, load);
    const dry_run = Boolean(input.dry_run || input.trial_tz || (input.ask_first && summary.unusual));
    // Once a source is taken out of the settings, no sync will ever clear its failure.
    if (shop.sync_reason && summary.kind === 'orders' && !settingsOfShop(settings, shop.id).source)
      await updateShop(tx, shop.id, { sync_reason: null });
    if (input.save_mapping) await saveMapping(tx, shop.id, input.save_mapping, load.format);
    const detail = JSON.stringify({ kind: summary.kind, ...MergeCounts.parse(summary) });
    await audit(tx, { shop_id: shop.id, actor: caller.name, action: 'imported', detail });
    if (!dry_run) await tx.commit().execute();
    return { ...summary, dry_run };
  } finally {
    if (!tx.isCommitted) await tx.rollback().execute();
  }
}

export const importFile: Operation<'importFile'> = async (call, input) => {
  const { db } = call;
  const shop = await targetOf(call, input);
  const format = await formatOf(db, shop.id, input);
  const exportedAt = exportTimeOf(input.exported_at);
  const before = await latestImport(db, shop.id, { kind: 'orders' });
  const options = {
    ...format,
    timeZone: shop.time_zone,
    correctedWords: before && wordsChanged(before.format, format),
  };
  const staging = new Staging(db);
  try {
    const { reading, digest } = await withSpooled(fileOf(call), async (file) => ({
      reading: await readExport(file, options, (batch) => staging.add(batch)),
      digest: file.digest,
    }));
    const complete = input.complete === true;
    if (complete && reading.kind !== 'orders')
      throw refuseFile({ code: 'complete_needs_orders', kind: reading.kind });
    const staged = await staging.finish();
    const dated = input.exported_at !== undefined;
    const summary = await store(call, shop, input, {
      shopId: shop.id,
      format,
      digest,
      reading,
      staged,
      exportedAt,
      dated,
      complete,
    });
    if (!summary.dry_run && summary.created + summary.updated > LARGE_IMPORT_ROWS)
      await refreshStatistics(db);
    return summary;
  } finally {
    await staging.drop();
  }
};

export const undoImport: Operation<'undoImport'> = async (call, input) => {
  const { id, time_zone } = await shopOf(call, input.shop);
  return call.db.transaction().execute(async (tx) => {
    await beginMerge(tx, id, { rowCount: 0 });
    const latest = await undoableImport(tx, id);
    if (!latest) {
      throw new ShipwatchError(
        'NOT_FOUND',
        'There is no import to undo. Only the latest can be taken back, once, and not after a live source has been read. Import the right file instead.',
      );
    }
    const counts = await undo(tx, latest);
    const detail = JSON.stringify({ kind: latest.kind, ...counts });
    await audit(tx, { shop_id: id, actor: call.caller.name, action: 'import_undone', detail });
    return {
      ...counts,
      kind: latest.kind,
      loaded_at: formatTime(latest.loaded_at, time_zone),
      orders_as_of: formatTime((await getShop(tx, id)).orders_as_of, time_zone),
    };
  });
};
