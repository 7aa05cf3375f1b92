// The two ways to run shipwatch, each with the parts that can be killed.
import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { sql } from 'kysely';
import { readLocalServer } from '../../src/client/local.js';
import { killEmbeddedTemporal } from '../../src/evaluation/acceptance/process.js';
import { openOn, postgresFolder, startEmbeddedDatabase } from '../../src/runtime/embedded/database.js';
import { freePort } from '../../src/runtime/embedded/ports.js';
import { endPostgres } from '../../src/runtime/embedded/postgres-cluster.js';
import { ensureTemporal } from '../../src/runtime/embedded/temporal-binary.js';
import { startTemporalServer } from '../../src/runtime/embedded/temporal-server.js';
import { type Environment, readEnvironment } from '../../src/runtime/environment.js';
import { allStarted, Lifetime } from '../../src/runtime/lifetime.js';
import { query, startPostgres } from '../support/postgres.js';
import { mountDiskToCut, mountDiskToFill } from './disk.js';
import { startLink } from './link.js';
import { startBalancer, supervise, until } from './processes.js';
import type { Random } from './random.js';

export const POWER_CUT = 'power cut that dropped writes';

interface Plan {
  cli: string;
  folder: string;
  settings: object;
  variables: Record<string, string>;
  random: Random;
  /** Adds power cuts to the embedded system's faults. */
  canLosePower: boolean;
  /** Who runs the embedded system, where root runs the rig. HOME must be that user's. */
  uid?: number;
  /** Adds faults of the network, the disk and the clock, and frozen processes. */
  harsh?: boolean;
  /** The CLI of an earlier release, which runs until `upgrade`. */
  earlierCli?: string;
}

