import { z } from 'zod';
import type { ShipwatchError } from '../domain/common/errors.js';
import type { Say } from './words/index.js';

/** What a field's value must be instead. `entry` counts from 1, in a field that holds a list. */
export type Mend = { field: string; entry?: number } & (
  | { kind: 'fill' | 'choose' | 'number' | 'whole' | 'date' | 'email' | 'other' }
  | { kind: 'longest' | 'shortest' | 'most' | 'least' | 'above' | 'entries'; limit: number }
);

function mendOf(issue: z.core.$ZodIssue): Mend {
  const [name, place] = issue.path;
  const at = { field: String(name), entry: typeof place === 'number' ? place + 1 : undefined };
  switch (issue.code) {
    case 'too_big': {
      const kind = issue.origin === 'string' ? 'longest' : issue.origin === 'array' ? 'entries' : 'most';
      return { ...at, kind, limit: Number(issue.maximum) };
    }
    case 'too_small': {
      const limit = Number(issue.minimum);
      if (issue.origin === 'number') return { ...at, kind: issue.inclusive ? 'least' : 'above', limit };
      return limit > 1 ? { ...at, kind: 'shortest', limit } : { ...at, kind: 'fill' };
    }
    case 'invalid_type':
      return {
        ...at,
        kind: issue.expected === 'int' ? 'whole' : issue.expected === 'number' ? 'number' : 'fill',
      };
    case 'invalid_format':
      return { ...at, kind: issue.format === 'date' ? 'date' : issue.format === 'email' ? 'email' : 'other' };
    case 'invalid_value':
      return { ...at, kind: 'choose' };
    default:
      return { ...at, kind: issue.code === 'custom' && issue.params?.isBlank ? 'fill' : 'other' };
  }
}

/** One for each wrong field: its first fault, where the input's schema found it. */
export function mendsOf({ cause }: ShipwatchError, fields: string[]): Mend[] {
  const issues = cause instanceof z.ZodError ? cause.issues : [];
  return fields.map((field) => {
    const issue = issues.find(({ path }) => path[0] === field);
    return issue ? mendOf(issue) : { field, kind: 'other' };
  });
}

/** Undefined for a field that no form shows. */
export function sayMend(mend: Mend, say: Say): string | undefined {
  const label = new Map(Object.entries(say.field)).get(mend.field);
  const advice = 'limit' in mend ? say.mend[mend.kind](mend.limit) : say.mend[mend.kind];
  return label && say.error.inField(label, mend.entry ?? 0, advice);
}
