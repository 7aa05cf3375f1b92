import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { createClient } from '../src/client/client.js';
import { newNamespace, throwAwayFolder } from '../src/evaluation/acceptance/instance.js';
import { launch, launchServe } from '../src/evaluation/acceptance/process.js';
import { startSharedParts } from '../src/evaluation/acceptance/shared-parts.js';
import { readEnvironment } from '../src/runtime/environment.js';
import type { Lifetime } from '../src/runtime/lifetime.js';
import { createTokenInDatabase } from '../src/runtime/parts.js';
import { newDatabase } from '../test/support/postgres.js';

export interface Bench {
  postgresUrl: string;
  lifetime: Lifetime;
}

/** The product in processes of its own, on PostgreSQL and a Temporal server of its own, with one empty shop. */
export async function startStack({ postgresUrl, lifetime }: Bench, { split = false, settings = {} } = {}) {
  const parts = await startSharedParts(readEnvironment(), console.error, lifetime);
  const { temporal, variables } = await newNamespace(parts.temporalAddress, lifetime);
  const own = { DATABASE_URL: await newDatabase(postgresUrl), SHIPWATCH_SECRET: randomUUID() };
  const unlimited = { verify_tickets: false, limits: { requests_per_minute: 1e9 }, ...settings };
  const environment = throwAwayFolder({ settings: unlimited, variables: { ...variables, ...own } }, lifetime);

  async function startSplit() {
    const [api, worker] = [
      launch(['api', '--port', '0'], environment, lifetime),
      launch(['worker'], environment, lifetime),
    ];
    const [[, apiPid, url], [, workerPid]] = await Promise.all([
      api.prints(/"pid":(\d+).*"url":"(.+?)"/),
      worker.prints(/"pid":(\d+).*is ready/),
    ]);
    const { token } = await createTokenInDatabase(
      environment,
      { shop_id: null, role: 'admin', name: 'bench' },
      lifetime,
    );
    return { url, admin_token: token, pids: { api: Number(apiPid), worker: Number(workerPid) } };
  }
  const server = split ? await startSplit() : await launchServe(environment, lifetime, ['--port', '0']);

  const as = (token: string) => createClient(() => ({ url: server.url, token }));
  const admin = as(server.admin_token);
  await admin('addShop', { id: 'bench', time_zone: 'UTC' });
  const tokenOf = async (role) => (await admin('createToken', { shop: 'bench', role, name: role })).token;
  const agentToken = await tokenOf('agent');
  return {
    ...server,
    environment,
    temporal,
    admin,
    agentToken,
    agent: as(agentToken),
    approver: as(await tokenOf('approver')),
    load: (lines: string[], input = {}) =>
      admin(
        'importFile',
        { shop: 'bench', ...input },
        { file: { stream: Readable.from([Buffer.from(lines.join('\n'))]) } },
      ),
  };
}

export const dayNumber = (day: number) => new Date(Date.UTC(2020, 0, 1 + day)).toISOString().slice(0, 10);
