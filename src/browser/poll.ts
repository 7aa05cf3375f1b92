import { setTimeout as sleep } from 'node:timers/promises';

export interface PollOptions {
  timeoutMs: number;
  intervalMs?: number;
  signal?: AbortSignal;
}

/** Polls until `read` gives a value, at least once. Gives `undefined` when time runs out. */
export async function poll<T>(
  read: () => Promise<T | undefined>,
  { timeoutMs, intervalMs = 100, signal }: PollOptions,
): Promise<T | undefined> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    signal?.throwIfAborted();
    const value = await read();
    if (value !== undefined || Date.now() >= deadline) return value;
    await sleep(intervalMs, undefined, { signal });
  }
}
