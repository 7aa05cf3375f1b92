import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { ShipwatchError } from '../../domain/common/errors.js';
import { type Reason, ReasonError } from '../../domain/common/reasons.js';
import { bodyOf, isOk, type Outgoing, type Reply, refusal, request } from '../../http/request.js';

const TIMEOUT_MS = 30_000;
const USUAL_WAIT_MS = 2000;
const LONGEST_WAIT_MS = 20_000;
const MOST_WAITS = 5;

/** Throws for the replies that mean the same at every shop. `body` is undefined where the reply is not JSON. */
export async function send(outgoing: Omit<Outgoing, 'timeout'>): Promise<Reply & { body: unknown }> {
  const reply = await request({ ...outgoing, timeout: TIMEOUT_MS }).finally(() =>
    outgoing.signal?.throwIfAborted(),
  );
  if (reply.status === 429) throw rateLimited(outgoing.url, reply.wait.retry_after_ms);
  const isForCaller = isOk(reply) || (reply.status >= 400 && reply.status < 500 && reply.status !== 408);
  if (!isForCaller) throw refusal(reply, '');
  return { ...reply, body: bodyOf(reply, z.unknown()) };
}

export function rateLimited(url: URL, waitMs = USUAL_WAIT_MS): ShipwatchError {
  const reason: Reason = { code: 'http_status', host: url.host, status: 429 };
  return new ReasonError('RATE_LIMITED', reason, 'Try later.', { retry_after_ms: Math.ceil(waitMs) });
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
