import { randomUUID } from 'node:crypto';
import type { Server } from 'node:http';
import Fastify, { type FastifyInstance } from 'fastify';
import { ShipwatchError } from '../domain/common/errors.js';
import type { Context } from '../operations/context.js';
import { readiness } from '../operations/health.js';
import { addMetrics } from './metrics.js';
import { addDocs } from './openapi.js';
import { refuseConnection, sendProblem } from './problems.js';
import { addRateLimit } from './rate-limit.js';
import { addRoutes } from './routes.js';
import { addTraces } from './traces.js';

const MAX_JSON_BYTES = 4 * 2 ** 20;

function addProbes(app: FastifyInstance, context: Context): void {
  app.get('/healthz', { logLevel: 'warn' }, async () => ({ ok: true }));
  app.get('/readyz', { logLevel: 'silent' }, async () => {
    const parts = await readiness(context);
    const down = Object.entries(parts).flatMap(([part, answers]) => (answers ? [] : [part]));
    if (down.length === 0) return { ready: true, ...parts };
    throw new ShipwatchError('UNAVAILABLE', `No answer from: ${down.join(', ')}. Run \`shipwatch doctor\`.`, {
      ready: false,
      ...parts,
    });
  });
}

/** The API, on a server that is already listening. */
export async function createApp(context: Context, server: Server, version: string): Promise<FastifyInstance> {
  const app = Fastify({
    loggerInstance: context.log,
    genReqId: () => randomUUID(),
    trustProxy: context.settings.trusted_proxies,
    bodyLimit: MAX_JSON_BYTES,
    routerOptions: { maxParamLength: 2000 },
    frameworkErrors: sendProblem,
    clientErrorHandler: refuseConnection,
    serverFactory: () => server,
  });
  app.addHook('onRequest', async (request, reply) => {
    reply.headers({ 'x-request-id': request.id, 'x-content-type-options': 'nosniff' });
  });
  app.setErrorHandler(sendProblem);
  app.setNotFoundHandler(() => {
    throw new ShipwatchError('NOT_FOUND', 'There is no such route. /docs lists them.');
  });
  addTraces(app);
  await addRateLimit(app, context);
  addMetrics(app, context);
  addProbes(app, context);
  addDocs(app, version);
  addRoutes(app, context);
  return app;
}
