import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import { messageOf, ShipwatchError } from '../domain/common/errors.js';
import { problemOf } from '../domain/common/problem.js';
import { portOf } from './embedded/ports.js';
import { type Lifetime, within } from './lifetime.js';

export interface Listener {
  server: Server;
  /** How this machine reaches it. */
  url: string;
  answerWith: (handler: RequestListener) => void;
  /** Lets requests under way finish, and takes no new ones. */
  drain: () => Promise<void>;
}

const DRAIN_MS = 25_000;

const starting: RequestListener = (_request, response) => {
  const problem = problemOf(
    new ShipwatchError('UNAVAILABLE', 'shipwatch is starting. Try again in a few seconds.'),
  );
  response
    .writeHead(problem.status, { 'content-type': 'application/problem+json' })
    .end(JSON.stringify(problem));
};

/** Takes the port before anything slow starts, so that a taken port fails at once and links know their address. */
export async function listen(host: string, port: number, lifetime: Lifetime): Promise<Listener> {
  let handler = starting;
  // An import may stream for longer than Node's default limit on a request.
  const server = createServer({ requestTimeout: 3_600_000, keepAliveTimeout: 65_000 }, (request, response) =>
    handler(request, response),
  );
  await once(server.listen(port, host), 'listening').catch((error: unknown) => {
    throw new ShipwatchError(
      'UNAVAILABLE',
      `Cannot listen on ${host}:${port} (${messageOf(error)}). Choose another --port.`,
    );
  });
  const drain = async (): Promise<void> => {
    const closer = setInterval(() => server.closeIdleConnections(), 50);
    await within(DRAIN_MS, new Promise((resolve) => server.close(resolve)));
    clearInterval(closer);
    server.closeAllConnections();
  };
  lifetime.onStop(drain);
  const reachable = ['0.0.0.0', '::'].includes(host) ? '127.0.0.1' : host;
  return {
    server,
    url: `http://${reachable.includes(':') ? `[${reachable}]` : reachable}:${portOf(server.address())}`,
    answerWith: (next) => {
      handler = next;
    },
    drain,
  };
}
