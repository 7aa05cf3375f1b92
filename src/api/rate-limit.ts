import rateLimit from '@fastify/rate-limit';
import type { FastifyInstance } from 'fastify';
import { ShipwatchError } from '../domain/common/errors.js';
import { bearerToken } from './request-input.js';

const PROBES = ['/healthz', '/readyz'];

/** Counts by token, or else by address, in this process. Await it before adding routes. */
export async function addRateLimit(app: FastifyInstance, perMinute: number): Promise<void> {
  await app.register(rateLimit, {
    max: perMinute,
    timeWindow: 60_000,
    allowList: ({ url }) => PROBES.includes(url),
    keyGenerator: (request) => bearerToken(request) ?? request.ip,
    errorResponseBuilder: (_request, { after }) =>
      new ShipwatchError(
        'RATE_LIMITED',
        `More than ${perMinute} requests in a minute. Nothing was done. Try again in ${after}.`,
      ),
  });
}
