import type { ExportFormat, MarkName } from '../../domain/imports/export-format.js';
import { CLOCK_FIELDS, type Field, type ValueField } from '../../domain/imports/fields.js';
import type { ExportReading } from '../../domain/imports/import-summary.js';
import type { Problem, Unit } from '../../domain/imports/refusal.js';
import { refuseFile } from '../../domain/imports/refusal.js';
import type { RemarkCode } from '../../domain/imports/remarks.js';
import type { ValueFault } from '../../domain/imports/value-faults.js';
import { DATE_FIELDS } from './date-order.js';
import { DateSpellings } from './date-spellings.js';
import { type FieldRules, type FieldValues, fieldRules } from './field-rules.js';
import type { Columns, Layout } from './layout.js';
import { type BoundMark, bindMarks } from './marks.js';
import { type Cell, isBlank, type Row } from './table.js';
import { joinDayAndClock, spellSerial, type TimeOptions } from './times.js';
import { excerpt, Refusal, saysNoValue } from './values.js';
import { distinctNames } from './words.js';

/** What a platform's preset reads unasked, and no list depends on. A bad value there is noted, and refuses nothing. */
const EXPENDABLE: Partial<Record<Field, RemarkCode>> = {
  shipped_at: 'bad_history',
  deliver_by: 'bad_history',
  delivered_at: 'bad_history',
  fulfiller: 'bad_history',
  cancelled_at: 'bad_history',
  amount: 'bad_amount',
  currency: 'bad_amount',
};

/** Only ever shown, so a bad value refuses nothing in any file. Spreadsheets ruin most long tracking numbers. */
const OF_PARCELS: Field[] = ['carrier', 'tracking'];

/** These are only looked at, and may hold a customer's details. */
const NEVER_SHOWN: Field[] = ['tags', 'shipping_address'];

const IS_DATE = new Set(DATE_FIELDS);
const CLOCK_OF: Partial<Record<Field, Field>> = CLOCK_FIELDS;

/** Such as 2026-0 or 2026-09-10 09:1. */
const HALF_A_TIME = /^\d{1,4}(-\d{0,2}(-0?)?)?$|\d[ T]\d\d?(:\d?|:\d\d:\d?)?$/;

/** A status word is shown whole, so that it can be copied into a mapping. */
const LONGEST_WORD = 300;

/** Reads the fields of the current row, and keeps what there is to say about the rows so far. */
export class RowReader {
  readonly counts = new Map<RemarkCode, number>();
  readonly spellings = new Map<Field, DateSpellings>();
  read = 0;
  readInTable = 0;
  hasProblems = false;
  /** Whether any row has one. Where none does, they were taken out of the file, and an empty cell says nothing. */
  hasAddresses: boolean | undefined;
  sheet: string | undefined;
  skipped = 0;
  row: Row = { position: 0, cells: [] };
  marks: BoundMark[];
  private columns: Columns;
  private readonly problemsOfRow: string[] = [];
  private readonly examples = new Map<number, string | null>();
  private readonly rules: FieldRules;

  constructor(
    public layout: Layout,
    readonly options: ExportFormat & TimeOptions,
    readonly unit: Unit,
    private readonly onProblem: (problem: Problem) => void,
  ) {
    this.rules = fieldRules(layout.mapping, options, (what) => this.note(what));
    this.columns = layout.columns;
    this.marks = bindMarks(layout);
  }

  beginTable(layout: Layout, sheet?: string): void {
    this.layOutAgain(layout);
    this.sheet = sheet;
    this.readInTable = 0;
  }

  /** For JSON, whose records may bring new keys. */
  layOutAgain(layout: Layout): void {
    this.layout = layout;
    this.columns = layout.columns;
    this.marks = bindMarks(layout);
  }

  moveTo(row: Row): void {
    this.row = row;
    if (this.hasProblems) this.problemsOfRow.length = 0;
    this.read++;
    this.readInTable++;
  }

  has(field: Field): boolean {
    return this.columns.has(field);
  }

  /** Undefined where the cell is blank, or the file has no such column. */
  cell(field: Field): Cell | undefined {
    const column = this.columns.get(field);
    if (column === undefined) return undefined;
    const cell = this.row.cells[column];
    return isBlank(cell) ? undefined : cell;
  }

  /** Null where there is no value, or one that has been reported as a problem. */
  optional<F extends ValueField>(field: F, matters = false): FieldValues[F] | null {
    const cell = this.cell(field);
    if (cell === undefined) return null;
    const value = this.rules[field](this.withClock(field, cell));
    if (typeof value === 'number' && IS_DATE.has(field)) this.noteSpelling(field, cell, value);
    if (!(value instanceof Refusal)) return value;
    const isAskedFor = matters || this.layout.name === null || this.options.map?.[field];
    const remark = OF_PARCELS.includes(field) ? 'bad_parcel' : isAskedFor ? undefined : EXPENDABLE[field];
    if (!remark) return this.refuse(this.fieldAtFault(field, cell), value.fault);
    this.note(remark);
    return null;
  }

