import { randomInt } from 'node:crypto';
import { DateTime } from 'luxon';
import { ShipwatchError } from '../../domain/common/errors.js';
import type { CheckTest, Verification } from '../../domain/page-checks/verification.js';
import { expectedValue, splitByIntended } from '../assertions/claims.js';
import { toCheckedState, toNumber, type Value } from '../assertions/formats.js';
import type { CheckOptions, PageChecker } from '../checker.js';
import type { Assertion } from '../settings.js';
import type { CheckRequest } from '../verdicts/plans.js';

const OPPOSITE = {
  visible: 'hidden',
  hidden: 'visible',
  enabled: 'disabled',
  disabled: 'enabled',
  checked: 'unchecked',
  unchecked: 'checked',
} as const;

function wrongValue(value: Value, { date, map }: Assertion): string | number {
  if (date)
    return (
      DateTime.fromISO(String(value)).plus({ years: 1, months: 1, days: 1, minutes: 61 }).toISO() ??
      String(value)
    );
  const number = map ? undefined : toNumber(value);
  return number === undefined ? `${value} (wrong)` : number + Math.max(1, Math.round(Math.abs(number) / 10));
}

/** The same assertion with a value that the page must not show. */
const spoil: NonNullable<CheckRequest['alter']> = (assertion, values) => {
  const { text, contains, state, count } = assertion;
  if (state) return { ...assertion, state: OPPOSITE[state] };
  if (contains) return { ...assertion, contains: `${contains} (wrong)` };
  if (text !== undefined) return { ...assertion, text: `${text} (wrong)` };
  const value = expectedValue(assertion, values);
  if (value === undefined) return assertion;
  if (assertion.checked !== undefined) return { ...assertion, checked: toCheckedState(value) !== 'checked' };
  const wrong = wrongValue(value, assertion);
  return count === undefined
    ? { ...assertion, map: undefined, equals: wrong }
    : { ...assertion, count: Number(wrong) };
};

function describe({ passed, failure_class, failures: [first] }: Verification): string {
  return passed || !first
    ? 'it passed'
    : `${failure_class}: ${first.assertion} expected ${first.expected}, and saw ${first.seen}`;
}

/** Runs a check, and then proves that it can fail: with wrong values, and with an id that it must not pass for. */
export async function tryCheck(
  checker: PageChecker,
  request: CheckRequest & { wrong_id?: string },
  options: CheckOptions,
): Promise<CheckTest> {
  const { check, business_id, wrong_id } = request;
  const intended =
    request.intended ?? (check.example?.business_id === business_id ? check.example.intended : undefined);
  const { verification } = await checker.verify({ ...request, intended }, options);
  const steps: CheckTest['steps'] = [
    { step: 'as_written', ok: verification.passed, detail: describe(verification) },
  ];
  if (!verification.passed) return { passed: false, steps };

  // The page has shown how long it needs, so a run that is meant to fail need not wait out the whole timeout.
  const quick = {
    ...check,
    cache_bypass: undefined,
    timeout: Math.min(check.timeout, 2 * verification.elapsed_ms),
  };
  async function mustFail(
    step: 'wrong_value' | 'wrong_id',
    changes: Partial<CheckRequest>,
    least: number,
  ): Promise<void> {
    try {
      const { verification: result } = await checker.verify(
        { ...request, intended, check: quick, ...changes },
        options,
      );
      steps.push({
        step,
        ok: result.failure_count >= least && result.failure_class !== 'session',
        detail: describe(result),
      });
    } catch (error) {
      if (!(error instanceof ShipwatchError) || error.extra.why === 'browser') throw error;
      steps.push({
        step,
        ok: ['NOT_FOUND', 'COULD_NOT_LOOK'].includes(error.code),
        detail: `no pass: ${error.message}`,
      });
    }
  }

  const valued = splitByIntended(check.assert, intended ?? {}).given.filter(({ absent }) => !absent);
  if (valued.length > 0) await mustFail('wrong_value', { alter: spoil }, valued.length);
  if (valued.length > 0 || wrong_id) {
    // Digits are added, so that it keeps the form of a real id.
    await mustFail(
      'wrong_id',
      { business_id: wrong_id ?? `${business_id}${randomInt(100_000, 1_000_000)}` },
      1,
    );
  } else {
    const detail =
      'An id that never existed is absent too. Name one that is still there with wrong_id (--wrong-id).';
    steps.push({ step: 'wrong_id', ok: false, detail });
  }
  return { passed: steps.every(({ ok }) => ok), steps };
}
