import { Client, Connection } from '@temporalio/client';
import type { PoolConfig } from 'pg';
import { messageOf, ShipwatchError } from '../domain/common/errors.js';
import { Changes } from '../store/changes.js';
import { type Db, migrate, openDb } from '../store/db.js';
import type { Lifetime } from './lifetime.js';
import { DIRECT_GRPC } from './proxies.js';
import type { TemporalTarget } from './temporal/target.js';
import { traceWorkflowCalls } from './temporal/tracing.js';

/** Connects and migrates. Gives the migrations that this call applied. */
export async function connectDatabase(
  config: PoolConfig,
  lifetime: Lifetime,
): Promise<{ db: Db; changes: Changes; applied: string[] }> {
  const changes = new Changes();
  const db = openDb(
    {
      max: 10,
      keepAlive: true,
      keepAliveInitialDelayMillis: 30_000,
      connectionTimeoutMillis: 10_000,
      application_name: 'shipwatch',
      ...config,
    },
    (err) => lifetime.isStopping || lifetime.log.warn({ err }, 'Lost a database connection'),
    changes,
  );
  lifetime.onStop(() => db.destroy());
  return { db, changes, applied: await migrate(db) };
}

export async function connectTemporal(
  { connection: options, namespace }: TemporalTarget,
  lifetime: Lifetime,
  connectTimeout: '2s' | '10s' = '10s',
): Promise<{ temporal: Client; namespaceId: string }> {
  // gRPC's default backs off for up to two minutes, long after a restarted server is back.
  const channelArgs = {
    ...DIRECT_GRPC,
    'grpc.initial_reconnect_backoff_ms': 200,
    'grpc.max_reconnect_backoff_ms': 1000,
  };
  const connection = Connection.lazy({ ...options, channelArgs, connectTimeout });
  lifetime.onStop(() => connection.close());
  try {
    await connection.ensureConnected();
    const { namespaceInfo } = await connection.withDeadline(Date.now() + 10_000, () =>
      connection.workflowService.describeNamespace({ namespace }),
    );
    return {
      temporal: new Client({ connection, namespace, interceptors: { workflow: [traceWorkflowCalls] } }),
      namespaceId: namespaceInfo?.id || namespace,
    };
  } catch (error) {
    // The SDK retries a failed handshake until it times out. Only a call that is not retried tells its cause.
    const plain = Connection.lazy({ ...options, channelArgs, interceptors: [] });
    const cause = await plain
      .withDeadline(Date.now() + 2000, () => plain.workflowService.getSystemInfo({}))
      .then(
        () => error,
        (told: unknown) => told,
      )
      .finally(() => plain.close());
    throw new ShipwatchError(
      'UNAVAILABLE',
      `Temporal at ${options.address} did not answer for namespace "${namespace}": ${messageOf(cause)}. Check temporal.yaml and TEMPORAL_ENV.`,
    );
  }
}
