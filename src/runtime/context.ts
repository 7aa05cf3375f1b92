import type { PoolConfig } from 'pg';
import type { Context } from '../operations/context.js';
import { restartAfterUpgrade } from '../operations/proposals/restart.js';
import { recreateSchedules } from '../operations/shops/schedules.js';
import type { Settings } from '../settings/settings.js';
import { dropAbandonedStaging } from '../store/imports/staging.js';
import { deletePartialUploads } from '../store/imports/uploads.js';
import { getInstallation } from '../store/installation.js';
import { allShops } from '../store/shops/shops.js';
import { ADDED_RUNTIME } from './add-ons.js';
import { connectDatabase, connectTemporal } from './connections.js';
import { loadDemo } from './demo.js';
import type { Environment } from './environment.js';
import { allStarted, type Lifetime } from './lifetime.js';
import { requireOwnNamespace } from './temporal/own-namespace.js';
import { registerSearchAttributes } from './temporal/search-attributes.js';
import type { TemporalTarget } from './temporal/target.js';

/** Where a process finds the parts that it does not hold itself. */
export interface Wiring {
  environment: Environment;
  settings: Settings;
  database: PoolConfig;
  temporal: TemporalTarget;
  temporalProgram: string;
  temporalUi: string | null;
  secret: string;
  /** The API's address, if it runs in this process. */
  ownUrl?: string;
  demo: 'always' | 'if_empty' | 'never';
  /** The host and port on which the Temporal SDK serves its metrics. */
  metricsAt?: string;
  /** Temporal has none of its earlier state, as after a restore. */
  temporalIsNew?: boolean;
  /** The id of the namespace whose files the embedded Temporal has set aside. The new one takes over from it. */
  replacesNamespace?: string;
}

/** A misspelt shop would quietly keep the built-in desk. It is no error, since the shop may be added later. */
async function warnOfUnknownShops({ db, settings, log }: Context): Promise<void> {
  const known = (await allShops(db)).map(({ id }) => id);
  for (const shop of Object.keys(settings.shops).filter((id) => !known.includes(id)))
    log.warn({ shop }, 'shipwatch.yaml names a shop that does not exist. Correct its id, or add the shop');
}

/** Connects, migrates and loads the demo: everything that the API and the worker have in common. */
export async function createContext(
  wiring: Wiring,
  lifetime: Lifetime,
): Promise<Context & { hasDemo: boolean }> {
  const { settings, temporal: target, demo } = wiring;
  await Promise.all(ADDED_RUNTIME.load.map((load) => load()));
  const [{ db, changes }, { temporal, namespaceId }] = await allStarted([
    connectDatabase(wiring.database, lifetime),
    connectTemporal(target, lifetime),
  ]);
  const { DATABASE_URL, SHIPWATCH_ADOPT_NAMESPACE } = wiring.environment;
  // A data folder that holds both can only ever mean its own Temporal, even one that has lost its files.
  const id = target.embedded && !DATABASE_URL ? `embedded-${target.namespace}` : namespaceId;
  const namespace = { name: target.namespace, id };

  const isHeir = (await getInstallation(db)).temporal_namespace?.id === wiring.replacesNamespace;
  const installation = await requireOwnNamespace(db, namespace, isHeir ? id : SHIPWATCH_ADOPT_NAMESPACE);

  // No other process uses an embedded database, so whatever import is unfinished was killed.
  if (!DATABASE_URL) await Promise.all([dropAbandonedStaging(db, 0), deletePartialUploads(db)]);
  if (demo === 'always' || (demo === 'if_empty' && (await allShops(db)).length === 0)) await loadDemo(db);

  const connectionFlags = [
    ...target.entryFlags,
    '--address',
    target.connection.address,
    '--namespace',
    target.namespace,
  ];
  const context: Context = {
    db,
    changes,
    temporal,
    settings,
    searchable: await registerSearchAttributes(temporal, lifetime.log),
    installationId: installation.id,
    secret: wiring.secret,
    log: lifetime.log,
    publicUrl: settings.public_url ?? wiring.ownUrl ?? 'http://127.0.0.1:8400',
    temporalUi: settings.temporal_ui ?? wiring.temporalUi,
    temporalCommand: [wiring.temporalProgram, ...connectionFlags],
  };
  await warnOfUnknownShops(context);
  await restartAfterUpgrade(context);
  if (wiring.temporalIsNew || SHIPWATCH_ADOPT_NAMESPACE === id) await recreateSchedules(context);
  return { ...context, hasDemo: (await getInstallation(db)).has_demo };
}
