import { z } from 'zod';
import { ShipwatchError } from '../common/errors.js';
import { describeFailure, type Reason } from '../common/reasons.js';
import { type Language, MAX_ID_LENGTH, text } from '../common/text.js';
import type { Span } from '../common/time.js';
import { Day, formatTime, hoursBetween, Instant } from '../common/time.js';
import { Priority } from '../history/signs.js';
import { OrderTerms, Terms } from '../imports/records.js';
import { methodsThatShip, type Shop } from '../shops/shop.js';

/** How far a caller's clock may run ahead of ours. */
export const CLOCK_SLACK_HOURS = 5 / 60;

export const periodFields = {
  paid_on: Day.optional().describe("Day of payment, in the shop's zone. Leave out for every day."),
  paid_from: Day.optional(),
  paid_to: Day.optional(),
  as_of: Instant.optional().describe('The clock for the rule, with an offset. Default: now.'),
};

/** Narrows a list, an investigation or a sweep. */
export const focusFields = {
  priority: Priority.optional(),
  fulfiller: text(MAX_ID_LENGTH)
    .optional()
    .describe('Only this warehouse, vendor or seller. Never the shop.'),
};

export interface Focus {
  priority?: Priority | null;
  fulfiller?: string | null;
}

/** Which orders are asked about. Both days are included; null leaves that end open. */
export interface Period extends Focus {
  paid_from: string | null;
  paid_to: string | null;
  as_of: Date;
  /** A part of the order's id. */
  search?: string;
  ticketed?: boolean;
  /** Only orders that fell due in this time. */
  due?: Span;
}

export const OverdueSort = z.enum(['paid_at', 'priority', 'newest', 'amount']);
export type OverdueSort = z.infer<typeof OverdueSort>;

export function periodOf(asked: z.infer<z.ZodObject<typeof periodFields>> & Focus, now: Date): Period {
  const { paid_on, paid_from, paid_to, as_of } = asked;
  if (paid_on && (paid_from || paid_to)) {
    throw new ShipwatchError('VALIDATION_FAILED', 'Give paid_on, or paid_from and paid_to, but not both.');
  }
  if (paid_from && paid_to && paid_from > paid_to) {
    throw new ShipwatchError('VALIDATION_FAILED', 'paid_from lies after paid_to. Swap them.');
  }
  return {
    paid_from: paid_on ?? paid_from ?? null,
    paid_to: paid_on ?? paid_to ?? null,
    as_of: as_of ? new Date(as_of) : now,
    priority: asked.priority,
    fulfiller: asked.fulfiller,
  };
}

export const Freshness = z.object({
  orders_as_of: z.string().nullable().describe('When the newest data was exported. Null: never loaded.'),
  items_as_of: z.string().nullable(),
  stock_as_of: z.string().nullable(),
  events_as_of: z.string().nullable(),
  stale: z.boolean().describe('If true, an empty list does not prove that nothing is overdue.'),
  sync_error: z.string().nullable(),
  read_in_zone: z
    .string()
    .optional()
    .describe("Set where the files were read in a zone that is no longer the shop's."),
});
export type Freshness = z.infer<typeof Freshness>;

type FreshnessFacts = Omit<Freshness, 'sync_error'> & { sync_error: Reason | null };

const LeftOutCounts = z.object({
  no_payment_time: z.int().describe('Paid orders with no payment time and no ship-by, on any day.'),
  snoozed: z.int(),
  exempt: z.int().describe('Pre-orders, pick-ups, archived orders and goods that need no shipping.'),
  authorized: z.int().optional().describe('Payment is authorized, and not yet captured.'),
  cod: z.int().optional().describe('Cash on delivery.'),
  deposit: z.int().optional().describe('Partly paid.'),
  other_method: z.int().optional().describe('Unpaid, by a method that may ship before payment.'),
  out_of_sight: z.int().optional().describe('Too old for the live source to show.'),
});

const LeftOut = LeftOutCounts.extend({
  methods: z
    .array(z.object({ name: z.string(), count: z.int() }))
    .optional()
    .describe('The commonest in other_method.'),
});
export type LeftOut = z.infer<typeof LeftOut>;

export const LeftOutReason = LeftOutCounts.keyof();
export type LeftOutReason = z.infer<typeof LeftOutReason>;

/** The terms that some left-out orders have. A shop's `also_count` would bring them in. */
export const uncountedTerms = (leftOut: LeftOut): Terms[] => Terms.options.filter((terms) => leftOut[terms]);

export const countUncounted = (leftOut: LeftOut): number =>
  OrderTerms.options.reduce((sum, terms) => sum + (leftOut[terms] ?? 0), 0);

