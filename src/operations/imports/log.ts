import { ReasonError } from '../../domain/common/reasons.js';
import { keysOf } from '../../domain/common/text.js';
import { formatTime } from '../../domain/common/time.js';
import type { ImportEntry } from '../../domain/imports/import-summary.js';
import { audit } from '../../store/audit.js';
import type { Db } from '../../store/db.js';
import { takeBack, undoableImport } from '../../store/imports/journal.js';
import type { LoggedImport } from '../../store/imports/log.js';
import { importsOfDrop, recentImports } from '../../store/imports/log.js';
import { beginMerge } from '../../store/imports/merge-step.js';
import { getShop } from '../../store/shops/shops.js';
import { shopOf } from '../access.js';
import type { Operation } from '../context.js';

function entryOf(
  { id, kind, file_name, loaded_at, counts }: LoggedImport,
  zone: string,
): Omit<ImportEntry, 'undone_at' | 'can_undo'> {
  return { import_id: id, kind, file_name, loaded_at: formatTime(loaded_at, zone), counts };
}

const dropOf = ({ id, first_of_drop }: LoggedImport): string => first_of_drop ?? id;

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
      can_undo: undoable !== undefined && dropOf(each) === dropOf(undoable),
    })),
  };
};

/** With no import named, an undo works once. A caller who repeats it after a timeout must not take back two. */
async function importsToUndo(tx: Db, shopId: string, named?: string): Promise<LoggedImport[]> {
  const undoable = await undoableImport(tx, shopId);
  if (!undoable) throw new ReasonError('NOT_FOUND', { code: 'nothing_to_undo' });
  const [latest] = await recentImports(tx, shopId, 1);
  const drop = await importsOfDrop(tx, undoable);
  if (drop.some(({ id }) => id === (named ?? latest?.id))) return drop;
  if (named) throw new ReasonError('WRONG_STATUS', { code: 'not_latest_import' });
  throw new ReasonError('NOT_FOUND', { code: 'undone_already' }, `It is --import-id ${undoable.id}.`);
}

export const undoImport: Operation<'undoImport'> = async (call, input) => {
  const { id, time_zone } = await shopOf(call, input.shop);
  return call.db.transaction().execute(async (tx) => {
    await beginMerge(tx, id, { rowCount: 0 });
    const drop = await importsToUndo(tx, id, input.import_id);
    const counts = { removed: 0, restored: 0, kept: 0 };
    for (const each of drop) {
      const taken = await takeBack(tx, each);
      for (const name of keysOf(counts)) counts[name] += taken[name];
      const detail = JSON.stringify({ kind: each.kind, ...taken });
      await audit(tx, { shop_id: id, actor: call.caller.name, action: 'import_undone', detail });
    }
    const [latest, ...others] = drop;
    if (!latest) throw new ReasonError('NOT_FOUND', { code: 'nothing_to_undo' });
    const along_with = others.map(({ file_name, kind }) => file_name ?? kind);
    const { orders_as_of } = await getShop(tx, id);
    return {
      ...entryOf(latest, time_zone),
      ...counts,
      along_with,
      orders_as_of: formatTime(orders_as_of, time_zone),
    };
  });
};
