import type { Intended, ReadPageTextInput } from '../domain/page-checks/verification.js';
import { allowedUrl, fillSelector, fillUrl, withoutQuery } from './addresses.js';
import { intentFailures, namedValueOf, toClaim, validateIntended } from './assertions.js';
import { readExpected, type ValueSources } from './expected.js';
import type { Plan } from './inspect.js';
import { type Assertion, Check, type Site } from './settings.js';

const SUMMARY_CHARS = 200;

export interface CheckRequest extends ValueSources {
  site: Site;
  check: Check;
  business_id: string;
  intended?: Intended;
}

export function planCheck({ site, check, business_id: id, intended = {}, ...sources }: CheckRequest): Plan {
  validateIntended(check.assert, intended);
  const ready = fillSelector(check.ready, id);
  const named = check.assert.flatMap((assertion) => namedValueOf(assertion) ?? []);
  return {
    ...check,
    target: {
      site,
      url: new URL(site.origin + fillUrl(check.path, id)).href,
      ready,
      pending: check.pending && fillSelector(check.pending, id),
      excerpt: { selector: 'body', chars: SUMMARY_CHARS + 1 },
    },
    async expect(signal) {
      const values = await readExpected(named, id, sources, signal);
      return {
        claims: check.assert.map((assertion) => toClaim(assertion, values, id)),
        wrongWrite: intentFailures(check.assert, values, intended),
      };
    },
  };
}

/** A page tool is a check of one assertion, on an allowed path. */
export function planTool(
  site: Site,
  { path, ready = 'body', timeout_seconds }: ReadPageTextInput,
  assertion: Assertion,
  excerpt = { selector: 'body', chars: SUMMARY_CHARS },
): Plan {
  const url = allowedUrl(site, path);
  const claims = [toClaim(assertion, new Map())];
  return {
    timeout: timeout_seconds ? timeout_seconds * 1000 : Check.shape.timeout.parse(undefined),
    steady_for: Check.shape.steady_for.parse(undefined),
    cross_system: false,
    target: { site, url, ready, excerpt: { ...excerpt, chars: excerpt.chars + 1 } },
    expect: async () => ({ claims, wrongWrite: [] }),
    admit(reached) {
      if (withoutQuery(reached) !== withoutQuery(url)) allowedUrl(site, withoutQuery(reached));
    },
  };
}
