import { z } from 'zod';
import { isErrorCode, ShipwatchError } from './errors.js';

/** An error on the wire, after RFC 9457. */
export const Problem = z.looseObject({
  title: z.string(),
  status: z.int(),
  code: z.string(),
  detail: z.string(),
  retryable: z.boolean(),
});
export type Problem = z.infer<typeof Problem>;

export function problemOf({ code, status, message, retryable, extra }: ShipwatchError): Problem {
  return {
    ...extra,
    title: code.toLowerCase().replaceAll('_', ' '),
    status,
    code,
    detail: message,
    retryable,
  };
}

export function errorOf({ code, detail }: { code: string; detail: string }, extra = {}): ShipwatchError {
  if (isErrorCode(code)) return new ShipwatchError(code, detail, extra);
  return new ShipwatchError('INTERNAL', `${code}: ${detail}`, extra);
}
