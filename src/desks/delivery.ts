import { ShipwatchError } from '../domain/common/errors.js';
import type { DeskRef } from '../domain/tickets/desk-ticket.js';
import { isOk, NoReply, type Reply, refusal } from '../http/request.js';
import type { Delivery } from './desk.js';

/** A server may redirect to the ticket that it has just opened, or report a conflict with one that it has. */
const DOUBTFUL_STATUSES = [302, 303, 409];

/** What the answer to a write proves. `made` is the ticket that its body names, if it could be read. */
export function deliveryOf(reply: Reply, made: DeskRef | undefined, advice: string): Delivery {
  const { host, status, wait } = reply;
  if (isOk(reply)) {
    if (made) return { state: 'confirmed', ...made };
    return { state: 'unknown', reason: { code: 'bad_reply', host } };
  }
  if (status >= 500 || DOUBTFUL_STATUSES.includes(status)) {
    return { state: 'unknown', reason: { code: 'http_status', host, status }, ...wait };
  }
  return { state: 'refused', error: refusal(reply, advice) };
}

/** What a write that threw means for its ticket. */
export function failedDelivery(error: unknown): Delivery {
  if (error instanceof NoReply) return { state: 'unknown', reason: error.reason };
  if (error instanceof ShipwatchError) return { state: 'refused', error };
  throw error;
}
