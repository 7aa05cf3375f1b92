import { randomUUID } from 'node:crypto';
import { ShipwatchError } from '../../domain/common/errors.js';
import type { FailedAssertion, PageSummary } from '../../domain/page-checks/verification.js';
import type { Check } from '../settings.js';
import type { TabLease } from '../tabs/pool.js';
import type { Expectation, Target } from './judge.js';
import { type Cause, summarise } from './verdict.js';
import { type JudgedSnapshot, type Watch, watch } from './watch.js';

/** How long each of the loads around the cache may wait for a page that fills in late. */
const CACHE_CHECK_MS = 500;

/** All that one check is to look for. */
export interface Plan extends Pick<Check, 'timeout' | 'steady_for' | 'cache_bypass' | 'cross_system'> {
  target: Target;
  unchecked?: string[];
  expect: (signal: AbortSignal) => Promise<Expectation>;
  /** Throws if the page that was reached may not be shown to the caller. */
  admit?: (url: string) => void;
}

export interface Inspection {
  cause: Cause | 'holds';
  failures: FailedAssertion[];
  summary: PageSummary | null;
  screenshot: Buffer | null;
}

/** Watches the page, and if it is wrong, finds out why. */
export async function inspect(lease: TabLease, plan: Plan, signal: AbortSignal): Promise<Inspection> {
  const { target, cache_bypass } = plan;
  const once: Watch = {
    target,
    expect: () => plan.expect(signal),
    timeoutMs: Math.min(plan.timeout, CACHE_CHECK_MS),
    steadyMs: plan.steady_for,
    signal,
  };
  const judged = await watch(lease, { ...once, timeoutMs: plan.timeout, reloads: true });
  const inspection = await record(judged, plan);
  if (inspection.cause !== 'differs' && inspection.cause !== 'wrong_page') return inspection;

  lease.giveBack(judged.tab);
  if (cache_bypass && (await holds(watch(lease, pastTheCache(once, cache_bypass))))) {
    // The change may have reached everyone just now. The cache is to blame only if a plain load still fails.
    const late = await holds(watch(lease, once));
    return late ? record(late, plan) : { ...inspection, cause: 'stale_cache' };
  }
  return plan.cross_system ? { ...inspection, cause: 'not_synced' } : inspection;
}

async function record(
  { tab, snapshot, reading }: JudgedSnapshot,
  { target, admit }: Plan,
): Promise<Inspection> {
  if (reading.kind !== 'session') admit?.(snapshot.url);
  return {
    cause: reading.kind,
    failures: reading.failures,
    summary: summarise(snapshot, target),
    screenshot: reading.kind === 'holds' ? null : await tab.screenshot(),
  };
}

/** Gives the snapshot if it passed. The page has already failed, so an error here does not replace that verdict. */
async function holds(watching: Promise<JudgedSnapshot>): Promise<JudgedSnapshot | undefined> {
  try {
    const judged = await watching;
    return judged.reading.kind === 'holds' ? judged : undefined;
  } catch (error) {
    if (error instanceof ShipwatchError && error.code === 'COULD_NOT_LOOK') return undefined;
    throw error;
  }
}

function pastTheCache(plain: Watch, { query, header }: NonNullable<Check['cache_bypass']>): Watch {
  const url = new URL(plain.target.url);
  if (query) url.searchParams.set(query, randomUUID());
  const [name, ...value] = header?.split(':') ?? [];
  const headers = name ? { [name]: value.join(':').trim() } : undefined;
  return { ...plain, target: { ...plain.target, url: url.href }, headers };
}
