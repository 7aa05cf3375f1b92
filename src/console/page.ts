import type { FastifyInstance, FastifyReply } from 'fastify';
import type { VNode } from 'preact';
import type { Download } from '../contract/endpoint.js';
import { ShipwatchError } from '../domain/common/errors.js';
import type { Context } from '../operations/context.js';
import { noteProblem } from './errors.js';
import { entriesOf, FILTERS } from './forms.js';
import { addressShowing, recallOutcome, typedIn, withOutcome } from './outcomes.js';
import { localPath, withQuery } from './paths.js';
import { refusalOf, wrongFieldsOf } from './refusals.js';
import { sendFile, show } from './render.js';
import type { Outcome, ShopVisit, Visit } from './visit.js';

/** A page to show, a file to send, or an address to go on to. */
type Answer = VNode | Download | string;

export interface Page<V extends Visit = ShopVisit> {
  path: string;
  view: (visit: V) => Promise<Answer>;
  /** Its forms, by the `do` in their address. Each gives an address to go on to, or an outcome for the form's page. */
  actions?: Record<string, (visit: V) => Promise<string | Outcome>>;
}

/** Does what a form asks, and gives the address to go on to. After a refusal that is the form's page, as it was typed. */
async function submit<V extends Visit>(
  context: Context,
  visit: V,
  { actions = {} }: Page<V>,
): Promise<string> {
  const { request } = visit.reply;
  const action = new Map(Object.entries(actions)).get(visit.query.do ?? '');
  if (!action) throw new ShipwatchError('NOT_FOUND', 'There is no such form.');
  let result: string | Outcome;
  try {
    result = await action(visit);
  } catch (thrown) {
    result = { typed: typedIn(request), refusal: refusalOf(noteProblem(thrown, request.log)) };
  }
  if (typeof result === 'string') return result;
  const page = visit.form._to ?? visit.form._from;
  return addressShowing(context, request, page ? localPath(page) : visit.here, result);
}

/** A filter that is refused is shown in its own form, above the page without it. */
async function withoutWrongFilters<V extends Visit>(
  visit: V,
  { view }: Page<V>,
  thrown: unknown,
): Promise<[V, Answer]> {
  if (!(thrown instanceof ShipwatchError) || thrown.code !== 'VALIDATION_FAILED') throw thrown;
  const refusal = refusalOf(thrown);
  const wrong = wrongFieldsOf(refusal).filter((name) => name in visit.query && name in visit.say.field);
  if (wrong.length === 0) throw thrown;

  const cleared = Object.fromEntries(wrong.map((name) => [name, undefined]));
  const refused = {
    ...withOutcome(visit, { refusal, typed: entriesOf({ ...visit.query, _form: FILTERS }) }),
    query: { ...visit.query, ...cleared },
    here: withQuery(visit.here, cleared),
  };
  const page = await view(refused);
  // A file cannot say that it leaves a filter out.
  if (typeof page === 'string' || 'bytes' in page) throw thrown;
  return [refused, page];
}

export function addPages<V extends Visit>(
  app: FastifyInstance,
  context: Context,
  pages: Page<V>[],
  visitOf: (reply: FastifyReply) => V,
): void {
  for (const page of pages) {
    app.get(page.path, async (_request, reply) => {
      const asked = await recallOutcome(context, visitOf(reply));
      const [visit, result] = await page.view(asked).then(
        (result): [V, Answer] => [asked, result],
        (thrown: unknown) => withoutWrongFilters(asked, page, thrown),
      );
      if (typeof result === 'string')
        return reply.redirect(visit.refusal ? withQuery(result, { sent: visit.query.sent }) : result, 303);
      return 'bytes' in result
        ? sendFile(reply, result)
        : show(reply.code(visit.refusal?.status ?? 200), visit, result);
    });
    if (page.actions)
      app.post(page.path, async (_request, reply) =>
        reply.redirect(await submit(context, visitOf(reply), page), 303),
      );
  }
}
