import type { FastifyReply, FastifyRequest } from 'fastify';
import { ENDPOINTS, type EndpointName, type Output } from '../contract/index.js';
import { ShipwatchError } from '../domain/common/errors.js';
import type { Language } from '../domain/common/text.js';
import { mayActAs } from '../domain/shops/access.js';
import type { Words } from '../domain/words/en.js';
import { WORDS_ON_PAGES } from '../domain/words/on-pages.js';
import { shopIdOf } from '../operations/access.js';
import type { Call } from '../operations/context.js';
import { perform } from '../operations/index.js';
import { callerInShop } from '../operations/people/console-sessions.js';
import { sessionCodeOf } from './cookies.js';
import { type Fields, fieldsOf, valuesOf } from './forms.js';
import { languageOf } from './language.js';
import { pathsOf, returnPath, type ShopPaths } from './paths.js';
import type { Refusal } from './refusals.js';
import { CONSOLE_WORDS, type Say } from './words/index.js';

/** `hasOthers`: the person can work in other shops too. */
export type ShopInfo = Output<'listShops'>['items'][number] & { hasOthers: boolean };

/** Anyone's request for a page. */
export interface Visit {
  reply: FastifyReply;
  call: Call | null;
  shop: ShopInfo | null;
  lang: Language;
  /** The pages' own words, and the words that reports share. */
  say: Say;
  words: Words;
  /** This page's address, to come back to. */
  here: string;
  /** The fields of the address: those in its path, and its query. */
  query: Fields;
  /** What a form has sent: just now, or before the redirect that led here. */
  form: Fields;
  /** Every value of a field that may repeat, such as a tick. */
  valuesOf: (name: string) => string[];
  /** Why the form was refused, when its page is shown again. */
  refusal?: Refusal;
  /** What became of the form that led here. */
  outcome?: Outcome;
  csrfToken: () => string;
  /** Whether to offer an operation's form. `perform` is what enforces it. */
  may: (name: EndpointName) => boolean;
}

export interface SignedInVisit extends Visit {
  call: Call;
  /** Performs an operation with this person's rights and language, and in this shop if the page is a shop's. */
  ask: <N extends EndpointName>(name: N, input?: object) => Promise<Output<N>>;
}

export interface ShopVisit extends SignedInVisit {
  shop: ShopInfo;
  to: ShopPaths;
}

export async function requireShop(request: FastifyRequest): Promise<void> {
  const call = request.getDecorator<Call>('call');
  const named = fieldsOf(request.params).shop;
  call.caller = await callerInShop(call, call.caller, named);
  const id = shopIdOf(call.caller, named);
  const { items } = await perform(call, 'listShops', {});
  const shop = items.find((each) => each.id === id);
  if (!shop) throw new ShipwatchError('NOT_FOUND', `There is no shop ${id}.`);
  request.setDecorator('shop', { ...shop, hasOthers: items.length > 1 });
}

export function visitOf(reply: FastifyReply): Visit {
  const { request } = reply;
  const call = request.getDecorator<Call | null>('call');
  const shop = request.getDecorator<ShopInfo | null>('shop');
  const lang = languageOf(request, shop?.language);
  let csrfToken: string | undefined;
  return {
    reply,
    call,
    shop,
    lang,
    say: CONSOLE_WORDS[lang],
    words: WORDS_ON_PAGES[lang],
    here: returnPath(request),
    query: { ...fieldsOf(request.query), ...fieldsOf(request.params) },
    form: fieldsOf(request.body),
    valuesOf: (name) => valuesOf(request.body, name),
    // One for the whole page: in a browser that has no secret yet, each call would set another.
    csrfToken: () => (csrfToken ??= reply.generateCsrf({ userInfo: sessionCodeOf(request) })),
    may: (name) => call !== null && !call.caller.read_only && mayActAs(call.caller, ENDPOINTS[name].roles),
  };
}

export function signedInVisitOf(reply: FastifyReply): SignedInVisit {
  const visit = visitOf(reply);
  const call = reply.request.getDecorator<Call>('call');
  const ask: SignedInVisit['ask'] = (name, input) => {
    const { shape } = ENDPOINTS[name].input;
    const shop = 'shop' in shape && visit.shop && { shop: visit.shop.id };
    return perform(call, name, { ...shop, ...('lang' in shape && { lang: visit.lang }), ...input });
  };
  return { ...visit, call, ask };
}

export function shopVisitOf(reply: FastifyReply): ShopVisit {
  const shop = reply.request.getDecorator<ShopInfo>('shop');
  return { ...signedInVisitOf(reply), shop, to: pathsOf(shop.id) };
}

/** What became of one proposal, where a form decides several. */
export interface Decided {
  workflow_id: string;
  refusal?: Refusal;
  /** Who had made the same decision before. */
  already_by?: string;
  is_pending?: boolean;
}

export interface Outcome {
  /** What the form held, for its fields to show again. */
  typed?: [name: string, value: string][];
  refusal?: Refusal;
  /** A new link or token, and whom it is for. */
  made?: { secret: string; name?: string };
  decided?: Decided[];
}
