import type { Context } from './context.js';

/** How long a request waits for its result before it answers 202. MCP clients give up at 60 s. */
export const ANSWER_WITHIN_MS = 20_000;

/** In case the announcement of a change was lost. */
const READ_ANYWAY_MS = 500;

interface Wait<T> {
  /** The id of the row whose changes matter. */
  id: string;
  read: () => Promise<T>;
  isDone: (value: T) => boolean;
  withinMs?: number;
}

/** Reads after each change of a row, until `isDone` or until time is up. Gives the last thing read. */
export async function readUntil<T>(
  { changes }: Pick<Context, 'changes'>,
  { id, read, isDone, withinMs = ANSWER_WITHIN_MS }: Wait<T>,
): Promise<T> {
  const deadline = Date.now() + withinMs;
  let wake = (): void => {};
  const unwatch = changes.watch(id, () => wake());
  const timer = setInterval(() => wake(), READ_ANYWAY_MS);
  try {
    for (;;) {
      // Made before the read, so that a change during the read is not missed.
      const woken = new Promise<void>((resolve) => {
        wake = resolve;
      });
      const value = await read();
      if (isDone(value) || Date.now() >= deadline) return value;
      await woken;
    }
  } finally {
    clearInterval(timer);
    unwatch();
  }
}
