import type { ExportFormat } from '../../domain/imports/export-format.js';
import type { ExportReading } from '../../domain/imports/import-summary.js';
import { emptyBatch, type RowBatch } from '../../domain/imports/records.js';
import { type Problem, refuseFile, type Unit } from '../../domain/imports/refusal.js';
import type { Remark } from '../../domain/imports/remarks.js';
import { needsDateOrder, proveDateOrder } from './date-order.js';
import { type OpenTable, withTable } from './find-start.js';
import { layOut } from './layout.js';
import { MAX_ROWS } from './limits.js';
import { oddRow, shapeFault } from './odd-rows.js';
import { type Collector, countsFromOrderTime, type OrderWatcher, orderCollector } from './order-rows.js';
import { eventCollector, itemCollector, type StockWatcher, stockCollector } from './other-rows.js';
import { checkFormat } from './recognise.js';
import { RowReader } from './row-reader.js';
import type { Spooled } from './spool.js';
import { isBlank, type Row, type Table } from './table.js';
import type { TimeOptions } from './times.js';

export interface ReadOptions extends ExportFormat, Pick<TimeOptions, 'onLocalTime'> {
  timeZone: string;
  /** Status words that meant something else in the import before. */
  correctedWords?: string[];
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

/** Reads the file's first table that has a known header. A bad value goes to the listener; a bad file throws. */
export async function scanExport(
  file: Spooled,
  options: ReadOptions,
  listener: Listener,
): Promise<ExportReading> {
  checkFormat(options);
  if (file.mostRows > MAX_ROWS) await withTable(file.path, options, refuseTooManyRows);
  return withTable(file.path, options, (open) => readRows(file, open, options, listener));
}

/** Counting is quick, and spares reading and storing millions of rows in vain. */
async function refuseTooManyRows({ table, chunks }: OpenTable): Promise<void> {
  let count = 0;
  for await (const rows of chunks) {
    count += rows.filter((row) => !isEmpty(row, table)).length;
    if (count > MAX_ROWS) throw refuseFile({ code: 'too_many_rows' });
  }
}

function collectorFor(row: RowReader, options: ReadOptions, listener: Listener): Collector {
  switch (row.layout.mapping.kind) {
    case 'orders':
      return orderCollector(row, options.correctedWords ?? [], listener.onOrder);
    case 'items':
      return itemCollector(row);
    case 'stock':
      return stockCollector(row, listener.onStock);
    case 'events':
      return eventCollector(row);
  }
}

async function readRows(
  file: Spooled,
  open: OpenTable,
  options: ReadOptions,
  listener: Listener,
): Promise<ExportReading> {
  const { table, layout } = open;
  const { file_tz, date_order } = layout.mapping;
  const reader = new RowReader(
    layout,
    { ...options, file_tz, date_order, serialEpoch: table.serialEpoch },
    table.unit,
    listener.onProblem,
  );
  const collector = collectorFor(reader, options, listener);
  listener.onStart?.(table.unit);
  reader.note('title', open.titleRows);
  let isOrderSought = date_order !== undefined;
  let batch = emptyBatch();

  function take(row: Row): void {
    reader.moveTo(row);
    if (reader.read > MAX_ROWS) throw refuseFile({ code: 'too_many_rows' });
    const marks = reader.markedAs();
    const odd = marks.includes('skip') ? 'marked_skip' : oddRow(reader);
    const fault = !odd && table.unit === 'line' ? shapeFault(reader, table) : undefined;
    if (odd) reader.skip(odd);
    else if (fault) reader.refuse(null, fault);
    else {
      if (reader.read <= BATCH_ROWS) reader.keepExamples();
      collector.add(batch, marks);
    }
  }

  for await (const rows of open.chunks) {
    if (table.keys && table.keys.length > reader.layout.header.length)
      reader.layOutAgain(layOut(layout, table.keys, options));
    if (!isOrderSought && needsDateOrder(rows, reader.layout)) {
      isOrderSought = true;
      reader.options.date_order = await withTable(file.path, options, (again) =>
        proveDateOrder(again, reader.layout),
      );
    }
    for (const row of rows) {
      if (isEmpty(row, table)) continue;
      take(row);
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

/** What follows from the columns that the file lacks. */
function remarksOnColumns({ layout }: RowReader): Remark[] {
  const { name, mapping, columns, header } = layout;
  const isOrders = mapping.kind === 'orders';
  const remarks: (Remark | false)[] = [
    mapping.map?.cancelled_at !== undefined && !columns.has('cancelled_at') && { code: 'no_cancelled_at' },
    isOrders && !columns.has('status') && mapping.statuses?.['*'] === 'by_dates' && { code: 'by_dates' },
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

function describe(reader: RowReader, table: Table): ExportReading {
  const { name, mapping } = reader.layout;
  return {
    kind: mapping.kind,
    preset: name,
    columns: reader.describeColumns(),
    open_orders_only: mapping.open_orders_only === true,
    read: reader.read,
    skipped: reader.skipped,
    remarks: [
      ...(table.remark ? [table.remark] : []),
      ...(reader.read === 0 ? [{ code: 'no_rows' as const }] : remarksOnColumns(reader)),
      ...[...reader.counts].map(([code, count]) => ({ code, count })),
    ],
  };
}
