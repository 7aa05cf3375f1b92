import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { ShipwatchError } from '../domain/common/errors.js';
import { problemOf } from '../domain/common/problem.js';
import { explain } from '../operations/index.js';

const RefusedByFastify = z.object({
  code: z.string().startsWith('FST_'),
  statusCode: z.int().min(400).max(499),
  message: z.string(),
});

function errorOf(error: unknown): ShipwatchError {
  const { data: refusal } = RefusedByFastify.safeParse(error);
  if (!refusal) return explain(error);
  if (refusal.statusCode === 413)
    return new ShipwatchError('TOO_LARGE', `${refusal.message}. Send less at a time.`);
  return new ShipwatchError(
    'VALIDATION_FAILED',
    `${refusal.message}. Send a well-formed URL, and JSON as application/json.`,
  );
}

export function sendProblem(thrown: unknown, request: FastifyRequest, reply: FastifyReply): void {
  const error = errorOf(thrown);
  if (error.status >= 500)
    request.log.error({ err: error.cause ?? error, code: error.code }, 'A request failed');
  if (error.code === 'UNAUTHENTICATED') reply.header('www-authenticate', 'Bearer');
  reply.code(error.status).type('application/problem+json').send(problemOf(error));
}
