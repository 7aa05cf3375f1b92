import { z } from 'zod';
import type { ServiceAccess } from '../../../domain/common/connection.js';
import { ShipwatchError } from '../../../domain/common/errors.js';
import { expectShape, patiently, refused, send } from '../http.js';
import type { WooCommerceSettings } from '../settings.js';
import { signedUrl } from './oauth.js';
import { FULFILLMENT_KEY } from './order.js';

export const PAGE_SIZE = 100;

const Failure = z.object({ code: z.string().regex(/^\w{1,80}$/) });

/** A Basic key, or a signature of the address with that scheme. */
type Way = 'basic' | 'http' | 'https';

type Query = Record<string, string>;

/** Each call asks only for the fields of its shape, so customers' names and addresses are never sent. */
export interface Client {
  list<T extends z.ZodObject>(
    path: string,
    query: Query,
    shape: T,
    signal?: AbortSignal,
  ): Promise<{ rows: z.output<T>[]; total: number | null }>;
  /** Null when the shop says that no order has this id. */
  order<T extends z.ZodObject>(id: string, shape: T, signal?: AbortSignal): Promise<z.output<T> | null>;
}

const onlyFieldsOf = ({ shape }: z.ZodObject): Query => ({
  _fields: Object.keys(shape).join(','),
  ...('meta_data' in shape ? { include_meta: FULFILLMENT_KEY } : {}),
});

export function wooCommerceClient(settings: WooCommerceSettings, { secret, fence }: ServiceAccess): Client {
  const base = new URL(`${settings.url.replace(/\/+$/, '')}/wp-json/wc/v3/`);
  let knownWay: Way | undefined;

  function sendBy(way: Way, url: URL, signal?: AbortSignal): ReturnType<typeof send> {
    const [key, password] = [secret(settings.key_env), secret(settings.secret_env)];
    const headers = { 'cache-control': 'no-cache' };
    if (way !== 'basic') return send({ fence, url: signedUrl(url, key, password, way), headers, signal });
    const authorization = `Basic ${Buffer.from(`${key}:${password}`).toString('base64')}`;
    return send({ fence, url, headers: { ...headers, authorization }, signal });
  }

  /**
   * WooCommerce answers as if no key had been sent where it sees no TLS, or its server drops the Authorization header.
   * In the first case a signature must be of an http address, and in the second of an https one.
   */
  async function withKey(url: URL, signal?: AbortSignal): ReturnType<typeof send> {
    let way = knownWay ?? 'basic';
    let reply = await sendBy(way, url, signal);
    if (way === 'basic' && Failure.safeParse(reply.body).data?.code === 'woocommerce_rest_cannot_view') {
      for (way of ['http', 'https'] as const) {
        reply = await sendBy(way, url, signal);
        if (reply.status !== 401) break;
      }
    }
    knownWay = reply.status === 200 ? way : reply.status === 401 ? undefined : knownWay;
    return reply;
  }

  async function get(
    path: string,
    query: Query,
    shape: z.ZodObject,
    signal?: AbortSignal,
  ): Promise<{ body: unknown; headers: Headers } | null> {
    const url = new URL(path, base);
    url.search = new URLSearchParams({ ...query, ...onlyFieldsOf(shape) }).toString();
    const reply = await patiently(() => withKey(url, signal), signal);
    if (reply.status === 200) return reply;
    const code = Failure.safeParse(reply.body).data?.code;
    // Any other 404 is a missing route, which says nothing about the order.
    if (reply.status === 404 && code === 'woocommerce_rest_shop_order_invalid_id') return null;
    if (reply.status === 400 && code === 'rest_invalid_param' && query.status) return null;
    if (reply.status === 401 || (reply.status === 403 && code)) {
      throw new ShipwatchError(
        'BAD_CREDENTIALS',
        `${url.host} refused the key. Check ${settings.key_env} and ${settings.secret_env}, and that the key may read. If they are right, check that the shop's server passes on the Authorization header, and that both clocks are right.`,
      );
    }
    throw refused(
      `${url.host} answered HTTP ${reply.status}${code ? ` (${code})` : ''} for ${path}. Check the source's url and statuses, that permalinks are not Plain, and any firewall.`,
    );
  }

  return {
    async list(path, query, shape, signal) {
      const reply = await get(path, { per_page: String(PAGE_SIZE), ...query }, shape, signal);
      const total = reply?.headers.get('x-wp-total');
      // A shop refuses a status that it has not registered, and so has no order in it.
      const isUnregistered = !reply && query.status !== undefined && query.status !== 'any';
      return {
        rows: isUnregistered ? [] : expectShape(z.array(shape), reply?.body, base),
        total: total ? Number(total) : null,
      };
    },
    async order(id, shape, signal) {
      const reply = await get(`orders/${id}`, {}, shape, signal);
      return reply && expectShape(shape, reply.body, base);
    },
  };
}
