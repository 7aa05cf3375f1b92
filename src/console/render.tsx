import type { FastifyReply } from 'fastify';
import type { VNode } from 'preact';
import { renderToString } from 'preact-render-to-string';
import type { Download } from '../contract/endpoint.js';
import { VisitContext } from './parts/context.js';
import type { Visit } from './visit.js';

/** Preact escapes every text and attribute, and no view sets raw HTML. */
export function show(reply: FastifyReply, visit: Visit, page: VNode): FastifyReply {
  const html = renderToString(<VisitContext.Provider value={visit}>{page}</VisitContext.Provider>);
  return reply.type('text/html; charset=utf-8').send(`<!doctype html>${html}`);
}

export function sendFile(reply: FastifyReply, { name, type, bytes }: Download): FastifyReply {
  if (!type.startsWith('image/')) reply.header('content-disposition', `attachment; filename="${name}"`);
  return reply.type(type).send(bytes);
}
