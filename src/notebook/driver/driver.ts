import { errors, type Page } from 'playwright';
import { z } from 'zod';
import { InvalidSelector } from '../../browser/layered-locator.js';
import { messageOf, ShipwatchError } from '../../domain/common/errors.js';
import type { NotebookJob } from '../schemas.js';
import { addSource } from './add-source.js';
import { ask } from './ask.js';
import { type Site, unrecognised } from './page-state.js';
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
  const work = (page: Page): Promise<object> =>
    perform(tabOf(page, site, timings), job, journal).catch((error: unknown) => {
      if (!(error instanceof errors.TimeoutError)) throw error;
      throw unrecognised(`a control stayed disabled or covered (${firstLine(error)})`);
    });
  return withPage(profile, signal, work).catch((error: unknown) => Promise.reject(explain(error)));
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

/** Playwright's further lines quote the page and what was put into it, and errors enter workflow history. */
const firstLine = (error: unknown): string | undefined => messageOf(error).split('\n')[0];

function explain(error: unknown): ShipwatchError {
  if (error instanceof ShipwatchError) return error;
  if (error instanceof InvalidSelector) {
    const detail = `'${error.message}' is not a valid selector. Correct the file named by notebook.selectors.`;
    return new ShipwatchError('BAD_SETTINGS', detail);
  }
  const detail = `The work in the browser was cut short (${firstLine(error)}). Repeat the same call.`;
  return new ShipwatchError('UNAVAILABLE', detail);
}
