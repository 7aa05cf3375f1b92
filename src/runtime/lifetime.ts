import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';

/** Collects what has been started, and stops it in reverse, whether the start was finished or not. */
export class Lifetime {
  private readonly stops: (() => unknown)[] = [];
  private stopping: Promise<void> | undefined;

  constructor(readonly log: Logger) {}

  get isStopping(): boolean {
    return this.stopping !== undefined;
  }

  onStop(stop: () => unknown): void {
    this.stops.push(stop);
  }

  /** Runs a chore now and then again after each pause. A failure is logged, and the chore goes on. */
  every(pauseMs: number, name: string, chore: (signal: AbortSignal) => Promise<unknown>): void {
    const stopped = new AbortController();
    const loop = async (): Promise<void> => {
      while (!stopped.signal.aborted) {
        await chore(stopped.signal).catch(
          (err: unknown) => stopped.signal.aborted || this.log.warn({ err }, `Could not ${name}`),
        );
        await sleep(pauseMs, undefined, { signal: stopped.signal }).catch(() => {});
      }
    };
    void loop();
    this.onStop(() => stopped.abort());
  }

  stop(): Promise<void> {
    this.stopping ??= this.stopAll();
    return this.stopping;
  }

  private async stopAll(): Promise<void> {
    for (let stop = this.stops.pop(); stop; stop = this.stops.pop()) {
      try {
        await stop();
      } catch (err) {
        this.log.warn({ err }, 'A part did not stop cleanly');
      }
    }
  }
}

/** What `work` starts is stopped when it ends, or with `outer` if that comes first. */
export function withParts<T>(outer: Lifetime, work: (parts: Lifetime) => Promise<T>): Promise<T> {
  const parts = new Lifetime(outer.log);
  outer.onStop(() => parts.stop());
  return work(parts).finally(() => parts.stop());
}

/** Waits for `work`, but no longer than `ms`. Gives whether it ended in time. */
export async function within(ms: number, work: Promise<unknown>): Promise<boolean> {
  const done = new AbortController();
  try {
    return await Promise.race([work.then(() => true), sleep(ms, false, { signal: done.signal })]);
  } finally {
    done.abort();
  }
}

/** Like `Promise.all`, but lets every start end first, so that a failure leaves nothing unknown to stop. */
export async function allStarted<T extends readonly unknown[] | []>(
  starts: T,
): Promise<{ -readonly [K in keyof T]: Awaited<T[K]> }> {
  await Promise.allSettled(starts);
  return Promise.all(starts);
}
