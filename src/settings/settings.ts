import { z } from 'zod';
import { MailSettings } from '../desks/mail/settings.js';
import { NoticeSettings } from '../desks/notices/notice.js';
import { DeskSettings } from '../desks/settings.js';
import { Duration } from '../domain/common/duration.js';
import { ShopId } from '../domain/shops/shop.js';
import { SourceSettings } from '../sources/live/settings.js';
import { Registry } from '../verify/settings.js';
import { ADDED_SETTINGS } from './add-ons.js';

const WebAddress = z.url({ protocol: /^https?$/ }).transform((url) => url.replace(/\/+$/, ''));

/** The console's links and cookies start at the root. */
const Origin = WebAddress.refine(
  (url) => /^https?:\/\/[^/?#@]+$/i.test(url),
  'must be a host of its own with no path, such as https://shipwatch.example.com',
);

const IpRanges = z
  .array(z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()], 'Give an IP address or range'))
  .default([]);

const CoreShopSettings = z.strictObject({
  source: SourceSettings.optional(),
  desk: DeskSettings.optional(),
  notices: z.array(NoticeSettings).default([]),
  mail: MailSettings.optional(),
  chase: z
    .strictObject({
      /** How long a fulfiller has to answer, and how long its "has shipped" may take to show in the data. */
      answer_within: Duration.prefault('2d'),
      /** How often it is asked about an order before a person is asked to cancel or refund that. */
      rounds: z.int().min(1).max(20).default(3),
    })
    .prefault({}),
  /** Each sweep then also tells of the orders that fall due within so long. */
  due_soon: Duration.optional(),
  /** How long finished investigations keep their reports, and closed orders stay. By default, for good. */
  retention: z.strictObject({ investigations: Duration.optional(), orders: Duration.optional() }).optional(),
  /** A ticket whose order is still late so long after it was opened is raised again. */
  raise_after: z
    .union([Duration, z.literal('never')], 'Give a length of time such as 3d, or never')
    .prefault('3d'),
});
export interface ShopSettings extends z.infer<typeof CoreShopSettings> {}

const CoreSettings = Registry.safeExtend({
  public_url: Origin.optional(),
  temporal_ui: WebAddress.optional(),
  approval: z
    .strictObject({
      signal_auth: z.enum(['proof', 'temporal']).default('proof'),
      expires_after: Duration.pipe(z.number().positive('Give a person some time to decide')).prefault('72h'),
      remind_before: Duration.prefault('12h'),
    })
    .prefault({}),
  limits: z.strictObject({ requests_per_minute: z.int().positive().default(12_000) }).prefault({}),
  /** Proxies whose X-Forwarded-For is believed. */
  trusted_proxies: IpRanges,
  /** The parts of the server's own network that a connection typed in the console may reach. */
  allow_addresses: IpRanges,
  verify_tickets: z.boolean().default(true),
  browser: z
    .strictObject({ path: z.string().optional(), keep_screenshots: Duration.prefault('30d') })
    .prefault({}),
  sweep: z.strictObject({ skip_turned_down_for: Duration.prefault('3d') }).prefault({}),
  /** A daily backup of the embedded database, of which the newest `keep` stay. */
  backup: z.strictObject({ folder: z.string().min(1), keep: z.int().positive().default(7) }).optional(),
});
export interface Settings extends z.infer<typeof CoreSettings>, Pick<Registry, 'editProblem'> {
  shops: Record<string, ShopSettings>;
}

/** `shipwatch.yaml`. Every key has a default, and an unknown key is an error. */
export const Settings: z.ZodType<Settings> = z.lazy(() =>
  CoreSettings.safeExtend({
    ...(ADDED_SETTINGS.top as object),
    shops: z.record(ShopId, CoreShopSettings.extend(ADDED_SETTINGS.shop as object)).default({}),
  }),
);

const PLAIN_SHOP = CoreShopSettings.parse({});

type Connected = 'desk' | 'source' | 'mail' | 'notices';

/** Without its connections, of which the file holds only a part. `connectionsOf` gives those. */
export const settingsOfShop: (settings: Settings, shopId: string) => Omit<ShopSettings, Connected> =
  entryOfShop;

export const connectionsInFile: (settings: Settings, shopId: string) => Pick<ShopSettings, Connected> =
  entryOfShop;

function entryOfShop({ shops }: Settings, shopId: string): ShopSettings {
  return (Object.hasOwn(shops, shopId) && shops[shopId]) || PLAIN_SHOP;
}

export function followUpRules(
  settings: Settings,
  shopId: string,
): { raiseAfterMs: number | null; rounds: number } {
  const { raise_after, chase } = settingsOfShop(settings, shopId);
  return { raiseAfterMs: raise_after === 'never' ? null : raise_after, rounds: chase.rounds };
}
