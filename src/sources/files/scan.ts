import type { ExportFormat } from '../../domain/imports/export-format.js';
import type { ExportReading } from '../../domain/imports/import-summary.js';
import { emptyBatch, type RowBatch } from '../../domain/imports/records.js';
import { type Problem, refuseFile, type Unit } from '../../domain/imports/refusal.js';
import type { Remark } from '../../domain/imports/remarks.js';
import { needsDateOrder, proveDateOrder } from './date-order.js';
import { knownTables, type OpenTable } from './find-start.js';
import { isByDates, type Layout, layOut, refuseIfTwinsDiffer } from './layout.js';
import { MAX_ROWS } from './limits.js';
import { oddRow, shapeFault } from './odd-rows.js';
import { type Collector, countsFromOrderTime, type OrderWatcher, orderCollector } from './order-rows.js';
import {
  contactCollector,
  eventCollector,
  itemCollector,
  type StockWatcher,
  stockCollector,
} from './other-rows.js';
import { checkFormat } from './recognise.js';
import { RowReader } from './row-reader.js';
import { SenseChecks } from './sense.js';
import type { Spooled } from './spool.js';
import { isBlank, type Row, type Table } from './table.js';
import type { TimeOptions } from './times.js';

export interface ReadOptions extends ExportFormat, Pick<TimeOptions, 'onLocalTime'> {
  timeZone: string;
  /** Status words that meant something else in the import before. */
  correctedWords?: string[];
  /** By preset, the zone that the shop has already given for an export that asks for it. */
  answeredZones?: Record<string, string>;
}

export interface Listener {
  onStart?(unit: Unit): void;
  onBatch(batch: RowBatch): Promise<void>;
  onProblem(problem: Problem): void;
  onOrder?: OrderWatcher;
  onStock?: StockWatcher;
}

const BATCH_ROWS = 5000;

const isEmpty = ({ cells }: Row, table: Table): boolean => !table.keys && cells.every(isBlank);

/** Reads each table of the file that has a known header. A bad value goes to the listener; a bad file throws. */
export async function scanExport(
  file: Spooled,
  options: ReadOptions,
  listener: Listener,
): Promise<ExportReading> {
  checkFormat(options);
  const again = (): AsyncIterable<OpenTable> => knownTables(file.path, options);
  if (file.mostRows > MAX_ROWS) await refuseTooManyRows(again());
  const otherSheets: string[] = [];
  let scan: Scan | undefined;
  for await (const open of knownTables(file.path, options, otherSheets)) {
    scan ??= new Scan(open, { ...options, file_tz: zoneOf(open.layout, options) }, listener, again);
    await scan.read(open);
  }
  if (!scan) throw refuseFile({ code: 'empty_file' });
  return scan.finish(otherSheets);
}

/** Counting is quick, and spares reading and storing millions of rows in vain. */
async function refuseTooManyRows(tables: AsyncIterable<OpenTable>): Promise<void> {
  let count = 0;
  for await (const { table, chunks } of tables)
    for await (const rows of chunks) {
      count += rows.filter((row) => !isEmpty(row, table)).length;
      if (count > MAX_ROWS) throw refuseFile({ code: 'too_many_rows' });
    }
}

function zoneOf({ name, mapping }: Layout, options: ReadOptions): string | undefined {
  if (mapping.file_tz || !mapping.ask_zone || options.timeZone === 'UTC') return mapping.file_tz;
  const zone = options.answeredZones?.[name ?? ''];
  if (!zone) throw refuseFile({ code: 'which_zone', zone: options.timeZone });
  return zone;
}

function hasAddress(rows: Row[], { columns }: Layout): boolean {
  const column = columns.get('shipping_address');
  return column !== undefined && rows.some(({ cells }) => !isBlank(cells[column]));
}

async function hasAnyAddress(tables: AsyncIterable<OpenTable>): Promise<boolean> {
  for await (const { layout, chunks } of tables)
    for await (const rows of chunks) if (hasAddress(rows, layout)) return true;
  return false;
}

function collectorFor(
  row: RowReader,
  sense: SenseChecks,
  options: ReadOptions,
  listener: Listener,
): Collector {
  switch (row.layout.mapping.kind) {
    case 'orders':
      return orderCollector(row, sense, options.correctedWords ?? [], listener.onOrder);
    case 'items':
      return itemCollector(row);
    case 'stock':
      return stockCollector(row, listener.onStock);
    case 'events':
      return eventCollector(row);
    case 'fulfillers':
      return contactCollector(row);
  }
}

/** One file, while its tables are read in turn. */
class Scan {
  private readonly reader: RowReader;
  private readonly sense: SenseChecks;
  private readonly collector: Collector;
  private tablesRead = 0;
  private batch = emptyBatch();
  private isDateOrderSought: boolean;
  private first: Pick<ExportReading, 'columns' | 'remarks'> | undefined;
  /** The sheet that gave each order its lines. An order that another sheet repeats must not get them twice. */
  private readonly sheetOfOrder = new Map<string, string>();