export interface System {
  url: () => string;
  temporalAddress: () => string;
  adminToken: string;
  /** Each waits until its victim is up, and gives the blow, which says if it missed. The victim recovers by itself. */
  faults: Record<string, () => Promise<() => Promise<unknown>>>;
  /** Starts this release in each process's place, once all of them have stopped. */
  upgrade?: () => Promise<unknown>;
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

/** Longer than a ticket's lease and an activity's heartbeat. */
const OUTAGE_MS = 20_000;
const SLOW_MS = 8000;
const SKEW_MS = 10 * 60_000;
const NO_SPACE = /No space left|disk is full|disk I\/O error|could not extend/g;

/** Two APIs behind a load balancer and two workers, on PostgreSQL and a separate Temporal server. */
export async function startScaleOut(plan: Plan, lifetime: Lifetime): Promise<System> {
  const { folder, random, harsh } = plan;
  const cli = plan.earlierCli ?? plan.cli;
  const program = await ensureTemporal(readEnvironment(), console.error);
  const stateDir = harsh ? join(folder, 'disk') : folder;
  const disk = harsh && (await mountDiskToFill(stateDir, lifetime));
  const [postgres, { address }] = await allStarted([
    startPostgres(lifetime, { durable: true, ...(disk && { parent: stateDir }) }),
    startTemporalServer({ program, dataDir: stateDir, namespace: 'chaos', port: 0 }, lifetime),
  ]);
  const ports = await Promise.all([freePort(), freePort()]);
  const links: Record<string, Awaited<ReturnType<typeof startLink>>[]> = {};
  /** In a harsh run, the same address by way of a link that can fail. */
  async function across(pair: string, to: string) {
    if (!harsh) return to;
    const [port] = /(?<=:)\d+/.exec(to);
    const link = await startLink(port, lifetime);
    links[pair] = [...(links[pair] ?? []), link];
    return to.replace(`:${port}`, `:${link.port}`);
  }
  const url = await across('callers and an api', await startBalancer(ports, lifetime));
  write(folder, 'temporal.yaml', { env: { cluster: { address, namespace: 'chaos' } } });
  write(folder, 'shipwatch.yaml', { ...plan.settings, public_url: url });
  const shared = {
    DATABASE_URL: postgres.url,
    TEMPORAL_ENV: 'cluster',
    SHIPWATCH_SECRET: randomBytes(32).toString('hex'),
  };
  const environment = environmentOf(plan, shared);

  const commands = new Map<string, string[]>();
  async function startPart(kind: string, n: number, flag: string, skewMs: number) {
    const own = environmentOf(plan, {
      ...shared,
      DATABASE_URL: await across(`the ${kind} and PostgreSQL`, postgres.url),
      TEMPORAL_ADDRESS: await across(`the ${kind} and Temporal`, address),
      ...(harsh &&
        n === 1 && {
          NODE_OPTIONS: `--import=${new URL('skewed-clock.js', import.meta.url)}`,
          CLOCK_SKEW_MS: `${skewMs}`,
        }),
    });
    const name = `${kind}-${n}`;
    commands.set(name, [cli, kind, flag]);
    return supervise(name, commands.get(name), own, lifetime);
  }
  const apis = await Promise.all(ports.map((port, n) => startPart('api', n, `--port=${port}`, -SKEW_MS)));
  const workers = await Promise.all(
    [0, 1].map((n) => startPart('worker', n, '--queues=main,pages', SKEW_MS)),
  );
  const processes = [...apis, ...workers];
  const admin = await execa(process.execPath, [cli, 'token', 'create', '--role=admin', '--name=admin'], {
    cwd: folder,
    env: environment.variables,
    extendEnv: false,
  });
  let postgresIsUp: Promise<unknown> = Promise.resolve();
  lifetime.onStop(() => postgresIsUp);

  async function fillDisk() {
    const temporalLog = () => readFileSync(join(stateDir, 'temporal.log'), 'utf8');
    const logs = [temporalLog, ...processes.map(({ log }) => log)];
    const complaints = () => logs.flatMap((log) => log().match(NO_SPACE) ?? []).length;
    const before = complaints();
    await postgresIsUp;
    const { release } = await disk.fill();
    const wasMet = await until(() => complaints() > before, OUTAGE_MS);
    await sleep(3000);
    await release();
    // PostgreSQL stops if it cannot write its own log, and a supervisor would start it again.
    if (!(await until(() => query(postgres.url, 'select 1').catch(() => false), 5000)))
      await postgres.kill().then(postgres.start);
    return wasMet === true;
  }

  const frozen = (group) => async () => {
    const victim = random.pick(group);
    await victim.ready();
    return () => victim.freeze(OUTAGE_MS);
  };
  /** The skew lasts for the whole run. This only reads it from the process's newest log line. */
  const skewOf = (victim, skewMs) => async () => async () => {
    const times = victim.log().match(/(?<="time":")[^"]+/g);
    const offset = Date.parse(times.at(-1)) - Date.now();
    return Math.abs(offset - skewMs) < SKEW_MS / 2;
  };
  const harshFaults = () => ({
    ...Object.fromEntries(
      Object.entries(links).flatMap(([pair, each]) => [
        [`partition between ${pair}`, async () => () => random.pick(each).partition(OUTAGE_MS)],
        [`delay between ${pair}`, async () => () => random.pick(each).delay(SLOW_MS)],
      ]),
    ),
    'worker frozen past its lease': frozen(workers),
    'api frozen': frozen(apis),
    'worker seen 10 minutes ahead': skewOf(workers[1], SKEW_MS),
    'api seen 10 minutes behind': skewOf(apis[1], -SKEW_MS),
    'full disk': async () => () => (postgresIsUp = fillDisk()),
  });

  return {
    url: () => url,
    temporalAddress: () => address,
    adminToken: admin.stdout,
    processes,
    async upgrade() {
      for (const one of processes) commands.get(one.name)[0] = plan.cli;
      const stopped = Promise.all(processes.map(({ stop }) => stop()));
      await Promise.all(processes.map(({ keptDownFor }) => keptDownFor(() => stopped)));
      await Promise.all(processes.map(({ ready }) => ready()));
    },
    faults: {
      ...(harsh && harshFaults()),
      'api killed': oneOf(apis, random),
      'worker killed': oneOf(workers, random),
      'Temporal killed': temporalOf({ ...environment, dataDir: stateDir }),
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
  const disk = plan.canLosePower && (await mountDiskToCut(environment.dataDir, lifetime));
  const giveTo = (uid: number) => execa('chown', ['-R', `${uid}:${uid}`, plan.folder]);
  if (plan.uid) await giveTo(plan.uid);
  const serving = new Lifetime(lifetime.log);
  lifetime.onStop(() => serving.stop());
  serving.onStop(() => killEmbeddedTemporal(environment));
  const killPostgres = () => endPostgres(postgresFolder(environment.dataDir), 'SIGKILL');
  serving.onStop(killPostgres);
  const server = supervise(
    'serve',
    [plan.cli, 'serve', '--port=0', '--no-demo'],
    environment,
    serving,
    plan.uid,
  );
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
      if (plan.uid) await giveTo(0);
      const { config } = await startEmbeddedDatabase(environment, console.error, lifetime);
      const db = await openOn(config, lifetime);
      return async (text) => (await sql.raw(text).execute(db)).rows;
    },
  };
}
