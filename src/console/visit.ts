import type { FastifyReply, FastifyRequest } from 'fastify';
import { CONSOLE } from '../contract/console.js';
import { ENDPOINTS, type EndpointName, type Output } from '../contract/index.js';
import { ShipwatchError } from '../domain/common/errors.js';
import type { Language } from '../domain/common/text.js';
import { shopIdOf } from '../operations/access.js';
import { callerOfSession } from '../operations/console-sessions.js';
import type { Call, Context } from '../operations/context.js';
import { perform } from '../operations/index.js';
import { sessionCodeOf } from './cookies.js';
import { fieldsOf } from './forms.js';
import { languageOf } from './language.js';
import { pathsOf, returnPath, type ShopPaths, withQuery } from './paths.js';

export type ShopInfo = Output<'listShops'>['items'][number];

/** A signed-in person's request for a page of one shop. */
export interface Visit {
  call: Call;
  shop: ShopInfo;
  lang: Language;
  to: ShopPaths;
  /** Performs an operation in this shop, with this person's rights and language. */
  ask: <N extends EndpointName>(name: N, input?: object) => Promise<Output<N>>;
}

export function requireSession(context: Context) {
  return async (request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply | undefined> => {
    const caller = await callerOfSession(context, sessionCodeOf(request));
    if (!caller) return reply.redirect(withQuery(CONSOLE.signIn, { next: returnPath(request) }), 303);
    request.setDecorator<Call>('call', { ...context, log: request.log, caller, markAs: () => {} });
  };
}

export async function requireShop(request: FastifyRequest): Promise<void> {
  const call = request.getDecorator<Call>('call');
  const id = shopIdOf(call.caller, fieldsOf(request.params).shop);
  const shop = (await perform(call, 'listShops', {})).items.find((each) => each.id === id);
  if (!shop) throw new ShipwatchError('NOT_FOUND', `There is no shop ${id}.`);
  request.setDecorator('shop', shop);
}

export function visitOf(request: FastifyRequest): Visit {
  const call = request.getDecorator<Call>('call');
  const shop = request.getDecorator<ShopInfo>('shop');
  const lang = languageOf(request, shop.language);
  return {
    call,
    shop,
    lang,
    to: pathsOf(shop.id),
    ask: (name, input) =>
      perform(call, name, {
        ...input,
        shop: shop.id,
        ...('lang' in ENDPOINTS[name].input.shape && { lang }),
      }),
  };
}

/** Whether to offer an operation's form. `perform` is what enforces it. */
export function may(call: Call | null, name: EndpointName): boolean {
  return call !== null && !call.caller.read_only && ENDPOINTS[name].roles.includes(call.caller.role);
}
