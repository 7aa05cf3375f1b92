import type { MailSettings } from '../desks/mail/settings.js';
import type { NoticeSettings } from '../desks/notices/notice.js';
import type { DeskSettings } from '../desks/settings.js';
import type { SourceSettings } from '../sources/live/settings.js';
import type { ShopSettings } from './settings.js';

type Connection = { name: string } & (
  | { use: 'desk'; settings: DeskSettings }
  | { use: 'source'; settings: SourceSettings }
  | { use: 'mail'; settings: MailSettings }
  | { use: 'notice'; settings: NoticeSettings }
);

/** Everything outside that a shop is connected to, each under a name of its own. */
export function connectionsOf({ desk, source, mail, notices }: ShopSettings): Connection[] {
  return [
    { name: 'desk', use: 'desk', settings: desk },
    ...(source ? [{ name: 'source', use: 'source' as const, settings: source }] : []),
    ...(mail ? [{ name: 'mail', use: 'mail' as const, settings: mail }] : []),
    ...notices.map((settings, place) => ({ name: `notice-${place + 1}`, use: 'notice' as const, settings })),
  ];
}
