import { setTimeout as sleep } from 'node:timers/promises';

/**
 * Gives `undefined` if the work has not ended in time. A browser, a server or a page that hangs never returns, so its
 * time is kept from outside. The work's signal is aborted once nobody waits for it.
 */
export function within<T>(
  ms: number,
  work: (signal: AbortSignal) => Promise<T>,
  outer?: AbortSignal,
): Promise<T | undefined> {
  const stop = new AbortController();
  const signal = outer ? AbortSignal.any([outer, stop.signal]) : stop.signal;
  return Promise.race([work(signal), sleep(ms, undefined, { signal })]).finally(() => stop.abort());
}
