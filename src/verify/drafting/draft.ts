import { poll } from '../../browser/poll.js';
import { within } from '../../browser/within.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import { parseInput } from '../../domain/common/text.js';
import type { StorageState } from '../../domain/page-checks/storage-state.js';
import { allowedOrigins, fillUrl, withoutQuery } from '../addresses.js';
import type { Locator } from '../assertions/locators.js';
import type { PageChecker } from '../checker.js';
import { Check } from '../settings.js';
import type { Site } from '../site.js';
import { foundBy, type Snapshot } from '../tabs/snapshot.js';
import type { Tab } from '../tabs/tab.js';
import type { Sent } from '../tabs/traffic.js';
import { explain, lastingGaps, loadingGap, refusedSocket } from '../verdicts/gaps.js';
import { brokenSign, probesFor, signInSign, type Target } from '../verdicts/judge.js';
import { couldNotLook } from '../verdicts/watch.js';
import { type DraftAssertion, draftAssertion, draftReady } from './draft-assertions.js';

/** A request that is open for this long, while the page shows every value, is taken for a long poll. */
const LONG_POLL_MS = 4000;
const SURVEY_WITHIN_MS = 20_000;
/** Each origin that is allowed may load scripts that ask for more. */
const MOST_ROUNDS = 6;

export interface DraftRequest {
  siteName: string;
  /** As the person has set it up, with whatever they trust. */
  site: Site;
  url: string;
  id: string;
  expected: Record<string, string>;
  session: StorageState | null;
}

export interface Draft {
  /** With the origins and long polls that the page turned out to need. */
  site: Site;
  /** As it is written in shipwatch.yaml. */
  check: object;
}

interface Survey {
  snapshot: Snapshot;
  ready?: Locator;
  assert: DraftAssertion[];
  missing: string[];
}

const TRUST_FLAGS = { socket_refused: '--trust-socket', post_blocked: '--trust-post' };

