import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { CONSOLE } from '../contract/console.js';
import type { Call, Context } from '../operations/context.js';
import { callerOfSession } from '../operations/people/console-sessions.js';
import { sessionCodeOf } from './cookies.js';
import { showError } from './errors.js';
import { holdForm, isAuthor } from './held-form.js';
import { addressShowing } from './outcomes.js';
import { returnPath, withQuery } from './paths.js';

/** The sign-in page offers a held form to its author, once they are signed in. */
async function askToSignIn(
  request: FastifyRequest,
  reply: FastifyReply,
  context: Context,
): Promise<FastifyReply> {
  const signIn = withQuery(CONSOLE.signIn, { next: returnPath(request) });
  const isForm = request.method === 'POST';
  const held = isForm && holdForm(request, context);
  const address = held
    ? await addressShowing(context, request, signIn, { typed: [['held', JSON.stringify(held)]] })
    : withQuery(signIn, { lost: Number(isForm) });
  return reply.redirect(address, 303);
}

/** Lets only the signed-in reach these pages. It runs once a form's fields are read, so that they can be held. */
export function requireSession(app: FastifyInstance, context: Context): void {
  app.addHook('preValidation', async (request, reply) => {
    const caller = await callerOfSession(context, sessionCodeOf(request));
    if (!caller) return askToSignIn(request, reply, context);
    request.setDecorator<Call>('call', {
      ...context,
      log: request.log,
      caller,
      isFromPage: true,
      markAs: () => {},
    });
  });

  // Signing in again in another tab leaves this tab's forms with the token of the session before.
  app.setErrorHandler((thrown, request, reply) => {
    const isStale = thrown instanceof Error && 'code' in thrown && String(thrown.code).startsWith('FST_CSRF');
    const held = isStale && holdForm(request, context);
    if (held && isAuthor(held, request.getDecorator<Call | null>('call')?.caller))
      return askToSignIn(request, reply, context);
    return showError(thrown, request, reply);
  });
}
