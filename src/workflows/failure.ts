import { ApplicationFailure, TemporalFailure } from '@temporalio/workflow';
import type { Failure } from '../domain/investigations/investigation.js';

/** What an activity's error said, from under Temporal's wrappers. A bare timeout gets the `fallback`. */
export function failureOf(error: unknown, fallback: Failure): Failure {
  for (let cause = error; cause instanceof TemporalFailure; cause = cause.cause) {
    if (cause instanceof ApplicationFailure && cause.type) return { code: cause.type, detail: cause.message };
  }
  return fallback;
}
