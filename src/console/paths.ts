import type { FastifyRequest } from 'fastify';
import { CONSOLE } from '../contract/console.js';

type Query = Record<string, string | number | null | undefined>;

const BASE = 'http://console.invalid';

/** An address with these fields set in its query. A field with no value is taken out. */
export function withQuery(address: string, query: Query): string {
  const { pathname, searchParams } = new URL(address, BASE);
  for (const [name, value] of Object.entries(query)) {
    if (value) searchParams.set(name, String(value));
    else searchParams.delete(name);
  }
  return searchParams.size > 0 ? `${pathname}?${searchParams}` : pathname;
}

export interface ShopPaths {
  page: (name: string, query?: Query) => string;
  order: (orderId: string) => string;
  ticket: (orderId: string) => string;
  investigation: (workflowId: string) => string;
  chase: (workflowId: string) => string;
  fulfiller: (name: string) => string;
  sweep: (sweepId: string) => string;
}

export function pathsOf(shop: string): ShopPaths {
  const page: ShopPaths['page'] = (name, query = {}) => withQuery(`${CONSOLE.home}/${shop}/${name}`, query);
  return {
    page,
    // In the query, because a browser would fold an id such as `..` out of a path.
    order: (id) => page('order', { id }),
    ticket: (id) => page('ticket', { id }),
    investigation: (id) => CONSOLE.investigation(shop, id),
    chase: (id) => CONSOLE.chase(shop, id),
    fulfiller: (name) => page('fulfiller', { name }),
    sweep: (id) => CONSOLE.sweep(shop, id),
  };
}

/** The console page that an address names, or else the first page. It never leads to another site. */
export function localPath(address: string | undefined): string {
  if (!address || !URL.canParse(address, BASE)) return CONSOLE.home;
  const { pathname, search } = new URL(address, BASE);
  return pathname.startsWith(`${CONSOLE.home}/`) ? pathname + search : CONSOLE.home;
}

/** The page to come back to. A form is sent to its own page, so this holds for forms too. */
export function returnPath({ url }: FastifyRequest): string {
  return withQuery(localPath(url), { do: null, done: null, sent: null });
}
