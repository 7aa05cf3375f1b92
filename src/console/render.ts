import { fileURLToPath } from 'node:url';
import { Eta } from 'eta';
import type { FastifyReply } from 'fastify';
import type { Download } from '../contract/endpoint.js';
import type { EndpointName } from '../contract/index.js';
import { shortTime } from '../domain/common/time.js';
import { emptyListLine, leftOutLine } from '../domain/reports/report.js';
import { WORDS } from '../domain/words/index.js';
import type { Call } from '../operations/context.js';
import { sessionCodeOf } from './cookies.js';
import { languageOf } from './language.js';
import { pathsOf, returnPath, withQuery } from './paths.js';
import { may, type ShopInfo } from './visit.js';
import { CONSOLE_WORDS } from './words/index.js';

/** Each template is read and compiled when it is first shown. */
const templates = new Eta({
  views: fileURLToPath(new URL('views', import.meta.url)),
  cache: true,
  useWith: true,
  autoTrim: false,
});

/** Sends `views/<view>.eta`. Besides its own data, every template may use the names given here. */
export function show(reply: FastifyReply, view: string, data: object): FastifyReply {
  const { request } = reply;
  const call = request.getDecorator<Call | null>('call');
  const shop = request.getDecorator<ShopInfo | null>('shop');
  const lang = languageOf(request, shop?.language);
  const html = templates.render(view, {
    view,
    lang,
    words: WORDS[lang],
    say: CONSOLE_WORDS[lang],
    caller: call?.caller ?? null,
    shop,
    to: shop && pathsOf(shop.id),
    here: returnPath(request),
    may: (name: EndpointName) => may(call, name),
    csrfToken: () => reply.generateCsrf({ userInfo: sessionCodeOf(request) }),
    splitAtBackticks: (text: string) => text.split(/`([^`]+)`/),
    shortTime,
    emptyListLine,
    leftOutLine,
    withQuery,
    problem: null,
    ...data,
  });
  return reply.type('text/html; charset=utf-8').send(html);
}

export function sendFile(reply: FastifyReply, { name, type, bytes }: Download): FastifyReply {
  return reply.type(type).header('content-disposition', `attachment; filename="${name}"`).send(bytes);
}
