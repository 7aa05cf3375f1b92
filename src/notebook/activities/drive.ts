import { Context } from '@temporalio/activity';
import { withHeartbeat } from '../../activities/heartbeat.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import type { Db } from '../../store/db.js';
import { type Driver, runJob } from '../driver/driver.js';
import type { NotebookRound } from '../schemas.js';
import { addsSentSince, findOpenJob, finishRequest, noteOnce } from '../store/requests.js';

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

  // A source is known only by being the one new row, so two must not be on their way to a notebook at once.
  if (job.kind === 'add') {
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

  const journal = {
    earlier: note ?? undefined,
    async note(value: string | string[]): Promise<void> {
      if (await noteOnce(db, key, value)) return;
      throw new ShipwatchError('OUTCOME_UNKNOWN', 'Another attempt got there first. Repeat the same call.');
    },
  };
  await finishRequest(
    db,
    key,
    await withHeartbeat(
      ({ signal }) => runJob(driver, job, journal, signal),
      Context.current().info.startToCloseTimeoutMs,
    ),
  );
  return 'done';
}
