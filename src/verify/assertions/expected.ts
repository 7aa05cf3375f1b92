import { z } from 'zod';
import { ShipwatchError } from '../../domain/common/errors.js';
import { atPointer } from '../../domain/page-checks/after.js';
import type { Intended } from '../../domain/page-checks/verification.js';
import { fillUrl, withoutQuery } from '../addresses.js';
import type { NamedValue, ReadUrl, StoreKey } from '../settings.js';
import { fetchThrough, type ProxyFor } from '../tabs/proxy.js';
import type { Value } from './formats.js';

/** The independent paths to an expected value. */
export interface ValueSources {
  proxyFor?: ProxyFor;
  secret?: (envName: string) => string | undefined;
  readStore?: (key: StoreKey, businessId: string) => Promise<Value | null | undefined>;
}

const READ_TIMEOUT_MS = 10_000;

// Null is left out, as it would match a page that prints "null". So are numbers that JSON has rounded.
const Scalar = z.union([
  z.string(),
  z.number().refine((number) => Math.abs(number) <= Number.MAX_SAFE_INTEGER),
  z.boolean().transform(String),
]);

/** The API says that there is no such record. */
export class NoRecord extends Error {}

/** Reads each value. Values at one URL share one request, so they come from one state of the record. */
export async function readExpected(
  values: NamedValue[],
  { id, intended }: { id: string; intended: Intended },
  sources: ValueSources,
  signal: AbortSignal,
): Promise<Map<NamedValue, Value>> {
  const documents = new Map<string, Promise<unknown>>();

  async function read(source: NamedValue): Promise<Value> {
    if ('value' in source) return source.value;
    if ('store' in source) {
      const value = await sources.readStore?.(source.store, id);
      if (value !== undefined && value !== null) return value;
      throw new ShipwatchError(
        'NOT_FOUND',
        `The store has no ${source.store} for ${id}. Check the business_id.`,
      );
    }
    if (!('url' in source)) {
      const value = Object.hasOwn(intended, source.name) ? intended[source.name] : undefined;
      if (value !== undefined) return value;
      const detail = `This check compares the page with intended.${source.name}. Give that value.`;
      throw new ShipwatchError('VALIDATION_FAILED', detail);
    }
    const filled = { ...source, url: fillUrl(source.url, id) };
    const key = JSON.stringify([source.url, source.token_env, source.headers_env]);
    if (!documents.has(key)) documents.set(key, fetchJson(filled, sources, signal));
    const value = Scalar.safeParse(atPointer(await documents.get(key), source.pointer));
    if (value.success) return value.data;
    throw couldNotRead(filled, `has no text or exact number at "${source.pointer}"`);
  }

  return new Map(await Promise.all(values.map(async (source) => [source, await read(source)] as const)));
}

function requestHeaders(
  { name, token_env, headers_env = {} }: ReadUrl,
  { secret }: ValueSources,
): [string, string][] {
  function read(variable: string): string {
    const value = secret?.(variable)?.trim();
    if (value && /^[ -~]+$/.test(value)) return value;
    throw new ShipwatchError('BAD_SETTINGS', `Set ${variable} to the token for reading ${name}.`);
  }
  const headers = new Headers({ accept: 'application/json', 'cache-control': 'no-cache' });
  if (token_env) headers.set('authorization', `Bearer ${read(token_env)}`);
  for (const [header, variable] of Object.entries(headers_env)) headers.set(header, read(variable));
  return [...headers];
}

async function fetchJson(source: ReadUrl, sources: ValueSources, signal: AbortSignal): Promise<unknown> {
  const init = {
    headers: requestHeaders(source, sources),
    redirect: 'manual' as const,
    signal: AbortSignal.any([signal, AbortSignal.timeout(READ_TIMEOUT_MS)]),
  };
  const response = await fetchThrough(sources.proxyFor?.(source.url), source.url, init).catch(() => {
    throw couldNotRead(source, 'did not answer');
  });
  if (!response.ok) {
    await response.body?.cancel();
    if (response.status === 404 || response.status === 410)
      throw new NoRecord(`HTTP ${response.status} from ${withoutQuery(source.url)}`);
    const refused = response.status === 401 || response.status === 403;
    throw couldNotRead(source, `answered ${response.status}`, refused ? 'BAD_CREDENTIALS' : undefined);
  }
  return response.json().catch(() => {
    throw couldNotRead(source, 'did not answer with JSON');
  });
}

function couldNotRead(
  source: ReadUrl,
  problem: string,
  code: 'COULD_NOT_LOOK' | 'BAD_CREDENTIALS' = 'COULD_NOT_LOOK',
): ShipwatchError {
  const next =
    code === 'BAD_CREDENTIALS'
      ? 'Check its token_env or headers_env.'
      : 'Check the id and the URL, then check again.';
  return new ShipwatchError(
    code,
    `Could not read ${source.name}: ${withoutQuery(source.url)} ${problem}. ${next}`,
  );
}
