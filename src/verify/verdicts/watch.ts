import { setTimeout as sleep } from 'node:timers/promises';
import { within } from '../../browser/within.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import { withoutQuery } from '../addresses.js';
import { clip } from '../assertions/formats.js';
import type { TabLease } from '../tabs/pool.js';
import type { Snapshot } from '../tabs/snapshot.js';
import type { Tab } from '../tabs/tab.js';
import { type Expectation, judge, LIVE_STEADY_MS, probesFor, type Reading, type Target } from './judge.js';

const POLL_EVERY_MS = { loading: 10, failing: 100 };
const RELOAD_AFTER_MS = { first: 400, most: 2000 };
/** A page is not judged in mid-load: it gets this long past the timeout, and this long in all, to come to rest. */
const PATIENCE_MS = { past: 500, least: 4000 };
const TAB_WITHIN_MS = 30_000;
/** A single-page app may show nothing, its sign-in form or no name for a moment as it starts. */
const START_UP_MS = 500;

export interface Watch {
  target: Target;
  /** Reads the expected values afresh. */
  expect: () => Promise<Expectation>;
  timeoutMs: number;
  steadyMs: number;
  headers?: Record<string, string>;
  /** Whether to load the page again while it is wrong. */
  reloads?: boolean;
  signal: AbortSignal;
}

/** The snapshot that a watch ended on. */
export interface JudgedSnapshot {
  tab: Tab;
  snapshot: Snapshot;
  reading: Extract<Reading, { failures: unknown }>;
}

interface View {
  tab: Tab;
  snapshot?: Snapshot;
  reading: Reading;
  /** Since when the readings have agreed, and when the latest of them began. */
  since: number;
  latest: number;
}

const NAVIGATING: Reading = { kind: 'loading', reason: 'it kept navigating' };

function newView(tab: Tab, reading = NAVIGATING): View {
  return { tab, reading, since: performance.now(), latest: 0 };
}

async function refreshView(view: View, target: Target, expectation: Expectation): Promise<void> {
  view.latest = performance.now();
  const snapshot = await view.tab.snapshot(probesFor(target, expectation.claims));
  const reading = snapshot ? judge(snapshot, target, expectation) : NAVIGATING;
  if (reading.kind !== view.reading.kind || snapshot?.url !== view.snapshot?.url)
    view.since = performance.now();
  view.snapshot = snapshot;
  view.reading = reading;
}

function asJudged({ tab, snapshot, reading }: View): JudgedSnapshot | undefined {
  return snapshot && 'failures' in reading ? { tab, snapshot, reading } : undefined;
}

function isFinal({ reading, since, latest }: View, steadyMs: number): boolean {
  if (reading.kind === 'session' || reading.kind === 'unseen')
    return latest - since >= Math.max(steadyMs, START_UP_MS);
  return reading.kind === 'holds' && latest - since >= Math.max(steadyMs, reading.steadyMs ?? 0);
}

function awaitsConfirmation({ reading }: View): boolean {
  return reading.kind === 'holds' || reading.kind === 'session';
}

function pauseFor({ reading, since }: View, steadyMs: number): number {
  // A page that is slow to load is not helped by being read a hundred times a second.
  if (reading.kind === 'loading')
    return Math.min(POLL_EVERY_MS.loading + (performance.now() - since) / 10, POLL_EVERY_MS.failing);
  if (reading.kind !== 'holds') return POLL_EVERY_MS.failing;
  return Math.min(
    POLL_EVERY_MS.failing,
    Math.max(1, Math.ceil(since + Math.max(steadyMs, reading.steadyMs ?? 0) - performance.now())),
  );
}

/**
 * Polls until the expectation holds steadily, or time runs out. Some pages need a reload to show a change,
 * and others need to be left alone, so the first tab stays as it is while a second one is reloaded.
 */
export async function watch(lease: TabLease, options: Watch): Promise<JudgedSnapshot> {
  const { target, timeoutMs, steadyMs, signal } = options;
  const tab = await within(TAB_WITHIN_MS, lease.take, signal);
  if (!tab) throw couldNotLook(target.url, 'the browser opened no tab', 'browser');
  const first = newView(tab, {
    kind: 'loading',
    reason: 'it, or the API that gives its values, did not answer',
  });
  const restMs = Math.max(timeoutMs + PATIENCE_MS.past, PATIENCE_MS.least) + steadyMs;
  const judged = await within(
    restMs + LIVE_STEADY_MS.absence + PATIENCE_MS.past,
    (stop) => pollUntilFinal(first, lease, { ...options, signal: stop }, restMs),
    signal,
  );
  return judged ?? lastVerdict([first], target);
}

async function pollUntilFinal(
  first: View,
  lease: TabLease,
  options: Watch,
  restMs: number,
): Promise<JudgedSnapshot> {
  const { target, expect, timeoutMs, steadyMs, headers, reloads, signal } = options;
  const start = performance.now();
  let [expectation] = await Promise.all([expect(), first.tab.load(target.url, headers)]);
  let newest = first;
  let reloadAfter = RELOAD_AFTER_MS.first;
  let loadMs = 0;

  for (;;) {
    const views = [...new Set([newest, first])];
    for (const view of views) {
      await refreshView(view, target, expectation);
      if (isFinal(view, steadyMs)) return asJudged(view) ?? lastVerdict([view], target);
    }
    const now = performance.now();
    const confirming = views.some(awaitsConfirmation);
    const undecided = newest.reading.kind === 'loading' || confirming;
    const limit = undecided ? restMs + (confirming ? LIVE_STEADY_MS.absence : 0) : timeoutMs;
    if (now - start >= limit) return lastVerdict(views, target);

    // A heavy page may only be pausing between two steps of its start, and a reload would slow it further.
    if (newest === first) loadMs = first.since - start;
    const isDue = now - newest.since >= Math.max(reloadAfter, Math.min(loadMs, RELOAD_AFTER_MS.most));
    if (reloads && !undecided && isDue && now - start + loadMs < restMs) {
      if (newest !== first) lease.giveBack(newest.tab);
      newest = newView(await lease.take());
      [expectation] = await Promise.all([expect(), newest.tab.load(target.url, headers)]);
      reloadAfter = Math.min(reloadAfter * 1.5, RELOAD_AFTER_MS.most);
    } else {
      await sleep(Math.min(...views.map((view) => pauseFor(view, steadyMs))), undefined, { signal });
    }
  }
}

function lastVerdict(views: View[], target: Target): JudgedSnapshot {
  // A tab that was only just reloaded may not have drawn the page yet.
  const settled = views.filter(
    (view) =>
      view === views.at(-1) || view.reading.kind !== 'wrong_page' || view.latest - view.since >= START_UP_MS,
  );
  const failed = settled.map(asJudged).find((judged) => judged && judged.reading.kind !== 'holds');
  if (failed) return failed;
  // The first tab has had the longest to load, so it knows the cause best.
  const doubt = views.flatMap(({ reading }) => ('reason' in reading ? reading : [])).at(-1);
  throw couldNotLook(target.url, doubt?.reason ?? 'it did not hold still', doubt?.gap?.cause);
}

/** `why` is a code for programs: the cause of a gap, `page` for another fault of the page, or `browser`. */
export function couldNotLook(url: string, reason: string, why = 'page', cause?: unknown): ShipwatchError {
  return new ShipwatchError(
    'COULD_NOT_LOOK',
    `Could not look at ${withoutQuery(url)}: ${clip(reason, 500)}. This says nothing about the write; check again.`,
    { why },
    { cause },
  );
}
