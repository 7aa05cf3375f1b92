import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { listen } from './listen.js';

/** Milliseconds, or a promise that the test settles. */
type Wait = number | Promise<unknown>;

export type Fault =
  /** The desk does the work, and the connection is cut. */
  | { kind: 'drop_reply' }
  /** The desk does the work, and its reply waits. */
  | { kind: 'delay_reply'; until: Wait }
  /** The request waits, and reaches the desk even if its sender has gone. */
  | { kind: 'hold_request'; until: Wait }
  /** The desk hears nothing. */
  | { kind: 'answer'; status: number; retry_after?: string; body?: string };

export interface Seen {
  method: string;
  path: string;
  body: string;
}

export const isCreate = ({ method, path }: Seen) => method === 'POST' && !path.startsWith('/oauth');
export const isRead = ({ method }: Seen) => method === 'GET';

const waitFor = (until: Wait) => (typeof until === 'number' ? sleep(until, null, { ref: false }) : until);

/** Stands in front of any desk, and passes on whatever it has no fault for. */
export async function startFaultProxy(upstream: string) {
  let queue: { fault: Fault; match: (seen: Seen) => boolean }[] = [];
  const hooks = new Set<(seen: Seen) => unknown>();
  const requests: Seen[] = [];

  const server = await listen(async (request, body, response) => {
    const { method, url: path, headers } = request;
    const seen = { method, path, body: body.toString() };
    requests.push(seen);
    const next = queue.find(({ match }) => match(seen));
    queue = queue.filter((entry) => entry !== next);
    const fault = next?.fault;

    if (fault?.kind === 'answer') {
      const wait = fault.retry_after ? { 'retry-after': fault.retry_after } : {};
      return response.writeHead(fault.status, wait).end(fault.body);
    }
    if (fault?.kind === 'hold_request') await waitFor(fault.until);
    const [reply] = await once(
      httpRequest(upstream, { method, path, headers, agent: false }).end(body),
      'response',
    );
    const replyBody = await buffer(reply);
    if (isCreate(seen) && reply.statusCode < 300) await Promise.all([...hooks].map((hook) => hook(seen)));
    if (fault?.kind === 'drop_reply') return response.destroy();
    if (fault?.kind === 'delay_reply') await waitFor(fault.until);
    response.writeHead(reply.statusCode, reply.headers).end(replyBody);
  });

  return {
    ...server,
    requests,
    /** For the next requests that match: unless told, one that makes a ticket. */
    inject(fault: Fault, { times = 1, match = isCreate } = {}) {
      queue.push(...Array.from({ length: times }, () => ({ fault, match })));
    },
    /** Called when the desk has accepted a ticket. Its reply waits for the hook. Gives a function that unhooks. */
    onMade(hook: (seen: Seen) => unknown) {
      hooks.add(hook);
      return () => hooks.delete(hook);
    },
    reset() {
      queue = [];
      hooks.clear();
      requests.length = 0;
    },
  };
}
