import { z } from 'zod';
import type { SecretReader } from '../../../domain/common/connection.js';
import { ShipwatchError } from '../../../domain/common/errors.js';
import { expectShape, patiently, refused, send } from '../http.js';
import type { WooCommerceSettings } from '../settings.js';

export const PAGE_SIZE = 100;

const Failure = z.object({ code: z.string().regex(/^\w{1,80}$/) });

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

export function wooCommerceClient(settings: WooCommerceSettings, secret: SecretReader): Client {
  const base = new URL(`${settings.url.replace(/\/+$/, '')}/wp-json/wc/v3/`);

  async function get(
    path: string,
    query: Query,
    shape: z.ZodObject,
    signal?: AbortSignal,
  ): Promise<{ body: unknown; headers: Headers } | null> {
    const url = new URL(path, base);
    url.search = new URLSearchParams({ ...query, _fields: Object.keys(shape.shape).join(',') }).toString();
    const authorization = `Basic ${Buffer.from(`${secret(settings.key_env)}:${secret(settings.secret_env)}`).toString('base64')}`;
    const headers = { authorization, 'cache-control': 'no-cache' };
    const reply = await patiently(() => send({ url, headers, signal }), signal);
    if (reply.status === 200) return reply;
    const code = Failure.safeParse(reply.body).data?.code;
    // Any other 404 is a missing route, which says nothing about the order.
    if (reply.status === 404 && code === 'woocommerce_rest_shop_order_invalid_id') return null;
    if (reply.status === 401 || (reply.status === 403 && code)) {
      throw new ShipwatchError(
        'BAD_CREDENTIALS',
        `${url.host} refused the key. Check ${settings.key_env} and ${settings.secret_env}, that the key may read, and that the web server passes on the Authorization header.`,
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
      return { rows: expectShape(z.array(shape), reply?.body, base), total: total ? Number(total) : null };
    },
    async order(id, shape, signal) {
      const reply = await get(`orders/${id}`, {}, shape, signal);
      return reply && expectShape(shape, reply.body, base);
    },
  };
}
