import type { Client } from '@temporalio/client';
import type { Desk } from '../desks/desk.js';
import type { ServiceAccess } from '../domain/common/connection.js';
import type { Shop } from '../domain/shops/shop.js';
import type { Connection } from '../settings/connections.js';
import type { Settings } from '../settings/settings.js';
import type { OrderSource } from '../sources/live/order-source.js';
import type { Db } from '../store/db.js';
import type { PageChecker } from '../verify/checker.js';

export interface Dependencies {
  db: Db;
  temporal: Client;
  /** Whether Temporal has our search attributes. */
  searchable: boolean;
  settings: Settings;
  /** The key of approval proofs. */
  secret: string;
  /** The value of a variable that the settings name. */
  readSecret: (name: string) => string;
  /** `publicUrl` is for links. `consoleUrl` is where this worker's browser finds the console. */
  links: () => Promise<{ publicUrl: string; consoleUrl: string }>;
  installationId: string;
  accessTo: (shopId: string, connection: Connection) => ServiceAccess;
  deskOf: (shop: Shop) => Desk;
  checker: PageChecker;
  sourceOf: (shop: Shop) => OrderSource | undefined;
}
