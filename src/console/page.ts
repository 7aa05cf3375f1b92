import type { FastifyInstance, FastifyReply } from 'fastify';
import type { VNode } from 'preact';
import type { Download } from '../contract/endpoint.js';
import { ShipwatchError } from '../domain/common/errors.js';
import { sendFile, show } from './render.js';
import type { ShopVisit, Visit } from './visit.js';

/** A page to show, a file to send, or an address to go on to. */
type Answer = VNode | Download | string;

export interface Page<V extends Visit = ShopVisit> {
  path: string;
  view: (visit: V) => Promise<Answer>;
  /** Its forms, by the `do` in their address. They post to the page itself, so that a refusal is shown there. */
  actions?: Record<string, (visit: V) => Promise<Answer>>;
}

export function answer(reply: FastifyReply, visit: Visit, result: Answer): FastifyReply {
  if (typeof result === 'string') return reply.redirect(result, 303);
  return 'bytes' in result ? sendFile(reply, result) : show(reply, visit, result);
}

/** Does what a form asks. If that is refused, the page comes again with the reason and with what was typed. */
export async function submit<V extends Visit>(
  reply: FastifyReply,
  visit: V,
  { view, actions = {} }: Page<V>,
): Promise<FastifyReply> {
  const action = new Map(Object.entries(actions)).get(visit.query.do ?? '');
  if (!action) throw new ShipwatchError('NOT_FOUND', 'There is no such form.');
  try {
    return answer(reply, visit, await action(visit));
  } catch (thrown) {
    if (!(thrown instanceof ShipwatchError) || thrown.status >= 500) throw thrown;
    const refused = { ...visit, refusal: thrown };
    const page = await view(refused);
    // Going on to another page would hide the refusal.
    if (typeof page === 'string') throw thrown;
    return answer(reply.code(thrown.status), refused, page);
  }
}

export function addPages<V extends Visit>(
  app: FastifyInstance,
  pages: Page<V>[],
  visitOf: (reply: FastifyReply) => V,
): void {
  for (const page of pages) {
    app.get(page.path, async (_request, reply) => {
      const visit = visitOf(reply);
      return answer(reply, visit, await page.view(visit));
    });
    if (page.actions) app.post(page.path, (_request, reply) => submit(reply, visitOf(reply), page));
  }
}
