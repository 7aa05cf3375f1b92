import { Context } from '@temporalio/activity';
import type { Dependencies } from '../../activities/dependencies.js';
import { withHeartbeat } from '../../activities/heartbeat.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import { describeFailure, type Reason } from '../../domain/common/reasons.js';
import type { Db } from '../../store/db.js';
import type { Driver } from '../driver/driver.js';
import type { Journal } from '../driver/journal.js';
import { type NotebookRound, StoredNote } from '../schemas.js';
import {
  addsSentSince,
  failRequest,
  findOpenJob,
  finishRequest,
  keepReceipt,
  noteOnce,
} from '../store/requests.js';

/** A source that was sent longer ago than this has appeared, or never will. */
const IN_FLIGHT_MS = 30 * 60_000;

/**
 * Runs one operation in the browser, and stores its result. Errors are retried by their code: loading and
 * timeouts are, signed out and quota are not. Gives `wait` when it must let another request finish first.
 */
export async function driveNotebook(
  { db, driver }: { db: Db; driver: Driver },
  key: NotebookRound,
): Promise<'done' | 'wait'> {
  const open = await findOpenJob(db, key);
  if (!open) return 'done';
  const { job, note, noted_at } = open;
  const { sent, receipt } = StoredNote.parse(note);

  // Without its id, a new source is known as the one row that was not there before, so one is added at a time.
  if (job.kind === 'add' && !receipt) {
    const others = await addsSentSince(
      db,
      key.id,
      job.notebook_id,
      noted_at ?? new Date(Date.now() - IN_FLIGHT_MS),
    );
    if (!noted_at && others.some(({ status }) => status === 'working')) return 'wait';
    if (noted_at && others.length > 0) {
      throw new ShipwatchError(
        'SOURCE_NOT_CONFIRMED',
        "The source may have been added, but cannot be told from those added since. Look at the notebook's sources.",
      );
    }
  }

  const journal: Journal<string | string[]> = {
    earlier: sent,
    receipt,
    keep: (value) => keepReceipt(db, key, value),
    async note(value) {
      if (await noteOnce(db, key, value)) return;
      throw new ShipwatchError('OUTCOME_UNKNOWN', 'Another attempt got there first. Repeat the same call.');
    },
  };
  // Loaded here, so that a worker with no notebook never loads Playwright.
  const { runJob } = await import('../driver/driver.js');
  const limitMs = Context.current().info.startToCloseTimeoutMs;
  const result = await withHeartbeat(({ signal }) => runJob(driver, job, journal, signal), limitMs);
  await finishRequest(db, key, result);
  return 'done';
}

/** On the main queue, so that it is recorded even when no worker has the browser. */
export function failNotebookRequest({ db }: Dependencies, key: NotebookRound, reason: Reason): Promise<void> {
  return failRequest(db, key, describeFailure(reason, 'en'));
}
