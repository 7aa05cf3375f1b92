import { randomUUID } from 'node:crypto';
import type { Readable } from 'node:stream';
import pLimit from 'p-limit';
import type { Input } from '../contract/index.js';
import { ShipwatchError } from '../domain/common/errors.js';
import { hoursBetween } from '../domain/common/time.js';
import { wordsChanged } from '../domain/imports/export-format.js';
import type { ExportReading } from '../domain/imports/import-summary.js';
import { type ImportSummary, MergeCounts } from '../domain/imports/import-summary.js';
import { refuseFile } from '../domain/imports/refusal.js';
import { CLOCK_SLACK_HOURS } from '../domain/orders/criteria.js';
import type { Shop } from '../domain/shops/shop.js';
import { connectionsOf } from '../settings/connections.js';
import { readExport } from '../sources/files/read-export.js';
import { sampleExport } from '../sources/files/sample.js';
import type { ReadOptions } from '../sources/files/scan.js';
import { withSpooled } from '../sources/files/spool.js';
import { validateRecords as validate, validateExport } from '../sources/files/validate.js';
import { audit } from '../store/audit.js';
import { latestImport } from '../store/imports/log.js';
import { refreshStatistics } from '../store/imports/merge.js';
import { Staging } from '../store/imports/staging.js';
import { insertShop, saveMapping, updateShop } from '../store/shops.js';
import { shopOf } from './access.js';
import type { Call, Operation } from './context.js';
import type { Load } from './import-dating.js';
import { formatOf } from './import-format.js';
import { mergeFile } from './import-merge.js';
import { answeredZones, rememberZone } from './import-zones.js';

const LARGE_IMPORT_ROWS = 10_000;

/** Each merge holds a connection, and most must stay free for other requests. */
const mergeInTurn = pLimit(2);

export { MAX_FILE_BYTES } from '../sources/files/limits.js';

type ImportInput = Input<'importFile'>;
type Target = Pick<Shop, 'id' | 'time_zone' | 'sync_reason' | 'connections'>;

function fileOf({ file }: Call): Readable {
  if (file) return file;
  throw new ShipwatchError('VALIDATION_FAILED', 'Send the file as the body of the request.');
}

export const validateRecords: Operation<'validateRecords'> = async (_call, { records, kind }) =>
  validate(records, kind);

async function optionsOf(call: Call, input: Input<'validateFile'>): Promise<ReadOptions> {
  const shop = (input.shop ?? call.caller.shop_id) === null ? undefined : await shopOf(call, input.shop);
  return {
    ...(await formatOf(call.db, shop?.id ?? '', input)),
    timeZone: shop?.time_zone ?? 'UTC',
    answeredZones: await answeredZones(call.db, shop?.id ?? ''),
  };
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
function exportTimeOf(stated: string): Date {
  const [now, time] = [new Date(), new Date(stated)];
  if (hoursBetween(now, time) > CLOCK_SLACK_HOURS) throw refuseFile({ code: 'future_export' });
  return new Date(Math.min(time.getTime(), now.getTime()));
}

/** A trial's shop lives only in its transaction, which is rolled back. */
async function targetOf(call: Call, { shop, trial_tz }: ImportInput): Promise<Target> {
  return trial_tz
    ? { id: `trial-${randomUUID().slice(0, 8)}`, time_zone: trial_tz, sync_reason: null, connections: [] }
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
    const asks = (input.ask_first && summary.unusual) || (input.ask_date && summary.needs_date);
    const dry_run = Boolean(input.dry_run || input.trial_tz || asks);
    // Once a source is taken out of the settings, no sync will ever clear its failure.
    if (shop.sync_reason && summary.kind === 'orders' && !connectionsOf(settings, shop).source)
      await updateShop(tx, shop.id, { sync_reason: null });
    if (input.save_mapping) await saveMapping(tx, shop.id, input.save_mapping, load.format);
    await rememberZone(tx, shop.id, summary.preset, load.format);
    const detail = JSON.stringify({ kind: summary.kind, ...MergeCounts.parse(summary) });
    await audit(tx, { shop_id: shop.id, actor: caller.name, action: 'imported', detail });
    if (!dry_run) await tx.commit().execute();
    return { ...summary, dry_run };
  } finally {
    if (!tx.isCommitted) await tx.rollback().execute();
  }
}

/** A mapping of one's own is known by its columns. */
function openListOf({ open_orders_only, preset, columns }: ExportReading): string | undefined {
  return open_orders_only ? (preset ?? columns.map(({ column }) => column).join()) : undefined;
}

export const importFile: Operation<'importFile'> = async (call, input) => {
  const { db } = call;
  const shop = await targetOf(call, input);
  const format = await formatOf(db, shop.id, input);
  const statedAt = input.exported_at === undefined ? undefined : exportTimeOf(input.exported_at);
  const before = await latestImport(db, shop.id, { kind: 'orders' });
  let hasLocalTimes = false;
  const options = {
    ...format,
    timeZone: shop.time_zone,
    answeredZones: await answeredZones(db, shop.id),
    correctedWords: before && wordsChanged(before.format, format),
    onLocalTime: () => {
      hasLocalTimes = true;
    },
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
    const load: Load = {
      shopId: shop.id,
      fileName: input.file_name,
      format,
      digest,
      reading,
      staged: await staging.finish(),
      statedAt,
      complete,
      openList: input.complete === false ? undefined : openListOf(reading),
      hasLocalTimes,
    };
    const summary = await mergeInTurn(() => store(call, shop, input, load));
    if (!summary.dry_run && summary.created + summary.updated > LARGE_IMPORT_ROWS)
      await refreshStatistics(db);
    return summary;
  } finally {
    await staging.drop();
  }
};
