import { setTimeout as sleep } from 'node:timers/promises';
import { ShipwatchError } from '../domain/common/errors.js';
import { withoutQuery } from './addresses.js';
import { clip } from './formats.js';
import { type Expectation, judge, probesFor, type Reading, type Target } from './judge.js';
import type { Look, Tab } from './tab.js';

const LOOK_EVERY_MS = { loading: 10, failing: 100 };
const RELOAD_AFTER_MS = { first: 400, most: 2000 };
/** How long past its time a watch waits for a page to come to rest, so as not to judge it in mid-load. */
const GRACE_MS = 3000;
/** A single-page app may show its sign-in form, or no name, for a moment as it starts. */
const SESSION_STEADY_MS = 500;

export interface Watch {
  target: Target;
  /** Reads the expected values afresh. */
  expect: () => Promise<Expectation>;
  timeoutMs: number;
  steadyMs: number;
  headers?: Record<string, string>;
  /** Gives the tab to reload in. Without it the page is loaded once. */
  secondTab?: () => Promise<Tab>;
  signal: AbortSignal;
}

/** The look that a watch ended on. */
export interface JudgedLook {
  tab: Tab;
  look: Look;
  reading: Extract<Reading, { failures: unknown }>;
}

interface View {
  tab: Tab;
  look?: Look;
  reading: Reading;
  /** Since when the readings have agreed, and when the latest of them began. */
  since: number;
  latest: number;
}

const NAVIGATING: Reading = { kind: 'loading', reason: 'it kept navigating' };

function newView(tab: Tab): View {
  return { tab, reading: NAVIGATING, since: 0, latest: 0 };
}

async function lookAgain(view: View, target: Target, expectation: Expectation): Promise<void> {
  view.latest = performance.now();
  const look = await view.tab.look(probesFor(target, expectation.claims));
  const reading = look ? judge(look, target, expectation) : NAVIGATING;
  if (reading.kind !== view.reading.kind || look?.url !== view.look?.url) view.since = performance.now();
  view.look = look;
  view.reading = reading;
}

function judgedLookOf({ tab, look, reading }: View): JudgedLook | undefined {
  return look && 'failures' in reading ? { tab, look, reading } : undefined;
}

function isFinal({ reading, since, latest }: View, steadyMs: number): boolean {
  if (reading.kind === 'session') return latest - since >= Math.max(steadyMs, SESSION_STEADY_MS);
  return reading.kind === 'holds' && latest - since >= steadyMs;
}

function awaitsSecondLook({ reading }: View): boolean {
  return reading.kind === 'holds' || reading.kind === 'session';
}

function pauseFor({ reading, since }: View, steadyMs: number): number {
  if (reading.kind === 'loading') return LOOK_EVERY_MS.loading;
  if (reading.kind !== 'holds') return LOOK_EVERY_MS.failing;
  return Math.min(LOOK_EVERY_MS.failing, Math.max(1, Math.ceil(since + steadyMs - performance.now())));
}

/**
 * Looks until the expectation holds steadily, or time runs out. Some pages need a reload to show a change,
 * and others need to be left alone, so the first tab stays as it is while a second one is reloaded.
 */
export async function watch(tab: Tab, options: Watch): Promise<JudgedLook> {
  const { target, expect, timeoutMs, steadyMs, headers, secondTab, signal } = options;
  const deadline = performance.now() + timeoutMs;
  let [expectation] = await Promise.all([expect(), tab.load(target.url, headers)]);
  const lastCall = Math.max(deadline, performance.now()) + GRACE_MS + steadyMs;
  const first = newView(tab);
  let newest = first;
  let reloadAfter = RELOAD_AFTER_MS.first;

  for (;;) {
    const views = [...new Set([newest, first])];
    for (const view of views) {
      await lookAgain(view, target, expectation);
      const judged = isFinal(view, steadyMs) && judgedLookOf(view);
      if (judged) return judged;
    }
    const now = performance.now();
    const undecided = newest.reading.kind === 'loading' || views.some(awaitsSecondLook);
    if (now >= (undecided ? lastCall : deadline)) return lastVerdict(views, target);

    if (secondTab && !undecided && now - newest.since >= reloadAfter) {
      newest = newView(newest === first ? await secondTab() : newest.tab);
      [expectation] = await Promise.all([expect(), newest.tab.load(target.url, headers)]);
      reloadAfter = Math.min(reloadAfter * 1.5, RELOAD_AFTER_MS.most);
    } else {
      await sleep(Math.min(...views.map((view) => pauseFor(view, steadyMs))), undefined, { signal });
    }
  }
}

function lastVerdict(views: View[], target: Target): JudgedLook {
  const failed = views.map(judgedLookOf).find((judged) => judged && judged.reading.kind !== 'holds');
  if (failed) return failed;
  const [reason = 'it did not hold still'] = views.flatMap(({ reading }) =>
    'reason' in reading ? reading.reason : [],
  );
  throw couldNotLook(target.url, reason);
}

export function couldNotLook(url: string, reason: string, cause?: unknown): ShipwatchError {
  return new ShipwatchError(
    'COULD_NOT_LOOK',
    `Could not look at ${withoutQuery(url)}: ${clip(reason, 400)}. This says nothing about the write; check again.`,
    {},
    { cause },
  );
}
