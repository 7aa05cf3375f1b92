import { setTimeout as sleep } from 'node:timers/promises';
import type { ElementHandle, Page } from 'playwright';
import { type InPage, type LayeredLocator, layeredLocator } from '../../browser/layered-locator.js';
import { poll } from '../../browser/poll.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import type { Reading, Witness } from '../schemas.js';
import {
  type Contents,
  noAccess,
  noSuchElement,
  notebookState,
  type Site,
  type State,
  stillLoading,
} from './page-state.js';
import { hasOtherDialog, viewPage } from './page-view.js';
import type { ElementName } from './selectors.js';
import { hearNotebook } from './wire/hear.js';
import { listen, type Wire } from './wire/listen.js';
import { isSameNotebook, type Witnessed, weighListing } from './witnesses.js';

/** In milliseconds. */
export interface Timings {
  /** Between two snapshots. */
  check: number;
  /** How long a page must stay the same to count as loaded. */
  quiet: number;
  /** The wait for an element that may never come, and for a page that lags behind the wire. */
  optional: number;
  load: number;
  answer: number;
  source: number;
}

/** One browser tab, for the length of one operation. */
export interface Tab extends Site {
  page: Page;
  locator: LayeredLocator<ElementName>;
  wire: Wire;
  timings: Timings;
}

const EQUAL_SNAPSHOTS = 3;

export async function createTab(page: Page, site: Site, timings: Timings): Promise<Tab> {
  const { baseUrl, selectors } = site;
  page.setDefaultTimeout(timings.load);
  const wire = await listen(page, [new URL(baseUrl).host, ...selectors.hosts.app]);
  return { ...site, page, wire, timings, locator: layeredLocator(page, selectors.elements) };
}

export async function visit({ page, baseUrl, wire }: Tab, path: string): Promise<void> {
  wire.forget();
  // The network never goes idle, so the page's own state is waited for instead.
  const response = await page.goto(baseUrl + path, { waitUntil: 'commit' }).catch((cause: unknown) => {
    throw new ShipwatchError('UNAVAILABLE', `Could not reach ${baseUrl}. Check the network.`, {}, { cause });
  });
  const status = response?.status() ?? 200;
  if (status === 403 || status === 404) throw noAccess();
  if (status >= 429)
    throw new ShipwatchError('UNAVAILABLE', `NotebookLM answered HTTP ${status}. Try again later.`);
}

interface Patience<T> {
  timeoutMs?: number;
  holdMs?: number;
  /** Whether a value counts at once. */
  isSure?: (value: T) => boolean;
  /** The wait between two snapshots. */
  pause?: () => Promise<void>;
}

/** Polls until the state is ready or failed, has been so on three snapshots in a row, and for `holdMs`. */
export async function settle<View, T>(
  { timings }: Tab,
  takeSnapshot: () => Promise<View | undefined>,
  judge: (view: View, same: { snapshots: number; isStill: boolean }) => State<T>,
  {
    timeoutMs = timings.load,
    holdMs = timings.quiet,
    isSure,
    pause = () => sleep(timings.check),
  }: Patience<T> = {},
): Promise<T> {
  let run = { seen: '', snapshots: 0, since: 0 };
  let reason = stillLoading('the page keeps changing');
  for (const deadline = Date.now() + timeoutMs; ; await pause()) {
    const view = await takeSnapshot();
    const seen = JSON.stringify(view ?? null);
    if (seen !== run.seen) run = { seen, snapshots: 0, since: Date.now() };
    if (view !== undefined) {
      const sameMs = Date.now() - run.since;
      const state = judge(view, { snapshots: ++run.snapshots, isStill: sameMs >= timings.optional });
      const holds = run.snapshots >= EQUAL_SNAPSHOTS && sameMs >= holdMs;
      if (state.is === 'ready' && (holds || isSure?.(state.value))) return state.value;
      if (state.is === 'failed' && holds) throw state.error;
      if (state.is !== 'ready') reason = state.error;
    }
    if (Date.now() >= deadline) throw reason;
  }
}

export async function openNotebook(
  tab: Tab,
  notebookId: string,
  isSame = isSameNotebook,
): Promise<Witnessed<Contents>> {
  await visit(tab, `/notebook/${notebookId}`);
  const { listing, witnesses } = await settle(
    tab,
    async () => {
      const view = await tab.locator.read(viewPage, null);
      return view && { view, wire: hearNotebook(tab, notebookId) };
    },
    ({ view, wire }, { isStill }) =>
      weighListing({ wire, page: notebookState(view, notebookId, tab), isStill }, isSame, tab.selectors),
  );
  return { title: listing.title, sources: listing.sources, witnesses };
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

/** An announcement would take every click. Escape closes it without agreeing to anything. */
export async function dismissOtherDialogs({ page, locator, timings }: Tab): Promise<void> {
  await poll(
    async () => {
      if (!(await locator.read(hasOtherDialog, null))) return true;
      await page.keyboard.press('Escape');
      return undefined;
    },
    { timeoutMs: timings.optional, intervalMs: timings.check },
  );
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

const ALONE = {
  page: 'Only the page vouches for this: the replies that it received were not heard, or could not be read.',
  wire: 'Only the replies that the page received vouch for this: the page itself could not be read.',
};

export function describeReading({ locator }: Tab, witnesses: Witness[], warnings: string[] = []): Reading {
  const alone = witnesses.length === 1 ? witnesses.map((witness) => ALONE[witness]) : [];
  const broad = Object.entries(locator.matched)
    .filter(([, layer]) => layer === 'broad')
    .map(([name]) => `Only a broad selector finds "${name}". The page may have changed.`);
  return { witnesses, matched: { ...locator.matched }, warnings: [...warnings, ...alone, ...broad] };
}
