import type { FastifyInstance } from 'fastify';
import { CONSOLE, SESSION_COOKIE } from '../../contract/console.js';
import {
  callerOfSession,
  signInWithLink,
  signInWithToken,
  signOut,
} from '../../operations/console-sessions.js';
import type { Context } from '../../operations/context.js';
import { cookieOptions, sessionCodeOf } from '../cookies.js';
import { refusalOf } from '../errors.js';
import { fieldsOf } from '../forms.js';
import { localPath } from '../paths.js';
import { show } from '../render.js';

export function addSignIn(app: FastifyInstance, context: Context): void {
  // Chat apps open links by themselves, so a link only shows a button.
  app.get('/sign-in', async (request, reply) => {
    const { code, next } = fieldsOf(request.query);
    if (!code && next && (await callerOfSession(context, sessionCodeOf(request))))
      return reply.redirect(localPath(next));
    return show(reply, 'sign-in', { code, next: localPath(next) });
  });

  app.post('/sign-in', async (request, reply) => {
    const { code, token = '', next } = fieldsOf(request.body);
    try {
      const session = await (code ? signInWithLink(context, code) : signInWithToken(context, token.trim()));
      await signOut(context, sessionCodeOf(request));
      reply.setCookie(SESSION_COOKIE, session.code, {
        ...cookieOptions(context),
        expires: session.expires_at,
      });
      return reply.redirect(localPath(next), 303);
    } catch (thrown) {
      const { status } = refusalOf(thrown);
      const refused = code ? 'link' : 'token';
      return show(reply.code(status), 'sign-in', { code: null, next: localPath(next), refused });
    }
  });

  app.post('/sign-out', async (request, reply) => {
    await signOut(context, sessionCodeOf(request));
    return reply.clearCookie(SESSION_COOKIE, cookieOptions(context)).redirect(CONSOLE.signIn, 303);
  });
}
