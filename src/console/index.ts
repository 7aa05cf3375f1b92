import cookie from '@fastify/cookie';
import csrf from '@fastify/csrf-protection';
import formbody from '@fastify/formbody';
import helmet from '@fastify/helmet';
import type { FastifyInstance } from 'fastify';
import { CONSOLE } from '../contract/console.js';
import { ShipwatchError } from '../domain/common/errors.js';
import type { Context } from '../operations/context.js';
import { addAnswerRoutes } from './answering/routes.js';
import { addAssets } from './assets.js';
import { CSRF_COOKIE, cookieOptions, isHttps, sessionCodeOf } from './cookies.js';
import { answerRepeatsAlike } from './double-click.js';
import { showError } from './errors.js';
import { addLanguageSwitch } from './language.js';
import { addPages } from './page.js';
import { accountPage } from './pages/account.js';
import { SHOP_PAGES } from './pages/index.js';
import { joinPage } from './pages/join.js';
import { shopPages } from './pages/shops.js';
import { signInPage } from './pages/sign-in.js';
import { acceptFiles } from './pages/upload/file.js';
import { requireSession } from './session.js';
import { requireShop, shopVisitOf, signedInVisitOf, visitOf } from './visit.js';

/** What every page has, the fulfillers' included. */
async function addBasics(app: FastifyInstance, context: Context): Promise<void> {
  app.decorateRequest('call', null);
  app.decorateRequest('shop', null);
  app.addHook('onRequest', async (_request, reply) => void reply.header('cache-control', 'no-store'));
  const self = ["'self'"];
  const none = ["'none'"];
  await app.register(helmet, {
    contentSecurityPolicy: {
      useDefaults: false,
      directives: {
        defaultSrc: none,
        scriptSrc: self,
        styleSrc: self,
        imgSrc: self,
        formAction: self,
        baseUri: none,
        frameAncestors: none,
      },
    },
    strictTransportSecurity: isHttps(context) && { includeSubDomains: false },
    referrerPolicy: { policy: 'same-origin' },
  });
  await app.register(formbody);
}

async function addGuards(app: FastifyInstance, context: Context): Promise<void> {
  await app.register(cookie);
  // Tied to the session, since any other port of the same host can plant a cookie.
  await app.register(csrf, {
    cookieKey: CSRF_COOKIE,
    cookieOpts: cookieOptions(context),
    getUserInfo: sessionCodeOf,
    csrfOpts: { hmacKey: context.secret },
  });
  answerRepeatsAlike(app);
  app.addHook('preHandler', (request, reply, done) =>
    request.method === 'POST' && !request.is404 ? app.csrfProtection(request, reply, done) : done(),
  );
}

async function addEverything(app: FastifyInstance, context: Context): Promise<void> {
  await addBasics(app, context);
  await addGuards(app, context);
  app.setErrorHandler(showError);
  app.setNotFoundHandler(() => {
    throw new ShipwatchError('NOT_FOUND', 'There is no such page.');
  });
  addAssets(app);
  addLanguageSwitch(app, context);
  addPages(app, context, [signInPage(context), joinPage(context)], visitOf);
  app.register(async (signedIn) => {
    requireSession(signedIn, context);
    addPages(signedIn, context, [...shopPages, accountPage], signedInVisitOf);
    signedIn.register(
      async (inShop) => {
        inShop.addHook('preValidation', requireShop);
        await acceptFiles(inShop);
        addPages(inShop, context, SHOP_PAGES, shopVisitOf);
      },
      { prefix: '/:shop' },
    );
  });
}

/** A plug-in of its own, so that its cookies, parsers and headers never touch the API. */
export function addConsole(app: FastifyInstance, context: Context): void {
  app.get('/', (_request, reply) => reply.redirect(CONSOLE.home));
  app.register((pages) => addEverything(pages, context), { prefix: CONSOLE.home });
  app.register(async (answering) => {
    await addBasics(answering, context);
    addAnswerRoutes(answering, context);
  });
}
