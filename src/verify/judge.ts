import { ShipwatchError } from '../domain/common/errors.js';
import type { FailedAssertion } from '../domain/page-checks/verification.js';
import { originsOf, withoutQuery } from './addresses.js';
import type { Claim } from './assertions.js';
import { plain } from './formats.js';
import type { Site } from './settings.js';
import type { Found, Probe } from './snapshot.js';
import type { Look } from './tab.js';

/** The page to look at, and how to know it. */
export interface Target {
  site: Site;
  url: string;
  ready: string;
  pending?: string;
  userName?: string;
  /** The text to bring back. */
  excerpt: Probe;
}

export interface Expectation {
  claims: Claim[];
  /** Where the independent read differs from what the user asked for. */
  wrongWrite: FailedAssertion[];
}

/** What one look amounts to. The first two are no verdict. */
export type Reading =
  | { kind: 'loading' | 'broken'; reason: string }
  | {
      kind: 'holds' | 'session' | 'wrong_write' | 'pending' | 'wrong_page' | 'differs';
      failures: FailedAssertion[];
    };

const SIGN_IN_PATH = /\/(log[-_]?(in|on)|sign[-_]?in|sso|saml2?|oauth2?|auth|authorize)(\/|\.\w+$|$)/i;
const NOTHING: Found = { shown: 0, hidden: 0, text: '', states: [], busy: false };

export function probesFor({ site, ready, pending, excerpt }: Target, claims: Claim[]): Record<string, Probe> {
  return {
    ...Object.fromEntries(claims.map(({ probe }, index) => [index, probe])),
    ready: { selector: ready, chars: 0 },
    password: { selector: 'input[type=password]', chars: 0 },
    excerpt,
    ...(pending && { pending: { selector: pending, chars: 200 } }),
    ...(site.user && { user: { selector: site.user, chars: 200 } }),
  };
}

export function foundBy(look: Look, key: string | number): Found {
  return look.found[key] ?? NOTHING;
}

const isRefusal = (status: number): boolean => status === 401 || status === 403;

function signInSign(look: Look, { site, url, ready }: Target): string | undefined {
  if (isRefusal(look.status)) return `HTTP ${look.status}`;
  const { pathname } = new URL(look.url);
  const moved = withoutQuery(look.url) !== withoutQuery(url);
  const proven = ready !== 'body' && foundBy(look, 'ready').shown > 0;
  if (moved && (pathname === site.sign_in_path || SIGN_IN_PATH.test(pathname))) return 'a sign-in page';
  return !proven && foundBy(look, 'password').shown > 0 ? 'a sign-in form' : undefined;
}

function brokenSign(look: Look, site: Site): string | undefined {
  const { origin } = new URL(look.url);
  if (!originsOf(site).includes(origin)) {
    return `it left for ${origin}. If that is part of the site, add it to other_origins`;
  }
  if (look.status === 404 || look.status === 410) return undefined;
  if (look.status >= 400) return `it answered ${look.status}`;
  return look.error && `it did not load (${look.error})`;
}

function loadingSign(look: Look): string | undefined {
  const [request] = look.inFlight;
  if (request) return `its request to ${request} did not end. If that is a long poll, list it in long_polls`;
  return !look.parsed || foundBy(look, 'ready').busy ? 'it did not finish loading' : undefined;
}

function failuresOf(look: Look, claims: Claim[]): FailedAssertion[] {
  return claims.flatMap(({ label, expected, refute }, index) => {
    const seen = refute(foundBy(look, index));
    return seen === undefined ? [] : { assertion: label, expected, seen };
  });
}

function session(seen: string, expected = "the page, in the user's session"): Reading {
  return { kind: 'session', failures: [{ assertion: 'session', expected, seen }] };
}

/** Reads one look. The order of these steps is the order of the failure classes. */
export function judge(look: Look, target: Target, { claims, wrongWrite }: Expectation): Reading {
  const [invalid] = look.invalidSelectors;
  if (invalid) throw new ShipwatchError('VALIDATION_FAILED', `${invalid} is not a CSS selector. Correct it.`);
  if (look.url === 'about:blank') return { kind: 'loading', reason: 'it stayed blank' };

  const loading = loadingSign(look);
  const signIn = signInSign(look, target);
  if (signIn) return loading ? { kind: 'loading', reason: loading } : session(signIn);
  const broken = brokenSign(look, target.site);
  if (broken) return { kind: 'broken', reason: broken };

  const pending = foundBy(look, 'pending');
  // A page that shows work under way often polls for it, and so may never be at rest.
  if (loading && pending.shown === 0) return { kind: 'loading', reason: loading };

  const isReady = look.status < 400 && foundBy(look, 'ready').shown > 0;
  const user = plain(foundBy(look, 'user').text);
  if (target.site.user && target.userName && user !== plain(target.userName) && (user || isReady)) {
    return session(user || 'no name', target.userName);
  }

  const seen = look.status >= 400 ? `HTTP ${look.status}` : 'no match';
  const failures = isReady
    ? failuresOf(look, claims)
    : [{ assertion: `ready: ${target.ready}`, expected: 'the page', seen }];
  // A list whose data never came is empty, and that proves nothing either way.
  const doubtful = failures.length > 0 || claims.some(({ negative }) => negative);
  const failedData = doubtful ? look.failedData : [];
  const refused = failedData.find(({ status }) => isRefusal(status));
  if (refused) return session(`HTTP ${refused.status} from ${refused.url}`);

  if (wrongWrite.length > 0) return { kind: 'wrong_write', failures: [...wrongWrite, ...failures] };
  if (pending.shown > 0) {
    const sign = {
      assertion: `pending: ${target.pending}`,
      expected: 'gone',
      seen: pending.text || 'visible',
    };
    return { kind: 'pending', failures: [sign, ...failures] };
  }
  const failed = failedData.find(({ status }) => status !== 404 || failures.length === 0);
  if (failed)
    return {
      kind: 'broken',
      reason: `its request to ${failed.url} failed (${failed.status || 'no answer'})`,
    };
  if (!isReady) return { kind: 'wrong_page', failures };
  if (failures.length > 0) return { kind: 'differs', failures };
  return doubtAboutAbsence(look, claims) ?? { kind: 'holds', failures };
}

/** The guard itself may have emptied a list. Most blocked requests are analytics, so one thing seen lifts the doubt. */
function doubtAboutAbsence(look: Look, claims: Claim[]): Reading | undefined {
  const request = look.blocked.find(({ isData }) => isData);
  if (!request || !claims.every(({ negative }) => negative)) return undefined;
  const reason = `its request to ${request.url} was blocked, so an absence proves nothing. Allow it in other_origins or read_only_posts, or ignore it in long_polls`;
  return { kind: 'broken', reason };
}
