import { getProxyForUrl } from 'proxy-from-env';
import type { Agent } from 'undici';

const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

/** By HTTPS_PROXY, HTTP_PROXY and NO_PROXY. A proxy's loopback is not this machine's, so that is never sent to one. */
export function systemProxyFor(url: string): string {
  return LOOPBACK.test(new URL(url).hostname) ? '' : getProxyForUrl(url);
}

/** Sends each request through the proxy for its address, if there is one. */
export async function proxyingAgent(options: Agent.Options = {}): Promise<Agent> {
  const { Agent, Pool, ProxyAgent } = await import('undici');
  return new Agent({
    factory(origin) {
      const uri = systemProxyFor(String(origin));
      if (!uri) return new Pool(origin, options);
      return new ProxyAgent({ ...options, uri, proxyTunnel: String(origin).startsWith('https:') });
    },
  });
}

/** Node's own `fetch` knows nothing of proxies. The library is slow to load, so it is loaded only where one is set. */
export async function fetchThroughProxies(): Promise<void> {
  if (Object.keys(process.env).some((name) => /(https?|all)_proxy$/i.test(name)))
    (await import('undici')).setGlobalDispatcher(await proxyingAgent());
}

/** Temporal's worker never uses a proxy. Its client would, even for loopback, unless it is given this. */
export const DIRECT_GRPC = { 'grpc.enable_http_proxy': 0 };
