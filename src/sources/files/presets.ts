import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import { ExportFormat, layOver } from '../../domain/imports/export-format.js';
import { RECORD_FIELDS, recordFieldsOf } from '../../domain/imports/fields.js';
import { RecordKind } from '../../domain/imports/records.js';
import { CONTACT_COLUMNS } from './contacts.js';

const FOLDER = new URL('presets/', import.meta.url);

/** Each entry is a header that the file must have, or a list of which it must have one. */
const KnownBy = z.array(z.union([z.string(), z.array(z.string())])).min(1);

/** The export in one language. */
const Edition = z.strictObject({
  /** What its headers rest on: a whole real export, a real export's header row, others' parsers, or no source. */
  headers: z.enum(['seen', 'real-header', 'second-hand', 'unsourced']),
  known_by: KnownBy,
  mapping: ExportFormat,
  sample: z.string(),
  /** By order id or SKU. */
  answer: z.record(z.string(), z.record(z.string(), z.union([z.string(), z.number()]))),
});

/** One file of `presets/`. docs/mappings.md says how to write one. */
export const PresetFile = Edition.extend({
  title: z.string(),
  language: z.string().default('en'),
  /** Headers that rule the preset out. */
  not_with: z.array(z.string()).default([]),
  /** Presets that give way to this one where both fit. */
  outranks: z.array(z.string()).default([]),
  /** A preset whose mapping lies under this one's. */
  like: z.string().optional(),
  /** Its other languages. One with no `known_by` keeps the headers, and changes only the words. */
  languages: z.record(z.string(), Edition.partial({ known_by: true })).default({}),
});
type PresetFile = z.infer<typeof PresetFile>;

export type Mapping = ExportFormat & { kind: RecordKind };

export interface Preset extends Pick<PresetFile, 'known_by' | 'not_with' | 'outranks'> {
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
  const map =
    kind === 'fulfillers' ? CONTACT_COLUMNS : Object.fromEntries(fields.map((field) => [field, [field]]));
  return { name: null, known_by: [], not_with: [], outranks: [], mapping: { ...OWN_WORDS, kind, map } };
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

const withOptionalMarks = (mapping: ExportFormat): ExportFormat => ({
  ...mapping,
  marks: mapping.marks?.map((mark) => ({ optional: true, ...mark })),
});

/** Once for each set of headers. Each has the words of every language, as a seller's headers may be in another. */
function loadPreset(name: string): (Preset & { name: string })[] {
  const { known_by, not_with, outranks, like, mapping, languages } = readPresetFile(name);
  const own = { ...OWN_WORDS, kind: RecordKind.enum.orders, map: { paid_at: ['paid_at'] } };
  const base = (like && loadPreset(like)[0]?.mapping) || (mapping.kind ? {} : own);
  const editions = Object.values(languages);
  const words = editions.map((edition) => ({ ...edition.mapping, map: {} }));
  const whole = [...words, mapping].map(withOptionalMarks).reduce(layOver, base);
  return [{ known_by, mapping }, ...editions].flatMap((edition) => {
    const spoken = { ...whole, kind: whole.kind ?? 'orders', map: { ...whole.map, ...edition.mapping.map } };
    return edition.known_by
      ? [{ name, known_by: edition.known_by, not_with, outranks, mapping: spoken }]
      : [];
  });
}

let loaded: (Preset & { name: string })[] | undefined;

/** The platforms' presets, read when the first file is. */
export function platformPresets(): (Preset & { name: string })[] {
  loaded ??= readdirSync(FOLDER)
    .filter((file) => file.endsWith('.yaml'))
    .flatMap((file) => loadPreset(basename(file, '.yaml')));
  return loaded;
}
