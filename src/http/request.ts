import { z } from 'zod';
import type { Fence } from '../domain/common/connection.js';
import { ShipwatchError } from '../domain/common/errors.js';
import { ReasonError } from '../domain/common/reasons.js';
import { HOUR_MS } from '../domain/common/time.js';
import { traced } from '../tracing/spans.js';
import { fetchWithin } from './fence.js';

export interface Outgoing {
  url: URL;
  /** Always stated, so that no caller can forget it. */
  fence: Fence | undefined;
  headers?: Record<string, string>;
  /** JSON, or a form. With a body the request is a POST. */
  body?: string | URLSearchParams;
  timeout: number;
  signal?: AbortSignal;
}

export interface Reply {
  /** All that an error may say of the address, as the rest can be a secret. */
  host: string;
  status: number;
  headers: Headers;
  wait: { retry_after_ms?: number };
  text: string;
}

/** The request may have arrived, but no whole answer came back. */
export class NoReply extends ReasonError {}

const TRY_LATER = 'Check the address, or try later.';

/** Failures of the name, the proxy's address, the connection or the certificate, which all come before a request is written. */
const NEVER_SENT =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT|UND_ERR_INVALID_ARG)$|CERT|LEAF_SIGNATURE/;
const TunnelRefused = z.object({
  cause: z.object({ cause: z.object({ message: z.string().startsWith('Proxy response') }) }),
});
/** `fetch` dials no port of another protocol's, such as 25. */
const PortRefused = z.object({ cause: z.object({ message: z.literal('bad port') }) });
const NetworkFailure = z.object({ cause: z.object({ code: z.string(), syscall: z.string().optional() }) });

/** Gives the reply, whatever its status. Any error but `NoReply` means that nothing was sent. */
export function request(outgoing: Outgoing): Promise<Reply> {
  const method = outgoing.body === undefined ? 'GET' : 'POST';
  const attributes = { 'http.request.method': method, 'server.address': outgoing.url.hostname };
  return traced(method, { kind: 'client', attributes }, async (span) => {
    const reply = await exchange(method, outgoing);
    span.setAttribute('http.response.status_code', reply.status);
    return reply;
  });
}

async function exchange(
  method: string,
  { url, fence, headers, body, timeout, signal }: Outgoing,
): Promise<Reply> {
  const { host } = url;
  if (signal?.aborted) throw new ReasonError('UNAVAILABLE', { code: 'unreachable', host, why: 'ABORT_ERR' });
  if (Object.values(headers ?? {}).some((value) => /[^ -~]/.test(value))) {
    throw new ShipwatchError(
      'BAD_CREDENTIALS',
      `The secret for ${host} holds a stray character. Copy it again.`,
    );
  }
  const type = typeof body === 'string' && { 'content-type': 'application/json' };
  const limit = AbortSignal.timeout(timeout);
  try {
    const init = {
      method,
      headers: { accept: 'application/json', ...type, ...headers },
      body,
      // A redirect would carry the credentials elsewhere.
      redirect: 'manual',
      signal: AbortSignal.any(signal ? [limit, signal] : [limit]),
    } as const;
    const response = await (fence ? fetchWithin(fence, url, init) : fetch(url, init));
    const { status, headers: given } = response;
    return { host, status, headers: given, wait: waitOf(given), text: await response.text() };
  } catch (error) {
    if (error instanceof Error && error.cause instanceof ReasonError) throw error.cause;
    if (limit.aborted || signal?.aborted)
      throw new NoReply('UNAVAILABLE', { code: 'no_reply', host }, TRY_LATER);
    if (TunnelRefused.safeParse(error).success)
      throw new ReasonError(
        'UNAVAILABLE',
        { code: 'unreachable', host, why: 'PROXY_REFUSED' },
        'Check HTTPS_PROXY and NO_PROXY.',
      );
    if (PortRefused.safeParse(error).success)
      throw new ReasonError(
        'BAD_SETTINGS',
        { code: 'unreachable', host, why: 'BAD_PORT' },
        'Check the port.',
      );
    // Only the code is used, since the message of a refused header would quote the secret in it.
    const { code: why = '', syscall } = NetworkFailure.safeParse(error).data?.cause ?? {};
    if (syscall === 'connect' || NEVER_SENT.test(why))
      throw new ReasonError('UNAVAILABLE', { code: 'unreachable', host, why }, TRY_LATER);
    throw new NoReply('UNAVAILABLE', { code: 'cut_off', host }, TRY_LATER);
  }
}

/** What `Retry-After` asks for. At most an hour, as some servers send a Unix time there. */
function waitOf(headers: Headers): Reply['wait'] {
  const header = headers.get('retry-after') ?? '';
  const ms = /^\d+(\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(ms) ? {} : { retry_after_ms: Math.min(Math.max(Math.ceil(ms), 0), HOUR_MS) };
}

export function isOk({ status }: Reply): boolean {
  return status >= 200 && status < 300;
}

/** Undefined where the body is not JSON of that shape. */
export function bodyOf<T>({ text }: Reply, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** The error for an answer that is not a success. `advice` is the next step when trying later won't help. */
export function refusal({ host, status, wait }: Reply, advice: string): ShipwatchError {
  const said = `${host} answered HTTP ${status}`;
  if (status === 429 || status === 408 || status >= 500) {
    const code = status === 429 ? 'RATE_LIMITED' : 'UNAVAILABLE';
    return new ReasonError(code, { code: 'http_status', host, status }, 'Try later.', wait);
  }
  if (status < 400)
    return new ShipwatchError('UPSTREAM_REFUSED', `${said}, a redirect. Set its final address.`);
  const code = status === 401 || status === 403 ? 'BAD_CREDENTIALS' : 'UPSTREAM_REFUSED';
  return new ShipwatchError(code, `${said}. ${advice}`);
}

/** The body of a success. Anything else throws. */
export function read<T>(reply: Reply, schema: z.ZodType<T>, advice: string): T {
  if (!isOk(reply)) throw refusal(reply, advice);
  const body = bodyOf(reply, schema);
  if (body !== undefined) return body;
  throw new ReasonError('UNAVAILABLE', { code: 'bad_reply', host: reply.host }, TRY_LATER);
}

/** A path below an address, which may have a path of its own. */
export function below(base: string, path: string, query: Record<string, string> = {}): URL {
  const url = new URL(base.replace(/\/+$/, '') + path);
  url.search = new URLSearchParams(query).toString();
  return url;
}
