import { open, stat } from 'node:fs/promises';
import { SingleBar } from 'cli-progress';
import { type Command, Option } from 'commander';
import type { CallOptions, Client } from '../client/client.js';
import type { Asked } from '../contract/index.js';
import { messageOf, ShipwatchError } from '../domain/common/errors.js';
import { plural } from '../domain/common/text.js';
import type { ImportSummary } from '../domain/imports/import-summary.js';
import { RecordKind } from '../domain/imports/records.js';
import { type CommonOptions, clientOf, collect, EXIT, shopCommand } from './command.js';
import { show, table } from './output.js';

export interface FormatOptions
  extends CommonOptions,
    Pick<Asked<'validateFile'>, 'kind' | 'map' | 'status' | 'encoding' | 'decimal' | 'mapping'> {
  dateOrder?: 'dmy' | 'mdy';
}

export interface ImportOptions extends FormatOptions {
  exportedAt?: string;
  complete?: boolean;
  dryRun?: boolean;
  saveMapping?: string;
}

export function withFormat(command: Command): Command {
  return command
    .addOption(
      new Option('--kind <kind>', 'what the rows are (default: told from the headers)').choices(
        RecordKind.options,
      ),
    )
    .option('--map <field=column>', 'read a field from this column (repeatable)', collect)
    .option('--status <word=status>', 'what a status word means (repeatable)', collect)
    .option('--encoding <name>', 'such as gbk or windows-1252 (default: UTF-8)')
    .addOption(new Option('--date-order <order>', 'how to read 01/02/2026').choices(['dmy', 'mdy']))
    .addOption(new Option('--decimal <mark>', 'how to read 1.234 and 1,234').choices(['.', ',']))
    .option('--mapping <name>', 'use a saved mapping');
}

export function withImportOptions(command: Command): Command {
  return withFormat(command)
    .option('--exported-at <time>', 'when the file was exported, with an offset (default: now)')
    .option('--complete', 'the file holds every open order: set aside paid orders that it does not name')
    .option('--save-mapping <name>', 'keep these flags for --mapping');
}

function formatFrom({
  shop,
  kind,
  map,
  status,
  encoding,
  dateOrder,
  decimal,
  mapping,
}: FormatOptions): Asked<'validateFile'> {
  return { shop, kind, map, status, encoding, date_order: dateOrder, decimal, mapping };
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

export function importFile(client: Client, path: string, options: ImportOptions): Promise<ImportSummary> {
  const { exportedAt, complete, dryRun, saveMapping } = options;
  const input = {
    ...formatFrom(options),
    exported_at: exportedAt,
    complete,
    dry_run: dryRun,
    save_mapping: saveMapping,
  };
  return sendFile(path, (upload) => client('importFile', input, upload));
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
  withImportOptions(shopCommand(program, 'import <file>', 'load an export: all of it, or nothing'))
    .option('--dry-run', 'show how each column is read, and store nothing')
    .action(async (path: string, options: ImportOptions) => {
      show(options, await importFile(clientOf(options, 'admin'), path, options), renderImport);
    });

  withFormat(shopCommand(program, 'validate <file>', 'check records, and store nothing')).action(
    async (path: string, options: FormatOptions) => {
      const client = clientOf(options, options.shop ? 'agent' : 'admin');
      const result = await sendFile(path, (upload) => client('validateFile', formatFrom(options), upload));
      const verdict = `${plural(result.record_count, 'record')}, ${result.valid ? 'all valid' : plural(result.issues.length, 'issue')}.`;
      show(options, result, () => [...result.issues.map(({ message }) => message), verdict].join('\n'));
      if (!result.valid) process.exitCode = EXIT.no;
    },
  );
}
