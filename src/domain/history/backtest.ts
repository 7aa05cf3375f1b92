// Replays a shop's own orders under several rules, to show which one's alarms would have been worth reading.

import { z } from 'zod';
import { DAY_MS, HOUR_MS } from '../common/time.js';
import { type Dated, type DueRule, dueAt } from '../orders/due.js';
import { type Shop, ShopRules } from '../shops/shop.js';
import { paceOf, tenths } from './pace.js';

/** An order that was paid and not cancelled. Times are milliseconds since the epoch. */
export interface PastOrder extends Dated<number> {
  fulfiller: string | null;
  /** Null while it is open. */
  shipped_at: number | null;
  /** When an order that has left, with no shipping time, was first seen to have. Only the backlog reads those. */
  ended_at?: number | null;
  deliver_by: number | null;
  delivered_at: number | null;
}

/** Which kinds of date a shop's orders have. */
export interface Known {
  ship_by: boolean;
  line_ship_by: boolean;
  delivered_at: boolean;
}

const ENOUGH = { shipments: 30, lateDeliveries: 10 };
/** With no deliveries to judge by, a rule should not flag more than about one order in seven. */
const BEARABLE_SHARE = 0.15;

const Share = z.number().nullable().describe('From 0 to 1. Null where there is nothing to divide by.');

const RuleResult = z.object({
  rule: z.string().describe('Such as 24h, 2-business-days or line-ship-by.'),
  is_current: z.boolean(),
  command: z.string().describe('Sets this rule.'),
  changes: ShopRules.pick({
    threshold_hours: true,
    business_days: true,
    use_ship_by: true,
    line_ship_by: true,
  }).describe('The same, as fields of the shop.'),
  flagged: z.int(),
  flagged_share: Share,
  shipped_within_a_day: z.int().describe('Flagged, and shipped within a day of the alarm anyway.'),
  shipped_within_a_day_share: Share,
  late_caught: z.int().describe('Flagged, and delivered after the promised day or never.'),
  ended_late_share: Share,
  late_caught_share: Share,
  median_warning_hours: z
    .number()
    .nullable()
    .describe('From the alarm to the promised time, for those caught.'),
});
export type RuleResult = z.infer<typeof RuleResult>;

export const Backtest = z.object({
  orders: z.int(),
  shipments: z.int(),
  late_deliveries: z.int().nullable().describe('Null without deliver_by and delivered_at.'),
  rules: z.array(RuleResult),
  recommended: z
    .object({ rule: z.string(), command: z.string(), basis: z.enum(['late_deliveries', 'alarm_share']) })
    .nullable(),
});
export type Backtest = z.infer<typeof Backtest>;

export const shareOf = (part: number, whole: number): number | null =>
  whole === 0 ? null : Math.round((part / whole) * 1e4) / 1e4;

/** The name of a rule, and the flags that set it. Ship-by flags are left out where no order has such a date. */
function describeRule(rule: DueRule, known: Known): { name: string; flags: string } {
  const days = rule.business_days;
  const kinds = [
    ...(known.line_ship_by ? [{ name: 'line-ship-by', isOn: rule.line_ship_by }] : []),
    ...(known.ship_by ? [{ name: 'ship-by', isOn: rule.use_ship_by }] : []),
  ];
  const threshold =
    days === null ? `${rule.threshold_hours}h` : `${days}-business-day${days === 1 ? '' : 's'}`;
  const flags = [
    days === null ? `--hours ${rule.threshold_hours}` : `--business-days ${days}`,
    ...kinds.map(({ name, isOn }) => (isOn ? `--${name}` : `--no-${name}`)),
  ];
  return { name: kinds.find(({ isOn }) => isOn)?.name ?? threshold, flags: flags.join(' ') };
}

