import type { z } from 'zod';
import { ShipwatchError } from '../domain/common/errors.js';
export const writeCursor = (place: unknown): string =>
  Buffer.from(JSON.stringify(place)).toString('base64url');

/** Undefined on a first page. */
export function readCursor<T>(
  { cursor, offset }: { cursor?: string; offset?: number },
  place: z.ZodType<T>,
): T | undefined {
  if (cursor === undefined) return undefined;
  if (offset) throw new ShipwatchError('VALIDATION_FAILED', 'Give cursor or offset, but not both.');
  try {
    return place.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
  } catch {
    throw new ShipwatchError(
      'VALIDATION_FAILED',
      'cursor: pass a next_cursor exactly as it was given, with the same sort.',
    );
  }
}
