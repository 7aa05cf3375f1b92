import type { Readable } from 'node:stream';
import { Download, type Endpoint, hasJsonBody, isWrite, PATH_FIELD } from '../contract/endpoint.js';
import { type Asked, ENDPOINTS, type EndpointName, type Output } from '../contract/index.js';
import { messageOf, ShipwatchError } from '../domain/common/errors.js';
import { errorOf, Problem } from '../domain/common/problem.js';
import { parseInput } from '../domain/common/text.js';
import { currentTraceparent } from '../tracing/spans.js';

export interface Connection {
  url: string;
  token: string;
}

export interface CallOptions {
  file?: { stream: Readable; size?: number };
  signal?: AbortSignal;
}

export type Client = <N extends EndpointName>(
  name: N,
  input: Asked<N>,
  options?: CallOptions,
) => Promise<Output<N>>;

/** Past the API's own 20 s wait, and short of the 60 s at which MCP clients give up. */
const DEFAULT_TIMEOUT_MS = 35_000;

/** No answer is never an empty result, and for a write it is never "not written". */
function noAnswer(endpoint: Endpoint, cause: string): ShipwatchError {
  if (!isWrite(endpoint)) {
    const detail = `shipwatch gave no answer (${cause}). This is an outage, so it says nothing about orders or pages. Check that it is running, then try again.`;
    return new ShipwatchError('UNAVAILABLE', detail);
  }
  const detail = `shipwatch gave no answer (${cause}), so the outcome is unknown: it may or may not have happened. Once it is running, retry the same call with the same request_id or workflow_id.`;
  return new ShipwatchError('OUTCOME_UNKNOWN', detail);
}

function requestOf(
  endpoint: Endpoint,
  input: object,
  { url, token }: Connection,
  { file }: CallOptions,
): [URL, RequestInit] {
  const rest = new Map(Object.entries(input).filter(([, value]) => value !== undefined));
  const path = endpoint.path.replace(PATH_FIELD, (_field, name: string) => {
    const value = encodeURIComponent(String(rest.get(name)));
    if (/^\.\.?$/.test(value))
      throw new ShipwatchError('VALIDATION_FAILED', `${name}: "${value}" cannot be an id.`);
    rest.delete(name);
    return value;
  });
  const address = new URL(url.replace(/\/+$/, '') + path);
  const headers = new Headers({ authorization: `Bearer ${token}` });
  const traceparent = currentTraceparent();
  if (traceparent) headers.set('traceparent', traceparent);
  // With redirects allowed, fetch would keep a copy of a whole upload in memory.
  const init = { method: endpoint.method, headers, redirect: 'error' as const };
  if (hasJsonBody(endpoint)) {
    headers.set('content-type', 'application/json');
    return [address, { ...init, body: JSON.stringify(Object.fromEntries(rest)) }];
  }
  for (const [name, value] of rest)
    for (const each of [value].flat()) address.searchParams.append(name, String(each));
  if (!file) return [address, init];
  headers.set('content-type', 'application/octet-stream');
  if (file.size) headers.set('content-length', String(file.size));
  return [address, Object.assign<RequestInit, object>(init, { body: file.stream, duplex: 'half' })];
}

async function bodyOf(endpoint: Endpoint, response: Response): Promise<unknown> {
  const name = /filename="(.+)"/.exec(response.headers.get('content-disposition') ?? '')?.[1];
  if (response.ok && endpoint.output === Download) {
    return {
      name,
      type: response.headers.get('content-type'),
      bytes: new Uint8Array(await response.arrayBuffer()),
    };
  }
  const text = await response.text();
  return response.headers.get('content-type')?.includes('json') ? JSON.parse(text) : undefined;
}

function causeOf(error: unknown): string {
  if (error instanceof Error && error.name === 'TimeoutError') return 'it timed out';
  return messageOf(error instanceof Error && error.cause ? error.cause : error) || 'the connection failed';
}

/** `connect` runs for every call, so that a client outlives a restart of the server on another port. */
export function createClient(
  connect: () => Connection | Promise<Connection>,
  timeoutMs = DEFAULT_TIMEOUT_MS,
): Client {
  return async (name, input, options = {}) => {
    const endpoint = ENDPOINTS[name];
    const fields = parseInput<object>(endpoint.input, input);
    let response: Response;
    let body: unknown;
    try {
      const [address, init] = requestOf(endpoint, fields, await connect(), options);
      const limits = [options.signal, options.file ? undefined : AbortSignal.timeout(timeoutMs)];
      response = await fetch(address, {
        ...init,
        signal: AbortSignal.any(limits.filter((limit) => limit !== undefined)),
      });
      body = await bodyOf(endpoint, response);
    } catch (error) {
      throw error instanceof ShipwatchError ? error : noAnswer(endpoint, causeOf(error));
    }
    // A proxy's page or half a reply must not pass for an answer, whatever its status.
    const output = response.ok ? endpoint.output.safeParse(body) : undefined;
    if (output?.success) return output.data;
    const { data: problem } = Problem.safeParse(body);
    if (problem) throw errorOf(problem, problem);
    throw noAnswer(endpoint, `HTTP ${response.status} with a body that is not shipwatch's`);
  };
}

/** Every item of a list that pages by offset. */
export async function allPages<T>(
  fetchPage: (page: { limit: number; offset: number }) => Promise<{ items: T[]; next_offset: number | null }>,
): Promise<T[]> {
  const items: T[] = [];
  for (let offset: number | null = 0; offset !== null; ) {
    const page = await fetchPage({ limit: 100, offset });
    items.push(...page.items);
    offset = page.next_offset;
  }
  return items;
}
