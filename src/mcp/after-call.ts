import { isSafeNumber, LosslessNumber, parse } from 'lossless-json';
import { z } from 'zod';
import type { Client } from '../client/client.js';
import { untilChecked } from '../client/page-checks.js';
import { messageOf, ShipwatchError } from '../domain/common/errors.js';
import { atPointer, type ListedCheck } from '../domain/page-checks/after.js';
import type { Intended, Verification } from '../domain/page-checks/verification.js';

/** A tool's call that succeeded. */
export interface FinishedCall {
  arguments: unknown;
  result: { content?: unknown[] | null; structuredContent?: object | null };
}

export interface Note {
  check: string | null;
  status: 'verified' | 'failed' | 'not_verified';
  message: string;
  verification?: Verification;
}

const WRITTEN = 'The write was made, and must not be repeated.';

export function notVerified(check: string | null, why: string): Note {
  return {
    check,
    status: 'not_verified',
    message: `shipwatch: not verified. ${WRITTEN} Tell the user that nobody has checked the page. ${why}`,
  };
}

/** What a tool gave as data: its structured result, or else the JSON in its first text. */
function resultData({ structuredContent, content }: FinishedCall['result']): unknown {
  try {
    return structuredContent ?? parseExactly(z.object({ text: z.string() }).parse(content?.[0]).text);
  } catch {
    return undefined;
  }
}

/** Numbers too long for JavaScript come as objects, which print their digits. */
const Scalar = z.union([
  z.string(),
  z.number(),
  z.union([z.boolean(), z.instanceof(LosslessNumber)]).transform(String),
]);

function checkInput(
  { after, values }: ListedCheck,
  call: FinishedCall,
): { business_id: string; intended?: Intended } {
  const data = resultData(call.result);
  const places = [{ arguments: call.arguments, result: data }, call, call.arguments, data];
  const at = (pointer: string): unknown =>
    places.map((place) => atPointer(place, pointer)).find((value) => value !== undefined);
  function scalarAt(pointer: string): string | number {
    const value = Scalar.safeParse(at(pointer));
    if (value.success) return value.data;
    throw new ShipwatchError(
      'BAD_SETTINGS',
      `The call has no text or number at "${pointer}". Correct the check's after.`,
    );
  }
  function expandPointer(intended: string): [string, string][] {
    const [only] = values;
    if (only && values.length === 1 && Scalar.safeParse(at(intended)).success) return [[only, intended]];
    return values.map((name) => [name, `${intended}/${name}`]);
  }
  const { business_id = '', intended } = after ?? {};
  const offered = typeof intended === 'string' ? expandPointer(intended) : Object.entries(intended ?? {});
  // A call may change only some of a check's values. The verdict names the others as unchecked.
  const pointers = offered.filter(([, pointer]) => at(pointer) !== undefined);
  if (intended && pointers.length === 0) {
    throw new ShipwatchError(
      'BAD_SETTINGS',
      `The call has none of the check's values at ${JSON.stringify(intended)}. Correct the check's after.`,
    );
  }
  return {
    business_id: String(scalarAt(business_id)),
    intended: Object.fromEntries(pointers.map(([name, pointer]) => [name, scalarAt(pointer)])),
  };
}

/** Runs one check for a call. It never throws: whatever happens, the tool's reply must go out. */
export async function noteFor(
  client: Client,
  check: ListedCheck,
  call: FinishedCall,
  signal: AbortSignal,
): Promise<Note> {
  try {
    const asked = { action: check.name, ...checkInput(check, call) };
    const verification = await untilChecked((check_id) =>
      client('verifyAction', { ...asked, check_id }, { signal }),
    );
    const { passed, failure_class, unchecked } = verification;
    const leftOut = unchecked
      ? ` The call gave no value for ${unchecked.join(', ')}, which was not checked.`
      : '';
    const message = passed
      ? `shipwatch: verified. The page shows the change.${leftOut}`
      : `shipwatch: the page check failed (${failure_class}). ${WRITTEN} Follow verification.advice.`;
    return { check: check.name, status: passed ? 'verified' : 'failed', message, verification };
  } catch (error) {
    if (signal.aborted)
      return notVerified(check.name, 'The check did not end in time. Run verify_action for its verdict.');
    return notVerified(
      check.name,
      `${error instanceof ShipwatchError ? error.code : 'INTERNAL'}: ${messageOf(error)}`,
    );
  }
}

/** Like `JSON.parse`, but an id with more digits than a JavaScript number holds keeps them all. */
export function parseExactly(text: string): unknown {
  return parse(text, null, {
    parseNumber: (digits) => (isSafeNumber(digits) ? Number(digits) : new LosslessNumber(digits)),
    onDuplicateKey: ({ newValue }) => newValue,
  });
}