/** The page's address with `{id}` for the id: as its last path step that is the id, or else as a query value. */
function pathTemplate(url: string, id: string): string {
  const { pathname, search, hash } = new URL(url);
  const address = (pathname + search + hash).replaceAll('%7Bid%7D', '{id}');
  if (address.includes('{id}')) return address;
  const parts = address.split(/([/?&=#])/);
  const isId = (part: string): boolean =>
    [id, encodeURIComponent(id), encodeURIComponent(id).replaceAll('%20', '+')].includes(part);
  const step = parts.findLastIndex((part, index) => isId(part) && parts[index - 1] === '/');
  const at = step >= 0 ? step : parts.findIndex(isId);
  return at >= 0 ? parts.with(at, '{id}').join('') : address;
}

const isLongPoll = ({ kind, ignored, since }: Sent): boolean =>
  kind === 'data' && !ignored && performance.now() - since > LONG_POLL_MS;

const withoutLongPolls = (snapshot: Snapshot): Snapshot => ({
  ...snapshot,
  open: snapshot.open.filter((sent) => !isLongPoll(sent)),
});

function refuseWrongPage(snapshot: Snapshot, target: Target): void {
  const signIn = signInSign(snapshot, target);
  if (signIn)
    throw new ShipwatchError(
      'FORBIDDEN',
      `The site asks for a sign-in (${signIn}). Add --login, or --state FILE.`,
    );
  const broken =
    brokenSign(snapshot, target.site) ?? (snapshot.status >= 400 && `it answered ${snapshot.status}`);
  if (broken) throw couldNotLook(target.url, broken);
}

/** Polls until every value shows, or until it is clear that the site's settings must change first. */
async function survey(
  tab: Tab,
  target: Target,
  { id, expected }: DraftRequest,
  path: string,
): Promise<Survey> {
  let latest: Survey | undefined;
  async function surveyOnce(): Promise<Survey | undefined> {
    const snapshot = await tab.snapshot(probesFor(target, []));
    if (!snapshot || snapshot.url === 'about:blank') return undefined;
    latest = { snapshot, assert: [], missing: Object.keys(expected) };
    if (refusedSocket(snapshot, target.site)) return latest;
    if (loadingGap(withoutLongPolls(snapshot)) || foundBy(snapshot, 'ready').busy) return undefined;
    if (
      snapshot.status >= 400 ||
      snapshot.error ||
      lastingGaps(snapshot, target.site).some(({ doubt }) => doubt === 'everything')
    )
      return latest;
    const page = { tab, snapshot, id, pathHasId: path.includes('{id}') };
    const assert: DraftAssertion[] = [];
    const missing: string[] = [];
    for (const [name, value] of Object.entries(expected)) {
      const assertion = await draftAssertion(page, name, value);
      assertion ? assert.push(assertion) : missing.push(name);
    }
    latest = { snapshot, assert, missing, ready: await draftReady(page, assert) };
    const isStuck =
      performance.now() - start > LONG_POLL_MS &&
      (signInSign(snapshot, target) || neededOrigins(latest, target.site).length > 0);
    return missing.length === 0 || isStuck ? latest : undefined;
  }
  const start = performance.now();
  const hasEnded = await within(2 * SURVEY_WITHIN_MS, async (signal) => {
    await tab.load(target.url);
    await poll(surveyOnce, { timeoutMs: SURVEY_WITHIN_MS, intervalMs: 250, signal });
    return true;
  }).catch((error: unknown) => (tab.isClosed ? false : Promise.reject(error)));
  if (!hasEnded) throw couldNotLook(target.url, 'it stopped answering');
  if (!latest) throw couldNotLook(target.url, 'it kept navigating');
  if (latest.missing.length === 0) return latest;
  refuseWrongPage(latest.snapshot, target);
  if (refusedSocket(latest.snapshot, target.site)) return latest;
  const loading = loadingGap(withoutLongPolls(latest.snapshot));
  if (loading) throw couldNotLook(target.url, explain(loading), loading.cause);
  return latest;
}

/** Styles decide what is hidden, so they are always needed. Scripts and frames are only if a value is missing. */
function neededOrigins({ snapshot, missing }: Survey, site: Site): string[] {
  const awaited = lastingGaps(snapshot, site).filter(
    ({ doubt, cause }) => doubt === 'everything' && cause === 'origin_blocked',
  );
  const kinds = missing.length > 0 && awaited.length === 0 ? ['style', 'script', 'frame'] : ['style'];
  const urls = [
    ...awaited,
    ...snapshot.blocked.filter(({ kind, method }) => method === 'GET' && kinds.includes(kind)),
  ];
  const origins = urls.flatMap(({ url }) => (url ? new URL(url).origin : []));
  return [...new Set(origins)].filter((origin) => !allowedOrigins(site).includes(origin));
}

/** A POST, a socket or a worker is never trusted or ignored unless the person says so. */
function refuseUntrusted(snapshot: Snapshot, { site, url }: Target): void {
  const gap = lastingGaps(snapshot, site).find(
    ({ doubt, cause }) => doubt === 'everything' && cause !== 'origin_blocked',
  );
  if (!gap) return;
  const { cause } = gap;
  if (cause === 'worker_refused')
    throw new ShipwatchError(
      'VALIDATION_FAILED',
      'The page starts a worker, which cannot be kept read-only. If it works without one, add --ignore workers.',
    );
  if (!gap.url || (cause !== 'socket_refused' && cause !== 'post_blocked'))
    throw couldNotLook(url, explain(gap), cause);
  const { host, pathname } = new URL(gap.url);
  const address = host === new URL(site.origin).host ? pathname : gap.url;
  throw new ShipwatchError(
    'VALIDATION_FAILED',
    `The page uses ${gap.url}, through which it could write. If you know that it only reads, add ${TRUST_FLAGS[cause]} ${address}. If the page does not need it, add --ignore ${pathname}.`,
  );
}

/** Writes a check from a page that shows the expected values, and tries it before it is given out. */
export async function draftCheck(checker: PageChecker, request: DraftRequest): Promise<Draft> {
  const { siteName, id, expected, session } = request;
  const path = pathTemplate(request.url, id);
  const caller = { key: 'draft', session };
  let { site } = request;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const url = site.origin + fillUrl(path, id);
    const target = {
      site,
      url,
      ready: { selector: 'body', words: 'body' },
      excerpt: { selector: 'body', chars: 0 },
    };
    const found = await checker.withTabs(site, caller, async (lease) =>
      survey(await lease.take(), target, request, path),
    );
    refuseUntrusted(found.snapshot, target);
    const origins = neededOrigins(found, site);
    const polls = (found.missing.length === 0 ? found.snapshot.open.filter(isLongPoll) : []).map((sent) =>
      pathTemplate(sent.url, id).replace('{id}', '*'),
    );
    if (origins.length + polls.length > 0) {
      site = {
        ...site,
        other_origins: [...site.other_origins, ...origins],
        long_polls: [...new Set([...site.long_polls, ...polls])],
      };
      continue;
    }
    if (found.missing.length > 0) {
      const where = path.includes('{id}') ? '' : ` in a row or an element that names ${id}`;
      const values = found.missing.map((name) => `${name}=${expected[name]}`).join(', ');
      throw new ShipwatchError(
        'NOT_FOUND',
        `${withoutQuery(url)} does not show ${values}${where}, as the whole text of an element that can be named. Give each value as the page shows it now.`,
      );
    }
    const check = {
      site: siteName,
      path,
      ready: found.ready,
      assert: found.assert,
      example: { business_id: id, intended: expected },
    };
    const { verification } = await checker.verify(
      { site, check: parseInput(Check, check), business_id: id, intended: expected },
      { caller },
    );
    if (verification.passed) return { site, check };
    const failures = verification.failures.map(({ assertion, seen }) => `${assertion} (${seen})`).join(', ');
    throw couldNotLook(url, `the new check did not hold on a second visit: ${failures}`);
  }
  throw couldNotLook(request.url, 'it asked for something new on every visit');
}
