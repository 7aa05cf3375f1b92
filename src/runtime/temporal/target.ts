import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TLSConfig } from '@temporalio/client';
import { z } from 'zod';
import { messageOf, ShipwatchError } from '../../domain/common/errors.js';
import type { Environment } from '../environment.js';
import { PACKAGE_ROOT } from '../package.js';
import { readYaml } from '../settings-file.js';

const optional = z.coerce.string().optional();

/** The Temporal CLI's own keys. Each has a variable that overrides it. */
const Entry = z.strictObject({
  address: optional,
  namespace: optional,
  'api-key': optional,
  tls: optional,
  'tls-cert-path': optional,
  'tls-key-path': optional,
  'tls-ca-path': optional,
  'tls-server-name': optional,
});

const TemporalFile = z.strictObject({ env: z.record(z.string(), Entry) });

export interface TemporalTarget {
  /** Whether `serve` runs this server itself. */
  embedded: boolean;
  namespace: string;
  connection: { address: string; apiKey?: string; tls?: TLSConfig | boolean };
  /** The flags that make the `temporal` command read the same entry. */
  entryFlags: string[];
}

function readPem(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    throw new ShipwatchError(
      'BAD_SETTINGS',
      `A TLS file for Temporal could not be read: ${messageOf(error)}`,
    );
  }
}

function tlsOf(cert?: string, key?: string, ca?: string, serverName?: string): TLSConfig | undefined {
  if (!cert !== !key)
    throw new ShipwatchError('BAD_SETTINGS', 'Give tls-cert-path and tls-key-path together.');
  if (!cert && !ca && !serverName) return undefined;
  return {
    clientCertPair: cert && key ? { crt: readPem(cert), key: readPem(key) } : undefined,
    serverRootCACertificate: ca ? readPem(ca) : undefined,
    serverNameOverride: serverName,
  };
}

function isSwitchedOn(word: string): boolean {
  const { data } = z.stringbool().safeParse(word);
  if (data !== undefined) return data;
  throw new ShipwatchError(
    'BAD_SETTINGS',
    'Give true or false for TEMPORAL_TLS, or for tls in temporal.yaml.',
  );
}

export function readTemporalTarget({ cwd, TEMPORAL_ENV, variables }: Environment): TemporalTarget {
  const path = existsSync(join(cwd, 'temporal.yaml'))
    ? join(cwd, 'temporal.yaml')
    : join(PACKAGE_ROOT, 'temporal.yaml');
  const { env } = readYaml(path, TemporalFile);
  const entry = env[TEMPORAL_ENV] ?? (TEMPORAL_ENV === 'local' ? {} : undefined);
  if (!entry) {
    const known = Object.keys(env).join(', ');
    throw new ShipwatchError(
      'BAD_SETTINGS',
      `TEMPORAL_ENV is "${TEMPORAL_ENV}", but ${path} has only: ${known}.`,
    );
  }
  const apiKey = variables.TEMPORAL_API_KEY ?? entry['api-key'];
  const useTls = variables.TEMPORAL_TLS ?? entry.tls;
  const tls = tlsOf(
    variables.TEMPORAL_TLS_CLIENT_CERT_PATH ?? entry['tls-cert-path'],
    variables.TEMPORAL_TLS_CLIENT_KEY_PATH ?? entry['tls-key-path'],
    variables.TEMPORAL_TLS_SERVER_CA_CERT_PATH ?? entry['tls-ca-path'],
    variables.TEMPORAL_TLS_SERVER_NAME ?? entry['tls-server-name'],
  );
  return {
    embedded: TEMPORAL_ENV === 'local' && !variables.TEMPORAL_ADDRESS,
    namespace: variables.TEMPORAL_NAMESPACE ?? entry.namespace ?? 'default',
    connection: {
      address: variables.TEMPORAL_ADDRESS ?? entry.address ?? '127.0.0.1:7233',
      apiKey,
      tls: tls ?? (useTls === undefined ? apiKey !== undefined : isSwitchedOn(useTls)),
    },
    entryFlags: TEMPORAL_ENV === 'local' ? [] : ['--env-file', path, '--env', TEMPORAL_ENV],
  };
}
