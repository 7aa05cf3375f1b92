import rateLimit from '@fastify/rate-limit';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { ShipwatchError } from '../domain/common/errors.js';
import type { Caller } from '../domain/shops/access.js';
import { authenticate } from '../operations/access.js';
import type { Context } from '../operations/context.js';
import { bearerToken } from './request-input.js';

const PROBES = ['/healthz', '/readyz'];

const callers = new WeakMap<FastifyRequest, Promise<Caller>>();

/** The holder of a request's bearer token, looked up once. */
export function callerOf(context: Context, request: FastifyRequest): Promise<Caller> {
  const caller = callers.get(request) ?? authenticate(context, bearerToken(request));
  callers.set(request, caller);
  return caller;
}

/** Counts by token if the token is a live one, and otherwise by address, in this process. */
export async function addRateLimit(app: FastifyInstance, context: Context): Promise<void> {
  const perMinute = context.settings.limits.requests_per_minute;
  await app.register(rateLimit, {
    global: false,
    max: perMinute,
    timeWindow: 60_000,
    allowList: ({ url }) => PROBES.includes(url),
    keyGenerator: (request) =>
      callerOf(context, request).then(
        ({ member_id }) => member_id,
        () => request.ip,
      ),
    errorResponseBuilder: (_request, { after }) =>
      new ShipwatchError(
        'RATE_LIMITED',
        `More than ${perMinute} requests in a minute. Nothing was done. Try again in ${after}.`,
      ),
  });
  // Ahead of every route's own hooks, so that a request is counted before it is turned away.
  app.addHook('onRequest', app.rateLimit());
}
