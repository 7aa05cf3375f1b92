import type { CookieSerializeOptions } from '@fastify/cookie';
import type { FastifyRequest } from 'fastify';
import { CONSOLE, SESSION_COOKIE } from '../contract/console.js';
import type { Context } from '../operations/context.js';

export const isHttps = ({ publicUrl }: Context): boolean => publicUrl.startsWith('https:');

/** Lax rather than strict, so that a link in a notice opens signed in. */
export function cookieOptions(context: Context): CookieSerializeOptions {
  return { path: CONSOLE.home, httpOnly: true, sameSite: 'lax', secure: isHttps(context) };
}

/** Never empty, because a form's token is signed together with it. */
export function sessionCodeOf(request: FastifyRequest): string {
  return request.cookies[SESSION_COOKIE] || 'signed-out';
}
