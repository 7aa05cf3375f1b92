import type { RequestInit } from 'undici';
import { allowedOrigins, allowedSockets } from '../addresses.js';
import type { Site } from '../site.js';

/** The system's proxy for a URL. Empty means that it is reached directly. */
export type ProxyFor = (url: string) => string;

/** The only ways out of one browser context. */
export interface Exits {
  /** For Playwright. Whatever does not bypass this proxy ends there, unless it is relayed to the system's. */
  proxy: { server: string; bypass: string };
  close(): Promise<void>;
}

/** With its port, since a bypass rule without one would match every port of its host. */
function hostAndPort({ hostname, port, protocol }: URL): string {
  return `${hostname}:${port || (protocol === 'https:' || protocol === 'wss:' ? 443 : 80)}`;
}

export async function openExits(site: Site, deadEnd: string, proxyFor: ProxyFor): Promise<Exits> {
  const direct = ['<-loopback>'];
  const relayed = new Map<string, string>();
  for (const url of [...allowedOrigins(site), ...allowedSockets(site)].map((address) => new URL(address))) {
    const upstream = proxyFor(url.origin.replace(/^ws/, 'http'));
    if (upstream)
      relayed.set(`${url.protocol === 'http:' ? 'request' : 'tunnel'} ${hostAndPort(url)}`, upstream);
    else direct.push(`${url.protocol}//${hostAndPort(url)}`);
  }
  const bypass = direct.join(',');
  if (relayed.size === 0) return { proxy: { server: deadEnd, bypass }, close: async () => {} };

  const { RequestError, Server } = await import('proxy-chain');
  const relay = new Server({
    host: '127.0.0.1',
    port: 0,
    prepareRequestFunction({ hostname, port, isHttp }) {
      const upstreamProxyUrl = relayed.get(`${isHttp ? 'request' : 'tunnel'} ${hostname}:${port}`);
      if (!upstreamProxyUrl) throw new RequestError("Not one of the site's origins", 502);
      return { upstreamProxyUrl };
    },
  });
  await relay.listen();
  return { proxy: { server: `http://127.0.0.1:${relay.port}`, bypass }, close: () => relay.close(true) };
}

/** Node's own fetch knows nothing of proxies. */
export async function fetchThrough(
  proxy: string | undefined,
  url: string,
  init: Pick<RequestInit, 'redirect'> & { headers: [string, string][]; signal: AbortSignal },
) {
  if (!proxy) return fetch(url, init);
  const undici = await import('undici');
  const dispatcher = new undici.ProxyAgent({ uri: proxy, proxyTunnel: url.startsWith('https:') });
  // Closing waits for the reply's body, which the caller reads.
  return undici.fetch(url, { ...init, dispatcher }).finally(() => void dispatcher.close());
}
