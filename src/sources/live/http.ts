import { setTimeout as sleep } from 'node:timers/promises';
import type { z } from 'zod';
import { ShipwatchError } from '../../domain/common/errors.js';
import { retryAfterMs } from '../../http/retry-after.js';

const TIMEOUT_MS = 30_000;
const USUAL_WAIT_MS = 2000;
const LONGEST_WAIT_MS = 20_000;
const MOST_WAITS = 5;

export interface Answer {
  status: number;
  headers: Headers;
  /** Undefined where it is not JSON. */
  body: unknown;
}

/** One request. Throws for what means the same at every shop, and leaves other answers to the caller. */
export async function send(url: URL, init: RequestInit, signal?: AbortSignal): Promise<Answer> {
  const limit = AbortSignal.timeout(TIMEOUT_MS);
  let response: Response;
  let text: string;
  try {
    // Following a redirect could hand the credentials to another host.
    response = await fetch(url, {
      ...init,
      redirect: 'manual',
      signal: signal ? AbortSignal.any([signal, limit]) : limit,
    });
    text = await response.text();
  } catch (error) {
    signal?.throwIfAborted();
    const why = limit.aborted ? 'no answer in 30 s' : networkCode(error);
    throw new ShipwatchError(
      'UNAVAILABLE',
      `${url.host} could not be reached (${why}). Check the source's url, or try later.`,
    );
  }
  const { status, headers } = response;
  if (status === 429) throw rateLimited(url, retryAfterMs(headers.get('retry-after')));
  if (status >= 500 || status === 408) {
    throw new ShipwatchError('UNAVAILABLE', `${url.host} answered HTTP ${status}. Try later.`);
  }
  if (status >= 300 && status < 400) {
    throw refused(`${url.host} redirects elsewhere. Set the source's url to the shop's final address.`);
  }
  return { status, headers, body: parseJson(text) };
}

/** Only the code: the message of a refused header would quote the secret in it. */
function networkCode(error: unknown): string {
  const cause = error instanceof Error ? error.cause : undefined;
  return cause instanceof Error && 'code' in cause ? String(cause.code) : 'the request failed';
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function rateLimited(url: URL, waitMs = USUAL_WAIT_MS): ShipwatchError {
  const detail = `${url.host} is limiting requests. Try again in ${Math.ceil(waitMs / 1000)} s.`;
  return new ShipwatchError('RATE_LIMITED', detail, { retry_after_ms: Math.ceil(waitMs) });
}

export function refused(detail: string): ShipwatchError {
  return new ShipwatchError('UPSTREAM_REFUSED', detail);
}

/** Waits out short throttles, and leaves long ones to the caller. */
export async function patiently<T>(attempt: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  for (let waits = 0, waited = 0; ; waits++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof ShipwatchError) || error.code !== 'RATE_LIMITED') throw error;
      const wait = Number(error.extra.retry_after_ms);
      waited += wait;
      if (waits === MOST_WAITS || waited > LONGEST_WAIT_MS) throw error;
      await sleep(wait, undefined, { signal });
    }
  }
}

/** Names where an answer differs from what is expected, and none of its values. */
export function expectShape<T extends z.ZodType>(schema: T, body: unknown, url: URL): z.output<T> {
  const parsed = schema.safeParse(body);
  if (parsed.success) return parsed.data;
  const where = parsed.error.issues[0]?.path.join('.');
  throw refused(
    where
      ? `${url.host} sent a value that shipwatch does not know, at ${where}. Update shipwatch, or import an export.`
      : `${url.host} did not answer as a shop's API does. Check the source's url, and any firewall or maintenance page.`,
  );
}
