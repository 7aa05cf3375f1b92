import type { FastifyRequest } from 'fastify';
import { CONSOLE } from '../contract/console.js';

type Query = Record<string, string | number | null | undefined>;

export function withQuery(path: string, query: Query): string {
  const pairs = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs)}` : path;
}

export interface ShopPaths {
  page: (name: string, query?: Query) => string;
  order: (orderId: string) => string;
  investigation: (workflowId: string) => string;
  sweep: (sweepId: string) => string;
}

export function pathsOf(shop: string): ShopPaths {
  const page: ShopPaths['page'] = (name, query = {}) => withQuery(`${CONSOLE.home}/${shop}/${name}`, query);
  return {
    page,
    // In the query, because a browser would fold an id such as `..` out of a path.
    order: (id) => page('order', { id }),
    investigation: (id) => CONSOLE.investigation(shop, id),
    sweep: (id) => CONSOLE.sweep(shop, id),
  };
}

/** The console page that an address names, or else the first page. It never leads to another site. */
export function localPath(address: string | undefined): string {
  const base = 'http://console.invalid';
  if (!address || !URL.canParse(address, base)) return CONSOLE.home;
  const { pathname, search } = new URL(address, base);
  return pathname.startsWith(`${CONSOLE.home}/`) ? pathname + search : CONSOLE.home;
}

/** The page to come back to: this one, or the one whose form was sent. */
export function returnPath({ method, url, headers }: FastifyRequest): string {
  return localPath(method === 'POST' ? headers.referer : url);
}
