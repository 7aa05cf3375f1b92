import type { z } from 'zod';
import { MailSettings } from '../desks/mail/settings.js';
import { NoticeSettings } from '../desks/notices/notice.js';
import { DeskSettings } from '../desks/settings.js';
import type { ConnectionUse, StoredConnection } from '../domain/shops/connections.js';
import type { Shop } from '../domain/shops/shop.js';
import { SourceSettings } from '../sources/live/settings.js';
import { asInFile } from './connection-kinds.js';
import type { Settings } from './settings.js';
import { connectionsInFile } from './settings.js';
// What a shop is connected to: what shipwatch.yaml sets, and else what its admins have typed.

export interface Connection<Of = DeskSettings | SourceSettings | MailSettings | NoticeSettings> {
  name: string;
  settings: Of;
  /** Set where it was typed. Its secrets are then sealed in it, and its address is not trusted. */
  stored?: StoredConnection;
}

export interface ShopConnections {
  desk: Connection<DeskSettings>;
  source?: Connection<SourceSettings>;
  mail?: Connection<MailSettings>;
  notices: Connection<NoticeSettings>[];
}

const BUILT_IN = { name: 'desk', settings: DeskSettings.parse({ kind: 'builtin' }) };

export const placeOfNotice = ({ name }: { name: string }): number => Number(name.slice('notice-'.length));

export function connectionsOf(settings: Settings, shop: Pick<Shop, 'id' | 'connections'>): ShopConnections {
  const file = connectionsInFile(settings, shop.id);
  const typed = <Of>(use: ConnectionUse, schema: z.ZodType<Of>): Connection<Of>[] =>
    shop.connections
      .filter((stored) => stored.use === use)
      .map((stored) => ({ name: stored.name, settings: schema.parse(asInFile(stored)), stored }));
  const one = <Of>(
    use: ConnectionUse,
    set: Of | undefined,
    schema: z.ZodType<Of>,
  ): Connection<Of> | undefined => (set ? { name: use, settings: set } : typed(use, schema)[0]);
  return {
    desk: one('desk', file.desk, DeskSettings) ?? BUILT_IN,
    source: one('source', file.source, SourceSettings),
    mail: one('mail', file.mail, MailSettings),
    notices: [
      ...file.notices.map((each, index) => ({ name: `notice-${index + 1}`, settings: each })),
      ...typed('notice', NoticeSettings),
    ],
  };
}

export const everyConnection = ({ desk, source, mail, notices }: ShopConnections): Connection[] =>
  [desk, source, mail, ...notices].filter((each) => each !== undefined);

export const isSetInFile = (settings: Settings, shopId: string, name: string): boolean =>
  everyConnection(connectionsOf(settings, { id: shopId, connections: [] })).some(
    (each) => each.name === name && each !== BUILT_IN,
  );
