import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { ANSWER_PATH } from '../../domain/chases/message.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import { Language } from '../../domain/common/text.js';
import { WORDS_ON_PAGES } from '../../domain/words/on-pages.js';
import type { OpenLink } from '../../operations/chases/answer-link.js';
import { openAnswerLink } from '../../operations/chases/answer-link.js';
import type { Context } from '../../operations/context.js';
import { noteProblem } from '../errors.js';
import { fieldsOf } from '../forms.js';
import { languageOf } from '../language.js';
import { addressShowing, recallOutcome, typedIn } from '../outcomes.js';
import { Notice } from '../parts/basics.js';
import { withQuery } from '../paths.js';
import { messageFor, refusalOf } from '../refusals.js';
import { show } from '../render.js';
import type { Visit } from '../visit.js';
import { visitOf } from '../visit.js';
import { CONSOLE_WORDS } from '../words/index.js';
import { answersIn } from './form.js';
import { AnswerFrame, AnswerPage } from './view.js';

// The page behind a message's link. It sets no cookie: the code in its address is the only thing that lets anyone in.

function visitIn(reply: FastifyReply, language: Language): Visit {
  const lang = Language.safeParse(fieldsOf(reply.request.query).lang).data ?? language;
  return { ...visitOf(reply), lang, say: CONSOLE_WORDS[lang], words: WORDS_ON_PAGES[lang] };
}

function showFailure(thrown: unknown, request: FastifyRequest, reply: FastifyReply): void {
  const problem = noteProblem(thrown, request.log);
  const visit = visitIn(reply, languageOf(request));
  show(
    reply.code(problem.code === 'UNAUTHENTICATED' ? 404 : problem.status),
    visit,
    <AnswerFrame title={visit.say.answers.page.failed}>
      <Notice tone="bad">{messageFor(refusalOf(problem), visit)}</Notice>
    </AnswerFrame>,
  );
}

export function addAnswerRoutes(app: FastifyInstance, context: Context): void {
  const codeOf = ({ query }: FastifyRequest): string => fieldsOf(query).code ?? '';
  const open = (request: FastifyRequest): Promise<OpenLink> =>
    openAnswerLink(context, codeOf(request), request.ip);
  app.setErrorHandler(showFailure);
  app.get(ANSWER_PATH, async (request, reply) => {
    const link = await open(request);
    const visit = await recallOutcome(context, visitIn(reply, link.message.heading.language), [
      codeOf(request),
    ]);
    return show(reply.code(visit.refusal?.status ?? 200), visit, <AnswerPage {...link} />);
  });
  app.post(ANSWER_PATH, async (request, reply) => {
    const link = await open(request);
    const page = withQuery(request.url, { done: null, sent: null });
    try {
      await link.answer(answersIn(fieldsOf(request.body), link.orders));
      return reply.redirect(withQuery(page, { done: 'yes' }), 303);
    } catch (refusal) {
      if (!(refusal instanceof ShipwatchError) || refusal.status >= 500) throw refusal;
      const outcome = { typed: typedIn(request), refusal: refusalOf(refusal) };
      return reply.redirect(await addressShowing(context, request, page, outcome, [codeOf(request)]), 303);
    }
  });
}
