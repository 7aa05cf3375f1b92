import { SecureUrl } from '../domain/common/connection.js';
import { ReasonError } from '../domain/common/reasons.js';
import type { ConnectionKind } from './connection-kinds.js';
import { wrongFields } from './connection-kinds.js';

interface Filled {
  values: Record<string, string>;
  secrets: Record<string, string>;
}

/** The fields that decide where a secret goes, and who can read it on its way. */
const ADDRESS_FIELDS = ['url', 'host', 'port', 'security', 'oauth_token_url'];

function refuse(code: 'connection_fields' | 'secret_anew', fields: string[]): void {
  if (fields.length > 0) throw new ReasonError('VALIDATION_FAILED', { code, fields }, '', { fields });
}

/** Lays what was given over what is stored: a field that is left out stays, and null clears one. Throws if it is unsound. */
export function editConnection(
  { use, kind, fields }: ConnectionKind,
  before: Filled | undefined,
  given: Record<string, string | null>,
): Filled {
  const known = fields.map(({ name }) => name);
  if (Object.keys(given).some((name) => !known.includes(name)))
    throw new ReasonError('VALIDATION_FAILED', { code: 'unknown_connection_field', known });

  const old = { ...before?.values, ...before?.secrets };
  const now: Filled = { values: {}, secrets: {} };
  for (const { name, type } of fields) {
    // A space at the end is a slip of copying, but in a password it may be meant.
    const value = name in given ? (name === 'password' ? given[name] : given[name]?.trim()) : old[name];
    if (value) now[type === 'secret' ? 'secrets' : 'values'][name] = value;
  }

  const all = { ...now.values, ...now.secrets };
  const usual = (name: string): string | undefined => fields.find((field) => field.name === name)?.default;
  if (ADDRESS_FIELDS.some((name) => (all[name] ?? usual(name)) !== (old[name] ?? usual(name))))
    refuse(
      'secret_anew',
      Object.keys(now.secrets).filter((name) => !(name in given)),
    );

  refuse('connection_fields', [
    ...wrongFields({ use, kind, values: now.values, secrets: Object.keys(now.secrets) }),
    // A bot's address is its secret, which the schema never sees.
    ...(now.secrets.url && !SecureUrl.safeParse(now.secrets.url).success ? ['url'] : []),
  ]);
  return now;
}
