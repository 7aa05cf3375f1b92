import { ShipwatchError } from '../../domain/common/errors.js';
import type { ElementState, FailedAssertion, Intended } from '../../domain/page-checks/verification.js';
import type { Found, Probe } from '../in-page/snapshot.js';
import type { Assertion, NamedValue } from '../settings.js';
import {
  clip,
  plain,
  readNumber,
  showDate,
  showMoney,
  toCheckedState,
  toDigits,
  toNumber,
  type Value,
} from './formats.js';
import { describeLocator, fillText, toPattern, toSteps } from './locators.js';

const MOST_CHARS = 1_000_000;

/** An assertion with its id and expected value filled in. */
export interface Claim {
  label: string;
  /** Its locator, in words. */
  where: string;
  probe: Probe;
  expected: string;
  /** It would also hold on a page whose data never came. */
  negative: boolean;
  /** It also says that there is no further match, so it needs all of the page to have been seen. */
  counts: boolean;
  /** What was seen instead, or `undefined` when the claim holds. */
  refute(found: Found): string | undefined;
  /** Whether what it misses could be in a part of the page that was not seen. */
  mayBeElsewhere(found: Found): boolean;
}

type Test = Pick<Claim, 'expected' | 'refute'> & {
  kind: string;
  negative?: boolean;
  counts?: boolean;
  matches?: number;
  readsText?: boolean;
  inView?: Probe['inView'];
};

/** Why `found` is not the one visible element that was meant. */
function notOne({ shown, hidden }: Found): string | undefined {
  if (shown === 1) return undefined;
  if (shown > 1) return `${shown} matches, where one is meant`;
  return hidden > 0 ? 'only a hidden match' : 'no match';
}

function textTest(kind: string, expected: string, holds: (text: string) => boolean): Test {
  const refute = (found: Found): string | undefined =>
    notOne(found) ?? (found.spellings.map(plain).some(holds) ? undefined : plain(found.text));
  return { kind, expected, refute, readsText: true, inView: 'all' };
}

function countTest(kind: string, count: number): Test {
  const refute = ({ shown }: Found): string | undefined => (shown === count ? undefined : `${shown} visible`);
  return { kind, expected: `${count} visible`, refute, negative: count === 0, counts: true, matches: count };
}

function stateTest(state: ElementState): Test {
  const refute = (found: Found): string | undefined => {
    if (state !== 'hidden')
      return notOne(found) ?? (found.states.includes(state) ? undefined : found.states.join(', '));
    return found.shown > 0 ? 'visible' : notOne({ ...found, shown: found.hidden });
  };
  return { kind: 'state', expected: state, refute, negative: state === 'hidden', counts: state === 'hidden' };
}

/** Sites differ in the width of ¥ and in the spaces of an amount, but not in its digits and marks. */
function bare(amount: string): string {
  return amount.normalize('NFKC').replace(/[\s\p{Cf}]/gu, '');
}

/** How the page should show a value, or `undefined` if it is not of the assertion's kind. */
function show({ money, date, count, checked, number, map }: Assertion, value: Value): string | undefined {
  if (checked !== undefined) return toCheckedState(value);
  if (number) return toDigits(value);
  // What a user asked for may be given as the label.
  if (map)
    return Object.hasOwn(map, String(value))
      ? map[String(value)]
      : Object.values(map).find((label) => label === value);
  if (money) return showMoney(value, money);
  if (date) return showDate(value, date);
  return count === undefined ? String(value) : toNumber(value)?.toString();
}

function valueKind({ money, date, count, number, map }: Assertion): string {
  if (number) return 'number';
  if (map) return 'map';
  if (money) return 'money';
  if (date) return 'date';
  return count === undefined ? 'text' : 'count';
}

function unreadable(assertion: Assertion): string {
  if (assertion.checked !== undefined) return 'must be true or false';
  if (assertion.map) return `is not in its map, which has: ${Object.keys(assertion.map).join(', ')}`;
  return `cannot be read as ${valueKind(assertion)}. It must be a plain number, or a date as ISO 8601`;
}

function valueTest(assertion: Assertion, value: Value): Test {
  const kind = valueKind(assertion);
  const shown = show(assertion, value);
  if (shown === undefined) {
    throw new ShipwatchError(
      'BAD_SETTINGS',
      `The expected value for ${describeLocator(assertion, {})} ${unreadable(assertion)}.${assertion.map ? ` Add ${clip(String(value), 80)} to it.` : ''}`,
    );
  }
  if (assertion.checked !== undefined) return stateTest(shown === 'checked' ? 'checked' : 'unchecked');
  if (kind === 'count') return countTest(kind, Number(shown));
  const { number } = assertion;
  if (number)
    return textTest(
      kind,
      shown,
      (text) => readNumber(text.replaceAll('\u200b', ''), number.locale) === shown,
    );
  const comparable = kind === 'money' ? bare : (text: string): string => plain(text.replaceAll('\u200b', ''));
  return textTest(kind, plain(shown), (text) => comparable(text) === comparable(shown));
}

