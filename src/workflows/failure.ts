import { ApplicationFailure, TemporalFailure } from '@temporalio/workflow';
import type { Reason } from '../domain/common/reasons.js';

const isReason = (detail: unknown): detail is Reason => detail instanceof Object && 'code' in detail;

/** An activity's reason for failing, from under Temporal's wrappers. A bare timeout gets the `fallback`. */
export function causeOf(error: unknown, fallback: Reason = { code: 'no_worker' }): Reason {
  for (let cause = error; cause instanceof TemporalFailure; cause = cause.cause) {
    if (cause instanceof ApplicationFailure && cause.type)
      return cause.details?.find(isReason) ?? { code: 'quoted', error: cause.type, text: cause.message };
  }
  return fallback;
}
