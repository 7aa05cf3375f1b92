import type { ElementHandle, Page } from 'playwright';
import { type InPage, type LayeredLocator, layeredLocator } from '../../browser/layered-locator.js';
import { poll } from '../../browser/poll.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import type { Reading } from '../schemas.js';
import {
  type Contents,
  noAccess,
  noSuchElement,
  notebookState,
  type Site,
  type State,
  stillLoading,
} from './page-state.js';
import { viewPage } from './page-view.js';
import type { ElementName } from './selectors.js';

/** In milliseconds. */
export interface Timings {
  /** Between two looks. */
  check: number;
  /** How long a page must stay the same to count as loaded. */
  quiet: number;
  /** The wait for an element that may never come. */
  optional: number;
  load: number;
  answer: number;
  source: number;
}

/** One browser tab, for the length of one operation. */
export interface Tab extends Site {
  page: Page;
  locator: LayeredLocator<ElementName>;
  timings: Timings;
}

/** A lasting note that a write is about to be made, so that a retry looks for it and does not make it again. */
export interface Journal<Note> {
  /** What an earlier attempt noted. */
  earlier: Note | undefined;
  /** Rejects if another attempt got there first. */
  note: (note: Note) => Promise<void>;
}

const EQUAL_LOOKS = 3;

export function tabOf(page: Page, site: Site, timings: Timings): Tab {
  page.setDefaultTimeout(timings.load);
  return { ...site, page, timings, locator: layeredLocator(page, site.selectors.elements) };
}

export async function visit({ page, baseUrl }: Tab, path: string): Promise<void> {
  // The network never goes idle, so the page's own state is waited for instead.
  const response = await page.goto(baseUrl + path, { waitUntil: 'commit' }).catch((cause: unknown) => {
    throw new ShipwatchError('UNAVAILABLE', `Could not reach ${baseUrl}. Check the network.`, {}, { cause });
  });
  const status = response?.status() ?? 200;
  if (status === 403 || status === 404) throw noAccess();
  if (status >= 429)
    throw new ShipwatchError('UNAVAILABLE', `NotebookLM answered HTTP ${status}. Try again later.`);
}

/** Looks until the state is ready or failed, has been so on three looks in a row, and for `holdMs`. */
export async function settle<View, T>(
  { timings }: Tab,
  look: () => Promise<View | undefined>,
  judge: (view: View, equalLooks: number) => State<T>,
  { timeoutMs = timings.load, holdMs = timings.quiet } = {},
): Promise<T> {
  let run = { seen: '', looks: 0, since: 0 };
  let reason = stillLoading('the page keeps changing');
  const settled = await poll(
    async () => {
      const view = await look();
      const seen = JSON.stringify(view ?? null);
      if (seen !== run.seen) run = { seen, looks: 0, since: Date.now() };
      if (view === undefined) return undefined;
      const state = judge(view, ++run.looks);
      if (state.is === 'pending') reason = state.error;
      const holds = run.looks >= EQUAL_LOOKS && Date.now() - run.since >= holdMs;
      return state.is !== 'pending' && holds ? state : undefined;
    },
    { timeoutMs, intervalMs: timings.check },
  );
  if (settled?.is === 'ready') return settled.value;
  throw settled?.error ?? reason;
}

export async function openNotebook(tab: Tab, notebookId: string): Promise<Contents> {
  await visit(tab, `/notebook/${notebookId}`);
  return settle(
    tab,
    () => tab.locator.read(viewPage, null),
    (view) => notebookState(view, notebookId, tab),
  );
}

type Locate = InPage<ElementName, ElementName, Element | undefined>;

export function optional(
  tab: Tab,
  locate: Locate,
  name: ElementName,
  timeoutMs = tab.timings.optional,
): Promise<ElementHandle | undefined> {
  return poll(() => tab.locator.element(locate, name), { timeoutMs });
}

export async function required(tab: Tab, locate: Locate, name: ElementName): Promise<ElementHandle> {
  const element = await optional(tab, locate, name, tab.timings.load);
  if (element) return element;
  throw noSuchElement(name);
}

/** Puts the text in at once: typing is slow, and a line break would send it. */
export async function fill(box: ElementHandle, text: string): Promise<void> {
  const lines = text.replace(/\r\n?/g, '\n');
  await box.fill(lines);
  if ((await box.inputValue()) === lines) return;
  throw new ShipwatchError(
    'TOO_LARGE',
    'NotebookLM did not take the whole text, so nothing was sent. Shorten it.',
  );
}

/** Notes the write only once the button can be pressed, which leaves the least time for a crash between the two. */
export async function noteAndPress<Note>(
  button: ElementHandle,
  journal: Journal<Note>,
  note: Note,
): Promise<void> {
  await button.click({ trial: true });
  await journal.note(note);
  await button.click();
}

export function readingOf({ locator }: Tab, warnings: string[] = []): Reading {
  const broad = Object.entries(locator.matched)
    .filter(([, layer]) => layer === 'broad')
    .map(([name]) => `Only a broad selector finds "${name}". The page may have changed.`);
  return { matched: { ...locator.matched }, warnings: [...warnings, ...broad] };
}
