import { startOf } from '../settings/investigation-start.js';
import { openInvestigations } from '../store/investigations.js';
import type { Context } from './context.js';
import { recreateSchedules } from './schedules.js';
import { startOnce } from './temporal.js';

const ROWS_AT_ONCE = 50;

/**
 * Gives an empty Temporal the workflows and schedules that the database expects. Each step of a workflow asks the row
 * how it stands, so a new one takes up where the old one was. It is safe to run twice.
 */
export async function reviveWorkflows(context: Context): Promise<void> {
  for (let after: string | undefined = ''; after !== undefined; ) {
    const heads = await openInvestigations(context.db, after, ROWS_AT_ONCE);
    for (const head of heads) {
      const start = startOf(head, context.settings, context.searchable);
      const waiting = head.expires_at ? { status: head.status, until: head.expires_at.getTime() } : undefined;
      await startOnce(context, 'investigation', { ...start, args: [{ ...start.args[0], waiting }] });
    }
    after = heads.at(-1)?.workflow_id;
  }
  await recreateSchedules(context);
}
