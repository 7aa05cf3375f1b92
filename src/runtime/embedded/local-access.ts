import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { type Caller, LOCAL_FILE, LocalServer } from '../../domain/shops/access.js';
import { SYSTEM } from '../../store/audit.js';
import type { Db } from '../../store/db.js';
import { holderOfToken, insertToken } from '../../store/people/tokens.js';
import { allShops } from '../../store/shops/shops.js';
import { writePrivateJson } from '../private-file.js';

export const SECRETS_FILE = 'secrets.json';

const Secrets = z.object({
  secret: z.string(),
  admin_token: z.string().optional(),
  shops: LocalServer.shape.shops.default({}),
});

type Addresses = Omit<LocalServer, 'admin_token' | 'shops'>;

/** Keeps the data folder's secrets between runs, and publishes `local.json` while the server is ready. */
export class LocalAccess {
  private readonly path: string;
  private readonly secrets: z.infer<typeof Secrets>;
  private publishing: Promise<unknown> = Promise.resolve();

  /** With `renews`, a token that has been revoked is replaced. Otherwise the revocation lasts. */
  constructor(
    private readonly dataDir: string,
    private renews = false,
  ) {
    this.path = join(dataDir, SECRETS_FILE);
    const isNew = !existsSync(this.path);
    this.secrets = Secrets.parse(
      isNew ? { secret: randomBytes(32).toString('hex') } : JSON.parse(readFileSync(this.path, 'utf8')),
    );
    if (isNew) writePrivateJson(this.path, this.secrets);
  }

  get secret(): string {
    return this.secrets.secret;
  }

  /** Gives every shop its tokens, one call at a time. */
  publish(db: Db, addresses: Addresses): Promise<LocalServer> {
    const published = this.publishing.then(() => this.write(db, addresses));
    this.publishing = published.catch(() => {});
    return published;
  }

  withdraw(): void {
    rmSync(join(this.dataDir, LOCAL_FILE), { force: true });
  }

  private async write(db: Db, addresses: Addresses): Promise<LocalServer> {
    const live = async (
      known: string | undefined,
      role: Caller['role'],
      shop_id: string | null,
    ): Promise<string> => {
      const holder = known && (await holderOfToken(db, known));
      if (known && holder && !(holder.revoked_at && this.renews)) return known;
      return (await insertToken(db, { role, shop_id, name: `local ${role}`, is_local: true }, SYSTEM)).token;
    };
    const admin_token = await live(this.secrets.admin_token, 'admin', null);
    const shops: LocalServer['shops'] = {};
    for (const { id } of await allShops(db)) {
      const known = this.secrets.shops[id];
      shops[id] = {
        agent_token: await live(known?.agent_token, 'agent', id),
        approver_token: await live(known?.approver_token, 'approver', id),
      };
    }
    this.renews = false;
    writePrivateJson(this.path, Object.assign(this.secrets, { admin_token, shops }));
    const server = { ...addresses, admin_token, shops };
    writePrivateJson(join(this.dataDir, LOCAL_FILE), server);
    return server;
  }
}
