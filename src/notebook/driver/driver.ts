import { z } from 'zod';
import { messageOf, ShipwatchError } from '../../domain/common/errors.js';
import type { NotebookJob } from '../schemas.js';
import { addSource } from './add-source.js';
import { ask } from './ask.js';
import type { Site } from './page-state.js';
import { unrecognised } from './problems.js';
import { type Profile, withPage } from './profile.js';
import { checkHealth, getNotebook, listNotebooks } from './read.js';
import { type Journal, type Tab, type Timings, tabOf } from './tab.js';

export interface Driver {
  profile: Profile;
  site: Site;
  timings: Timings;
}

type AnyJournal = Journal<string | string[]>;

/** One operation, in a browser of its own on the profile. */
export function runJob(
  { profile, site, timings }: Driver,
  job: NotebookJob,
  journal: AnyJournal,
  signal: AbortSignal,
): Promise<object> {
  return withPage(profile, signal, (page) => perform(tabOf(page, site, timings), job, journal)).catch(
    (error: unknown) => Promise.reject(explain(error)),
  );
}

function perform(tab: Tab, job: NotebookJob, { earlier, note }: AnyJournal): Promise<object> {
  switch (job.kind) {
    case 'health':
      return checkHealth(tab, job.notebook_id);
    case 'list':
      return listNotebooks(tab);
    case 'get':
      return getNotebook(tab, job.notebook_id);
    case 'add':
      return addSource(tab, job.notebook_id, job.source, {
        earlier: z.string().array().optional().parse(earlier),
        note,
      });
    case 'ask':
      return ask(tab, job.notebook_id, job.question, { earlier: z.string().optional().parse(earlier), note });
  }
}

function explain(error: unknown): ShipwatchError {
  if (error instanceof ShipwatchError) return error;
  // Playwright's further lines quote the page and what was put into it, and errors enter workflow history.
  const [what = ''] = messageOf(error).split('\n');
  if (what.includes('is not a valid selector')) {
    return new ShipwatchError('BAD_SETTINGS', `${what} Correct the file named by notebook.selectors.`);
  }
  if (/^elementHandle\.\w+: Timeout/.test(what))
    return unrecognised(`a control stayed disabled or covered (${what})`);
  return new ShipwatchError(
    'UNAVAILABLE',
    `The work in the browser was cut short (${what}). Repeat the same call.`,
  );
}
