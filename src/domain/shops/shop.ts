import { z } from 'zod';
import type { Reason } from '../common/reasons.js';
import { Language } from '../common/text.js';
import { Day, TimeZone } from '../common/time.js';
import type { RecordKind } from '../imports/records.js';
import { Terms } from '../imports/records.js';
import type { StoredConnection } from './connections.js';

export const ShopId = z
  .string()
  .regex(/^[A-Za-z0-9][\w-]{0,39}$/, 'must be 1 to 40 letters, digits, hyphens or underscores');

/** In the order of `Date.getUTCDay`. */
export const WEEKDAYS = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'] as const;

export const ShopRules = z.object({
  time_zone: TimeZone,
  language: Language,
  threshold_hours: z.number().positive().max(8760),
  business_days: z.int().min(1).max(250).nullable().describe('When set, it replaces threshold_hours.'),
  weekend: z.array(z.enum(WEEKDAYS)).max(6),
  holidays: z.array(Day).max(1000),
  use_ship_by: z.boolean().describe("An order's own ship-by date replaces the threshold."),
  line_ship_by: z.boolean().describe('An order is due at the earliest ship_by of its unshipped lines.'),
  use_order_time: z.boolean().describe('With no payment time, count from when the order was placed.'),
  also_count: z
    .array(Terms)
    .max(3)
    .describe('Orders that ship before they are fully paid. They count from when they were placed.'),
  payment_methods: z
    .record(z.string().min(1).max(200), z.enum(['before_payment', 'after_payment']))
    .describe('When orders with each of these payment methods ship. It adds to the methods that are stored.'),
  max_data_age_hours: z.number().positive().max(87_600).describe('Older order data counts as stale.'),
  late_rate_limit: z
    .number()
    .positive()
    .max(100)
    .describe('The late-shipment rate to stay under, in percent.'),
  weekly_notice: z.boolean().describe("Each Monday, send the last week's results to the shop's notices."),
});
export type ShopRules = z.infer<typeof ShopRules>;

export const DEFAULT_RULES: Omit<ShopRules, 'time_zone'> = {
  language: 'en',
  threshold_hours: 24,
  business_days: null,
  weekend: ['sat', 'sun'],
  holidays: [],
  use_ship_by: true,
  line_ship_by: false,
  use_order_time: false,
  also_count: [],
  payment_methods: {},
  max_data_age_hours: 24,
  late_rate_limit: 4,
  weekly_notice: false,
};

/** A shop, with the time of the newest export of each kind. */
export interface Shop extends ShopRules {
  id: string;
  /** What people call it, where that is not its id. */
  name: string | null;
  orders_as_of: Date | null;
  items_as_of: Date | null;
  stock_as_of: Date | null;
  events_as_of: Date | null;
  /** The newest export that held every open order. */
  complete_as_of: Date | null;
  /** For each kind of file, the zone in which its times with no offset were last read. */
  zones_read: Partial<Record<RecordKind, string>>;
  /** Why the last sync with a live source failed. Null once one succeeds. */
  sync_reason: Reason | null;
  connections: StoredConnection[];
}

export const methodsThatShip = (
  { payment_methods }: Pick<ShopRules, 'payment_methods'>,
  when: ShopRules['payment_methods'][string],
): string[] => Object.keys(payment_methods).filter((name) => payment_methods[name] === when);

/** The demo shop on which a first run shows the whole loop. */
export const TOUR_SHOP = 'tour';
