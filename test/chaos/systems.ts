// The two ways to run shipwatch, each with the parts that can be killed.
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { sql } from 'kysely';
import { readLocalServer } from '../../src/client/local.js';
import { killEmbeddedTemporal } from '../../src/rigs/acceptance/process.js';
import { openOn, postgresFolder, startEmbeddedDatabase } from '../../src/runtime/embedded/database.js';
import { endPostgres } from '../../src/runtime/embedded/postgres-server.js';
import { freePort } from '../../src/runtime/embedded/processes.js';
import { ensureTemporal } from '../../src/runtime/embedded/temporal-binary.js';
import { startTemporalServer } from '../../src/runtime/embedded/temporal-server.js';
import { type Environment, readEnvironment } from '../../src/runtime/environment.js';
import { allStarted, Lifetime } from '../../src/runtime/lifetime.js';
import { query, startPostgres } from '../support/postgres.js';
import { mountDisk } from './disk.js';
import { startBalancer, supervise, until } from './processes.js';
import type { Random } from './random.js';

export const POWER_CUT = 'power cut that dropped writes';

interface Plan {
  cli: string;
  folder: string;
  settings: object;
  variables: Record<string, string>;
  random: Random;
  /** Whether the embedded data folder is on a disk of its own, which can fail. */
  ownDisk: boolean;
}

export interface System {
  url: () => string;
  temporalAddress: () => string;
  adminToken: string;
  /** Each waits until its victim is up, and gives the blow, which says if it missed. The victim recovers by itself. */
  faults: Record<string, () => Promise<() => Promise<unknown>>>;
  processes: ReturnType<typeof supervise>[];
  /** The embedded database opens only once its server has stopped, so this comes last. */
  openDatabase: () => Promise<(sql: string) => Promise<object[]>>;
}

/** No variable of the user's can point a run at their real data. */
function environmentOf({ folder, variables }: Plan, own: Record<string, string> = {}): Environment {
  const inherited = Object.keys(process.env).filter((name) =>
    /^(DATABASE_URL|TEMPORAL_.*|SHIPWATCH_(URL|TOKEN|CONFIG|DATA_DIR|SECRET|LOG_LEVEL))$/.test(name),
  );
  const cleared = Object.fromEntries(inherited.map((name) => [name, undefined]));
  return readEnvironment({ ...cleared, TMPDIR: folder, ...variables, ...own }, folder);
}

const write = (folder: string, name: string, content: object) =>
  writeFileSync(join(folder, name), JSON.stringify(content));

const oneOf = (processes: System['processes'], random: Random) => async () => {
  const victim = random.pick(processes);
  await victim.ready();
  return victim.kill;
};

const temporalOf = (environment: Environment) => async () => () =>
  until(() => killEmbeddedTemporal(environment));

/** Two APIs behind a load balancer and two workers, on PostgreSQL and a separate Temporal server. */
export async function startScaleOut(plan: Plan, lifetime: Lifetime): Promise<System> {
  const { cli, folder, random } = plan;
  const program = await ensureTemporal(readEnvironment(), console.error);
  const [postgres, { address }] = await allStarted([
    startPostgres(lifetime, { durable: true }),
    startTemporalServer({ program, dataDir: folder, namespace: 'chaos', port: 0 }, lifetime),
  ]);
  const ports = await Promise.all([freePort(), freePort()]);
  const url = await startBalancer(ports, lifetime);
  write(folder, 'temporal.yaml', { env: { cluster: { address, namespace: 'chaos' } } });
  write(folder, 'shipwatch.yaml', { ...plan.settings, public_url: url });
  const environment = environmentOf(plan, {
    DATABASE_URL: postgres.url,
    TEMPORAL_ENV: 'cluster',
    SHIPWATCH_SECRET: randomBytes(32).toString('hex'),
  });

  const apis = ports.map((port, n) =>
    supervise(`api-${n}`, [cli, 'api', `--port=${port}`], environment, lifetime),
  );
  const workers = [0, 1].map((n) =>
    supervise(`worker-${n}`, [cli, 'worker', '--queues=main,pages'], environment, lifetime),
  );
  const admin = await execa(process.execPath, [cli, 'token', 'create', '--role=admin', '--name=admin'], {
    cwd: folder,
    env: environment.variables,
    extendEnv: false,
  });
  let postgresIsUp: Promise<unknown> = Promise.resolve();
  lifetime.onStop(() => postgresIsUp);

  return {
    url: () => url,
    temporalAddress: () => address,
    adminToken: admin.stdout,
    processes: [...apis, ...workers],
    faults: {
      'api killed': oneOf(apis, random),
      'worker killed': oneOf(workers, random),
      'Temporal killed': temporalOf({ ...environment, dataDir: folder }),
      async 'PostgreSQL killed'() {
        await postgresIsUp;
        return async () => {
          await postgres.kill();
          postgresIsUp = sleep(random.below(1500)).then(postgres.start);
        };
      },
    },
    openDatabase: async () => (text) => query(postgres.url, text),
  };
}

/** `shipwatch serve` with nothing set. A kill of it takes the API and the worker at once. */
export async function startEmbedded(plan: Plan, lifetime: Lifetime): Promise<System> {
  write(plan.folder, 'shipwatch.yaml', plan.settings);
  const environment = environmentOf(plan);
  const disk = plan.ownDisk && (await mountDisk(environment.dataDir, lifetime));
  const serving = new Lifetime(lifetime.log);
  lifetime.onStop(() => serving.stop());
  serving.onStop(() => killEmbeddedTemporal(environment));
  const killPostgres = () => endPostgres(postgresFolder(environment.dataDir), 'SIGKILL');
  serving.onStop(killPostgres);
  const server = supervise('serve', [plan.cli, 'serve', '--port=0', '--no-demo'], environment, serving);
  await server.ready();

  const killAll = () => Promise.all([server.kill(), killPostgres(), killEmbeddedTemporal(environment)]);

  // Every start takes new ports, and there is no local.json until it is ready.
  let local = readLocalServer(environment.dataDir);
  const current = () => {
    local = readLocalServer(environment.dataDir) ?? local;
    return local;
  };
  return {
    url: () => current().url,
    temporalAddress: () => current().temporal_address,
    adminToken: local.admin_token,
    processes: [server],
    faults: {
      ...(disk && {
        [POWER_CUT]: () => server.ready().then(() => () => server.keptDownFor(() => disk.cutPower(killAll))),
      }),
      'serve killed': oneOf([server], plan.random),
      'Temporal killed': () => server.ready().then(temporalOf(environment)),
      'PostgreSQL killed': () => server.ready().then(() => () => until(killPostgres)),
    },
    async openDatabase() {
      await serving.stop();
      const { config } = await startEmbeddedDatabase(environment, console.error, lifetime);
      const db = await openOn(config, lifetime);
      return async (text) => (await sql.raw(text).execute(db)).rows;
    },
  };
}
