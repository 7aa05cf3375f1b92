import { RECORD_FIELDS, type RecordField, recordFieldsOf } from '../../domain/imports/fields.js';
import { OrderStatus, type RecordKind } from '../../domain/imports/records.js';
import { faultWithFlags, placeOf, type Unit, valueFaultWithFlags } from '../../domain/imports/refusal.js';
import { type FieldRules, fieldRules } from './field-rules.js';
import type { RowPlace } from './order-draft.js';
import { ownPreset } from './presets.js';
import { type ReadOptions, scanExport } from './scan.js';
import type { Spooled } from './spool.js';
import { isBlank } from './table.js';
import { excerpt, Refusal } from './values.js';

interface Issue {
  /** Counted from 0. */
  record: number;
  field: string | null;
  message: string;
}

export interface Validation {
  valid: boolean;
  record_count: number;
  /** The first 1,000. */
  issues: Issue[];
}

const quote = (value: string | number): string => JSON.stringify(excerpt(value));

const MAX_ISSUES = 1000;
const NO_PAYMENT_TIME =
  'is paid but has no payment time, so it cannot be told whether it is late. Give paid_at.';

/** Checks JSON records in shipwatch's own field names, statuses and types. Other keys are ignored. */
export function validateRecords(records: unknown[], kind: RecordKind): Validation {
  const rules = fieldRules({ ...ownPreset(kind).mapping, decimal: '.' }, { timeZone: 'UTC' }, () => {});
  const required: readonly string[] = RECORD_FIELDS[kind].required;
  const firsts = new Map<string, { record: number; values: Map<string, unknown> }>();
  const issues: Issue[] = [];

  for (const [record, entry] of records.entries()) {
    if (issues.length >= MAX_ISSUES) break;
    const report = (field: string | null, message: string): number => issues.push({ record, field, message });
    if (typeof entry !== 'object' || entry === null || Array.isArray(entry)) {
      report(null, 'A record must be an object.');
      continue;
    }
    const values = new Map<string, unknown>(
      Object.entries(entry).filter(([, value]) => !isBlank(value ?? '')),
    );
    for (const field of recordFieldsOf(kind)) {
      const fault = values.has(field) ? faultOf(field, values.get(field), rules) : null;
      if (fault) report(field, `${field} ${fault}`);
      if (!values.has(field) && required.includes(field)) report(field, `${field} is required.`);
    }
    if (kind === 'orders' && values.get('status') === 'paid' && !values.has('paid_at')) {
      report('paid_at', `The order ${NO_PAYMENT_TIME}`);
    }
    const key = RECORD_FIELDS[kind].required[0];
    const id = values.get(key);
    if (typeof id !== 'string' || kind === 'items' || kind === 'events') continue;
    const first = firsts.get(id.trim());
    if (!first) firsts.set(id.trim(), { record, values });
    else if (kind === 'stock' || !areLines(first.values, values)) {
      report(key, `${key} ${quote(id)} is a duplicate of record ${first.record}.`);
    }
  }
  return summary(issues, records.length);
}

function areLines(a: Map<string, unknown>, b: Map<string, unknown>): boolean {
  return a.has('sku') && b.has('sku') && a.get('sku') !== b.get('sku');
}

function faultOf(field: RecordField, value: unknown, rules: FieldRules): string | null {
  const isCount = field === 'quantity' || field === 'available';
  const takesNumber = isCount || field === 'amount';
  if (!((typeof value === 'string' && !isCount) || (typeof value === 'number' && takesNumber))) {
    return takesNumber ? 'must be a number.' : 'must be text, in quotes.';
  }
  if (field === 'status') {
    return OrderStatus.safeParse(value).success
      ? null
      : `${quote(value)} is not one of ${OrderStatus.options.join(', ')}.`;
  }
  const read = rules[field](value);
  if (read === null) return `${quote(value)} is no value. Give null, or leave the field out.`;
  return read instanceof Refusal ? `${quote(value)} ${valueFaultWithFlags(read.fault)}` : null;
}

/** Checks a file as an import would read it. Throws only if it cannot be read as a table at all. */
export async function validateExport(file: Spooled, options: ReadOptions): Promise<Validation> {
  const issues: Issue[] = [];
  const seen = new Set<string>();
  const faulty = new Set<number>();
  let unit: Unit = 'line';

  function report(record: number, field: string | null, message: string): void {
    if (issues.length < MAX_ISSUES) issues.push({ record, field, message });
  }

  function checkUnique(field: string, id: string, { record, position }: RowPlace): void {
    if (seen.has(id))
      report(record, field, `${placeOf({ unit, position })}: ${field} ${quote(id)} is a duplicate.`);
    seen.add(id);
  }

  const { read } = await scanExport(file, options, {
    onStart(counted) {
      unit = counted;
    },
    async onBatch() {},
    onProblem(problem) {
      if (problem.field === 'paid_at' && faulty.size < MAX_ISSUES) faulty.add(problem.record);
      report(problem.record, problem.field, faultWithFlags(problem));
    },
    onOrder(order, place) {
      const { record, position } = place;
      checkUnique('order_id', order.order_id, place);
      if (order.status === 'paid' && order.paid_at === null && !faulty.has(record)) {
        report(
          record,
          'paid_at',
          `${placeOf({ unit, position })}: order ${quote(order.order_id)} ${NO_PAYMENT_TIME}`,
        );
      }
    },
    onStock: (stock, place) => checkUnique('sku', stock.sku, place),
  });
  return summary(issues, read);
}

function summary(issues: Issue[], record_count: number): Validation {
  const sorted = issues.slice(0, MAX_ISSUES).sort((a, b) => a.record - b.record);
  return { valid: issues.length === 0, record_count, issues: sorted };
}
