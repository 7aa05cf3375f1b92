import { randomUUID } from 'node:crypto';
import type { Readable } from 'node:stream';
import pLimit from 'p-limit';
import type { Input } from '../../contract/index.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import { hoursBetween } from '../../domain/common/time.js';
import { wordsChanged } from '../../domain/imports/export-format.js';
import type { ExportReading } from '../../domain/imports/import-summary.js';
import { type ImportSummary, MergeCounts } from '../../domain/imports/import-summary.js';
import { RecordKind } from '../../domain/imports/records.js';
import { FileRefused, refuseFile } from '../../domain/imports/refusal.js';
import { CLOCK_SLACK_HOURS } from '../../domain/orders/criteria.js';
import type { Shop } from '../../domain/shops/shop.js';
import { connectionsOf } from '../../settings/connections.js';
import { readExport } from '../../sources/files/read-export.js';
import { sampleExport } from '../../sources/files/sample.js';
import type { ReadOptions } from '../../sources/files/scan.js';
import { withSpooled } from '../../sources/files/spool.js';
import { validateRecords as validate, validateExport } from '../../sources/files/validate.js';
import { audit } from '../../store/audit.js';
import type { Db } from '../../store/db.js';
import { latestImport } from '../../store/imports/log.js';
import { refreshStatistics } from '../../store/imports/merge.js';
import { Staging } from '../../store/imports/staging.js';
import { insertShop, saveMapping, updateShop } from '../../store/shops/shops.js';
import { shopOf } from '../access.js';
import type { Call, Operation } from '../context.js';
import type { Load } from './dating.js';
import { formatOf } from './format.js';
import { mergeFile } from './merge.js';
import { answeredZones, rememberZone } from './zones.js';

const LARGE_IMPORT_ROWS = 10_000;

/** Each merge holds a connection, and most must stay free for other requests. */
const mergeInTurn = pLimit(2);

export { MAX_FILE_BYTES } from '../../sources/files/limits.js';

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

/** One file of an import. Its own input says how it is read. */
export interface Dropped {
  open: () => Readable;
  input: ImportInput;
}

interface Read {
  input: ImportInput;
  load: Load;
}

/** Which of the files that were dropped together a refusal is about. */
const inFile =
  (place: number) =>
  (error: unknown): never => {
    throw error instanceof FileRefused ? Object.assign(error, { place }) : error;
  };

/**
 * One transaction. A dry run does all the same work, and rolls it back. Orders go first, as the other kinds refer to
 * them. Gives the summaries in the files' own order.
 */
async function store(
  { db, caller, settings }: Call,
  shop: Target,
  files: Read[],
  alsoStore?: (tx: Db) => Promise<void>,
): Promise<ImportSummary[]> {
  const turnOf = ({ load }: Read): number => RecordKind.options.indexOf(load.reading.kind);
  const isTrial = files.some(({ input }) => input.trial_tz);
  const summaries: Omit<ImportSummary, 'dry_run'>[] = [];
  let [first, dry_run]: [string | null, boolean] = [null, isTrial];
  const tx = await db.startTransaction().execute();
  try {
    if (isTrial) await insertShop(tx, { id: shop.id, time_zone: shop.time_zone });
    for (const [place, { input, load }] of [...files.entries()].sort(
      ([, a], [, b]) => turnOf(a) - turnOf(b),
    )) {
      const { importId, summary }: Awaited<ReturnType<typeof mergeFile>> = await mergeFile(
        tx,
        load,
        first,
      ).catch(inFile(place));
      first ??= importId;
      summaries[place] = summary;
      dry_run ||= Boolean(
        input.dry_run || (input.ask_first && summary.unusual) || (input.ask_date && summary.needs_date),
      );
      // Once a source is taken out of the settings, no sync will ever clear its failure.
      if (shop.sync_reason && summary.kind === 'orders' && !connectionsOf(settings, shop).source)
        await updateShop(tx, shop.id, { sync_reason: null });
      if (input.save_mapping) await saveMapping(tx, shop.id, input.save_mapping, load.format);
      await rememberZone(tx, shop.id, summary.preset, load.format);
      const detail = JSON.stringify({ kind: summary.kind, ...MergeCounts.parse(summary) });
      await audit(tx, { shop_id: shop.id, actor: caller.name, action: 'imported', detail });
    }
    if (!dry_run) {
      await alsoStore?.(tx);
      await tx.commit().execute();
    }
    return summaries.map((summary) => ({ ...summary, dry_run }));
  } finally {
    if (!tx.isCommitted) await tx.rollback().execute();
  }
}

/** A mapping of one's own is known by its columns. */
function openListOf({ open_orders_only, preset, columns }: ExportReading): string | undefined {
  return open_orders_only ? (preset ?? columns.map(({ column }) => column).join()) : undefined;
}

async function stage(db: Db, shop: Target, { open, input }: Dropped, staging: Staging): Promise<Load> {
  const format = await formatOf(db, shop.id, input);
  const statedAt = input.exported_at === undefined ? undefined : exportTimeOf(input.exported_at);
  // All the rest waits its turn, so that many imports at once ask no more of the database than one.
  return withSpooled(open(), async (file) => {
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
    const reading = await readExport(file, options, (batch) => staging.add(batch));
    return {
      shopId: shop.id,
      fileName: input.file_name,
      format,
      digest: file.digest,
      reading,
      staged: await staging.finish(),
      statedAt,
      complete: input.complete === true && reading.kind === 'orders',
      openList: input.complete === false ? undefined : openListOf(reading),
      hasLocalTimes,
    };
  });
}

/** Of two files that each held every open order, the second would set aside the orders of the first. */
function requireOneComplete(files: Read[]): void {
  const asked = files.find(({ input }) => input.complete);
  const count = files.filter(({ load }) => load.complete).length;
  if (count > 1) throw refuseFile({ code: 'complete_twice' });
  if (asked && count === 0)
    throw refuseFile({ code: 'complete_needs_orders', kind: asked.load.reading.kind });
}

/** Imports all of these files, or none. One undo takes them back. */
export async function importTogether(
  call: Call,
  shop: Target,
  dropped: Dropped[],
  alsoStore?: (tx: Db) => Promise<void>,
): Promise<ImportSummary[]> {
  const { db } = call;
  const stagings: Staging[] = [];
  try {
    const files: Read[] = [];
    for (const [place, each] of dropped.entries()) {
      const staging = new Staging(db);
      stagings.push(staging);
      files.push({ input: each.input, load: await stage(db, shop, each, staging).catch(inFile(place)) });
    }
    requireOneComplete(files);
    for (const { load } of files)
      load.listedBeside = files.flatMap(({ load: other }) =>
        other !== load && other.openList === load.openList ? (other.staged.orders ?? []) : [],
      );
    const summaries = await mergeInTurn(() => store(call, shop, files, alsoStore));
    if (summaries.some(({ dry_run, created, updated }) => !dry_run && created + updated > LARGE_IMPORT_ROWS))
      await refreshStatistics(db);
    return summaries;
  } finally {
    for (const staging of stagings) await staging.drop();
  }
}

export const importFile: Operation<'importFile'> = async (call, input) => {
  const [summary] = await importTogether(call, await targetOf(call, input), [
    { open: () => fileOf(call), input },
  ]);
  if (!summary) throw new Error('An import gave no summary.');
  return summary;
};
