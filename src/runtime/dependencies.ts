import type { Dependencies } from '../activities/dependencies.js';
import { connectDesk } from '../desks/connect-desk.js';
import type { DeskSettings } from '../desks/settings.js';
import type { Context } from '../operations/context.js';
import type { Connection } from '../settings/connections.js';
import { connectionsOf } from '../settings/connections.js';
import { connectSource } from '../sources/live/connect-source.js';
import type { SourceSettings } from '../sources/live/settings.js';
import { getInstallation } from '../store/installation.js';
import type { Environment } from './environment.js';
import type { Lifetime } from './lifetime.js';
import { createPageChecker } from './page-checks/page-checker.js';
import { accessGiver, secretReader } from './secrets.js';

/** Keeps each shop's own until its connection changes, since it may hold an access token. */
function perShop<Of, T>(
  build: (shopId: string, connection: Connection<Of>) => T,
): (shopId: string, connection: Connection<Of>) => T {
  const built = new Map<string, { revision?: string; value: T }>();
  return (shopId, connection) => {
    const [kept, revision] = [built.get(shopId), connection.stored?.revision];
    if (kept && kept.revision === revision) return kept.value;
    const value = build(shopId, connection);
    built.set(shopId, { revision, value });
    return value;
  };
}

/** `ownUrl` is the API's address, if it runs in this process. */
export function createDependencies(
  context: Context,
  environment: Environment,
  ownUrl: string | undefined,
  lifetime: Lifetime,
): Dependencies {
  const { db, settings } = context;
  const readSecret = secretReader(environment);
  const accessTo = accessGiver(environment, context);
  const desks = perShop((id, desk: Connection<DeskSettings>) =>
    connectDesk(desk.settings, accessTo(id, desk)),
  );
  const sources = perShop((id, source: Connection<SourceSettings>) =>
    connectSource(source.settings, accessTo(id, source)),
  );
  const checker = createPageChecker(environment, settings);
  lifetime.onStop(() => checker.close());
  return {
    ...context,
    readSecret,
    checker,
    async links() {
      const publicUrl =
        settings.public_url ?? ownUrl ?? (await getInstallation(db)).api_url ?? context.publicUrl;
      return { publicUrl, consoleUrl: ownUrl ?? publicUrl };
    },
    accessTo,
    deskOf: (shop) => desks(shop.id, connectionsOf(settings, shop).desk),
    sourceOf(shop) {
      const { source } = connectionsOf(settings, shop);
      return source && sources(shop.id, source);
    },
  };
}
