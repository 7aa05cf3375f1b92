import { ShipwatchError } from '../../domain/common/errors.js';

/** Where a sync stands. A pass is one listing of orders by rising id. */
export interface Position {
  pass: number;
  lastId: string;
  /** How many orders of the listing have been seen, for an API that cannot start after an id. */
  offset: number;
}

export function readCursor(cursor: string | null, passes: number): Position {
  const [, pass, lastId, offset] = /^(\d+):(\d+):(\d+)$/.exec(cursor ?? '0:0:0') ?? [];
  if (lastId === undefined || Number(pass) >= passes) {
    throw new ShipwatchError(
      'VALIDATION_FAILED',
      'The cursor is not from this source. Start the sync again.',
    );
  }
  return { pass: Number(pass), lastId, offset: Number(offset) };
}

export function cursorAt({ pass, lastId, offset }: Position): string {
  return `${pass}:${lastId}:${offset}`;
}

export function cursorAfterPass(pass: number, passes: number): string | null {
  return pass + 1 < passes ? cursorAt({ pass: pass + 1, lastId: '0', offset: 0 }) : null;
}
