import { ShipwatchError } from '../domain/common/errors.js';
import type { Delivery, DeskRef } from './desk.js';
import { type Answer, isOk, NoAnswer, refusal } from './http.js';

/** A server may send its client on to what it has made, or report a conflict with what it already has. */
const DOUBTFUL_STATUSES = [302, 303, 409];

/** What the answer to a write proves. `made` is the ticket that its body names, if it could be read. */
export function deliveryOf(answer: Answer, made: DeskRef | undefined, advice: string): Delivery {
  const { host, status, wait } = answer;
  if (isOk(answer)) {
    if (made) return { state: 'made', ...made };
    return { state: 'unknown', cause: `${host} answered HTTP ${status} with a body that could not be read.` };
  }
  if (status >= 500 || DOUBTFUL_STATUSES.includes(status)) {
    return { state: 'unknown', cause: `${host} answered HTTP ${status}.`, ...wait };
  }
  return { state: 'not_made', error: refusal(answer, advice) };
}

/** What it proves that a write got no answer. */
export function failedDelivery(error: unknown): Delivery {
  if (error instanceof NoAnswer) return { state: 'unknown', cause: error.message };
  if (error instanceof ShipwatchError) return { state: 'not_made', error };
  throw error;
}
