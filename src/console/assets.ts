import { readFile } from 'node:fs/promises';
import type { FastifyInstance } from 'fastify';

export const SCRIPTS = ['console.js', 'drafts.js', 'ticks.js'];

const ASSETS = {
  'console.css': 'text/css; charset=utf-8',
  ...Object.fromEntries(SCRIPTS.map((name) => [name, 'text/javascript; charset=utf-8'])),
  'icon.svg': 'image/svg+xml',
};

export function addAssets(app: FastifyInstance): void {
  for (const [name, type] of Object.entries(ASSETS)) {
    app.get(`/${name}`, { logLevel: 'warn' }, async (_request, reply) => {
      const bytes = await readFile(new URL(`assets/${name}`, import.meta.url));
      return reply.type(type).header('cache-control', 'max-age=300').send(bytes);
    });
  }
}
