import { ShipwatchError } from '../../domain/common/errors.js';
import type { FailedAssertion } from '../../domain/page-checks/verification.js';
import { allowedOrigins, withoutQuery } from '../addresses.js';
import type { Claim } from '../assertions/claims.js';
import { plain } from '../assertions/formats.js';
import type { Steps } from '../in-page/locate.js';
import type { Probe } from '../in-page/snapshot.js';
import type { Site } from '../site.js';
import { foundBy, type Snapshot } from '../tabs/snapshot.js';
import { comingGap, explain, type Gap, isLive, lastingGaps, loadingGap, refusedSocket } from './gaps.js';

/** How long a page that the server can push to must hold still. */
export const LIVE_STEADY_MS = { presence: 1000, absence: 2000 };

/** A locator of the check's own, with its words for a failure. */
export interface Landmark extends Steps {
  words: string;
}

/** The page to look at, and how to know it. */
export interface Target {
  site: Site;
  url: string;
  ready: Landmark;
  pending?: Landmark;
  userName?: string;
  /** The text to bring back. */
  excerpt: Probe;
  /** The caller wants the text and no verdict, so gaps are reported with it. */
  onlyReads?: boolean;
}

export interface Expectation {
  claims: Claim[];
  /** Where the independent read differs from what the user asked for. */
  wrongWrite: FailedAssertion[];
  /** The independent read found no such record. */
  noRecord?: FailedAssertion;
}

/** What one snapshot amounts to. The first three are no verdict, and waiting does not mend `unseen`. */
export type Reading =
  | { kind: 'loading' | 'broken' | 'unseen'; reason: string; gap?: Gap }
  | {
      kind: 'holds' | 'session' | 'no_record' | 'wrong_write' | 'pending' | 'wrong_page' | 'differs';
      failures: FailedAssertion[];
      /** The least time for which a pass must hold. */
      steadyMs?: number;
    };

const SIGN_IN_PATH = /\/(log[-_]?(in|on)|sign[-_]?in|sso|saml2?|oauth2?|auth|authorize)(\/|\.\w+$|$)/i;

export function probesFor({ site, ready, pending, excerpt }: Target, claims: Claim[]): Record<string, Probe> {
  return {
    ...Object.fromEntries(claims.map(({ probe }, index) => [index, probe])),
    ready: { ...ready, chars: 0, inView: claims.some(({ negative }) => negative) ? 'any' : undefined },
    password: { selector: 'input[type=password]', chars: 0, frames: 'never' },
    excerpt,
    ...(pending && { pending: { ...pending, chars: 200 } }),
    // Some apps name the user only in a closed menu.
    ...(site.user && { user: { selector: site.user, chars: 200, orHidden: true } }),
  };
}

const isRefusal = (status: number): boolean => status === 401 || status === 403;

export function signInSign(snapshot: Snapshot, { site, url, ready }: Target): string | undefined {
  if (isRefusal(snapshot.status)) return `HTTP ${snapshot.status}`;
  const { pathname } = new URL(snapshot.url);
  const moved = withoutQuery(snapshot.url) !== withoutQuery(url);
  const proven = ready.words !== 'body' && foundBy(snapshot, 'ready').shown > 0;
  if (moved && (pathname === site.sign_in_path || SIGN_IN_PATH.test(pathname))) return 'a sign-in page';
  return !proven && foundBy(snapshot, 'password').shown > 0 ? 'a sign-in form' : undefined;
}

export function brokenSign(snapshot: Snapshot, site: Site): string | undefined {
  const { origin } = new URL(snapshot.url);
  if (!allowedOrigins(site).includes(origin)) {
    return `it left for ${origin}. If that is part of the site, add it to other_origins`;
  }
  if (snapshot.status === 404 || snapshot.status === 410) return undefined;
  if (snapshot.status >= 400) return `it answered ${snapshot.status}`;
  return snapshot.error && `it did not load (${snapshot.error})`;
}

function noVerdict(kind: 'loading' | 'broken' | 'unseen', gap: Gap): Reading {
  return { kind, reason: explain(gap), gap };
}

function failedClaims(snapshot: Snapshot, claims: Claim[]): FailedAssertion[] {
  return claims.flatMap(({ label, expected, refute }, index) => {
    const seen = refute(foundBy(snapshot, index));
    return seen === undefined ? [] : { assertion: label, expected, seen };
  });
}

function session(seen: string, expected = "the page, in the user's session"): Reading {
  return { kind: 'session', failures: [{ assertion: 'session', expected, seen }] };
}

function otherUser(snapshot: Snapshot, { site, userName }: Target, isReady: boolean): Reading | undefined {
  const { text, spellings } = foundBy(snapshot, 'user');
  if (!site.user || !userName || (!text && !isReady)) return undefined;
  const isSame = spellings.some((shown) => plain(shown.replaceAll('\u200b', '')) === plain(userName));
  return isSame ? undefined : session(plain(text || (spellings[0] ?? '')) || 'no name', userName);
}

/** A failure stands unless what was not seen could explain it. */
function doubtFailure(snapshot: Snapshot, site: Site, isMissing: boolean): Reading | undefined {
  const gap = lastingGaps(snapshot, site).find(
    ({ doubt, cause }) =>
      doubt === 'everything' || (doubt === 'absence' && cause !== 'stream_open' && isMissing),
  );
  return gap && noVerdict(gap.doubt === 'everything' ? 'unseen' : 'broken', gap);
}