/** The shop's own rule, then the others, each once. */
function rulesToTry(shop: Shop, known: Known): { rule: DueRule; name: string; flags: string }[] {
  const plain = { ...shop, use_ship_by: false, line_ship_by: false };
  const rules: DueRule[] = [
    shop,
    ...[24, 48, 72].map((threshold_hours) => ({ ...plain, threshold_hours, business_days: null })),
    ...[1, 2, 3].map((business_days) => ({ ...plain, business_days })),
    ...(known.ship_by ? [{ ...plain, use_ship_by: true }] : []),
    ...(known.line_ship_by ? [{ ...shop, line_ship_by: true }] : []),
  ];
  const described = rules.map((rule) => ({ rule, ...describeRule(rule, known) }));
  return described.filter(
    ({ flags }, place) => described.findIndex((other) => other.flags === flags) === place,
  );
}

/** The earlier rule wins a tie, so that the shop's own stays unless another is better. */
function recommend({
  shipments,
  late_deliveries,
  rules,
}: Omit<Backtest, 'recommended'>): Backtest['recommended'] {
  const late = late_deliveries ?? 0;
  const basis = late >= ENOUGH.lateDeliveries ? 'late_deliveries' : 'alarm_share';
  const scoreOf = ({ late_caught, flagged, flagged_share }: RuleResult): number => {
    // The F1 score, which balances alarms that were right against late deliveries that were caught.
    if (basis === 'late_deliveries') return (2 * late_caught) / (flagged + late);
    const share = flagged_share ?? 0;
    return share <= BEARABLE_SHARE ? share : -share;
  };
  const [best] = rules.toSorted((a, b) => scoreOf(b) - scoreOf(a));
  return best && shipments >= ENOUGH.shipments ? { rule: best.rule, command: best.command, basis } : null;
}

/** `until` is as far as the data reaches. What was still open to chance then counts neither way. */
export async function replayRules(
  shop: Shop,
  known: Known,
  pages: AsyncIterable<PastOrder[]>,
  until: number,
): Promise<Backtest> {
  const tallies = rulesToTry(shop, known).map((each) => ({
    ...each,
    judged: 0,
    flagged: 0,
    soon: 0,
    warnings: [] as number[],
  }));
  const all = { orders: 0, shipments: 0, promises: 0, late: 0 };
  for await (const page of pages) {
    for (const order of page) {
      const { shipped_at, delivered_at } = order;
      const promise = known.delivered_at ? order.deliver_by : null;
      const brokenPromise = promise !== null && (delivered_at ?? until) > promise ? promise : null;
      all.orders += 1;
      all.shipments += Number(shipped_at !== null);
      all.promises += Number(promise !== null);
      all.late += Number(brokenPromise !== null);
      for (const tally of tallies) {
        const due = dueAt(tally.rule, order).getTime();
        const isFlagged = (shipped_at ?? until) > due;
        tally.judged += Number(isFlagged || shipped_at !== null);
        if (!isFlagged) continue;
        tally.flagged += 1;
        tally.soon += Number(shipped_at !== null && shipped_at <= due + DAY_MS);
        if (brokenPromise !== null) tally.warnings.push((brokenPromise - due) / HOUR_MS);
      }
    }
  }

  const late_deliveries = all.promises > 0 ? all.late : null;
  const results = tallies.map(({ rule, name, flags, judged, flagged, soon, warnings }, place) => ({
    rule: name,
    is_current: place === 0,
    command: `shipwatch shop set ${shop.id} ${flags}`,
    changes: RuleResult.shape.changes.parse(rule),
    flagged,
    flagged_share: shareOf(flagged, judged),
    shipped_within_a_day: soon,
    shipped_within_a_day_share: shareOf(soon, flagged),
    late_caught: warnings.length,
    ended_late_share: late_deliveries === null ? null : shareOf(warnings.length, flagged),
    late_caught_share: shareOf(warnings.length, all.late),
    median_warning_hours: warnings.length > 0 ? tenths(paceOf(warnings).p50) : null,
  }));
  // With open orders alone, every rule would seem to flag them all.
  const counted = {
    orders: all.orders,
    shipments: all.shipments,
    late_deliveries,
    rules: all.shipments > 0 ? results : [],
  };
  return { ...counted, recommended: recommend(counted) };
}
