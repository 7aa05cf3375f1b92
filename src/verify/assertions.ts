import { ShipwatchError } from '../domain/common/errors.js';
import type { ElementState, FailedAssertion, Intended } from '../domain/page-checks/verification.js';
import { fillSelector } from './addresses.js';
import { plain, showDate, showMoney, toNumber, type Value } from './formats.js';
import type { Assertion, NamedValue } from './settings.js';
import type { Found, Probe } from './snapshot.js';

const MOST_CHARS = 1_000_000;

/** An assertion with its id and expected value filled in. */
export interface Claim {
  label: string;
  probe: Probe;
  expected: string;
  /** It would also hold on a page whose data never came. */
  negative: boolean;
  /** What was seen instead, or `undefined` when the claim holds. */
  refute(found: Found): string | undefined;
}

type Test = Pick<Claim, 'expected' | 'refute'> & { kind: string; negative?: boolean; readsText?: boolean };

/** Why `found` is not the one visible element that was meant. */
function notOne({ shown, hidden }: Found): string | undefined {
  if (shown === 1) return undefined;
  if (shown > 1) return `${shown} matches, where one is meant`;
  return hidden > 0 ? 'only a hidden match' : 'no match';
}

function textTest(kind: string, expected: string, holds: (text: string) => boolean): Test {
  const refute = (found: Found): string | undefined =>
    notOne(found) ?? (holds(plain(found.text)) ? undefined : plain(found.text));
  return { kind, expected, refute, readsText: true };
}

function countTest(kind: string, count: number): Test {
  const refute = ({ shown }: Found): string | undefined => (shown === count ? undefined : `${shown} visible`);
  return { kind, expected: `${count} visible`, refute, negative: count === 0 };
}

function stateTest(state: ElementState): Test {
  const refute = (found: Found): string | undefined => {
    if (state !== 'hidden')
      return notOne(found) ?? (found.states.includes(state) ? undefined : found.states.join(', '));
    return found.shown > 0 ? 'visible' : notOne({ ...found, shown: found.hidden });
  };
  return { kind: 'state', expected: state, refute, negative: state === 'hidden' };
}

/** Sites differ in the width of ¥ and in the spaces of an amount, but not in its digits and marks. */
function bare(amount: string): string {
  return amount.normalize('NFKC').replace(/[\s\p{Cf}]/gu, '');
}

/** How the page should show a value, or `undefined` if it is not of the assertion's kind. */
function show({ money, date, count }: Assertion, value: Value): string | undefined {
  if (money) return showMoney(value, money);
  if (date) return showDate(value, date);
  return count === undefined ? String(value) : toNumber(value)?.toString();
}

function kindOf({ money, date, count }: Assertion): string {
  if (money) return 'money';
  if (date) return 'date';
  return count === undefined ? 'text' : 'count';
}

function valueTest(assertion: Assertion, value: Value): Test {
  const kind = kindOf(assertion);
  const shown = show(assertion, value);
  if (shown === undefined) {
    throw new ShipwatchError(
      'BAD_SETTINGS',
      `The expected value for ${assertion.selector} cannot be read as ${kind}. Point it at a plain number or an ISO 8601 date.`,
    );
  }
  if (kind === 'count') return countTest(kind, Number(shown));
  const comparable = kind === 'money' ? bare : plain;
  return textTest(kind, plain(shown), (text) => comparable(text) === comparable(shown));
}

export function namedValueOf({ equals, count }: Assertion): NamedValue | undefined {
  const source = equals ?? count;
  return typeof source === 'object' ? source : undefined;
}

function expectedValue(assertion: Assertion, values: Map<NamedValue, Value>): Value | undefined {
  const source = assertion.equals ?? assertion.count;
  return typeof source === 'object' ? values.get(source) : source;
}

/** Without an `id`, as for the page tools, `{id}` is text like any other. */
export function toClaim(assertion: Assertion, values: Map<NamedValue, Value>, id?: string): Claim {
  const fill = (text: string): string => plain(id === undefined ? text : text.split('{id}').join(id));

  function test(): Test {
    const { text, contains, absent, state } = assertion;
    if (absent) return countTest('absent', 0);
    if (state) return stateTest(state);
    if (contains) return textTest('contains', fill(contains), (seen) => seen.includes(fill(contains)));
    const value = text === undefined ? expectedValue(assertion, values) : fill(text);
    if (value === undefined)
      throw new ShipwatchError('BAD_SETTINGS', `${assertion.selector} asserts nothing.`);
    return valueTest(assertion, value);
  }

  const { kind, expected, refute, negative = false, readsText } = test();
  const selector = id === undefined ? assertion.selector : fillSelector(assertion.selector, id);
  const withText = assertion.with_text && fill(assertion.with_text);
  return {
    label: `${kind}: ${fill(assertion.selector)}${withText ? ` with "${withText}"` : ''}`,
    probe: { selector, withText, chars: readsText ? MOST_CHARS : 0 },
    expected,
    negative,
    refute,
  };
}

/** Refuses an intended value that no assertion uses, since a pass would suggest that it had been checked. */
export function validateIntended(assertions: Assertion[], intended: Intended): void {
  const known = [...new Set(assertions.flatMap((assertion) => namedValueOf(assertion)?.name ?? []))];
  for (const [name, value] of Object.entries(intended)) {
    const users = assertions.filter((assertion) => namedValueOf(assertion)?.name === name);
    const unfit = users.find((assertion) => show(assertion, value) === undefined);
    if (users.length > 0 && !unfit) continue;
    const detail = unfit
      ? `intended.${name} cannot be read as ${kindOf(unfit)}. Give a plain number, or a date as ISO 8601.`
      : `This check reads no value named ${name}. intended may hold: ${known.join(', ') || 'nothing'}.`;
    throw new ShipwatchError('VALIDATION_FAILED', detail, { known });
  }
}

/** Where the independent read differs from what the user asked for. */
export function intentFailures(
  assertions: Assertion[],
  values: Map<NamedValue, Value>,
  intended: Intended,
): FailedAssertion[] {
  return Object.entries(intended).flatMap(([name, wanted]) => {
    for (const assertion of assertions) {
      const read = namedValueOf(assertion)?.name === name ? expectedValue(assertion, values) : undefined;
      if (read === undefined) continue;
      const same =
        assertion.money || typeof wanted === 'number'
          ? toNumber(read) === toNumber(wanted)
          : show(assertion, read) === show(assertion, wanted);
      if (!same) return { assertion: `intended: ${name}`, expected: String(wanted), seen: String(read) };
    }
    return [];
  });
}
