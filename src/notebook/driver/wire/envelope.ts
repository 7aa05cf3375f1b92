// The wrapping that all of the page's replies share: a guard line, then lines of entries between lines of lengths.

/** One request of the page's own, and as much of its reply as has come. */
export interface Call {
  /** Its rpc ids, or without any the end of its path. */
  names: string[];
  /** The form field `f.req`. The other fields hold a token, and are not kept. */
  request: string;
  status: number;
  body: string;
  /** `broken`: the connection failed. */
  state: 'open' | 'ended' | 'broken';
}

export interface Envelope {
  /** Each is JSON. */
  payloads: string[];
  /** The status is gRPC's or HTTP's, and null where the reply gives none. */
  refusal?: { status: number | null };
  /** The reply is known to lack its end. */
  isCut: boolean;
  /** Some of it is in no known form. */
  isStrange: boolean;
}

const GUARD = ")]}'";
const CLOSING = 'e';
const KNOWN_TAGS: unknown[] = ['wrb.fr', 'er', 'di', 'af.httprm', CLOSING];

export const isList = (value: unknown): value is unknown[] => Array.isArray(value);

export function parseJson(text: unknown): unknown {
  try {
    return typeof text === 'string' ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

export function at(value: unknown, position: number[]): unknown {
  return position.reduce((part, index) => (isList(part) ? part[index] : undefined), value);
}

export function callNames(path: string, rpcIds: string | null): string[] {
  return rpcIds?.split(',') ?? path.split('/').slice(-1);
}

function refusalIn([tag, , payload, , , error]: unknown[]): Envelope['refusal'] {
  if (tag !== 'er' && !(tag === 'wrb.fr' && payload === null && isList(error))) return undefined;
  return { status: [at(error, [0]), error, payload].find((code) => typeof code === 'number') ?? null };
}

/** One request can carry several rpcs, so only the entries that answer one of `names`, or name none, are taken. */
export function openEnvelope({ body, status, state }: Call, names: string[]): Envelope {
  const isKnown = GUARD.startsWith(body.slice(0, GUARD.length));
  // The lengths are a few characters off in real replies, so it is read by line. Half a line is not JSON.
  const lines = (isKnown ? body.slice(GUARD.length) : '')
    .split('\n')
    .filter((line) => !/^\d*\s*$/.test(line));
  const entries = lines.flatMap(parseJson).map((entry) => (isList(entry) ? entry : []));
  const own = entries.filter(([, name]) => typeof name !== 'string' || names.includes(name));
  return {
    payloads: own.flatMap(([tag, , json]) => (tag === 'wrb.fr' && typeof json === 'string' ? [json] : [])),
    refusal: own.map(refusalIn).find(Boolean) ?? (status >= 400 ? { status } : undefined),
    isCut: isKnown ? !entries.some(([tag]) => tag === CLOSING) : state === 'broken',
    isStrange: !isKnown || entries.some(([tag]) => !KNOWN_TAGS.includes(tag)),
  };
}
