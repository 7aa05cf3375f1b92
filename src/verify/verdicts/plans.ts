import type { Intended, ReadPageTextInput } from '../../domain/page-checks/verification.js';
import { allowedUrl, fillUrl, withoutQuery } from '../addresses.js';
import {
  findNamedValue,
  intentFailures,
  listValueNames,
  splitByIntended,
  toClaim,
  validateIntended,
} from '../assertions/claims.js';
import { NoRecord, readExpected, type ValueSources } from '../assertions/expected.js';
import type { Value } from '../assertions/formats.js';
import { describeLocator, type Locator, toSteps } from '../assertions/locators.js';
import { type Assertion, Check, type NamedValue } from '../settings.js';
import type { Site } from '../site.js';
import type { Plan } from './inspect.js';
import type { Landmark } from './judge.js';

const SUMMARY_CHARS = 200;

export interface CheckRequest extends ValueSources {
  site: Site;
  check: Check;
  business_id: string;
  intended?: Intended;
  /** Changes each assertion, once the values have been read. */
  alter?: (assertion: Assertion, values: Map<NamedValue, Value>) => Assertion;
}

function toLandmark(locator: Locator, id?: string): Landmark {
  return { ...toSteps(locator, { id }), words: describeLocator(locator, { id }) };
}

export function planCheck({
  site,
  check,
  business_id: id,
  intended = {},
  alter,
  ...sources
}: CheckRequest): Plan {
  validateIntended(check.assert, intended);
  const { given, leftOut } = splitByIntended(check.assert, intended);
  const named = given.flatMap((assertion) => findNamedValue(assertion) ?? []);
  return {
    ...check,
    unchecked: listValueNames(leftOut),
    target: {
      site,
      url: new URL(site.origin + fillUrl(check.path, id)).href,
      ready: toLandmark(check.ready, id),
      pending: check.pending && toLandmark(check.pending, id),
      excerpt: { selector: 'body', chars: SUMMARY_CHARS + 1 },
    },
    async expect(signal) {
      const values = await readExpected(named, { id, intended }, sources, signal).catch((error: unknown) => {
        if (error instanceof NoRecord) return error;
        throw error;
      });
      if (values instanceof NoRecord) {
        return {
          claims: [],
          wrongWrite: [],
          noRecord: { assertion: `record: ${id}`, expected: 'a record', seen: values.message },
        };
      }
      return {
        claims: given.map((assertion) => toClaim(alter?.(assertion, values) ?? assertion, values, id)),
        wrongWrite: intentFailures(given, values, intended),
      };
    },
  };
}

/** A page tool is a check of one assertion, on an allowed path. */
export function planTool(
  site: Site,
  { path, ready = 'body', timeout_seconds }: ReadPageTextInput,
  assertion: Assertion,
  toRead?: { selector: string; chars: number },
): Plan {
  const url = allowedUrl(site, path);
  const excerpt = toRead ?? { selector: 'body', chars: SUMMARY_CHARS };
  const claims = [toClaim(assertion, new Map())];
  return {
    timeout: timeout_seconds ? timeout_seconds * 1000 : Check.shape.timeout.parse(undefined),
    steady_for: Check.shape.steady_for.parse(undefined),
    cross_system: false,
    target: {
      site,
      url,
      ready: toLandmark({ selector: ready }),
      excerpt: { ...excerpt, chars: excerpt.chars + 1 },
      onlyReads: toRead !== undefined,
    },
    expect: async () => ({ claims, wrongWrite: [] }),
    admit(reached) {
      if (withoutQuery(reached) !== withoutQuery(url)) allowedUrl(site, withoutQuery(reached));
    },
  };
}