export function findNamedValue({ equals, count, checked }: Assertion): NamedValue | undefined {
  const source = equals ?? count ?? checked;
  return typeof source === 'object' ? source : undefined;
}

export function listValueNames(assertions: Assertion[]): string[] {
  return [...new Set(assertions.flatMap((assertion) => findNamedValue(assertion)?.name ?? []))];
}

export function expectedValue(assertion: Assertion, values: Map<NamedValue, Value>): Value | undefined {
  const source = assertion.equals ?? assertion.count ?? assertion.checked;
  return typeof source === 'object' ? values.get(source) : source;
}

function buildTest(assertion: Assertion, values: Map<NamedValue, Value>, id?: string): Test {
  const { text, contains, absent, state } = assertion;
  if (absent) return countTest('absent', 0);
  if (state) return stateTest(state);
  if (contains) {
    const pattern = toPattern(contains, { id }, 'numbers');
    const holds = (seen: string): boolean => new RegExp(pattern, 'u').test(seen);
    return { ...textTest('contains', fillText(contains, { id }), holds), inView: { pattern } };
  }
  const value = text === undefined ? expectedValue(assertion, values) : fillText(text, { id });
  if (value !== undefined) return valueTest(assertion, value);
  throw new ShipwatchError('BAD_SETTINGS', `${describeLocator(assertion, {})} asserts nothing.`);
}

export function toClaim(assertion: Assertion, values: Map<NamedValue, Value>, id?: string): Claim {
  const {
    kind,
    expected,
    refute,
    negative = false,
    counts = false,
    matches = 1,
    readsText,
    inView = 'any',
  } = buildTest(assertion, values, id);
  const steps = toSteps(assertion, { id, forAbsence: negative });
  const where = describeLocator(assertion, { id });
  return {
    label: `${kind}: ${where}`,
    where,
    probe: { ...steps, chars: readsText ? MOST_CHARS : 0, frames: counts ? 'always' : undefined, inView },
    expected,
    negative,
    counts,
    mayBeElsewhere: ({ shown }) => !negative && (shown < matches || kind === 'contains'),
    refute: (found) =>
      found.noColumn && found.shown === 0 && !negative ? `no column "${found.noColumn}"` : refute(found),
  };
}

/** Refuses an intended value that no assertion uses, since a pass would suggest that it had been checked. */
export function validateIntended(assertions: Assertion[], intended: Intended): void {
  const known = listValueNames(assertions);
  for (const [name, value] of Object.entries(intended)) {
    const users = assertions.filter((assertion) => findNamedValue(assertion)?.name === name);
    const unfit = users.find((assertion) => show(assertion, value) === undefined);
    if (users.length > 0 && !unfit) continue;
    const detail = unfit
      ? `intended.${name} ${unreadable(unfit)}.`
      : `This check reads no value named ${name}. intended may hold: ${known.join(', ') || 'nothing'}.`;
    throw new ShipwatchError('VALIDATION_FAILED', detail, { known });
  }
}

/** A call may give only some of the values that a check takes from `intended`. With none of them, none is left out. */
export function splitByIntended(
  assertions: Assertion[],
  intended: Intended,
): { given: Assertion[]; leftOut: Assertion[] } {
  const leftOut = assertions.filter((assertion) => {
    const source = findNamedValue(assertion);
    return source && Object.keys(source).length === 1 && !Object.hasOwn(intended, source.name);
  });
  if (Object.keys(intended).length === 0) return { given: assertions, leftOut: [] };
  return { given: assertions.filter((assertion) => !leftOut.includes(assertion)), leftOut };
}

function isSame(assertion: Assertion, read: Value, wanted: Value): boolean {
  // Two codes may share a label.
  if (assertion.map && Object.hasOwn(assertion.map, String(wanted))) return String(read) === String(wanted);
  if (assertion.money || (typeof wanted === 'number' && assertion.checked === undefined))
    return toNumber(read) === toNumber(wanted);
  return show(assertion, read) === show(assertion, wanted);
}

/** Where the independent read differs from what the user asked for. */
export function intentFailures(
  assertions: Assertion[],
  values: Map<NamedValue, Value>,
  intended: Intended,
): FailedAssertion[] {
  return Object.entries(intended).flatMap(([name, wanted]) => {
    for (const assertion of assertions) {
      const read = findNamedValue(assertion)?.name === name ? expectedValue(assertion, values) : undefined;
      if (read === undefined) continue;
      if (!isSame(assertion, read, wanted))
        return { assertion: `intended: ${name}`, expected: String(wanted), seen: String(read) };
    }
    return [];
  });
}
