import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { execa } from 'execa';
import { afterAll, inject, onTestFinished } from 'vitest';
import { createClient } from '../../src/client/client.js';
import type { Asked } from '../../src/contract/index.js';
import type { LocalServer } from '../../src/domain/shops/access.js';
import {
  type FolderOptions,
  newNamespace,
  openInstance,
  quietLifetime,
  throwAwayFolder,
} from '../../src/evaluation/acceptance/instance.js';
import { BUILT_CLI, launchServe } from '../../src/evaluation/acceptance/process.js';
import type { Environment } from '../../src/runtime/environment.js';
import type { Lifetime } from '../../src/runtime/lifetime.js';
import { newDatabase } from './postgres.js';

export const BASELINE = { paid_on: '2026-10-10', as_of: '2026-10-11T12:00:00+08:00' };

/** Whatever is started on it stops when the running test ends. */
export function testLifetime() {
  const lifetime = quietLifetime();
  onTestFinished(() => lifetime.stop());
  return lifetime;
}

/** Whatever is started on it stops when the file or the suite ends. */
export function suiteLifetime() {
  const lifetime = quietLifetime();
  afterAll(() => lifetime.stop());
  return lifetime;
}

/** A database of its own on the shared PostgreSQL. */
export const databaseVariables = async () => ({ DATABASE_URL: await newDatabase(inject('postgresUrl')) });

/** Clients and shortcuts for a running server. `agent` and `approver` belong to demo shop A. */
export function driverOf(
  server: Pick<LocalServer, 'url' | 'admin_token' | 'shops'>,
  environment: Environment,
) {
  const as = (token: string) => createClient(() => ({ url: server.url, token }));
  const agent = as(server.shops.A?.agent_token ?? '');
  const approver = as(server.shops.A?.approver_token ?? '');
  const admin = as(server.admin_token);

  const investigate = (request: Partial<Asked<'startInvestigation'>> = {}, client = agent) =>
    client('startInvestigation', { request_id: randomUUID(), ...BASELINE, ...request });

  /** Most tests' files have fixed dates, and stand for a fresh export all the same. */
  const upload = (shop: string, content: string, input: Asked<'importFile'> = {}) =>
    uploadUndated(shop, content, { exported_at: new Date().toISOString(), ...input });

  const uploadUndated = (shop: string, content: string, input: Asked<'importFile'> = {}) =>
    admin('importFile', { shop, ...input }, { file: { stream: Readable.from([Buffer.from(content)]) } });

  return {
    as,
    agent,
    approver,
    admin,
    investigate,
    upload,
    uploadUndated,

    /** Starts an investigation at the baseline and approves it. Gives its id. */
    async approved(request: Partial<Asked<'startInvestigation'>> = {}) {
      const { workflow_id } = await investigate(request);
      await approver('decide', { workflow_id, decision: 'approve' });
      return workflow_id;
    },

    statusOf: async (workflow_id: string) => (await admin('getInvestigation', { workflow_id })).status,

    /** A new shop in Shanghai time, with its own clients. */
    async addShop(rules: Partial<Asked<'addShop'>> = {}) {
      const { id } = await admin('addShop', {
        id: `s${randomUUID().slice(0, 8)}`,
        time_zone: 'Asia/Shanghai',
        ...rules,
      });
      const tokenOf = async (role: 'agent' | 'approver') =>
        (await admin('createToken', { shop: id, role, name: `${id} ${role}` })).token;
      const tokens = { agent: await tokenOf('agent'), approver: await tokenOf('approver') };
      return { id, tokens, agent: as(tokens.agent), approver: as(tokens.approver) };
    },

    /** Runs the real CLI against this server. It never throws for an exit status. */
    cli: (args: string[], options: { input?: string; env?: Record<string, string> } = {}) =>
      execa(process.execPath, [BUILT_CLI, ...args], {
        cwd: environment.cwd,
        env: { ...environment.variables, ...options.env },
        extendEnv: false,
        input: options.input ?? '',
        reject: false,
      }),
  };
}

/** Most tests are not about the page check, so it is off unless the settings turn it on. */
async function withDefaults({ settings, variables }: FolderOptions) {
  return {
    settings: { verify_tickets: false, ...settings },
    variables: { ...(await databaseVariables()), ...variables },
  };
}

/** The whole product in this process, with the demo shops. */
export async function startShipwatch(lifetime: Lifetime, options: FolderOptions = {}) {
  const instance = await openInstance(inject('parts'), await withDefaults(options), lifetime);
  return { ...instance, ...driverOf(instance, instance.environment) };
}

export type Shipwatch = Awaited<ReturnType<typeof startShipwatch>>;

/** A folder, database and namespace for processes that a test starts and kills. */
export async function newEnvironment(lifetime: Lifetime, options: FolderOptions = {}) {
  const parts = inject('parts');
  const { temporal, variables } = await newNamespace(parts.temporalAddress, lifetime);
  const folder = await withDefaults({ ...options, variables: { ...variables, ...options.variables } });
  return { environment: throwAwayFolder(folder, lifetime), temporal };
}

/** `shipwatch serve` as a process. Call it again with the same environment to restart after a kill. */
export async function spawnShipwatch(environment: Environment, lifetime: Lifetime, flags?: string[]) {
  const server = await launchServe(environment, lifetime, flags);
  return { ...server, ...driverOf(server, environment) };
}

/** A CSV of paid orders, a minute apart. */
export function paidOrders(count: number, from = '2026-10-10T01:00:00+08:00', prefix = 'N') {
  const rows = Array.from(
    { length: count },
    (_, index) =>
      `${prefix}${1000 + index},paid,${new Date(Date.parse(from) + index * 60_000).toISOString()}`,
  );
  return ['order_id,status,paid_at', ...rows].join('\n');
}
