import { STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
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

/** For what Node refuses before there is a request. */
export function refuseConnection({ code }: { code: string }, socket: Socket): void {
  if (code === 'ECONNRESET' || !socket.writable) return void socket.destroy();
  const error =
    code === 'HPE_HEADER_OVERFLOW'
      ? new ShipwatchError(
          'TOO_LARGE',
          'The address and the headers are too long. Send fewer or shorter fields.',
        )
      : new ShipwatchError(
          'VALIDATION_FAILED',
          'The request was not well-formed HTTP, or came too slowly. Send it again.',
        );
  const body = JSON.stringify(problemOf(error));
  const head = [
    `HTTP/1.1 ${error.status} ${STATUS_CODES[error.status]}`,
    'content-type: application/problem+json',
    `content-length: ${Buffer.byteLength(body)}`,
    'connection: close',
  ];
  socket.end(`${head.join('\r\n')}\r\n\r\n${body}`, () => socket.destroy());
}
