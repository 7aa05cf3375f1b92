import { once } from 'node:events';
import { createServer } from 'node:http';
import { WebSocketServer } from 'ws';
import { Check } from '../../src/verify/settings.js';
import { Site } from '../../src/verify/site.js';

export const visitor = { key: 'visitor', session: null };

/** A server on loopback that records what reaches it. `answer` gives HTML, JSON, or nothing if it answers itself. Without `onSocket` it takes no WebSockets. */
export async function serve(answer, onSocket?) {
  const seen = { requests: [], tunnels: [], connections: 0 };
  const sockets = new WebSocketServer({ noServer: true });
  const server = createServer(async (request, response) => {
    seen.requests.push(`${request.method} ${request.url}`);
    const body = await answer(new URL(request.url, 'http://test'), request, response);
    if (body === undefined) return;
    const isPage = typeof body === 'string';
    if (!response.hasHeader('content-type')) {
      response.setHeader('content-type', isPage ? 'text/html; charset=utf-8' : 'application/json');
    }
    response.end(isPage ? body : JSON.stringify(body));
  });
  server.on('connection', () => seen.connections++);
  server.on('connect', (request, socket) => {
    seen.tunnels.push(request.url);
    socket.destroy();
  });
  server.on('upgrade', (request, socket, head) => {
    seen.requests.push(`UPGRADE ${request.url}`);
    if (onSocket) sockets.handleUpgrade(request, socket, head, onSocket);
    else socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  return {
    seen,
    port,
    origin: `http://127.0.0.1:${port}`,
    close: () => server.close().closeAllConnections(),
  };
}

export function signedInAs(name, key = name) {
  const cookie = { name: 'user', value: name, domain: '127.0.0.1', path: '/' };
  return { key, user_name: name, session: { cookies: [cookie], origins: [] } };
}

export function siteAt(server, settings = {}) {
  return Site.parse({ origin: server.origin, session: 'none', ...settings });
}

/** A check that is to pass ends as soon as it holds, so its time can be generous. */
export function checkOf(definition) {
  return Check.parse({ site: 'shop', ready: 'main', timeout: '20s', ...definition });
}