export const Criteria = z.object({
  shop: z.string(),
  paid_on: z.string().nullable(),
  paid_from: z.string().nullable(),
  paid_to: z.string().nullable(),
  as_of: z.string(),
  as_of_in_future: z.boolean(),
  time_zone: z.string(),
  threshold_hours: z.number().nullable(),
  business_days: z.int().nullable(),
  use_ship_by: z.boolean(),
  line_ship_by: z.boolean().optional(),
  also_count: z.array(Terms).optional(),
  ships_before_payment: z.array(z.string()).optional(),
  ...focusFields,
  freshness: Freshness,
  stock_days_off: z
    .int()
    .optional()
    .describe('Set where stock was counted days after as_of, or (if negative) a week or more before it.'),
  left_out: LeftOut.describe('Open orders that were not judged. list_left_out_orders lists them.'),
  rule: z.string(),
  warnings: z.array(z.string()).describe('Pass these on to the user.'),
});
export type Criteria = z.infer<typeof Criteria>;

/** What a list or a report was made from, in no language. */
export type CriteriaFacts = Omit<Criteria, 'rule' | 'warnings' | 'freshness'> & { freshness: FreshnessFacts };

export function isTooOld(shop: Shop, now: Date): boolean {
  return !shop.orders_as_of || hoursBetween(shop.orders_as_of, now) > shop.max_data_age_hours;
}

/** The zone in which the shop's orders were read, if it has been given another since. */
export function formerZone({ zones_read, time_zone }: Shop): string | undefined {
  return [zones_read.orders, zones_read.items].find((zone) => zone && zone !== time_zone);
}

/** The last moment, up to `asOf`, that the shop's data knows of. */
export function dataReachesTo(shop: Shop, asOf: Date): number {
  return Math.min(asOf.getTime(), (shop.orders_as_of ?? asOf).getTime());
}

function freshnessFactsOf(shop: Shop, now: Date): FreshnessFacts {
  return {
    orders_as_of: formatTime(shop.orders_as_of, shop.time_zone),
    items_as_of: formatTime(shop.items_as_of, shop.time_zone),
    stock_as_of: formatTime(shop.stock_as_of, shop.time_zone),
    events_as_of: formatTime(shop.events_as_of, shop.time_zone),
    stale: isTooOld(shop, now) || shop.sync_reason !== null || formerZone(shop) !== undefined,
    read_in_zone: formerZone(shop),
    sync_error: shop.sync_reason,
  };
}

export function describeFreshness({ sync_error, ...facts }: FreshnessFacts, language: Language): Freshness {
  const failure = sync_error && describeFailure(sync_error, language);
  return { ...facts, sync_error: failure && `${failure.code}: ${failure.detail}` };
}

export function freshnessOf(shop: Shop, language = shop.language): Freshness {
  return describeFreshness(freshnessFactsOf(shop, new Date()), language);
}

export const looksAhead = ({ as_of }: Period, now: Date): boolean =>
  hoursBetween(now, as_of) > CLOCK_SLACK_HOURS;

/** Undefined where the stock was counted near enough to `asOf` to say something about that time. */
function stockDaysOff({ stock_as_of }: Shop, asOf: Date): number | undefined {
  const days = stock_as_of ? Math.trunc(hoursBetween(asOf, stock_as_of) / 24) : 0;
  return days >= 2 || days <= -7 ? days : undefined;
}

export function criteriaOf(
  shop: Shop,
  period: Period,
  { total, leftOut }: { total: number; leftOut: LeftOut },
  now: Date,
): CriteriaFacts {
  const methods = methodsThatShip(shop, 'before_payment');
  return {
    shop: shop.id,
    paid_on: period.paid_from === period.paid_to ? period.paid_from : null,
    paid_from: period.paid_from,
    paid_to: period.paid_to,
    as_of: formatTime(period.as_of, shop.time_zone),
    as_of_in_future: looksAhead(period, now),
    time_zone: shop.time_zone,
    threshold_hours: shop.business_days === null ? shop.threshold_hours : null,
    business_days: shop.business_days,
    use_ship_by: shop.use_ship_by,
    line_ship_by: shop.line_ship_by,
    also_count: shop.also_count.length > 0 ? shop.also_count : undefined,
    ships_before_payment: methods.length > 0 ? methods : undefined,
    priority: period.priority ?? undefined,
    fulfiller: period.fulfiller ?? undefined,
    freshness: freshnessFactsOf(shop, now),
    // Stock bears on why an order is late, so it casts no doubt on an empty list.
    stock_days_off: total > 0 ? stockDaysOff(shop, period.as_of) : undefined,
    left_out: leftOut,
  };
}

export const allOverdue = (as_of: Date): Period => ({ paid_from: null, paid_to: null, as_of });
