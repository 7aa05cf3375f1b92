// Gathers what a call says about how to read its file.

import type { Input } from '../../contract/index.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import { parseInput, someOf } from '../../domain/common/text.js';
import { ExportFormat, layOver } from '../../domain/imports/export-format.js';
import type { Db } from '../../store/db.js';
import { mappingsOf } from '../../store/shops/shops.js';

type FormatInput = Input<'validateFile'>;

const splitAt = (text: string, at: number): [string, string] => [text.slice(0, at), text.slice(at + 1)];

/** FIELD=COLUMN. A column's name may hold "=". */
const columnsOf = (pairs: string[] = []): object =>
  Object.fromEntries(pairs.map((pair) => splitAt(pair, pair.indexOf('='))));

/** WORD=STATUS. A word may hold "=". */
const meaningsOf = (pairs: string[] = []): object =>
  Object.fromEntries(pairs.map((pair) => splitAt(pair, pair.lastIndexOf('='))));

/** MARK:COLUMN=WORD */
function markOf(text: string): object {
  const [as, condition] = splitAt(text, text.indexOf(':'));
  const [column, word] = splitAt(condition, condition.indexOf('='));
  return { as, when: { [column]: [word] } };
}

async function savedFormat(db: Db, shopId: string, name: string): Promise<ExportFormat> {
  const mappings = await mappingsOf(db, shopId);
  const saved = mappings.find((mapping) => mapping.name === name);
  if (saved) return saved.format;
  const known = someOf(
    mappings.map((mapping) => mapping.name),
    20,
  );
  throw new ShipwatchError('NOT_FOUND', `No mapping is saved as "${name}". Saved: ${known || 'none'}.`);
}

function parseMapping(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    throw new ShipwatchError('VALIDATION_FAILED', 'mapping_json is not JSON. Give one object.');
  }
}

/** A saved mapping, under a whole one, under the single settings. */
export async function formatOf(db: Db, shopId: string, input: FormatInput): Promise<ExportFormat> {
  const { kind, preset, encoding, date_order, decimal, file_tz, unquoted, trust_dates } = input;
  const settings = {
    ...{ kind, preset, encoding, date_order, decimal, file_tz, unquoted, trust_dates },
    map: columnsOf(input.map),
    statuses: meaningsOf(input.status),
    fulfillments: meaningsOf(input.fulfillment),
    marks: input.mark?.map(markOf),
  };
  const layers = [
    input.mapping ? await savedFormat(db, shopId, input.mapping) : {},
    input.mapping_json ? parseInput(ExportFormat, parseMapping(input.mapping_json)) : {},
    parseInput(ExportFormat, settings),
  ];
  return layers.reduce(layOver, {});
}
