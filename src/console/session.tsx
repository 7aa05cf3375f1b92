import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { CONSOLE } from '../contract/console.js';
import { callerOfSession } from '../operations/console-sessions.js';
import type { Call, Context } from '../operations/context.js';
import { sessionCodeOf } from './cookies.js';
import { showError } from './errors.js';
import { holdForm, isAuthor, SendAgain } from './held-form.js';
import { SignIn } from './pages/sign-in.js';
import { returnPath, withQuery } from './paths.js';
import { show } from './render.js';
import { visitOf } from './visit.js';

function askToSignIn(request: FastifyRequest, reply: FastifyReply, context: Context): FastifyReply {
  const next = returnPath(request);
  const isForm = request.method === 'POST';
  const held = isForm && holdForm(request, context);
  if (held) return show(reply.code(401), visitOf(reply), <SignIn next={next} held={JSON.stringify(held)} />);
  return reply.redirect(withQuery(CONSOLE.signIn, { next, lost: Number(isForm) }), 303);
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
      show(reply.code(403), visitOf(reply), <SendAgain {...held} />);
    else showError(thrown, request, reply);
  });
}
