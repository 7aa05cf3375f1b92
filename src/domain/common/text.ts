import { z } from 'zod';
import { ShipwatchError } from './errors.js';

/** PostgreSQL can store neither a NUL nor half of a surrogate pair. */
const UNSTORABLE = /[\0\p{Cs}]/u;

export function text(maxLength: number): z.ZodString {
  return z
    .string()
    .min(1)
    .max(maxLength)
    .refine((value) => !UNSTORABLE.test(value), 'holds a character that is not text');
}

/** Text that a person writes, which must hold more than spaces. */
export const writtenText = (maxLength: number): z.ZodString =>
  text(maxLength).refine((value) => value.trim() !== '', {
    error: 'must not be blank',
    params: { isBlank: true },
  });

export const MAX_ID_LENGTH = 200;
export const OrderId = text(MAX_ID_LENGTH);

export const RequestId = text(200).describe('Your own id for this task. Keep it when you retry.');

export const Language = z.enum(['en', 'zh-CN']);
export type Language = z.infer<typeof Language>;

export function describeIssues(error: z.ZodError): string {
  return error.issues
    .slice(0, 10)
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message))
    .join('; ');
}

/** A caller who misspells a key needs to see the right spelling. Other issues keep zod's own message. */
function withKnownKeys(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== 'unrecognized_keys' || !(issue.inst instanceof z.ZodObject)) return;
  const unknown = someOf(issue.keys.map((key) => `"${key}"`));
  const known = Object.keys(issue.inst.shape).join(', ') || 'none';
  return `Unrecognized key${issue.keys.length > 1 ? 's' : ''}: ${unknown} (known keys: ${known})`;
}

/** Parses a caller's input, or fails with a message that names each wrong field. */
export function parseInput<T>(schema: z.ZodType<T>, input: unknown): T {
  const result = schema.safeParse(input, { error: withKnownKeys });
  if (result.success) return result.data;
  const fields = [...new Set(result.error.issues.flatMap(({ path }) => path.slice(0, 1).map(String)))];
  const detail = `${describeIssues(result.error)}. Correct it and try again.`;
  throw new ShipwatchError('VALIDATION_FAILED', detail, fields.length > 0 ? { fields } : {}, {
    cause: result.error,
  });
}

/** The first few of a list, for a message. */
export function someOf(values: readonly string[], most = 5): string {
  const shown = values.slice(0, most).join(', ');
  return values.length > most ? `${shown}, …` : shown;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** One word of a POSIX shell command, quoted only where it needs to be. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** Keeps a shop's text on its line, and out of Markdown's markup. */
export function plainMarkdown(value: string): string {
  return value.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' ').replace(/[\\`*_[\]<>|~&]/g, '\\$&');
}

export function keysOf<T extends object>(table: T): (keyof T & string)[] {
  return Object.keys(table).filter((key): key is keyof T & string => key in table);
}

/** Without line breaks, controls, or the marks that reorder text. */
export function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]+/gu, ' ');
}
