import { ApplicationFailure, CancelledFailure, Context } from '@temporalio/activity';
import { messageOf, ShipwatchError } from '../domain/common/errors.js';
import { reasonOf } from '../domain/common/reasons.js';
import { isOutage } from '../store/db.js';

type Step<D> = (dependencies: D, ...args: never[]) => Promise<unknown>;

/** Steps as a workflow calls them: without their first argument. */
export type Bound<Steps> = {
  [Name in keyof Steps]: Steps[Name] extends (dependencies: never, ...args: infer A) => infer R
    ? (...args: A) => R
    : never;
};

/** An error that nobody foresaw rarely passes by itself. */
const ATTEMPTS_AT_THE_UNFORESEEN = 8;

/** Temporal's retry rule. An error's code says whether to try again, and its reason travels with it. */
function asFailure(error: unknown): Error {
  if (error instanceof CancelledFailure) return error;
  if (!(error instanceof ShipwatchError)) {
    if (isOutage(error)) return ApplicationFailure.retryable(messageOf(error), 'UNAVAILABLE');
    const nonRetryable = Context.current().info.attempt >= ATTEMPTS_AT_THE_UNFORESEEN;
    return ApplicationFailure.create({ type: 'INTERNAL', message: messageOf(error), nonRetryable });
  }
  const wait = error.extra.retry_after_ms;
  return ApplicationFailure.create({
    type: error.code,
    message: error.message,
    details: [reasonOf(error)],
    nonRetryable: !error.retryable,
    nextRetryDelay: typeof wait === 'number' && wait > 0 ? wait : undefined,
  });
}

export function bindSteps<D>(steps: Record<string, Step<D>>, dependencies: D): object {
  const bind =
    (step: Step<D>) =>
    (...args: never[]): Promise<unknown> =>
      step(dependencies, ...args).catch((error: unknown) => Promise.reject(asFailure(error)));
  return Object.fromEntries(Object.entries(steps).map(([name, step]) => [name, bind(step)]));
}
