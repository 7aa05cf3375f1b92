import { sql } from 'kysely';
import { foldName } from '../../domain/common/names.js';
import type { MergeCounts } from '../../domain/imports/import-summary.js';
import type { ContactRow } from '../../domain/imports/records.js';
import { loadContacts, saveContacts } from '../orders/fulfillers.js';
import type { Merge } from './merge-step.js';
import type { StagedTable } from './staging.js';
/** An empty cell takes an address or a language away. A file with no column for the language leaves it as it is. */
export async function mergeContacts(
  { tx, shopId, statesLanguage }: Merge,
  staged: StagedTable,
): Promise<Partial<MergeCounts>> {
  const { rows } = await sql<ContactRow>`select name, email, lang from ${staged}`.execute(tx);
  const stored = new Map(
    [...(await loadContacts(tx, shopId)).values()].map((each) => [foldName(each.name), each]),
  );
  const changed = rows.flatMap(({ name, email, lang }) => {
    const before = stored.get(foldName(name));
    const language = statesLanguage ? lang : (before?.language ?? null);
    return before && before.email === email && before.language === language ? [] : { name, email, language };
  });
  await saveContacts(tx, shopId, changed);
  const created = changed.filter(({ name }) => !stored.has(foldName(name))).length;
  return { created, updated: changed.length - created, unchanged: rows.length - changed.length };
}