  private noteSpelling(field: Field, cell: Cell, time: number): void {
    let spellings = this.spellings.get(field);
    if (!spellings) {
      spellings = new DateSpellings(this.nameOf(field) ?? field, this.options.serialEpoch);
      this.spellings.set(field, spellings);
    }
    spellings.see(cell, time, this.read, () => ({
      date: this.shown(field, cell) ?? '',
      position: this.row.position,
    }));
  }

  /** A cell as a person sees it in the file. */
  private shown(field: Field, cell: Cell): string | null {
    const isSerial = typeof cell === 'number' && (IS_DATE.has(field) || field.endsWith('_time'));
    return isSerial ? spellSerial(cell, this.options.serialEpoch) : excerpt(cell);
  }

  nameOf(field: Field): string | undefined {
    return this.layout.header[this.columns.get(field) ?? -1];
  }

  /** Whether a date comes with its time of day. */
  hasHour(field: Field): boolean {
    const [cell, clockField] = [this.cell(field), CLOCK_OF[field]];
    if (typeof cell === 'number' ? !Number.isInteger(cell) : typeof cell === 'string' && cell.includes(':'))
      return true;
    return clockField !== undefined && this.cell(clockField) !== undefined;
  }

  /** Whether the row reads as this field, with nothing noted or refused. */
  canRead(field: ValueField): boolean {
    const cell = this.cell(field);
    return cell !== undefined && !(this.rules[field](cell) instanceof Refusal);
  }

  required<F extends ValueField>(field: F): FieldValues[F] | null {
    return this.cell(field) === undefined ? this.refuse(field, { code: 'empty' }) : this.optional(field);
  }

  /** Where a date is sound by itself, the fault lies in the column that has its time. */
  private fieldAtFault(field: ValueField, day: Cell): Field {
    const clockField = CLOCK_OF[field];
    return clockField && this.has(clockField) && !(this.rules[field](day) instanceof Refusal)
      ? clockField
      : field;
  }

  private withClock(field: Field, day: Cell): Cell {
    const clockField = CLOCK_OF[field];
    const clock = clockField && this.cell(clockField);
    if (clock === undefined || saysNoValue(clock) || saysNoValue(day)) return day;
    return joinDayAndClock(day, clock, this.options);
  }

  quantity(): number {
    if (this.has('quantity') && this.cell('quantity') === undefined) this.note('no_quantity');
    return this.optional('quantity') ?? 1;
  }

  /** What the row is marked as, in the order of the mapping's marks. */
  markedAs(): MarkName[] {
    return this.marks.filter(({ fits }) => fits(this.row.cells)).map(({ as }) => as);
  }

  /** Reads the row's line, and then each further one that goes across the row. */
  eachLine(read: () => void): void {
    read();
    for (this.columns of this.layout.furtherLines) if (this.cell('sku') ?? this.cell('quantity')) read();
    this.columns = this.layout.columns;
  }

  refuse(field: Field | null, fault: ValueFault): null {
    const { cells, position, isUnended } = this.row;
    const isLastOfFile = isUnended && field && this.columns.get(field) === cells.length - 1;
    if (isLastOfFile && fault.code === 'not_a_time' && HALF_A_TIME.test(String(cells.at(-1))))
      throw refuseFile({ code: 'ends_early', line: position });
    // A field that decides the status is read again for its value.
    const problem = `${field} ${field && this.columns.get(field)} ${fault.code}`;
    if (this.problemsOfRow.includes(problem)) return null;
    this.problemsOfRow.push(problem);
    const cell = field ? this.cell(field) : undefined;
    const isWord = fault.code === 'unknown_status' || fault.code === 'unknown_fulfillment';
    this.hasProblems = true;
    this.onProblem({
      fault,
      record: this.read - 1,
      unit: this.unit,
      position,
      sheet: this.sheet,
      field,
      column: (field && this.nameOf(field)) ?? null,
      value: cell === undefined ? null : excerpt(cell, isWord ? LONGEST_WORD : undefined),
    });
    return null;
  }

  note(code: RemarkCode, count = 1): void {
    if (count > 0) this.counts.set(code, (this.counts.get(code) ?? 0) + count);
  }

  skip(why: RemarkCode): void {
    this.skipped++;
    this.note(why);
  }

  keepExamples(): void {
    if (this.examples.size === this.columns.size) return;
    for (const [field, column] of this.columns) {
      const cell = this.cell(field);
      if (!NEVER_SHOWN.includes(field) && cell !== undefined && !this.examples.has(column))
        this.examples.set(column, this.shown(field, cell));
    }
  }

  describeColumns(): ExportReading['columns'] {
    const { header, columns, furtherLines } = this.layout;
    const bound = [columns, ...furtherLines].flatMap((each) => [...each]);
    return distinctNames(header).flatMap((column, at) => {
      const mark = this.marks.find((each) => each.columns.includes(at));
      const field = bound.find(([, index]) => index === at)?.[0] ?? (mark ? `mark:${mark.as}` : null);
      return column === '' ? [] : [{ column, field, example: this.examples.get(at) ?? null }];
    });
  }
}
