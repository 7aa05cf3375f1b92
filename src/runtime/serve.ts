import type { LocalServer } from '../domain/shops/access.js';
import { queueNames } from './add-ons.js';
import type { Wiring } from './context.js';
import { lockDataFolder } from './embedded/data-folder.js';
import { startEmbeddedDatabase } from './embedded/database.js';
import { freePort } from './embedded/ports.js';
import { ensureTemporal, findTemporal, serverVersionOf } from './embedded/temporal-binary.js';
import { startTemporalServer } from './embedded/temporal-server.js';
import { markFilled, prepareState } from './embedded/temporal-state.js';
import type { Environment } from './environment.js';
import { allStarted, type Lifetime } from './lifetime.js';
import { listen } from './listener.js';
import { liveSettings } from './live-settings.js';
import { chromiumChoice, ensureChromium } from './page-checks/chromium.js';
import { readTemporalTarget, type TemporalTarget } from './temporal/target.js';

export interface ServeOptions {
  host: string;
  port: number;
  /** By default, the demo is loaded into an embedded database that has no shops. */
  demo?: boolean;
  renewLocalTokens?: boolean;
  /** Tells a waiting person what is slow. */
  say: (line: string) => void;
}

async function startTemporal(
  environment: Environment,
  target: TemporalTarget,
  { port, say }: ServeOptions,
  lifetime: Lifetime,
): Promise<
  Pick<Wiring, 'temporal' | 'temporalProgram' | 'temporalUi' | 'temporalIsNew' | 'replacesNamespace'>
> {
  if (!target.embedded)
    return { temporal: target, temporalProgram: findTemporal(environment) ?? 'temporal', temporalUi: null };
  const program = await ensureTemporal(environment, say);
  const state = await prepareState(environment, await serverVersionOf(program), say);
  const wanted = port === 0 ? 0 : Number(target.connection.address.split(':').at(-1)) || 0;
  const options = { program, dataDir: environment.dataDir, namespace: target.namespace, port: wanted };
  const { address, ui } = await startTemporalServer(options, lifetime);
  return {
    ...state,
    temporal: { ...target, connection: { address } },
    temporalProgram: program,
    temporalUi: ui,
  };
}

/** Everything in one process. The heavy modules load while the database and Temporal start. */
export async function serve(
  environment: Environment,
  options: ServeOptions,
  lifetime: Lifetime,
): Promise<LocalServer & { hasDemo: boolean; database: string }> {
  const { dataDir, DATABASE_URL } = environment;
  const settings = liveSettings(environment, lifetime.log);
  const target = readTemporalTarget(environment);
  await lockDataFolder(dataDir, lifetime);
  const listener = await listen(options.host, options.port, lifetime);

  const starting = allStarted([
    DATABASE_URL ? undefined : startEmbeddedDatabase(environment, options.say, lifetime),
    startTemporal(environment, target, options, lifetime),
    settings.verify_tickets && ensureChromium(chromiumChoice(environment, settings), options.say),
  ]);
  const [[embedded, temporal], { createContext }, { startApi }, { startWorkers }, { LocalAccess }] =
    await allStarted([
      starting,
      import('./context.js'),
      import('./api.js'),
      import('./worker.js'),
      import('./embedded/local-access.js'),
    ]);

  const access = new LocalAccess(dataDir, options.renewLocalTokens);
  const secret = environment.SHIPWATCH_SECRET ?? access.secret;
  const byDefault = DATABASE_URL ? 'never' : 'if_empty';
  const demo = options.demo === undefined ? byDefault : options.demo ? 'always' : 'never';
  const database = embedded?.config ?? { connectionString: DATABASE_URL };
  const wiring: Wiring = {
    environment,
    settings,
    database,
    ...temporal,
    secret,
    ownUrl: listener.url,
    demo,
  };
  const context = await createContext(wiring, lifetime);
  if (target.embedded) await markFilled(dataDir, context.db);
  const addresses = {
    url: listener.url,
    temporal_address: wiring.temporal.connection.address,
    temporal_ui: context.temporalUi,
  };
  const publish = (): Promise<LocalServer> => access.publish(context.db, addresses);

  const { sdkMetrics } = await import('./temporal/worker.js');
  await allStarted([
    startWorkers(context, { ...wiring, metricsAt: `127.0.0.1:${await freePort()}` }, queueNames(), lifetime),
    startApi({ ...context, sdkMetrics, onShopAdded: async () => void (await publish()) }, listener),
  ]);
  lifetime.onStop(listener.drain);
  lifetime.onStop(() => access.withdraw());
  const server = await publish();
  if (settings.backup)
    (await import('./embedded/backup.js')).keepBackingUp(context.db, environment, settings.backup, lifetime);
  return {
    ...server,
    hasDemo: context.hasDemo,
    database: embedded?.description ?? 'PostgreSQL, at DATABASE_URL',
  };
}
