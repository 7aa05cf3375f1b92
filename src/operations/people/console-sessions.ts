import { randomBytes } from 'node:crypto';
import { CONSOLE } from '../../contract/console.js';
import { ReasonError } from '../../domain/common/reasons.js';
import { HOUR_MS } from '../../domain/common/time.js';
import type { Caller } from '../../domain/shops/access.js';
import {
  callerBySession,
  insertConsoleSession,
  takeConsoleSession,
} from '../../store/people/console-sessions.js';
import { membershipsOf } from '../../store/people/people.js';
import { holderOfToken } from '../../store/people/tokens.js';
import type { Context, Operation } from '../context.js';

const LIFE_MS = { link: HOUR_MS / 2, person: 12 * HOUR_MS };

/** `code` is for the cookie or the link. */
export interface ConsoleSession {
  code: string;
  expires_at: Date;
}

export async function openSession(
  { db }: Context,
  caller: Caller,
  kind: 'link' | 'person' = 'person',
): Promise<ConsoleSession> {
  const session = {
    code: randomBytes(24).toString('base64url'),
    expires_at: new Date(Date.now() + LIFE_MS[kind]),
  };
  await insertConsoleSession(db, session.code, { ...caller, kind, expires_at: session.expires_at });
  return session;
}

export async function signInWithToken(context: Context, token: string): Promise<ConsoleSession> {
  const holder = await holderOfToken(context.db, token);
  if (holder && !holder.revoked_at) return openSession(context, holder);
  throw new ReasonError('UNAUTHENTICATED', { code: 'wrong_token' });
}

export async function signInWithLink(context: Context, code: string): Promise<ConsoleSession> {
  const caller = await takeConsoleSession(context.db, code, 'link');
  if (caller) return openSession(context, caller);
  throw new ReasonError('UNAUTHENTICATED', { code: 'link_spent' });
}

/** Undefined once the session has expired, or its token has been revoked. */
export function callerOfSession({ db }: Context, code: string): Promise<Caller | undefined> {
  return callerBySession(db, code);
}

/** A person's place in another of their shops. Anyone else stays as they are. */
export async function callerInShop(
  { db }: Context,
  caller: Caller,
  shopId: string | undefined,
): Promise<Caller> {
  if (!caller.person_id || caller.shop_id === shopId) return caller;
  return (
    (await membershipsOf(db, caller.person_id)).find(
      ({ shop_id }) => shop_id === shopId || shop_id === null,
    ) ?? caller
  );
}

export async function signOut({ db }: Context, code: string): Promise<void> {
  await takeConsoleSession(db, code, 'person');
}

export const createConsoleLink: Operation<'createConsoleLink'> = async (call) => {
  const { code, expires_at } = await openSession(call, call.caller, 'link');
  call.markAs('created');
  return { url: `${call.publicUrl}${CONSOLE.signIn}?code=${code}`, expires_at: expires_at.toISOString() };
};
