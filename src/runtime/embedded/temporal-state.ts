// The dev server never migrates its state file, so a file is only ever opened by the version that made it.
import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Db } from '../../store/db.js';
import type { Environment } from '../environment.js';
import { writePrivateJson } from '../private-file.js';
import { killLeftoverTemporal, stateFile } from './temporal-server.js';

const StateRecord = z.object({
  /** The version of the server that made the file. */
  server: z.string().optional(),
  /** The namespace to which the database was bound, when it last ran with this folder. */
  namespace_id: z.string().optional(),
  /** True until the file has been given the workflows that the database expects. */
  is_new: z.boolean().default(false),
});
type StateRecord = z.infer<typeof StateRecord>;

const recordFile = (dataDir: string): string => join(dataDir, 'temporal.json');

function readRecord(dataDir: string): StateRecord {
  const file = recordFile(dataDir);
  return StateRecord.parse(existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {});
}

/** The main file goes last, so that a kill midway leaves it to be set aside again. */
function setAside(dataDir: string): void {
  for (const ending of ['-wal', '-shm', '']) {
    const [file, old] = [`${stateFile(dataDir)}${ending}`, join(dataDir, `temporal.old.db${ending}`)];
    rmSync(old, { force: true });
    if (existsSync(file)) renameSync(file, old);
  }
}

/** Sets aside a state file that another version made, or may have made. Its workflows then start again from their rows. */
export async function prepareState(
  { dataDir, DATABASE_URL }: Environment,
  server: string,
  say: (line: string) => void,
): Promise<{ temporalIsNew: boolean; replacesNamespace?: string }> {
  await killLeftoverTemporal(dataDir);
  const record = readRecord(dataDir);
  // An outside database may be another Temporal's, unless it has been seen to run with this folder.
  const mayRebuild = !DATABASE_URL || record.namespace_id !== undefined;
  if (existsSync(stateFile(dataDir)) && record.server !== server && mayRebuild) {
    say(
      `Temporal's state was made by ${record.server ?? 'an unknown version'}. Building it again for ${server}…`,
    );
    setAside(dataDir);
  }
  const is_new = record.is_new || !existsSync(stateFile(dataDir));
  writePrivateJson(recordFile(dataDir), { ...record, server, is_new });
  return { temporalIsNew: is_new && mayRebuild, replacesNamespace: is_new ? record.namespace_id : undefined };
}

export async function markFilled(dataDir: string, db: Db): Promise<void> {
  const { temporal_namespace } = await (await import('../../store/installation.js')).getInstallation(db);
  const record = { ...readRecord(dataDir), namespace_id: temporal_namespace?.id, is_new: false };
  writePrivateJson(recordFile(dataDir), record);
}
