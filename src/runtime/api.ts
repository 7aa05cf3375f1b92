import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { createApp } from '../api/app.js';
import { callerOf } from '../api/rate-limit.js';
import { bearerToken } from '../api/request-input.js';
import { createClient } from '../client/client.js';
import { addConsole } from '../console/index.js';
import { ShipwatchError } from '../domain/common/errors.js';
import { parseInput } from '../domain/common/text.js';
import { parseToolGroups } from '../mcp/tools.js';
import type { Context } from '../operations/context.js';
import { removeAbandonedUploads } from '../sources/files/spool.js';
import { recordApiUrl } from '../store/installation.js';
import type { Listener } from './listener.js';
import { VERSION } from './package.js';

const McpQuery = z.object({ tools: z.string().optional() });

/** MCP over HTTP is a client of the API like any other, with the caller's own token. */
function addMcp(app: FastifyInstance, context: Context, ownUrl: string): void {
  const origins = [ownUrl, ownUrl.replace('127.0.0.1', 'localhost'), new URL(context.publicUrl).origin];
  app.all('/mcp', {
    async onRequest(request) {
      if (request.headers.origin && !origins.includes(request.headers.origin)) {
        throw new ShipwatchError(
          'FORBIDDEN',
          'Pages of other origins may not call this server. If it is ours, set public_url.',
        );
      }
      await callerOf(context, request);
    },
    async handler(request, reply) {
      if (request.method !== 'POST') return reply.code(405).header('allow', 'POST').send();
      const { answerOverHttp } = await import('../mcp/http.js');
      const client = createClient(() => ({ url: ownUrl, token: bearerToken(request) ?? '' }));
      const groups = parseToolGroups(parseInput(McpQuery, request.query).tools);
      reply.hijack();
      return answerOverHttp(client, VERSION, groups, {
        request: request.raw,
        response: reply.raw,
        body: request.body,
      });
    },
  });
}

export async function startApi(context: Context, listener: Listener): Promise<void> {
  await removeAbandonedUploads();
  const app = await createApp(context, listener.server, VERSION);
  addMcp(app, context, listener.url);
  addConsole(app, context);
  await app.ready();
  listener.answerWith(app.routing);
  await recordApiUrl(context.db, listener.url);
}
