import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import { ExportFormat, layOver } from '../../domain/imports/export-format.js';
import { RECORD_FIELDS, recordFieldsOf } from '../../domain/imports/fields.js';
import { RecordKind } from '../../domain/imports/records.js';

const FOLDER = new URL('presets/', import.meta.url);

/** One file of `presets/`. docs/presets.md says how to write one. */
export const PresetFile = z.strictObject({
  title: z.string(),
  headers: z.enum(['seen', 'second-hand']),
  /** Each entry is a header that the file must have, or a list of which it must have one. */
  known_by: z.array(z.union([z.string(), z.array(z.string())])).min(1),
  /** Presets that give way to this one where both fit. */
  outranks: z.array(z.string()).default([]),
  /** A preset whose mapping lies under this one's. */
  like: z.string().optional(),
  mapping: ExportFormat,
  sample: z.string(),
  /** By order id or SKU. */
  answer: z.record(z.string(), z.record(z.string(), z.union([z.string(), z.number()]))),
});
type PresetFile = z.infer<typeof PresetFile>;

export type Mapping = ExportFormat & { kind: RecordKind };

export interface Preset extends Pick<PresetFile, 'known_by' | 'outranks'> {
  /** Null for shipwatch's own fields. */
  name: string | null;
  mapping: Mapping;
}

const OWN_WORDS: ExportFormat = {
  statuses: {
    unpaid: 'unpaid',
    paid: 'paid',
    shipped: 'shipped',
    cancelled: 'cancelled',
    canceled: 'cancelled',
  },
  fulfillments: {
    unfulfilled: 'paid',
    unshipped: 'paid',
    'not shipped': 'paid',
    partial: 'partial',
    'partially fulfilled': 'partial',
    'partially shipped': 'partial',
    fulfilled: 'shipped',
    shipped: 'shipped',
    cancelled: 'cancelled',
    canceled: 'cancelled',
  },
};

export function ownPreset(kind: RecordKind): Preset {
  // Beside an order, a column called "name" is more likely the customer's than the product's.
  const fields = recordFieldsOf(kind).filter((field) => kind !== 'orders' || field !== 'name');
  const map = Object.fromEntries(fields.map((field) => [field, [field]]));
  return { name: null, known_by: [], outranks: [], mapping: { ...OWN_WORDS, kind, map } };
}

/** The fields that a file must have a column for. */
export function neededFields({ kind, map = {}, statuses = {} }: Mapping): string[] {
  const named = Object.keys(map).filter((field) => typeof map[field] === 'string');
  const needed = new Set<string>([...RECORD_FIELDS[kind].required, ...named]);
  // The word * says what a row means where there is no status column.
  if (statuses['*'] && !named.includes('status')) needed.delete('status');
  if (statuses['*'] === 'by_dates' && kind === 'orders') needed.add('paid_at').add('shipped_at');
  return [...needed];
}

export function readPresetFile(name: string): PresetFile {
  return PresetFile.parse(parse(readFileSync(new URL(`${name}.yaml`, FOLDER), 'utf8')));
}

function loadPreset(name: string): Preset & { name: string } {
  const { known_by, outranks, like, mapping } = readPresetFile(name);
  const marks = mapping.marks?.map((mark) => ({ optional: true, ...mark }));
  const own = { ...OWN_WORDS, kind: RecordKind.enum.orders, map: { paid_at: ['paid_at'] } };
  const base = like ? loadPreset(like).mapping : mapping.kind ? {} : own;
  const whole = layOver(base, { ...mapping, marks });
  return { name, known_by, outranks, mapping: { ...whole, kind: whole.kind ?? 'orders' } };
}

let loaded: (Preset & { name: string })[] | undefined;

/** The platforms' presets, read when the first file is. */
export function platformPresets(): (Preset & { name: string })[] {
  loaded ??= readdirSync(FOLDER)
    .filter((file) => file.endsWith('.yaml'))
    .map((file) => loadPreset(basename(file, '.yaml')));
  return loaded;
}
