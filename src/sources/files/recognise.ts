import { listsContacts } from './contacts.js';
// Tells from a row of headers whose export a file is.

import { type ExportFormat, layOver } from '../../domain/imports/export-format.js';
import { fieldsOf } from '../../domain/imports/fields.js';
import { RecordKind } from '../../domain/imports/records.js';
import { type FileRefused, refuseFile } from '../../domain/imports/refusal.js';
import { type Mapping, neededFields, ownPreset, type Preset, platformPresets } from './presets.js';
import { excerpt } from './values.js';
import { columnsNamed, wordKey } from './words.js';

const TELLS_STATUS = /status|state|stage|cancel|refund|状态|取消/;
const TELLS_OF_ORDERS =
  /status|paid|payment(date|time)|shipped|ship(date|time)|状态|(付款|支付|发货)\S*(时间|日期)/;

/** A preset with the person's own mapping laid over it. */
export interface Recognised {
  name: string | null;
  mapping: Mapping;
}

interface Candidate extends Preset {
  /** The needed fields that the header has no column for. */
  missing: string[];
}

/** Refuses a mapping that no file could fit. */
export function checkFormat({ kind, preset, map = {} }: ExportFormat): void {
  const known = [...new Set(platformPresets().map(({ name }) => name))];
  if (preset && preset !== 'none' && !known.includes(preset))
    throw refuseFile({ code: 'unknown_preset', preset, known });
  const kinds = kind ? [kind] : RecordKind.options;
  if (kinds.some((one) => takes(one, map))) return;
  const fields = kinds.map((one) => `${one} have ${fieldsOf(one).join(', ')}`).join('; ');
  throw refuseFile({ code: 'unknown_fields', fields: Object.keys(map), known: fields });
}

function takes(kind: RecordKind, map: object): boolean {
  const fields: string[] = fieldsOf(kind);
  return Object.keys(map).every((field) => fields.includes(field));
}

/** A status word that is given speaks of the fulfilment too, unless it is a word of payment, as "pending" is. */
export function mappingOf({ mapping }: Preset, format: ExportFormat): Mapping {
  const payments = new Set(Object.keys(mapping.statuses ?? {}).map(wordKey));
  const given = Object.entries(format.statuses ?? {}).filter(
    ([word]) => word !== '*' && !payments.has(wordKey(word)),
  );
  const withStatuses = layOver(mapping, { fulfillments: Object.fromEntries(given) });
  return { ...layOver(withStatuses, format), kind: mapping.kind };
}

export const namesOf = ({ map = {} }: Mapping, field: string): string[] => [map[field] ?? []].flat();

/** With no column that may hold a status, the times of payment and shipping tell it. */
function ownOrdersByDates(): Preset {
  const own = ownPreset('orders');
  return { ...own, mapping: { ...own.mapping, statuses: { ...own.mapping.statuses, '*': 'by_dates' } } };
}

function candidates(header: string[], format: ExportFormat, withDates = false): Candidate[] {
  const keys = header.map(wordKey);
  const has = (name: string): boolean => columnsNamed(keys, name.replace('{n}', '1')).length > 0;
  const platforms = platformPresets().filter(({ name, known_by, not_with }) =>
    format.preset
      ? name === format.preset
      : known_by.every((names) => [names].flat().some(has)) && !not_with.some(has),
  );
  const own = [
    ownPreset('orders'),
    ...(withDates && !keys.some((key) => TELLS_STATUS.test(key)) ? [ownOrdersByDates()] : []),
    ...(['events', 'items', 'stock'] as const).map(ownPreset),
    ...(format.kind || format.map?.email || format.map?.lang || listsContacts(header) === 'yes'
      ? [ownPreset('fulfillers')]
      : []),
  ];
  return [...platforms, ...(format.preset && format.preset !== 'none' ? [] : own)]
    .filter(({ mapping: { kind } }) => (format.kind ?? kind) === kind && takes(kind, format.map ?? {}))
    .map((preset) => {
      const mapping = mappingOf(preset, format);
      const missing = neededFields(mapping).filter((field) => !namesOf(mapping, field).some(has));
      return { ...preset, mapping, missing };
    });
}

const fitting = (header: string[], format: ExportFormat): Candidate[] =>
  candidates(header, format, true).filter(({ missing }) => missing.length === 0);

export const mappingsThatFit = (header: string[], format: ExportFormat): Mapping[] =>
  fitting(header, format).map(({ mapping }) => mapping);

/** Undefined for a row that is no header. Throws where a header can be read in two ways. */
export function recognise(header: string[], format: ExportFormat): Recognised | undefined {
  const fits = fitting(header, format);
  const outranked = fits.flatMap(({ outranks }) => outranks);
  // A preset may fit in more than one of its languages.
  const platforms = fits.filter(
    ({ name }, at) =>
      name !== null && !outranked.includes(name) && fits.findIndex((fit) => fit.name === name) === at,
  );
  if (platforms.length === 1) return platforms[0];
  const own = fits.find(({ name }) => name === null);
  // A mapping that names the status column needs no platform.
  if (platforms.length > 1 && !(own && format.map?.status))
    throw refuseFile({ code: 'two_presets', presets: platforms.flatMap(({ name }) => name ?? []) });
  if (own?.mapping.kind === 'items' && !format.kind && !format.map?.sku) {
    const column = header.find((name) => TELLS_OF_ORDERS.test(wordKey(name)));
    if (column) throw refuseFile({ code: 'orders_or_items', column });
  }
  return own;
}

/** Explains, by the row that came nearest, why none of these is a header. */
export function noHeader(rows: string[][], format: ExportFormat): FileRefused {
  const isUnsaid = !format.kind && !format.preset && Object.keys(format.map ?? {}).length === 0;
  const tried = rows.flatMap((header) =>
    candidates(header, format).map(({ known_by, mapping, missing }) => {
      const found = known_by.length + neededFields(mapping).length - missing.length;
      return { header: header.filter((name) => name !== ''), mapping, missing, found };
    }),
  );
  const [best] = tried.sort((a, b) => b.found - a.found || b.header.length - a.header.length);
  if (!best) return refuseFile({ code: 'empty_file' });
  if (isUnsaid && best.found === 0 && rows.some((row) => listsContacts(row) === 'maybe'))
    return refuseFile({ code: 'maybe_fulfillers' });
  // A row of data may hold a customer's details, so only one that looks like a header is shown.
  const isHeader = best.found > 0 || !best.header.some((cell) => /@|\d{3}/.test(cell));
  return refuseFile({
    code: 'missing_columns',
    kind: best.mapping.kind,
    missing: best.missing.map((field) => ({ field, column: namesOf(best.mapping, field)[0] ?? field })),
    header: isHeader ? best.header.slice(0, 40).flatMap((name) => excerpt(name) ?? []) : [],
  });
}
