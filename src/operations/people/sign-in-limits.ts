import { ShipwatchError } from '../../domain/common/errors.js';
import { ReasonError } from '../../domain/common/reasons.js';
import { countAttempt, uncountAttempt } from '../../store/people/sign-in-attempts.js';
import type { Context } from '../context.js';

const WINDOW_MINUTES = 15;
/** An address gets more, since a whole office may share one. */
const MOST_FAILURES = { login: 10, address: 50 };

export const keyOfLogin = (login: string): string => `login ${login}`;

/** An attempt is counted before it is made, so that many at once cannot pass the limit. Only a failure stays counted. */
async function limited<T>(
  { db }: Context,
  key: string,
  most: number,
  attempt: () => Promise<T>,
  code: 'too_many_attempts' | 'too_many_links' = 'too_many_attempts',
): Promise<T> {
  if ((await countAttempt(db, key, WINDOW_MINUTES * 60_000)) > most)
    throw new ReasonError('RATE_LIMITED', { code, minutes: WINDOW_MINUTES });
  let hasFailed = false;
  try {
    return await attempt();
  } catch (error) {
    hasFailed = error instanceof ShipwatchError && error.code === 'UNAUTHENTICATED';
    throw error;
  } finally {
    if (!hasFailed) await uncountAttempt(db, key);
  }
}

export function limitedByLogin<T>(context: Context, login: string, attempt: () => Promise<T>): Promise<T> {
  return limited(context, keyOfLogin(login), MOST_FAILURES.login, attempt);
}

export function limitedByAddress<T>(
  context: Context,
  address: string,
  attempt: () => Promise<T>,
): Promise<T> {
  return limited(context, `address ${address}`, MOST_FAILURES.address, attempt);
}

export function limitedLinkTries<T>(
  context: Context,
  address: string,
  attempt: () => Promise<T>,
): Promise<T> {
  return limited(context, `link ${address}`, MOST_FAILURES.address, attempt, 'too_many_links');
}
