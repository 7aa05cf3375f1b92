import { z } from 'zod';
import type { ServiceAccess } from '../../../domain/common/connection.js';
import { ShipwatchError } from '../../../domain/common/errors.js';
import type { Reply } from '../../../http/request.js';
import { expectShape, patiently, rateLimited, refused, send } from '../http.js';
import type { ShopifySettings } from '../settings.js';
import { API_VERSION, QUERIES } from './queries.js';

const Grant = z.object({ access_token: z.string() });

const Cost = z.object({
  requestedQueryCost: z.number(),
  throttleStatus: z.object({ currentlyAvailable: z.number(), restoreRate: z.number().positive() }),
});

const Envelope = z.object({
  data: z.unknown().optional(),
  errors: z
    .array(
      z.object({
        message: z.string(),
        path: z.array(z.unknown()).optional(),
        extensions: z.object({ code: z.string().optional() }).optional(),
      }),
    )
    .optional(),
  extensions: z.object({ cost: Cost.optional().catch(undefined) }).optional(),
});

export type Ask = <T>(
  name: keyof typeof QUERIES,
  variables: Record<string, string | null>,
  shape: z.ZodType<T>,
  signal?: AbortSignal,
) => Promise<T>;

export function shopifyClient(settings: ShopifySettings, { secret, fence }: ServiceAccess): Ask {
  const url = new URL(`/admin/api/${API_VERSION}/graphql.json`, settings.url);
  const { token_env, client_id_env = '', client_secret_env = '' } = settings;
  let granted: string | undefined;

  function badCredentials(): ShipwatchError {
    const names = token_env ?? `${client_id_env} and ${client_secret_env}`;
    return new ShipwatchError(
      'BAD_CREDENTIALS',
      `${url.host} refused the credentials. Check ${names}, and that the app is installed on this store.`,
    );
  }

  function checkStatus({ status }: Reply): void {
    if (status === 401) throw badCredentials();
    if (status === 200) return;
    if (status === 403)
      throw refused(
        `${url.host} answered HTTP 403. If the app has an IP allowlist, add this machine's public address to it. If not, check that the app is still installed.`,
      );
    throw refused(
      `${url.host} answered HTTP ${status}. Check that this is the store's myshopify.com address, and that the store is not frozen or locked.`,
    );
  }

  async function grant(signal?: AbortSignal): Promise<string> {
    const body = new URLSearchParams({
      grant_type: 'client_credentials',
      client_id: secret(client_id_env),
      client_secret: secret(client_secret_env),
    });
    const reply = await send({ fence, url: new URL('/admin/oauth/access_token', url), body, signal });
    if (reply.text.includes('shop_not_permitted'))
      throw refused(
        `Shopify answered shop_not_permitted: the app and ${url.host} belong to different organisations. Make the app in the organisation that owns the store.`,
      );
    if (reply.status === 400) throw badCredentials();
    checkStatus(reply);
    granted = expectShape(Grant, reply.body, url).access_token;
    return granted;
  }

  async function post(body: string, signal?: AbortSignal): ReturnType<typeof send> {
    const withToken = (token: string): ReturnType<typeof send> =>
      send({ fence, url, headers: { 'x-shopify-access-token': token }, body, signal });
    if (token_env) return withToken(secret(token_env));
    // A granted token lasts a day. Its refusal is the sign to get another.
    const reply = granted ? await withToken(granted) : undefined;
    return reply && reply.status !== 401 ? reply : withToken(await grant(signal));
  }

  return (name, variables, shape, signal) =>
    patiently(async () => {
      const reply = await post(
        JSON.stringify({ operationName: name, query: QUERIES[name], variables }),
        signal,
      );
      checkStatus(reply);
      const envelope = expectShape(Envelope, reply.body, url);
      checkErrors(envelope, url);
      return expectShape(shape, envelope.data, url);
    }, signal);
}

/** Shopify reports throttling and errors with HTTP 200, at times beside partial data. */
function checkErrors({ errors, extensions }: z.infer<typeof Envelope>, url: URL): void {
  // An app may be denied the address, of which only Shopify's verdict is asked. The rest of the order is whole.
  const error = errors?.find(
    ({ path, extensions }) => !(extensions?.code === 'ACCESS_DENIED' && path?.includes('shippingAddress')),
  );
  if (!error) return;
  const message = error.message.slice(0, 300);
  if (/protected.customer.data|not approved to access/i.test(error.message))
    throw new ShipwatchError(
      'BAD_CREDENTIALS',
      `The app may not read orders, which count as protected customer data. Switch on level 1 of that in the app's settings at dev.shopify.com. Shopify says: ${message}`,
    );
  switch (error.extensions?.code) {
    case 'THROTTLED':
      throw rateLimited(url, extensions?.cost && refillMs(extensions.cost));
    case 'ACCESS_DENIED':
      throw new ShipwatchError(
        'BAD_CREDENTIALS',
        `The app lacks a scope. Add it, and approve it in the store. Shopify says: ${message}`,
      );
    case 'INTERNAL_SERVER_ERROR':
    case 'TIMEOUT':
      throw new ShipwatchError('UNAVAILABLE', `${url.host} failed on its side. Try later.`);
    default:
      throw refused(
        `${url.host} refused a query. Update shipwatch, or import an export. Shopify says: ${message}`,
      );
  }
}

function refillMs({ requestedQueryCost, throttleStatus }: z.infer<typeof Cost>): number {
  return (
    (Math.max(requestedQueryCost - throttleStatus.currentlyAvailable, 1) / throttleStatus.restoreRate) * 1000
  );
}
