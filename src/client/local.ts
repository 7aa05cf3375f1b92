import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ShipwatchError } from '../domain/common/errors.js';
import { LOCAL_FILE, LocalServer, type Role } from '../domain/shops/access.js';
import type { Connection } from './client.js';

/** Undefined unless a server on this data folder has got ready, and has not been stopped. */
export function readLocalServer(dataDir: string): LocalServer | undefined {
  try {
    return LocalServer.parse(JSON.parse(readFileSync(join(dataDir, LOCAL_FILE), 'utf8')));
  } catch (error) {
    if (error instanceof Error && 'code' in error && error.code === 'ENOENT') return undefined;
    throw error;
  }
}

function tokenFor({ admin_token, shops }: LocalServer, role: Role, shop: string | undefined): string {
  if (role === 'admin') return admin_token;
  const ids = Object.keys(shops);
  const id = shop ?? (ids.length === 1 ? ids[0] : undefined);
  const tokens = Object.entries(shops).find(([each]) => each === id)?.[1];
  if (tokens) return tokens[`${role}_token`];
  const known = ids.length > 0 ? `The shops are ${ids.join(', ')}.` : 'Add one with `shipwatch setup FILE`.';
  if (shop === undefined) throw new ShipwatchError('VALIDATION_FAILED', `Name a shop with --shop. ${known}`);
  throw new ShipwatchError('NOT_FOUND', `There is no shop ${shop}. ${known}`);
}

/** The local server, with the token of one role for one shop. The shop may be left out if there is only one. */
export function localConnection(dataDir: string, role: Role, shop: string | undefined): Connection {
  const server = readLocalServer(dataDir);
  if (!server) {
    throw new ShipwatchError(
      'UNAVAILABLE',
      `No server is running on ${dataDir}, so this call was not sent, and says nothing about orders or pages. Start one with \`shipwatch serve\`, or name a running one's folder with --data-dir. Then repeat the call.`,
    );
  }
  return { url: server.url, token: tokenFor(server, role, shop) };
}