  constructor(
    { table, layout }: OpenTable,
    private readonly options: ReadOptions,
    private readonly listener: Listener,
    /** For what only the whole file can tell. */
    private readonly again: () => AsyncIterable<OpenTable>,
  ) {
    const { date_order } = layout.mapping;
    const times = { ...options, date_order, serialEpoch: table.serialEpoch };
    this.reader = new RowReader(layout, times, table.unit, listener.onProblem);
    this.sense = new SenseChecks(this.reader);
    this.collector = collectorFor(this.reader, this.sense, options, listener);
    this.isDateOrderSought = date_order !== undefined;
    listener.onStart?.(table.unit);
  }

  async read({ table, layout, titleRows, chunks }: OpenTable): Promise<void> {
    const { reader } = this;
    this.tablesRead++;
    reader.beginTable(layout, table.sheet);
    reader.note('title', titleRows);
    for await (const rows of chunks) {
      if (table.keys && table.keys.length > reader.layout.header.length)
        reader.layOutAgain(layOut(layout, table.keys, this.options));
      await this.lookAhead(rows);
      for (const row of rows) {
        if (isEmpty(row, table)) continue;
        this.take(row, table);
        if (reader.read % BATCH_ROWS === 0) await this.handOver();
      }
    }
    this.collector.endTable?.(this.batch);
    await this.handOver();
    this.first ??= { columns: reader.describeColumns(), remarks: remarksOnColumns(reader) };
  }

  private async lookAhead(rows: Row[]): Promise<void> {
    const { reader } = this;
    if (!this.isDateOrderSought && needsDateOrder(rows, reader.layout)) {
      this.isDateOrderSought = true;
      reader.options.date_order = await proveDateOrder(this.again(), reader.layout);
    }
    if (reader.has('shipping_address') && rows.length > 0)
      reader.hasAddresses ??= hasAddress(rows, reader.layout) || (await hasAnyAddress(this.again()));
  }

  private take(row: Row, table: Table): void {
    const { reader } = this;
    reader.moveTo(row);
    if (reader.read > MAX_ROWS) throw refuseFile({ code: 'too_many_rows' });
    const marks = reader.markedAs();
    const odd = marks.includes('skip') ? 'marked_skip' : oddRow(reader);
    const fault = !odd && table.unit === 'line' ? shapeFault(reader, table) : undefined;
    if (odd) reader.skip(odd);
    else if (fault) reader.refuse(null, fault);
    else {
      refuseIfTwinsDiffer(reader.layout, row);
      if (reader.read <= BATCH_ROWS) reader.keepExamples();
      this.collector.add(this.batch, marks);
    }
  }

  private async handOver(): Promise<void> {
    const { batch, sheetOfOrder } = this;
    const { sheet, layout } = this.reader;
    this.batch = emptyBatch();
    if (sheet !== undefined && layout.mapping.kind === 'orders') {
      batch.lines = batch.lines.filter(({ order_id }) => (sheetOfOrder.get(order_id) ?? sheet) === sheet);
      for (const { order_id } of batch.lines) sheetOfOrder.set(order_id, sheet);
    }
    if (Object.values(batch).some((list) => list.length > 0)) await this.listener.onBatch(batch);
  }

  async finish(otherSheets: string[]): Promise<ExportReading> {
    const { reader, first } = this;
    this.collector.finish?.(this.batch);
    await this.handOver();
    const { name, mapping } = reader.layout;
    const sheets: Remark[] =
      this.tablesRead === 1 && otherSheets.length > 0
        ? [{ code: 'one_sheet', count: otherSheets.length + 1, name: reader.sheet }]
        : otherSheets.map((sheet) => ({ code: 'other_sheet', name: sheet }));
    return {
      kind: mapping.kind,
      preset: name,
      columns: first?.columns ?? [],
      open_orders_only: mapping.open_orders_only === true,
      read: reader.read,
      skipped: reader.skipped,
      remarks: [
        ...sheets,
        ...(reader.hasProblems ? [] : this.sense.conclude()),
        ...(reader.read === 0 ? [{ code: 'no_rows' as const }] : (first?.remarks ?? [])),
        ...[...reader.counts].map(([code, count]) => ({ code, count })),
      ],
    };
  }
}

/** What follows from the columns that the file lacks. */
function remarksOnColumns({ layout, marks }: RowReader): Remark[] {
  const { name, mapping, columns, header } = layout;
  const isOrders = mapping.kind === 'orders';
  const tellsCancelled =
    mapping.status_tells_cancelled ||
    columns.has('cancelled_at') ||
    marks.some(({ as }) => as === 'cancelled');
  const remarks: (Remark | false)[] = [
    name !== null &&
      mapping.map?.cancelled_at !== undefined &&
      !tellsCancelled && { code: 'no_cancelled_at' },
    isByDates(layout) && !tellsCancelled && { code: 'by_dates' },
    countsFromOrderTime(layout)
      ? { code: 'paid_when_ordered', name: header[columns.get('created_at') ?? 0] }
      : isOrders && !columns.has('paid_at') && { code: 'no_paid_at' },
    name === null &&
      mapping.kind !== 'stock' &&
      columns.has('sku') &&
      !columns.has('quantity') && { code: 'no_quantity_column' },
  ];
  return remarks.filter((remark) => remark !== false);
}
