import type { FastifyInstance } from 'fastify';
import { collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { Context } from '../operations/context.js';
import { readiness, vitalSigns } from '../operations/health.js';
import { callerOf } from './rate-limit.js';

/** Prometheus metrics at /metrics. They name every shop, so they need an admin token that spans shops. */
export function addMetrics(app: FastifyInstance, context: Context): void {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });
  const gauge = (name: string, help: string, labelNames: string[]): Gauge =>
    new Gauge({ name: `shipwatch_${name}`, help, labelNames, registers });
  const open = gauge('open_investigations', 'Investigations that are not closed.', ['shop', 'status']);
  const inDoubt = gauge('tickets_in_doubt', 'Tickets that a desk may or may not have.', ['shop']);
  const stale = gauge('data_stale', '1 if the order data is too old, or the last sync failed.', ['shop']);
  const up = gauge('part_up', '1 if the part answers.', ['part']);
  const requests = new Histogram({
    name: 'shipwatch_http_request_seconds',
    help: 'Time to answer a request.',
    labelNames: ['method', 'route', 'status'],
    buckets: [0.01, 0.05, 0.25, 1, 5, 25],
    registers,
  });

  app.addHook('onResponse', async ({ method, routeOptions }, { statusCode, elapsedTime }) => {
    requests.observe({ method, route: routeOptions.url ?? 'none', status: statusCode }, elapsedTime / 1000);
  });
  app.get('/metrics', { logLevel: 'warn' }, async (request, reply) => {
    const signs = await vitalSigns(context, await callerOf(context, request));
    for (const each of [open, inDoubt, stale]) each.reset();
    for (const { shop_id, status, count } of signs.open) open.set({ shop: shop_id, status }, count);
    for (const { shop_id, count } of signs.inDoubt) inDoubt.set({ shop: shop_id }, count);
    for (const { shop_id, isStale } of signs.data) stale.set({ shop: shop_id }, Number(isStale));
    for (const [part, answers] of Object.entries(await readiness(context))) up.set({ part }, Number(answers));
    return reply
      .type(registry.contentType)
      .send(`${await registry.metrics()}${(await context.sdkMetrics?.()) ?? ''}`);
  });
}
