// The parts of `serve`, one a process, on a real PostgreSQL and a separate Temporal server.

import { ShipwatchError } from '../domain/common/errors.js';
import type { TokenInfo } from '../domain/shops/access.js';
import type { NewToken } from '../store/people/tokens.js';
import { insertToken } from '../store/people/tokens.js';
import { findShop } from '../store/shops/shops.js';
import { connectDatabase, connectTemporal } from './connections.js';
import { createContext, type Wiring } from './context.js';
import { findTemporal } from './embedded/temporal-binary.js';
import type { Environment } from './environment.js';
import type { Lifetime } from './lifetime.js';
import { listen } from './listener.js';
import { liveSettings } from './live-settings.js';
import { registerSearchAttributes } from './temporal/search-attributes.js';
import { readTemporalTarget } from './temporal/target.js';

export function required(environment: Environment, name: 'DATABASE_URL' | 'SHIPWATCH_SECRET'): string {
  const value = environment[name];
  if (value) return value;
  throw new ShipwatchError(
    'BAD_SETTINGS',
    `Set ${name}, to the same value in every process. For a single process that needs no settings, run \`shipwatch serve\`.`,
  );
}

function wiringOf(environment: Environment, lifetime: Lifetime): Wiring {
  return {
    environment,
    settings: liveSettings(environment, lifetime.log),
    database: { connectionString: required(environment, 'DATABASE_URL') },
    secret: required(environment, 'SHIPWATCH_SECRET'),
    temporal: readTemporalTarget(environment),
    temporalProgram: findTemporal(environment) ?? 'temporal',
    temporalUi: null,
    demo: 'never',
  };
}

/** Gives the address that it listens on. */
export async function runApi(
  environment: Environment,
  { host, port, demo }: { host: string; port: number; demo?: boolean },
  lifetime: Lifetime,
): Promise<string> {
  const wiring = wiringOf(environment, lifetime);
  const listener = await listen(host, port, lifetime);
  const context = await createContext(
    { ...wiring, ownUrl: listener.url, demo: demo ? 'always' : 'never' },
    lifetime,
  );
  await (await import('./api.js')).startApi(context, listener);
  lifetime.onStop(listener.drain);
  return listener.url;
}

export async function runWorkers(
  environment: Environment,
  { queues, metricsAt }: { queues: string[]; metricsAt?: string },
  lifetime: Lifetime,
): Promise<void> {
  const wiring = { ...wiringOf(environment, lifetime), metricsAt };
  const context = await createContext(wiring, lifetime);
  await (await import('./worker.js')).startWorkers(context, wiring, queues, lifetime);
}

export async function runMigrations(environment: Environment, lifetime: Lifetime): Promise<string[]> {
  const { applied } = await connectDatabase(
    { connectionString: required(environment, 'DATABASE_URL') },
    lifetime,
  );
  await connectTemporal(readTemporalTarget(environment), lifetime, '2s').then(
    ({ temporal }) => registerSearchAttributes(temporal, lifetime.log),
    (err: unknown) =>
      lifetime.log.warn({ err }, 'The search attributes will be registered when a server starts'),
  );
  return applied;
}

/** Straight in the database, which is how the first admin gets a token. */
export async function createTokenInDatabase(
  environment: Environment,
  owner: NewToken,
  lifetime: Lifetime,
): Promise<TokenInfo & { token: string }> {
  const { db } = await connectDatabase({ connectionString: required(environment, 'DATABASE_URL') }, lifetime);
  if (owner.shop_id === null ? owner.role !== 'admin' : !(await findShop(db, owner.shop_id))) {
    throw new ShipwatchError(
      'VALIDATION_FAILED',
      'Name an existing shop with --shop. Only an admin token may leave it out.',
    );
  }
  return insertToken(db, owner, 'database owner');
}
