import type { Readable } from 'node:stream';
import type { ExportFormat, ExportReading } from '../../domain/imports/export-format.js';
import { emptyBatch, type RowBatch } from '../../domain/imports/records.js';
import { findStart, type Start } from './find-start.js';
import { checkMap, layOut, noHeader } from './layout.js';
import { MAX_ROWS, tooLarge } from './limits.js';
import { describeNotes } from './notes.js';
import { openTables } from './open-tables.js';
import { type Collector, type OrderWatcher, orderCollector } from './order-rows.js';
import { eventCollector, itemCollector, type StockWatcher, stockCollector } from './other-rows.js';
import { type Problem, RowReader } from './row-reader.js';
import { isBlank, type Row, type Table } from './table.js';

export type ReadOptions = ExportFormat & { timeZone: string };

export interface Listener {
  onBatch(batch: RowBatch): Promise<void>;
  onProblem(problem: Problem): void;
  onOrder?: OrderWatcher;
  onStock?: StockWatcher;
}

const BATCH_ROWS = 5000;
const TOTALS = /^\s*((grand |sub)?totals?|合计|总计)[:：]?\s*$/i;
const UNITS = { line: 'Line', row: 'Row', record: 'Record' };

/** Reads the file's first table that has a known header. A bad value goes to the listener; a bad file throws. */
export async function scanExport(
  input: Readable,
  options: ReadOptions,
  listener: Listener,
): Promise<ExportReading> {
  checkMap(options);
  const tried: string[][] = [];
  for await (const table of openTables(input, options)) {
    const chunks = table.chunks[Symbol.asyncIterator]();
    try {
      const start = await findStart(table, chunks, options, tried);
      if (start) return await readRows(table, start, chunks, options, listener);
    } finally {
      await chunks.return?.();
    }
  }
  throw noHeader(tried, options);
}

function collectorFor(row: RowReader, listener: Listener): Collector {
  switch (row.layout.preset.kind) {
    case 'orders':
      return orderCollector(row, listener.onOrder);
    case 'items':
      return itemCollector(row);
    case 'stock':
      return stockCollector(row, listener.onStock);
    case 'events':
      return eventCollector(row);
  }
}

async function readRows(
  table: Table,
  start: Start,
  chunks: AsyncIterator<Row[]>,
  options: ReadOptions,
  listener: Listener,
): Promise<ExportReading> {
  const { preset, header } = start.layout;
  const timeOptions = { ...options, serialEpoch: table.serialEpoch };
  const reader = new RowReader(start.layout, timeOptions, UNITS[table.unit], listener.onProblem);
  const collector = collectorFor(reader, listener);
  const width = header.findLastIndex((name) => name !== '') + 1;
  reader.note('title', start.titleRows);
  let batch = emptyBatch();

  for (let rows: Row[] | undefined = start.rows; rows; rows = (await chunks.next()).value) {
    if (table.keys && table.keys.length > reader.layout.header.length) {
      reader.layout = layOut(preset, table.keys, options);
    }
    for (const row of rows) {
      const { cells } = row;
      if (!table.keys && cells.every(isBlank)) continue;
      reader.moveTo(row);
      if (reader.read > MAX_ROWS) throw tooLarge('The file has more than 5,000,000 rows.');
      if (isTotals(reader, row)) {
        reader.skip('totals');
      } else if (table.unit === 'line' && !fits(cells, table.ragged ? 0 : width, header.length)) {
        reader.refuse(
          null,
          `has ${cells.length} cells where the header has ${width}. Put quotes round any value that holds the separator, or remove the row.`,
        );
      } else {
        if (reader.read <= BATCH_ROWS) reader.keepExamples();
        collector.add(batch);
      }
      if (reader.read % BATCH_ROWS === 0) {
        await listener.onBatch(batch);
        batch = emptyBatch();
      }
    }
  }
  collector.finish(batch);
  if (Object.values(batch).some((list) => list.length > 0)) await listener.onBatch(batch);
  return describe(reader, table);
}

function fits(cells: Row['cells'], least: number, most: number): boolean {
  return cells.length >= least && (cells.length <= most || cells.slice(most).every(isBlank));
}

function isTotals(reader: RowReader, { cells }: Row): boolean {
  const first = cells.find((cell) => !isBlank(cell));
  if (typeof first !== 'string' || !TOTALS.test(first)) return false;
  // An order may itself be called "Total", but then its row is complete.
  const { kind, needs } = reader.layout.preset;
  if (kind === 'orders') return reader.cell('status') === undefined || reader.cell('order_id') === undefined;
  return kind === 'stock' || needs.some((field) => reader.cell(field) === undefined);
}

function describe(reader: RowReader, table: Table): ExportReading {
  const { preset, columns } = reader.layout;
  const notes = Object.entries(preset.without ?? {}).flatMap(([field, note]) =>
    columns.has(field) ? [] : [note],
  );
  if (table.note) notes.push(table.note);
  if (reader.read === 0) notes.push('The file has no data rows.');
  else if (preset.kind === 'orders' && !reader.has('paid_at')) {
    notes.push('No column was read as the payment time. If there is one, name it with --map paid_at=COLUMN.');
  } else if (
    preset.name === null &&
    preset.kind !== 'stock' &&
    reader.has('sku') &&
    !reader.has('quantity')
  ) {
    notes.push(
      'No column was read as the quantity, so each row counts as 1. Name one with --map quantity=COLUMN.',
    );
  }
  return {
    kind: preset.kind,
    preset: preset.name,
    columns: reader.columns(),
    open_orders_only: preset.openOrdersOnly === true,
    read: reader.read,
    skipped: reader.skipped,
    notes: [...notes, ...describeNotes(reader.counts)],
  };
}
