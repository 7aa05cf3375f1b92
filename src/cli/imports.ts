import { open, readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { SingleBar } from 'cli-progress';
import { type Command, Option } from 'commander';
import { DateTime } from 'luxon';
import type { CallOptions, Client } from '../client/client.js';
import type { Asked } from '../contract/index.js';
import { messageOf, ShipwatchError } from '../domain/common/errors.js';
import { plural } from '../domain/common/text.js';
import { shortTime } from '../domain/common/time.js';
import type { ImportEntry, ImportSummary, UndoSummary } from '../domain/imports/import-summary.js';
import { RecordKind } from '../domain/imports/records.js';
import { sayRemark } from '../domain/imports/remarks.js';
import { type CommonOptions, clientOf, collect, EXIT, shopCommand } from './command.js';
import { ask, say, show, table } from './output.js';

export interface FormatOptions
  extends CommonOptions,
    Pick<
      Asked<'validateFile'>,
      | 'kind'
      | 'preset'
      | 'map'
      | 'status'
      | 'fulfillment'
      | 'mark'
      | 'encoding'
      | 'decimal'
      | 'unquoted'
      | 'mapping'
    > {
  dateOrder?: 'dmy' | 'mdy';
  fileTz?: string;
  trustDates?: boolean;
  mappingFile?: string;
}

export interface ImportOptions extends FormatOptions {
  exportedAt?: string;
  complete?: boolean;
  dryRun?: boolean;
  saveMapping?: string;
  yes?: boolean;
  /** For a dry run on a shop that is yet to be made. */
  trialTz?: string;
}

export function withFormat(command: Command): Command {
  return command
    .addOption(
      new Option('--kind <kind>', 'what the rows are (default: told from the headers)').choices(
        RecordKind.options,
      ),
    )
    .option('--preset <name>', 'which platform wrote it, or none (default: told from the headers)')
    .option('--map <field=column>', 'read a field from this column (repeatable)', collect)
    .option(
      '--status <word=status>',
      'what a status word means; WORD* is any word that begins so (repeatable)',
      collect,
    )
    .option('--fulfillment <word=status>', 'the same, for the fulfilment column alone (repeatable)', collect)
    .option('--mark <mark:column=word>', 'such as pickup:Delivery=Collect (repeatable)', collect)
    .option('--file-tz <zone>', "the zone of the file's times (default: the shop's)")
    .option('--trust-dates', 'load it, though many orders seem to have shipped before they were paid')
    .option('--unquoted', 'the file never quotes a cell, so a quote in it is text')
    .option('--no-unquoted', 'every quoted cell is meant, however many lines it holds')
    .option('--encoding <name>', 'such as gbk or windows-1252 (default: UTF-8)')
    .addOption(new Option('--date-order <order>', 'how to read 01/02/2026').choices(['dmy', 'mdy']))
    .addOption(new Option('--decimal <mark>', 'how to read 1.234 and 1,234').choices(['.', ',']))
    .option('--mapping <name>', 'use a saved mapping')
    .option('--mapping-file <file>', 'use a mapping written in YAML or JSON');
}

export function withImportOptions(command: Command): Command {
  return withFormat(command)
    .option(
      '--exported-at <time>',
      'when the file was exported, with an offset, or "now" (default: now, or its newest event if that is old)',
    )
    .option('--complete', 'the file holds every open order: set aside paid orders that it does not name')
    .option('--no-complete', 'set nothing aside, even for an export of open orders only')
    .option('--save-mapping <name>', 'keep these flags for --mapping')
    .option('--yes', 'do not ask, even if it sets aside most open orders');
}

/** A preset's file will do too, so that one can be tried before it is contributed. */
async function mappingIn(path: string): Promise<string> {
  const text = await readFile(path, 'utf8').catch(unreadable);
  const { parse } = await import('yaml');
  try {
    const content = parse(text);
    return JSON.stringify(content?.mapping ?? content);
  } catch (error) {
    throw new ShipwatchError('VALIDATION_FAILED', `${path} is neither YAML nor JSON: ${messageOf(error)}`);
  }
}

async function formatFrom(options: FormatOptions): Promise<Asked<'validateFile'>> {
  const { shop, kind, preset, map, status, fulfillment, mark, encoding, decimal, unquoted, mapping } =
    options;
  return {
    ...{ shop, kind, preset, map, status, fulfillment, mark, encoding, decimal, unquoted, mapping },
    date_order: options.dateOrder,
    file_tz: options.fileTz,
    trust_dates: options.trustDates,
    mapping_json: options.mappingFile && (await mappingIn(options.mappingFile)),
  };
}

function unreadable(error: unknown): never {
  throw new ShipwatchError('VALIDATION_FAILED', `The file could not be opened: ${messageOf(error)}`);
}

/** Gives its size. */
export async function requireFile(path: string): Promise<number> {
  const stats = await stat(path).catch(unreadable);
  if (stats.isDirectory()) throw new ShipwatchError('VALIDATION_FAILED', `${path} is a folder. Name a file.`);
  return stats.size;
}

/** Streams a file into a call. The server reads as fast as it stores, so the bar shows real progress. */
async function sendFile<T>(path: string, send: (options: CallOptions) => Promise<T>): Promise<T> {
  const size = await requireFile(path);
  const handle = await open(path).catch(unreadable);
  const bar = new SingleBar({
    format: '{bar} {percentage}% {stage}',
    clearOnComplete: true,
    stream: process.stderr,
  });
  try {
    const stream = handle.createReadStream({ autoClose: false });
    bar.start(size, 0, { stage: 'reading' });
    const ticker = setInterval(
      () => bar.update(stream.bytesRead, { stage: stream.readableEnded ? 'storing' : 'reading' }),
      100,
    );
    return await send({ file: { stream, size } }).finally(() => clearInterval(ticker));
  } finally {
    bar.stop();
    await handle.close();
  }
}

/** Undefined leaves the file dated by its newest event. */
async function askForDate(
  client: Client,
  path: string,
  { exported_at }: ImportSummary,
  { shop }: ImportOptions,
): Promise<string | undefined> {
  const { items } = await client('listShops', {});
  const zone = items.find(({ id }) => id === (shop ?? id))?.time_zone;
  say(`Nothing in ${path} is newer than ${shortTime(exported_at)}.`);
  for (;;) {
    const typed = await ask(
      'When was it exported? Type now, or a time such as 2026-10-11 09:00 [then]:',
      '--exported-at',
    );
    if (typed === '') return undefined;
    const time = /^now$/i.test(typed) ? DateTime.now() : DateTime.fromISO(typed.replace(' ', 'T'), { zone });
    if (time.isValid) return time.toISO();
  }
}

/** At a terminal, an old file is asked for its date, and an unusual import waits for a yes. Without one, the summary says that nothing was stored. */
export async function importFile(
  client: Client,
  path: string,
  options: ImportOptions,
): Promise<ImportSummary> {
  const input = {
    ...(await formatFrom(options)),
    exported_at: options.exportedAt?.toLowerCase() === 'now' ? new Date().toISOString() : options.exportedAt,
    complete: options.complete,
    dry_run: options.dryRun,
    save_mapping: options.saveMapping,
    trial_tz: options.trialTz,
    file_name: basename(path).slice(0, 200),
  };
  const send = (asks: { ask_first?: true; ask_date?: true } = {}): Promise<ImportSummary> =>
    sendFile(path, (upload) => client('importFile', { ...input, ...asks }, upload));
  if (!process.stdin.isTTY || options.yes || options.dryRun) return send();
  let summary = await send({ ask_first: true, ask_date: true });
  if (summary.needs_date) {
    input.exported_at = await askForDate(client, path, summary, options);
    summary = await send({ ask_first: true });
  }
  if (!summary.dry_run) return summary;
  for (const remark of summary.remarks.filter(
    ({ code }) => code === 'many_set_aside' || code === 'many_resolved',
  ))
    say(sayRemark(remark, 'en'));
  if (/^y(es)?$/i.test(await ask('Import it all the same? [y/N]', '--yes'))) return send();
  process.exitCode = EXIT.no;
  return summary;
}

function describeImport({
  kind,
  file_name,
  loaded_at,
  counts,
}: Pick<ImportEntry, 'kind' | 'file_name' | 'loaded_at' | 'counts'>): string {
  const changes =
    counts &&
    ` (${plural(counts.read, 'row')}: ${counts.created} created, ${counts.updated} updated, ${counts.absent} set aside)`;
  return `the import of ${file_name ?? kind} from ${shortTime(loaded_at)}${changes ?? ''}`;
}

async function undo(client: Client, options: ImportOptions & { importId?: string }): Promise<void> {
  const { shop } = options;
  let import_id = options.importId;
  const next =
    process.stdin.isTTY &&
    !options.yes &&
    !import_id &&
    (await client('listImports', { shop })).items.find(({ can_undo }) => can_undo);
  if (next) {
    if (!/^y(es)?$/i.test(await ask(`Take back ${describeImport(next)}? [y/N]`, '--yes'))) {
      process.exitCode = EXIT.no;
      return;
    }
    import_id = next.import_id;
  }
  show(options, await client('undoImport', { shop, import_id }), renderUndo);
}

function renderUndo({ removed, restored, kept, orders_as_of, along_with, ...entry }: UndoSummary): string {
  return [
    `Took back ${describeImport(entry)}: ${plural(removed, 'row')} removed, ${restored} restored.`,
    ...(along_with.length > 0 ? [`That includes the files dropped with it: ${along_with.join(', ')}.`] : []),
    ...(kept > 0 ? [`Set aside ${plural(kept, 'order')} that a ticket or a report names.`] : []),
    orders_as_of ? `Orders are as of ${shortTime(orders_as_of)}.` : 'No orders are loaded now.',
  ].join('\n');
}

export function renderImport(summary: ImportSummary): string {
  const { read, kind, preset, created, updated, unchanged, skipped, dry_run } = summary;
  const columns = summary.columns.map(({ column, field, example }) => [
    column,
    field ?? '(ignored)',
    example ?? '',
  ]);
  return [
    ...(dry_run
      ? [table(['column', 'read as', 'example'], columns), '', 'Dry run: nothing was stored.']
      : []),
    `Read ${plural(read, 'row')} of ${kind}${preset ? ` (${preset})` : ''}: ${created} created, ${updated} updated, ${unchanged} unchanged, ${skipped} skipped.`,
    ...[...summary.notes, ...summary.missing_evidence].map((note) => `- ${note}`),
  ].join('\n');
}

export function addImportCommands(program: Command): void {
  withImportOptions(shopCommand(program, 'import [file]', 'load an export: all of it, or nothing'))
    .option('--dry-run', 'show how each column is read, and store nothing')
    .option('--undo', "take back the shop's latest import")
    .option('--import-id <id>', 'with --undo: the import that you mean, to take back several in a row')
    .action(async (path: string | undefined, options: ImportOptions & { undo?: boolean }) => {
      if (options.undo ? path !== undefined || options.dryRun : path === undefined)
        throw new ShipwatchError('VALIDATION_FAILED', 'Name a file to import, or give --undo alone.');
      const client = clientOf(options, 'admin');
      if (path === undefined) await undo(client, options);
      else show(options, await importFile(client, path, options), renderImport);
    });

  withFormat(shopCommand(program, 'validate <file>', 'check records, and store nothing')).action(
    async (path: string, options: FormatOptions) => {
      const client = clientOf(options, options.shop ? 'agent' : 'admin');
      const input = await formatFrom(options);
      const result = await sendFile(path, (upload) => client('validateFile', input, upload));
      const verdict = `${plural(result.record_count, 'record')}, ${result.valid ? 'all valid' : plural(result.issues.length, 'issue')}.`;
      show(options, result, () => [...result.issues.map(({ message }) => message), verdict].join('\n'));
      if (!result.valid) process.exitCode = EXIT.no;
    },
  );
}
