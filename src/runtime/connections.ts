import { Client, Connection } from '@temporalio/client';
import type { PoolConfig } from 'pg';
import { messageOf, ShipwatchError } from '../domain/errors.js';
import { Changes } from '../store/changes.js';
import { type Db, migrate, openDb } from '../store/db.js';
import { bindNamespace } from '../store/installation.js';
import type { Tables } from '../store/tables.js';
import type { Lifetime } from './lifetime.js';
import type { TemporalTarget } from './temporal-target.js';

/** Connects and migrates. Gives the migrations that this call applied. */
export async function connectDatabase(
  config: PoolConfig,
  lifetime: Lifetime,
): Promise<{ db: Db; changes: Changes; applied: string[] }> {
  const changes = new Changes();
  const db = openDb(
    { max: 10, connectionTimeoutMillis: 10_000, application_name: 'shipwatch', ...config },
    (err) => lifetime.isStopping || lifetime.log.warn({ err }, 'Lost a database connection'),
    changes,
  );
  lifetime.onStop(() => db.destroy());
  return { db, changes, applied: await migrate(db) };
}

export async function connectTemporal(
  { connection: options, namespace }: TemporalTarget,
  lifetime: Lifetime,
): Promise<Client> {
  // gRPC's default backs off for up to two minutes, long after a restarted server is back.
  const channelArgs = { 'grpc.initial_reconnect_backoff_ms': 200, 'grpc.max_reconnect_backoff_ms': 1000 };
  const connection = Connection.lazy({ ...options, channelArgs });
  lifetime.onStop(() => connection.close());
  try {
    await connection.ensureConnected();
    await connection.withDeadline(Date.now() + 10_000, () =>
      connection.workflowService.describeNamespace({ namespace }),
    );
  } catch (error) {
    throw new ShipwatchError(
      'UNAVAILABLE',
      `Temporal at ${options.address} did not answer for namespace "${namespace}": ${messageOf(error)}. Check temporal.yaml and TEMPORAL_ENV.`,
    );
  }
  return new Client({ connection, namespace });
}

/** In another namespace every open investigation would look lost, and be marked as failed. */
export async function requireOwnNamespace(db: Db, namespace: string): Promise<Tables['installation']> {
  const installation = await bindNamespace(db, namespace);
  if (installation.temporal_namespace === namespace) return installation;
  throw new ShipwatchError(
    'BAD_SETTINGS',
    `This database belongs to the Temporal namespace "${installation.temporal_namespace}", not "${namespace}". Correct temporal.yaml or TEMPORAL_NAMESPACE.`,
  );
}
