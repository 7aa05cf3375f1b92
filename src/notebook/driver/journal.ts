import type { ElementHandle } from 'playwright';
import { ShipwatchError } from '../../domain/common/errors.js';
import type { Receipt } from '../schemas.js';

/** A lasting note that a write is about to be made, so that a retry looks for it and does not make it again. */
export interface Journal<Note> {
  /** What an earlier attempt noted. */
  earlier: Note | undefined;
  /** Rejects if another attempt got there first. */
  note: (note: Note) => Promise<void>;
  /** What the wire said of the write. Only the attempt that made it can hear that. */
  receipt: Receipt | undefined;
  keep: (receipt: Receipt) => Promise<void>;
}

/** Notes the write only once the button can be pressed, which leaves the least time for a crash between the two. */
export async function noteAndPress<Note>(
  button: ElementHandle,
  journal: Journal<Note>,
  note: Note,
): Promise<void> {
  await button.click({ trial: true });
  await journal.note(note);
  await button.click();
}

/** A retry cannot hear the stream, and the page may show as finished the very text that the wire spoke against. */
export async function refuseForGood(journal: Pick<Journal<unknown>, 'keep'>, error: unknown): Promise<never> {
  if (error instanceof ShipwatchError && !error.retryable) await journal.keep({ refused: error.code });
  throw error;
}

export function upholdRefusal({ receipt }: Pick<Journal<unknown>, 'receipt'>): void {
  if (!receipt || !('refused' in receipt)) return;
  throw new ShipwatchError(
    receipt.refused,
    "NotebookLM's own reply to this request has ruled out a result, and it is not sent twice. Use a new request_id.",
  );
}
