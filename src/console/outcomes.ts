import type { FastifyRequest } from 'fastify';
import type { Context } from '../operations/context.js';
import { keepFormOutcome, readFormOutcome } from '../operations/people/form-outcomes.js';
import { CSRF_COOKIE, sessionCodeOf } from './cookies.js';
import { entriesOf, fieldsOf, isSecretField } from './forms.js';
import { withQuery } from './paths.js';
import type { Outcome, Visit } from './visit.js';
// Every form is answered with a redirect. What the next page must know of it is kept under the `sent` in its address.

import { z } from 'zod';
import type { Call } from '../operations/context.js';

/** Only this program can have sealed one, so its shape needs no closer look. */
const Sealed = z.custom<Outcome>((value) => typeof value === 'object');

const cookiesOf = (request: FastifyRequest): string[] => [
  request.cookies[CSRF_COOKIE] ?? '',
  sessionCodeOf(request),
];

export const typedIn = ({ body }: FastifyRequest): [string, string][] =>
  entriesOf(body).filter(([name]) => name !== '_csrf' && !isSecretField(name));

/** Keeps an outcome, and gives the address at which `page` shows it to whoever holds the same `keys`. */
export async function addressShowing(
  context: Context,
  request: FastifyRequest,
  page: string,
  outcome: Outcome,
  keys = cookiesOf(request),
): Promise<string> {
  const sender = request.getDecorator<Call | null>('call')?.caller.member_id ?? '';
  return withQuery(page, {
    sent: await keepFormOutcome(context, sender, keys, outcome),
  });
}

export function withOutcome<V extends Visit>(visit: V, outcome: Outcome): V {
  const { typed = [], refusal } = outcome;
  return {
    ...visit,
    outcome,
    refusal,
    form: fieldsOf(Object.fromEntries(typed)),
    valuesOf: (name) => typed.flatMap(([each, value]) => (each === name ? value : [])),
  };
}

/** The visit, with the outcome that its address names, if that is still kept. */
export async function recallOutcome<V extends Visit>(
  context: Context,
  visit: V,
  keys = cookiesOf(visit.reply.request),
): Promise<V> {
  const { sent } = visit.query;
  const kept = sent && (await readFormOutcome(context, keys, sent));
  return kept ? withOutcome(visit, Sealed.parse(kept)) : visit;
}

/** For a button that only rearranges its page. */
export const keepTyped = async ({ reply }: Visit): Promise<Outcome> => ({ typed: typedIn(reply.request) });
