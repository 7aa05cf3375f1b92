// Dials for a connection that was typed in. A name is looked up once, and only an address that passed is dialled.
import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { connect, Socket } from 'node:net';
import { networkInterfaces } from 'node:os';
import type { Agent, buildConnector } from 'undici';
import type { Fence } from '../domain/common/connection.js';
import { ReasonError } from '../domain/common/reasons.js';
import { mayDial } from './own-network.js';
import { systemProxyFor } from './system-proxy.js';

const CONNECT_TIMEOUT_MS = 10_000;

async function addressesOf(host: string, { allowed }: Fence): Promise<[LookupAddress, ...LookupAddress[]]> {
  const own = Object.values(networkInterfaces()).flatMap((each = []) =>
    each.flatMap(({ cidr }) => cidr ?? []),
  );
  const found = await lookup(host.replace(/^\[|\]$/g, ''), { all: true });
  const [first, ...others] = found.filter(({ address }) => mayDial(address, { allowed, own }));
  if (!first) throw new ReasonError('BAD_SETTINGS', { code: 'own_network', host });
  return [first, ...others];
}

export async function dialWithin(fence: Fence, host: string, port: number): Promise<Socket> {
  const addresses = await addressesOf(host, fence);
  // The name is a placeholder, so that Node asks `lookup` and tries each of the addresses in turn.
  const socket = connect({
    host: 'judged.invalid',
    port,
    autoSelectFamily: true,
    lookup: (_name, _options, give) => setImmediate(give, null, addresses),
  });
  const timer = setTimeout(
    () => socket.destroy(Object.assign(new Error('No connection'), { code: 'UND_ERR_CONNECT_TIMEOUT' })),
    CONNECT_TIMEOUT_MS,
  );
  await once(socket, 'connect').finally(() => clearTimeout(timer));
  return socket;
}

/** The proxy is given the address that was judged. Given the name, it would look that up for itself. */
async function tunnelWithin(fence: Fence, proxy: URL, host: string, port: number): Promise<Socket> {
  const [{ address, family }] = await addressesOf(host, fence);
  const path = `${family === 6 ? `[${address}]` : address}:${port}`;
  const login = Buffer.from(decodeURIComponent(`${proxy.username}:${proxy.password}`)).toString('base64');
  const headers = { host: path, ...(proxy.username && { 'proxy-authorization': `Basic ${login}` }) };
  const client = new (await import('undici')).Client(proxy.origin);
  const { statusCode, socket } = await client
    .connect({ path, headers, signal: AbortSignal.timeout(CONNECT_TIMEOUT_MS) })
    .finally(() => void client.close());
  if (statusCode === 200 && socket instanceof Socket) return socket;
  socket.destroy();
  throw new ReasonError('UNAVAILABLE', { code: 'unreachable', host, why: 'PROXY_REFUSED' });
}

async function newAgent(fence: Fence): Promise<Agent> {
  const undici = await import('undici');
  const secure = undici.buildConnector({});
  function open({ protocol, hostname, host, port }: buildConnector.Options): Promise<Socket> {
    const proxy = systemProxyFor(`${protocol}//${host}`);
    const number = Number(port) || (protocol === 'https:' ? 443 : 80);
    return proxy
      ? tunnelWithin(fence, new URL(proxy), hostname, number)
      : dialWithin(fence, hostname, number);
  }
  return new undici.Agent({
    connect(options, done) {
      open(options).then(
        (httpSocket) =>
          options.protocol === 'https:' ? secure({ ...options, httpSocket }, done) : done(null, httpSocket),
        (error: NodeJS.ErrnoException) =>
          // Whatever went wrong here, no request has been written.
          done(
            error instanceof ReasonError
              ? error
              : new ReasonError('UNAVAILABLE', {
                  code: 'unreachable',
                  host: options.host ?? '',
                  why: error.code ?? '',
                }),
            null,
          ),
      );
    },
  });
}

const agents = new WeakMap<Fence, Promise<Agent>>();

/** It has sockets of its own, so that it never takes over one that the operator's connections have opened. */
export async function fetchWithin(
  fence: Fence,
  url: URL,
  init: Pick<RequestInit, 'method' | 'redirect' | 'signal'> & {
    headers: Record<string, string>;
    body?: string | URLSearchParams;
  },
): Promise<Pick<Response, 'status' | 'headers' | 'text'>> {
  const agent = agents.get(fence) ?? newAgent(fence);
  agents.set(fence, agent);
  return (await import('undici')).fetch(url, { ...init, dispatcher: await agent });
}
