// An export that may be in either of two zones is asked about once. The answer is kept as a saved mapping.

import type { ExportFormat } from '../../domain/imports/export-format.js';
import { platformPresets } from '../../sources/files/presets.js';
import type { Db } from '../../store/db.js';
import { mappingsOf, saveMapping } from '../../store/shops/shops.js';

const nameFor = (preset: string): string => `${preset} zone`;

/** By preset. */
export async function answeredZones(db: Db, shopId: string): Promise<Record<string, string>> {
  const answers = (await mappingsOf(db, shopId)).flatMap(({ name, format: { preset, file_tz } }) =>
    preset && file_tz && name === nameFor(preset) ? [[preset, file_tz]] : [],
  );
  return Object.fromEntries(answers);
}

export async function rememberZone(
  tx: Db,
  shopId: string,
  preset: string | null,
  { file_tz }: ExportFormat,
): Promise<void> {
  const asks = platformPresets().some(({ name, mapping }) => name === preset && mapping.ask_zone);
  if (preset && file_tz && asks) await saveMapping(tx, shopId, nameFor(preset), { preset, file_tz });
}
