import cookie from '@fastify/cookie';
import csrf from '@fastify/csrf-protection';
import formbody from '@fastify/formbody';
import helmet from '@fastify/helmet';
import type { FastifyInstance } from 'fastify';
import { CONSOLE } from '../contract/console.js';
import { ShipwatchError } from '../domain/common/errors.js';
import type { Context } from '../operations/context.js';
import { addAssets } from './assets.js';
import { cookieOptions, isHttps, sessionCodeOf } from './cookies.js';
import { showError } from './errors.js';
import { addLanguageSwitch } from './language.js';
import { addInbox } from './pages/inbox.js';
import { addInvestigation } from './pages/investigation.js';
import { addOrder } from './pages/order.js';
import { addOverdue } from './pages/overdue.js';
import { addShopPicker } from './pages/shops.js';
import { addSignIn } from './pages/sign-in.js';
import { addSweeps } from './pages/sweeps.js';
import { addTickets } from './pages/tickets.js';
import { addUpload } from './pages/upload.js';
import { requireSession, requireShop } from './visit.js';

const SHOP_PAGES = [addOverdue, addOrder, addInbox, addInvestigation, addSweeps, addTickets, addUpload];

async function addGuards(app: FastifyInstance, context: Context): Promise<void> {
  const self = ["'self'"];
  const none = ["'none'"];
  await app.register(helmet, {
    contentSecurityPolicy: {
      useDefaults: false,
      directives: {
        defaultSrc: none,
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
  await app.register(cookie);
  await app.register(formbody);
  // Tied to the session, since any other port of the same host can plant a cookie.
  await app.register(csrf, {
    cookieKey: 'shipwatch_csrf',
    cookieOpts: cookieOptions(context),
    getUserInfo: sessionCodeOf,
    csrfOpts: { hmacKey: context.secret },
  });
  app.addHook('onRequest', async (_request, reply) => void reply.header('cache-control', 'no-store'));
  app.addHook('preHandler', (request, reply, done) =>
    request.method === 'POST' && !request.is404 ? app.csrfProtection(request, reply, done) : done(),
  );
}

async function addPages(app: FastifyInstance, context: Context): Promise<void> {
  app.decorateRequest('call', null);
  app.decorateRequest('shop', null);
  await addGuards(app, context);
  app.setErrorHandler(showError);
  app.setNotFoundHandler(() => {
    throw new ShipwatchError('NOT_FOUND', 'There is no such page.');
  });
  addAssets(app);
  addLanguageSwitch(app, context);
  addSignIn(app, context);
  app.register(async (signedIn) => {
    signedIn.addHook('onRequest', requireSession(context));
    addShopPicker(signedIn);
    signedIn.register(
      async (inShop) => {
        inShop.addHook('onRequest', requireShop);
        for (const add of SHOP_PAGES) add(inShop);
      },
      { prefix: '/:shop' },
    );
  });
}

/** A plug-in of its own, so that its cookies, parsers and headers never touch the API. */
export function addConsole(app: FastifyInstance, context: Context): void {
  app.get('/', (_request, reply) => reply.redirect(CONSOLE.home));
  app.register((pages) => addPages(pages, context), { prefix: CONSOLE.home });
}
