import { once } from 'node:events';
import { createServer, type IncomingMessage, request } from 'node:http';
import { portOf } from '../../runtime/embedded/ports.js';
import type { Lifetime } from '../../runtime/lifetime.js';

/** A proxy on loopback. `route` may change a request, and gives the server to send it to, or null to hang up. */
export async function startProxy(
  route: (incoming: IncomingMessage) => string | null,
  lifetime: Lifetime,
): Promise<string> {
  const proxy = createServer((incoming, outgoing) => {
    const target = route(incoming);
    if (!target) return void outgoing.destroy();
    const { method, headers, url: path } = incoming;
    const onward = request(target, { method, headers, path }, (answer) => {
      answer.pipe(outgoing.writeHead(answer.statusCode ?? 502, answer.headers));
    });
    incoming.pipe(onward.on('error', () => outgoing.destroy()));
  }).listen(0, '127.0.0.1');
  lifetime.onStop(() => proxy.close().closeAllConnections());
  await once(proxy, 'listening');
  return `http://127.0.0.1:${portOf(proxy.address())}`;
}
