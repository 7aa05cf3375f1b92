import { Context } from '@temporalio/activity';

export interface Work {
  /** Ends the work early: on a cancel, a shutdown or a stall. */
  signal: AbortSignal;
  /** Says that one more step is done. */
  progressed: () => void;
}

/** Longer than any request or page check may take. */
const LONGEST_STEP_MS = 6 * 60_000;

/**
 * Sends a heartbeat each second while the work makes progress, so that a killed worker is noticed in seconds.
 * Once a step has taken longer than `stepMs` the heartbeats stop, and Temporal hands the work to another attempt.
 */
export async function withHeartbeat<T>(
  run: (work: Work) => Promise<T>,
  stepMs = LONGEST_STEP_MS,
): Promise<T> {
  const context = Context.current();
  const stalled = new AbortController();
  const watchdog = setTimeout(() => stalled.abort(), stepMs);
  const beat = setInterval(() => stalled.signal.aborted || context.heartbeat(), 1000);
  const signal = AbortSignal.any([context.cancellationSignal, stalled.signal]);
  try {
    return await run({ signal, progressed: () => void watchdog.refresh() });
  } finally {
    clearInterval(beat);
    clearTimeout(watchdog);
  }
}

/** For an activity that is one long step. */
export function beating<Args extends unknown[], T>(
  activity: (...args: Args) => Promise<T>,
): (...args: Args) => Promise<T> {
  return (...args) => withHeartbeat(() => activity(...args), 30 * 60_000);
}
