import { ApplicationFailure, CancelledFailure } from '@temporalio/activity';
import { messageOf, ShipwatchError } from '../domain/common/errors.js';
import { isOutage } from '../store/db.js';

type Step<D> = (dependencies: D, ...args: never[]) => Promise<unknown>;

/** Steps as a workflow calls them: without their first argument. */
export type Bound<Steps> = {
  [Name in keyof Steps]: Steps[Name] extends (dependencies: never, ...args: infer A) => infer R
    ? (...args: A) => R
    : never;
};

/** Temporal's retry rule: an error's code says whether to try again, and anything unforeseen is tried again. */
function asFailure(error: unknown): Error {
  if (error instanceof CancelledFailure) return error;
  if (!(error instanceof ShipwatchError)) {
    return ApplicationFailure.retryable(messageOf(error), isOutage(error) ? 'UNAVAILABLE' : 'INTERNAL');
  }
  const wait = error.extra.retry_after_ms;
  return ApplicationFailure.create({
    type: error.code,
    message: error.message,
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
