import { ReasonError } from '../domain/common/reasons.js';
import { formatTime } from '../domain/common/time.js';
import type { ImportEntry } from '../domain/imports/import-summary.js';
import { audit } from '../store/audit.js';
import type { Db } from '../store/db.js';
import { takeBack, undoableImport } from '../store/imports/journal.js';
import type { LoggedImport } from '../store/imports/log.js';
import { recentImports } from '../store/imports/log.js';
import { beginMerge } from '../store/imports/merge-step.js';
import { getShop } from '../store/shops.js';
import { shopOf } from './access.js';
import type { Operation } from './context.js';

function entryOf(
  { id, kind, file_name, loaded_at, counts }: LoggedImport,
  zone: string,
): Omit<ImportEntry, 'undone_at' | 'can_undo'> {
  return { import_id: id, kind, file_name, loaded_at: formatTime(loaded_at, zone), counts };
}

export const listImports: Operation<'listImports'> = async (call, input) => {
  const { id, time_zone } = await shopOf(call, input.shop);
  const [imports, undoable] = await Promise.all([
    recentImports(call.db, id, input.limit),
    undoableImport(call.db, id),
  ]);
  return {
    items: imports.map((each) => ({
      ...entryOf(each, time_zone),
      undone_at: formatTime(each.undone_at, time_zone),
      can_undo: each.id === undoable?.id,
    })),
  };
};

/** With no import named, an undo works once. A caller who repeats it after a timeout must not take back two. */
async function importToUndo(tx: Db, shopId: string, named?: string): Promise<LoggedImport> {
  const undoable = await undoableImport(tx, shopId);
  if (!undoable) throw new ReasonError('NOT_FOUND', { code: 'nothing_to_undo' });
  const [latest] = await recentImports(tx, shopId, 1);
  if (undoable.id === (named ?? latest?.id)) return undoable;
  if (named) throw new ReasonError('WRONG_STATUS', { code: 'not_latest_import' });
  throw new ReasonError('NOT_FOUND', { code: 'undone_already' }, `It is --import-id ${undoable.id}.`);
}

export const undoImport: Operation<'undoImport'> = async (call, input) => {
  const { id, time_zone } = await shopOf(call, input.shop);
  return call.db.transaction().execute(async (tx) => {
    await beginMerge(tx, id, { rowCount: 0 });
    const latest = await importToUndo(tx, id, input.import_id);
    const counts = await takeBack(tx, latest);
    const detail = JSON.stringify({ kind: latest.kind, ...counts });
    await audit(tx, { shop_id: id, actor: call.caller.name, action: 'import_undone', detail });
    const { orders_as_of } = await getShop(tx, id);
    return { ...entryOf(latest, time_zone), ...counts, orders_as_of: formatTime(orders_as_of, time_zone) };
  });
};
