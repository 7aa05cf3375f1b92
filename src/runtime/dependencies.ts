import type { Dependencies } from '../activities/dependencies.js';
import { connectDesk } from '../desks/connect-desk.js';
import type { Context } from '../operations/context.js';
import { settingsOfShop } from '../settings/settings.js';
import { connectSource } from '../sources/live/connect-source.js';
import { getInstallation } from '../store/installation.js';
import type { Environment } from './environment.js';
import type { Lifetime } from './lifetime.js';
import { createPageChecker } from './page-checker.js';
import { secretReader } from './secrets.js';

/** Builds each shop's own once, since it may hold an access token. */
function perShop<T>(build: (shopId: string) => T): (shopId: string) => T {
  const built = new Map<string, T>();
  return (shopId) => {
    const value = built.get(shopId) ?? build(shopId);
    built.set(shopId, value);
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
    deskOf: perShop((shopId) => connectDesk(settingsOfShop(settings, shopId).desk, readSecret)),
    sourceOf: perShop((shopId) => {
      const { source } = settingsOfShop(settings, shopId);
      return source && connectSource(source, readSecret);
    }),
  };
}
