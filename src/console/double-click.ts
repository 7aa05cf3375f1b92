import { createHash } from 'node:crypto';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { CSRF_COOKIE } from './cookies.js';
import { entriesOf, fieldsOf } from './forms.js';

const REMEMBER_MS = 5000;

interface SentAnswer {
  status: number;
  headers: ReturnType<FastifyReply['getHeaders']>;
  payload: unknown;
}

/**
 * A browser shows only the answer to the second click, so a form that comes twice is done once and gets the first
 * answer again. Each showing of a form has a CSRF token of its own, which tells a repeat from a new request.
 */
export function answerRepeatsAlike(app: FastifyInstance): void {
  const answers = new Map<string, Promise<SentAnswer>>();
  const firsts = new WeakMap<FastifyRequest, (answer: SentAnswer) => void>();

  app.addHook('preValidation', async (request, reply) => {
    if (request.method !== 'POST' || !fieldsOf(request.body)._csrf) return;
    // Not the session's cookie, which the first click on "Sign in" may have changed.
    const sent = [request.cookies[CSRF_COOKIE], request.url, entriesOf(request.body)];
    const key = createHash('sha256').update(JSON.stringify(sent)).digest('hex');
    const earlier = answers.get(key);
    if (earlier) {
      const { status, headers, payload } = await earlier;
      return reply.code(status).headers(headers).send(payload);
    }
    const answer = new Promise<SentAnswer>((resolve) => firsts.set(request, resolve));
    answers.set(key, answer);
    void answer.then(() => setTimeout(() => answers.delete(key), REMEMBER_MS).unref());
  });

  app.addHook('onSend', async (request, reply, payload) => {
    firsts.get(request)?.({ status: reply.statusCode, headers: reply.getHeaders(), payload });
  });
}
