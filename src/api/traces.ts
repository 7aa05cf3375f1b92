import type { FastifyInstance } from 'fastify';
import { traced } from '../tracing/spans.js';

const UNTRACED = /^\/(healthz|readyz|metrics|docs)/;

/** A span for each route that is added from now on. It names the route's pattern, and never the address or the query. */
export function addTraces(app: FastifyInstance): void {
  app.addHook('onRoute', (route) => {
    const { url, handler } = route;
    if (UNTRACED.test(url)) return;
    route.handler = function (request, reply) {
      const { method, id, headers } = request;
      const attributes = { 'http.request.method': method, 'http.route': url, 'shipwatch.request_id': id };
      return traced(
        `${method} ${url}`,
        { kind: 'server', attributes, traceparent: headers.traceparent },
        async (span) => {
          const output = await handler.call(this, request, reply);
          span.setAttribute('http.response.status_code', reply.statusCode);
          return output;
        },
      );
    };
  });
}
