import type { Failure } from '../domain/investigations/investigation.js';
import { CANCELLABLE, EXPIRABLE, type Status } from '../domain/investigations/status.js';
import { markFailed, move } from '../store/investigations.js';
import type { Dependencies, Key } from './dependencies.js';

export async function expire({ db }: Dependencies, key: Key): Promise<Status> {
  return (await move(db, key, { from: EXPIRABLE, to: 'expired' })).status;
}

export async function cancel({ db }: Dependencies, key: Key): Promise<Status> {
  return (await move(db, key, { from: CANCELLABLE, to: 'cancelled', actor: 'Temporal' })).status;
}

export function fail({ db }: Dependencies, key: Key, failure: Failure): Promise<Status> {
  return markFailed(db, key, failure);
}
