import { z } from 'zod';
import { ShipwatchError } from '../domain/common/errors.js';
import { fillUrl, withoutQuery } from './addresses.js';
import type { Value } from './formats.js';
import type { NamedValue, ReadUrl, StoreKey } from './settings.js';

/** The independent paths to an expected value. */
export interface ValueSources {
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

/** Reads each value. Values at one URL share one request, so they come from one state of the record. */
export async function readExpected(
  values: NamedValue[],
  id: string,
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
    const key = JSON.stringify([source.url, source.token_env]);
    if (!documents.has(key)) documents.set(key, fetchJson(source, id, sources, signal));
    const value = Scalar.safeParse(atPointer(await documents.get(key), source.pointer));
    if (value.success) return value.data;
    throw couldNotRead(source, `has no text or exact number at "${source.pointer}"`);
  }

  return new Map(await Promise.all(values.map(async (source) => [source, await read(source)] as const)));
}

async function fetchJson(
  source: ReadUrl,
  id: string,
  sources: ValueSources,
  signal: AbortSignal,
): Promise<unknown> {
  const headers = new Headers({ accept: 'application/json', 'cache-control': 'no-cache' });
  if (source.token_env) {
    const token = sources.secret?.(source.token_env)?.trim();
    if (!token || !/^[ -~]+$/.test(token)) {
      throw new ShipwatchError(
        'BAD_SETTINGS',
        `Set ${source.token_env} to the token for reading ${source.name}.`,
      );
    }
    headers.set('authorization', `Bearer ${token}`);
  }
  const response = await fetch(fillUrl(source.url, id), {
    headers,
    redirect: 'manual',
    signal: AbortSignal.any([signal, AbortSignal.timeout(READ_TIMEOUT_MS)]),
  }).catch(() => {
    throw couldNotRead(source, 'did not answer');
  });
  if (!response.ok) {
    await response.body?.cancel();
    const refused = response.status === 401 || response.status === 403;
    throw couldNotRead(source, `answered ${response.status}`, refused ? 'BAD_CREDENTIALS' : undefined);
  }
  return response.json().catch(() => {
    throw couldNotRead(source, 'did not answer with JSON');
  });
}

/** RFC 6901. */
function atPointer(document: unknown, pointer: string): unknown {
  return pointer
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'))
    .reduce<unknown>(
      (node, step) =>
        typeof node === 'object' && node !== null
          ? Object.getOwnPropertyDescriptor(node, step)?.value
          : undefined,
      document,
    );
}

function couldNotRead(
  source: ReadUrl,
  problem: string,
  code: 'COULD_NOT_LOOK' | 'BAD_CREDENTIALS' = 'COULD_NOT_LOOK',
): ShipwatchError {
  const next =
    code === 'BAD_CREDENTIALS' ? 'Check its token_env.' : 'Check the id and the URL, then check again.';
  return new ShipwatchError(
    code,
    `Could not read ${source.name}: ${withoutQuery(source.url)} ${problem}. ${next}`,
  );
}
