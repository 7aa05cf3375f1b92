import type { Reason } from '../domain/common/reasons.js';
import { CANCELLABLE, type Status } from '../domain/investigations/status.js';
import { markExpired, markFailed, move } from '../store/investigations.js';
import type { Dependencies, Key } from './dependencies.js';

export function expire({ db }: Dependencies, key: Key): Promise<Status> {
  return markExpired(db, key);
}

export async function cancel({ db }: Dependencies, key: Key): Promise<Status> {
  return (await move(db, key, { from: CANCELLABLE, to: 'cancelled', actor: 'Temporal' })).status;
}

export function fail({ db }: Dependencies, key: Key, reason: Reason): Promise<Status> {
  return markFailed(db, key, reason);
}
