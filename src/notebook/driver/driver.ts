import { z } from 'zod';
import type { NotebookJob } from '../schemas.js';
import { addSource } from './add-source.js';
import { ask } from './ask.js';
import { explain, explainBrowser } from './explain.js';
import type { Journal } from './journal.js';
import type { Site } from './page-state.js';
import { type Probe, probe } from './probe.js';
import { type Profile, withPage } from './profile.js';
import { checkHealth, getNotebook, listNotebooks } from './read.js';
import { createTab, type Tab, type Timings } from './tab.js';

export interface Driver {
  profile: Profile;
  site: Site;
  timings: Timings;
}

type AnyJournal = Journal<string | string[]>;

/** One operation, in a browser of its own on the profile. */
function withTab<T>(
  { profile, site, timings }: Driver,
  signal: AbortSignal,
  work: (tab: Tab) => Promise<T>,
): Promise<T> {
  return withPage(profile, signal, async (page) =>
    work(await createTab(page, site, timings)).catch((error: unknown) => Promise.reject(explain(error))),
  ).catch((error: unknown) => Promise.reject(explainBrowser(error)));
}

export function runJob(
  driver: Driver,
  job: NotebookJob,
  journal: AnyJournal,
  signal: AbortSignal,
): Promise<object> {
  return withTab(driver, signal, (tab) => perform(tab, job, journal));
}

export function runProbe(driver: Driver, notebookId?: string): Promise<Probe> {
  return withTab(driver, new AbortController().signal, (tab) => probe(tab, notebookId));
}

function perform(tab: Tab, job: NotebookJob, { earlier, ...journal }: AnyJournal): Promise<object> {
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
        ...journal,
      });
    case 'ask':
      return ask(tab, job.notebook_id, job.question, {
        earlier: z.string().optional().parse(earlier),
        ...journal,
      });
  }
}
