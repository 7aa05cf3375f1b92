import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client, Connection } from '@temporalio/client';
import proto from '@temporalio/proto';
import type { LocalServer } from '../../domain/shops/access.js';
import { type Environment, readEnvironment } from '../../runtime/environment.js';
import { Lifetime } from '../../runtime/lifetime.js';
import { createLog } from '../../runtime/log.js';
import { DIRECT_GRPC } from '../../runtime/proxies.js';

/** What throw-away instances share, so that each starts in a second or two. */
export interface SharedParts {
  temporalAddress: string;
  postgresMajor: number;
}

export interface FolderOptions {
  /** The content of shipwatch.yaml. */
  settings?: object;
  variables?: Record<string, string>;
}

export interface Instance extends LocalServer {
  environment: Environment;
  temporal: Client;
}

/** A folder with settings and no data. No variable of the user's can point it at their real data. */
export function throwAwayFolder(options: FolderOptions, lifetime: Lifetime): Environment {
  const folder = mkdtempSync(join(tmpdir(), 'shipwatch-'));
  lifetime.onStop(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  writeFileSync(join(folder, 'shipwatch.yaml'), JSON.stringify(options.settings ?? {}));
  const pointsElsewhere = /^(DATABASE_URL|TEMPORAL_.*|SHIPWATCH_(URL|TOKEN|CONFIG|DATA_DIR|SECRET))$/;
  const inherited = Object.keys(readEnvironment().variables).filter((name) => pointsElsewhere.test(name));
  const cleared = Object.fromEntries(inherited.map((name) => [name, undefined]));
  return readEnvironment({ ...cleared, ...options.variables }, folder);
}

/** A namespace of its own on the shared server, and the variables that point at it. */
export async function newNamespace(
  address: string,
  lifetime: Lifetime,
): Promise<{ temporal: Client; variables: Record<string, string> }> {
  const namespace = randomUUID();
  const connection = await Connection.connect({ address, channelArgs: DIRECT_GRPC });
  lifetime.onStop(() => connection.close());
  const workflowExecutionRetentionPeriod = proto.google.protobuf.Duration.fromObject({ seconds: 86_400 });
  await connection.workflowService.registerNamespace({ namespace, workflowExecutionRetentionPeriod });
  const variables = { TEMPORAL_ADDRESS: address, TEMPORAL_NAMESPACE: namespace };
  return { temporal: new Client({ connection, namespace }), variables };
}

/** The whole product with the demo data, in this process, on a database and a namespace of its own. */
export async function openInstance(
  parts: SharedParts,
  options: FolderOptions,
  lifetime: Lifetime,
): Promise<Instance> {
  const { temporal, variables } = await newNamespace(parts.temporalAddress, lifetime);
  const environment = throwAwayFolder(
    { ...options, variables: { ...variables, ...options.variables } },
    lifetime,
  );
  const { serve } = await import('../../runtime/serve.js');
  const server = await serve(
    environment,
    { host: '127.0.0.1', port: 0, demo: true, say: () => {} },
    lifetime,
  );
  return { ...server, environment, temporal };
}

export function quietLifetime(): Lifetime {
  return new Lifetime(createLog(readEnvironment().SHIPWATCH_LOG_LEVEL ?? 'silent'));
}