/** A value counts only where a person could read it, and an absence only on a page, and in a table, that they could. */
function unwitnessedClaim(snapshot: Snapshot, { ready }: Target, claims: Claim[]): Gap | undefined {
  for (const [index, { where: what, negative }] of claims.entries()) {
    const { obstacle, hasTable } = foundBy(snapshot, index);
    if (obstacle) return { cause: obstacle, what };
    if (negative && hasTable === false) return { cause: 'no_table', what };
  }
  const { obstacle } = foundBy(snapshot, 'ready');
  return obstacle && { cause: obstacle, what: ready.words };
}

/** A pass needs a page that was seen whole, and an absence needs the most proof. */
function judgePass(snapshot: Snapshot, target: Target, claims: Claim[]): Reading {
  const { site, onlyReads } = target;
  const doubts = {
    everything: !onlyReads,
    absence: claims.some(({ counts }) => counts),
    emptiness: claims.every(({ negative }) => negative),
  };
  const lasting = lastingGaps(snapshot, site).find(({ doubt }) => doubts[doubt]);
  if (lasting) return noVerdict('unseen', lasting);
  // A mask may yet lift, and a table be drawn.
  const unwitnessed = onlyReads ? undefined : unwitnessedClaim(snapshot, target, claims);
  if (unwitnessed) return noVerdict('broken', unwitnessed);
  const coming = comingGap(snapshot, site);
  if (coming) return noVerdict('loading', coming);
  const steadyMs = isLive(snapshot) ? LIVE_STEADY_MS[doubts.absence ? 'absence' : 'presence'] : 0;
  return { kind: 'holds', failures: [], steadyMs };
}

/** Reads one snapshot. The order of these steps is the order of the failure classes. */
export function judge(
  snapshot: Snapshot,
  target: Target,
  { claims, wrongWrite, noRecord }: Expectation,
): Reading {
  const [invalid] = snapshot.invalidSelectors;
  if (invalid) throw new ShipwatchError('VALIDATION_FAILED', `${invalid} is not a CSS selector. Correct it.`);
  if (snapshot.url === 'about:blank') return { kind: 'loading', reason: 'it stayed blank' };

  const loading =
    loadingGap(snapshot) ?? (foundBy(snapshot, 'ready').busy ? { cause: 'not_loaded' } : undefined);
  const signIn = signInSign(snapshot, target);
  if (signIn) return loading ? noVerdict('loading', loading) : session(signIn);
  if (noRecord) return { kind: 'no_record', failures: [noRecord] };
  const broken = brokenSign(snapshot, target.site);
  if (broken) return { kind: 'broken', reason: broken };

  const pending = foundBy(snapshot, 'pending');
  // A page that shows work under way often polls for it, and so may never be at rest.
  if (loading && pending.shown === 0)
    return noVerdict('loading', refusedSocket(snapshot, target.site) ?? loading);

  const isReady = snapshot.status < 400 && foundBy(snapshot, 'ready').shown > 0;
  const wrongUser = otherUser(snapshot, target, isReady);
  if (wrongUser) return wrongUser;

  const seen = snapshot.status >= 400 ? `HTTP ${snapshot.status}` : 'no match';
  const failures = isReady
    ? failedClaims(snapshot, claims)
    : [{ assertion: `ready: ${target.ready.words}`, expected: 'the page', seen }];
  // A list whose data never came is empty, and that proves nothing either way.
  const doubtful = failures.length > 0 || claims.some(({ negative }) => negative);
  const failedData = snapshot.failed.filter(({ kind }) => kind === 'data' || kind === 'stream');
  const refused = doubtful && failedData.find(({ status }) => isRefusal(status));
  if (refused) return session(`HTTP ${refused.status} from ${refused.url}`);

  if (wrongWrite.length > 0) return { kind: 'wrong_write', failures: [...wrongWrite, ...failures] };
  if (pending.shown > 0) {
    const sign = {
      assertion: `pending: ${target.pending?.words}`,
      expected: 'gone',
      seen: pending.text || 'visible',
    };
    return { kind: 'pending', failures: [sign, ...failures] };
  }
  // A value that is shown may be a first guess, which a request that the server failed was to correct.
  const failed = failedData.find(({ status, url }) =>
    doubtful
      ? status !== 404 || failures.length === 0
      : (status === 0 || status >= 500) &&
        !target.onlyReads &&
        !snapshot.notes.some(({ unawaited }) => unawaited.includes(url)),
  );
  if (failed) {
    const reason = `its request to ${failed.url} failed (${failed.status || 'no answer'}). If the page does not need it, list it in long_polls`;
    return { kind: 'broken', reason };
  }
  if (failures.length === 0) return judgePass(snapshot, target, claims);
  const verdict: Reading = { kind: isReady ? 'differs' : 'wrong_page', failures };
  if (snapshot.status >= 400) return verdict;
  // A wrong value in plain sight is wrong, whatever else the page holds.
  const isMissing =
    !isReady ||
    claims.every((claim, index) => {
      const found = foundBy(snapshot, index);
      return claim.refute(found) === undefined || claim.mayBeElsewhere(found);
    });
  return doubtFailure(snapshot, target.site, isMissing) ?? verdict;
}
