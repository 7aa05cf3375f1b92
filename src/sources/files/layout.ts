import type { ShipwatchError } from '../../domain/common/errors.js';
import type { ExportFormat } from '../../domain/imports/export-format.js';
import { RecordKind } from '../../domain/imports/records.js';
import { fieldsOf, PRESETS, type Preset } from './presets.js';
import { unreadable } from './table.js';
import { quote, wordKey } from './values.js';

/** Which column holds which field. */
export interface Layout {
  preset: Preset;
  header: string[];
  columns: Map<string, number>;
}

export function checkMap({ kind, map = {} }: ExportFormat): void {
  const kinds = kind ? [kind] : RecordKind.options;
  if (kinds.some((one) => takes(one, map))) return;
  const known = kinds.map((one) => `${one} have ${fieldsOf(one).join(', ')}`).join('; ');
  throw unreadable(`--map names ${Object.keys(map).join(', ')}, but ${known}.`);
}

function takes(kind: RecordKind, map: Record<string, string>): boolean {
  const fields: string[] = fieldsOf(kind);
  return Object.keys(map).every((field) => fields.includes(field));
}

/** The presets that these headers could belong to, each with the fields that it would lack. */
function candidates(header: string[], format: ExportFormat): { preset: Preset; missing: string[] }[] {
  const { kind, map = {} } = format;
  const keys = new Set(header.map(wordKey));
  const has = (name: string): boolean => keys.has(wordKey(name));
  return PRESETS.filter(
    (preset) =>
      (kind ? preset.kind === kind : !(preset.unless && has(preset.unless))) &&
      takes(preset.kind, map) &&
      preset.signature.every(has),
  ).map((preset) => {
    const names = namesOf(preset, format);
    const wanted = new Set([...preset.needs, ...Object.keys(map)]);
    return { preset, missing: [...wanted].filter((field) => !names[field]?.some(has)) };
  });
}

function namesOf(preset: Preset, { map = {} }: ExportFormat): Record<string, string[] | undefined> {
  const mapped = Object.entries(map).map(([field, column]) => [field, [column]]);
  return { ...preset.columns, ...Object.fromEntries(mapped) };
}

export function recognise(header: string[], format: ExportFormat): Preset | undefined {
  return candidates(header, format).find(({ missing }) => missing.length === 0)?.preset;
}

export function layOut(preset: Preset, header: string[], format: ExportFormat): Layout {
  const columns = new Map<string, number>();
  const keys = header.map(wordKey);
  for (const [field, names = []] of Object.entries(namesOf(preset, format))) {
    const name = names.find((one) => keys.includes(wordKey(one)));
    if (name === undefined) continue;
    const alike = header.flatMap((_, at) => (keys[at] === wordKey(name) ? [at] : []));
    const [column, other] =
      format.map?.[field] && alike.length > 1 ? alike.filter((at) => header[at] === name) : alike;
    if (column === undefined || other !== undefined) {
      throw unreadable(`More than one column is called ${quote(name)}. Rename or remove all but one.`);
    }
    columns.set(field, column);
  }
  return { preset, header: [...header], columns };
}

/** Explains, by the row that came nearest, why none of these is a header. */
export function noHeader(rows: string[][], format: ExportFormat): ShipwatchError {
  const tried = rows.flatMap((header) =>
    candidates(header, format).map(({ preset, missing }) => {
      const found = preset.signature.length + preset.needs.length - missing.length;
      return { header: header.filter((name) => name !== ''), preset, missing, found };
    }),
  );
  const [best] = tried.sort((a, b) => b.found - a.found || b.header.length - a.header.length);
  if (!best) return unreadable('The file has no rows. Export it again.');
  const names = namesOf(best.preset, format);
  const lacks = best.missing.map((field) => `${field} (${quote(names[field]?.[0] ?? field)})`).join(', ');
  const mappable = best.missing.find((field) => takes(best.preset.kind, { [field]: '' }));
  const fix = mappable
    ? `Name each with --map, such as --map ${mappable}=COLUMN, and give --kind if these are not ${best.preset.kind}.`
    : 'Export the file again with all its columns.';
  // A row of data may hold a customer's details, so only one that looks like a header is shown.
  const columns =
    best.found > 0 || !best.header.some((cell) => /@|\d{3}/.test(cell))
      ? `The columns are ${best.header.slice(0, 40).map(quote).join(', ')}.`
      : 'No header row was found.';
  return unreadable(`No column was found for ${lacks}. ${columns} ${fix}`);
}
