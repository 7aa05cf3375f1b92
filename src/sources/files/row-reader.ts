import type { ExportFormat, ExportReading } from '../../domain/imports/export-format.js';
import { LATEST_OF_LINES } from '../../domain/imports/records.js';
import { type FieldRules, type FieldValues, fieldRules } from './field-rules.js';
import type { Layout } from './layout.js';
import type { Note } from './notes.js';
import type { Field } from './presets.js';
import { type Cell, isBlank, type Row } from './table.js';
import type { TimeOptions } from './times.js';
import { quote, Refusal } from './values.js';

export interface Problem {
  /** Which data row, from 0. */
  record: number;
  /** Such as `Line 7`. */
  place: string;
  field: Field | null;
  column: string | null;
  /** Quoted and cut short. */
  value: string | null;
  reason: string;
}

const EMPTY = 'is empty. Fill it in, or remove the row.';

/** Reads the fields of the current row, and keeps what there is to say about the rows so far. */
export class RowReader {
  readonly counts = new Map<Note, number>();
  read = 0;
  skipped = 0;
  private row: Row = { position: 0, cells: [] };
  private readonly examples = new Map<number, string>();
  private readonly rules: FieldRules;
  /** History that a platform's preset reads unasked. A bad value there is noted, and does not refuse the file. */
  private readonly expendable: Field[];

  constructor(
    public layout: Layout,
    options: ExportFormat & TimeOptions,
    private readonly unit: string,
    private readonly onProblem: (problem: Problem) => void,
  ) {
    this.rules = fieldRules(layout.preset, options, (what) => this.note(what));
    const history: Field[] = layout.preset.name === null ? [] : [...LATEST_OF_LINES, 'fulfiller'];
    this.expendable = history.filter((field) => !options.map?.[field]);
  }

  get position(): number {
    return this.row.position;
  }

  moveTo(row: Row): void {
    this.row = row;
    this.read++;
  }

  has(field: Field): boolean {
    return this.layout.columns.has(field);
  }

  /** Undefined where the cell is blank, or the file has no such column. */
  cell(field: Field): Cell | undefined {
    const column = this.layout.columns.get(field);
    if (column === undefined) return undefined;
    const cell = this.row.cells[column];
    return isBlank(cell) ? undefined : cell;
  }

  /** Null where there is no value, or one that has been reported as a problem. */
  optional<F extends Field>(field: F): FieldValues[F] | null {
    const cell = this.cell(field);
    if (cell === undefined) return null;
    const value = this.rules[field](cell);
    if (!(value instanceof Refusal)) return value;
    if (!this.expendable.includes(field)) return this.refuse(field, value.reason);
    this.note('bad_history');
    return null;
  }

  required<F extends Field>(field: F): FieldValues[F] | null {
    return this.cell(field) === undefined ? this.refuse(field, EMPTY) : this.optional(field);
  }

  quantity(): number {
    if (this.has('quantity') && this.cell('quantity') === undefined) this.note('no_quantity');
    return this.optional('quantity') ?? 1;
  }

  refuse(field: Field | null, reason: string): null {
    const cell = field ? this.cell(field) : undefined;
    this.onProblem({
      record: this.read - 1,
      place: this.place(this.row.position),
      field,
      column: (field && this.layout.header[this.layout.columns.get(field) ?? -1]) ?? null,
      value: cell === undefined ? null : quote(cell),
      reason,
    });
    return null;
  }

  place(position: number): string {
    return `${this.unit} ${position}`;
  }

  note(note: Note, count = 1): void {
    if (count > 0) this.counts.set(note, (this.counts.get(note) ?? 0) + count);
  }

  skip(why: Note): void {
    this.skipped++;
    this.note(why);
  }

  keepExamples(): void {
    if (this.examples.size === this.layout.columns.size) return;
    for (const [field, column] of this.layout.columns) {
      const cell = this.row.cells[column];
      // Tags are searched for one word and not kept, and may hold anything.
      if (field === 'tags' || this.examples.has(column) || isBlank(cell)) continue;
      this.examples.set(
        column,
        String(cell)
          .trim()
          .slice(0, 60)
          .replace(/\p{Surrogate}/u, ''),
      );
    }
  }

  columns(): ExportReading['columns'] {
    const bound = [...this.layout.columns];
    return this.layout.header.flatMap((column, at) => {
      const field = bound.find(([, index]) => index === at)?.[0] ?? null;
      return column === '' ? [] : [{ column, field, example: this.examples.get(at) ?? null }];
    });
  }
}

export function describeProblem({ place, column, value, reason }: Problem): string {
  if (column === null) return `${place} ${reason}`;
  return `${place}, column ${quote(column)}: ${value ?? 'the value'} ${reason}`;
}
