import { z } from 'zod';
import { ShipwatchError } from '../domain/common/errors.js';
import { retryAfterMs } from '../http/retry-after.js';

export interface Call {
  url: URL;
  headers?: Record<string, string>;
  /** JSON. With it the call is a POST. */
  body?: string;
  timeout: number;
  signal?: AbortSignal;
}

export interface Answer {
  /** All that an error may say of the address, as the rest can be a secret. */
  host: string;
  status: number;
  wait: { retry_after_ms?: number };
  text: string;
}

/** The request may have arrived, but no whole answer came back. */
export class NoAnswer extends ShipwatchError {
  constructor(detail: string) {
    super('UNAVAILABLE', detail);
  }
}

/** Failures of the name, the connection or the certificate, which all come before a request is written. */
const NEVER_SENT = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$|CERT|LEAF_SIGNATURE/;
const NetworkFailure = z.object({ cause: z.object({ code: z.string(), syscall: z.string().optional() }) });

/** One request, with any status for an answer. Any error but `NoAnswer` means that nothing was sent. */
export async function request({ url, headers, body, timeout, signal }: Call): Promise<Answer> {
  const { host } = url;
  if (signal?.aborted)
    throw new ShipwatchError('UNAVAILABLE', `The request to ${host} was called off. Try again.`);
  if (Object.values(headers ?? {}).some((value) => /[^ -~]/.test(value))) {
    throw new ShipwatchError(
      'BAD_CREDENTIALS',
      `The secret for ${host} holds a stray character. Copy it again.`,
    );
  }
  const limit = AbortSignal.timeout(timeout);
  try {
    const response = await fetch(url, {
      method: body === undefined ? 'GET' : 'POST',
      headers: { accept: 'application/json', 'content-type': 'application/json', ...headers },
      body,
      // A redirect would carry the credentials elsewhere.
      redirect: 'manual',
      signal: AbortSignal.any(signal ? [limit, signal] : [limit]),
    });
    return { host, status: response.status, wait: waitOf(response.headers), text: await response.text() };
  } catch (error) {
    if (limit.aborted) throw new NoAnswer(`${host} did not answer in ${timeout / 1000} s. Try later.`);
    if (signal?.aborted) throw new NoAnswer(`The request to ${host} was called off before its answer.`);
    const { code = 'no code', syscall } = NetworkFailure.safeParse(error).data?.cause ?? {};
    if (syscall === 'connect' || NEVER_SENT.test(code)) {
      throw new ShipwatchError(
        'UNAVAILABLE',
        `${host} could not be reached (${code}). Check the address, or try later.`,
      );
    }
    throw new NoAnswer(`The connection to ${host} broke before its answer (${code}). Try later.`);
  }
}

function waitOf(headers: Headers): Answer['wait'] {
  const retry_after_ms = retryAfterMs(headers.get('retry-after'));
  return retry_after_ms === undefined ? {} : { retry_after_ms };
}

export function isOk({ status }: Answer): boolean {
  return status >= 200 && status < 300;
}

/** Undefined where the body is not JSON of that shape. */
export function bodyOf<T>({ text }: Answer, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** The error for an answer that is not a success. `advice` is the next step when trying later won't help. */
export function refusal({ host, status, wait }: Answer, advice: string): ShipwatchError {
  const said = `${host} answered HTTP ${status}`;
  if (status === 429)
    return new ShipwatchError('RATE_LIMITED', `${said}: too many requests. Try later.`, wait);
  if (status === 408 || status >= 500) return new ShipwatchError('UNAVAILABLE', `${said}. Try later.`, wait);
  if (status < 400)
    return new ShipwatchError('UPSTREAM_REFUSED', `${said}, a redirect. Set its final address.`);
  const code = status === 401 || status === 403 ? 'BAD_CREDENTIALS' : 'UPSTREAM_REFUSED';
  return new ShipwatchError(code, `${said}. ${advice}`);
}

/** The body of a success. Anything else throws. */
export function read<T>(answer: Answer, schema: z.ZodType<T>, advice: string): T {
  if (!isOk(answer)) throw refusal(answer, advice);
  const body = bodyOf(answer, schema);
  if (body !== undefined) return body;
  throw new ShipwatchError(
    'UNAVAILABLE',
    `${answer.host} did not answer as its API does. Check the address, or try later.`,
  );
}

/** A path below an address, which may have a path of its own. */
export function below(base: string, path: string, query: Record<string, string> = {}): URL {
  const url = new URL(base.replace(/\/+$/, '') + path);
  url.search = new URLSearchParams(query).toString();
  return url;
}
