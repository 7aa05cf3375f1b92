import type { CookieSerializeOptions } from '@fastify/cookie';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { CONSOLE, SESSION_COOKIE } from '../contract/console.js';
import { DAY_MS } from '../domain/common/time.js';
import type { Context } from '../operations/context.js';
import type { ConsoleSession } from '../operations/people/console-sessions.js';

export const CSRF_COOKIE = 'shipwatch_csrf';

export const isHttps = ({ publicUrl }: Context): boolean => publicUrl.startsWith('https:');

/** Lax rather than strict, so that a link in a notice opens signed in. */
export function cookieOptions(context: Context): CookieSerializeOptions {
  return { path: CONSOLE.home, httpOnly: true, sameSite: 'lax', secure: isHttps(context) };
}

/** Never empty, because a form's token is signed together with it. */
export function sessionCodeOf(request: FastifyRequest): string {
  return request.cookies[SESSION_COOKIE] || 'signed-out';
}

/** The cookie outlives its session, so that a page left open still has a form's token that fits it. */
export function setSessionCookie(
  reply: FastifyReply,
  context: Context,
  session: ConsoleSession | null,
): void {
  const expires = new Date(session ? session.expires_at.getTime() + 30 * DAY_MS : 0);
  reply.setCookie(SESSION_COOKIE, session?.code ?? '', { ...cookieOptions(context), expires });
  // Any form in this very answer belongs to the new session.
  reply.request.cookies[SESSION_COOKIE] = session?.code;
}
