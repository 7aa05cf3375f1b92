import type { Agent } from 'undici';
import { systemProxyFor } from '../http/system-proxy.js';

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
