import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Language, parseInput } from '../domain/common/text.js';
import type { Context } from '../operations/context.js';
import { cookieOptions } from './cookies.js';
import { fieldsOf } from './forms.js';
import { localPath } from './paths.js';

const LANGUAGE_COOKIE = 'shipwatch_language';
const YEAR_SECONDS = 365 * 24 * 3600;

/** The person's choice; else the first of our languages that the browser lists; else the shop's. */
export function languageOf({ cookies, headers }: FastifyRequest, ofShop: Language = 'en'): Language {
  const chosen = Language.safeParse(cookies?.[LANGUAGE_COOKIE]).data;
  const listed = /(?:^|,)\s*(en|zh)\b/i.exec(headers['accept-language'] ?? '')?.[1]?.toLowerCase();
  if (chosen || !listed) return chosen ?? ofShop;
  return listed === 'zh' ? 'zh-CN' : 'en';
}

export function addLanguageSwitch(app: FastifyInstance, context: Context): void {
  app.get('/language', (request, reply) => {
    const { lang, next } = fieldsOf(request.query);
    const options = { ...cookieOptions(context), maxAge: YEAR_SECONDS };
    return reply.setCookie(LANGUAGE_COOKIE, parseInput(Language, lang), options).redirect(localPath(next));
  });
}
