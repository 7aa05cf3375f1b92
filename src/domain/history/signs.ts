// A sign is a checkable fact about a delay. It says how worrying the wait is, and never why it happened.

import { z } from 'zod';
import { formatTime, HOUR_MS, hoursBetween } from '../common/time.js';
import { fulfillerOf, type PaidOrder, roundHours } from '../orders/order.js';
import { ENOUGH_HISTORY, type FulfillerHistory, type ShopHistory, tenths } from './pace.js';

const sample = { sample_size: z.int().describe('How many shipments or deliveries this rests on.') };
const pace = z.object({
  waited_hours: z.number(),
  usual_hours: z.number().describe('The median, from payment to shipment.'),
  limit_hours: z.number().describe('The 90th percentile for slower_than_usual; otherwise the 75th.'),
  fulfiller: z.string().nullable().describe("Null if the shop's history was used."),
  ...sample,
});
const sign = <Code extends string, Evidence extends z.ZodObject>(code: Code, evidence: Evidence) =>
  z.object({ code: z.literal(code), evidence, summary: z.string() });

export const Sign = z.discriminatedUnion('code', [
  sign('past_ship_by', z.object({ ship_by: z.string(), hours_past: z.number() })),
  sign('promise_passed', z.object({ deliver_by: z.string(), hours_past: z.number() })),
  sign(
    'promise_at_risk',
    z.object({
      deliver_by: z.string(),
      hours_left: z.number(),
      usual_delivery_hours: z.number().nullable(),
      ...sample,
    }),
  ),
  sign(
    'passed_over',
    z.object({ fulfiller: z.string(), count: z.int(), order_ids: z.array(z.string()), ...sample }),
  ),
  sign(
    'fulfiller_quiet',
    z.object({
      fulfiller: z.string(),
      waiting: z.int(),
      silent_hours: z.number(),
      usual_gap_hours: z.number(),
      ...sample,
    }),
  ),
  sign('slower_than_usual', pace),
  sign('within_usual_pace', pace),
]);
export type Sign = z.infer<typeof Sign>;
export const SignCode = z.enum(Sign.options.map(({ shape }) => shape.code.value));

/** A sign as it is stored: without its words. */
export type SignFacts = Sign extends infer Each ? (Each extends Sign ? Omit<Each, 'summary'> : never) : never;

export const Priority = z.enum(['high', 'normal', 'low']);
export type Priority = z.infer<typeof Priority>;

export const Ranking = z.object({
  priority: Priority,
  priority_signs: z.array(SignCode).describe('The signs that set the priority.'),
});

/** The columns that would give more signs. `history` means that there are shipments, but too few. */
export const Lack = z.enum(['shipped_at', 'history', 'fulfiller', 'ship_by', 'deliver_by', 'delivered_at']);
export type Lack = z.infer<typeof Lack>;

export interface Signs extends z.infer<typeof Ranking> {
  signs: SignFacts[];
  signs_lack: Lack[];
}

const SEVERAL_WAITING = 3;
const ORDERS_NAMED = 3;

interface Subject {
  order: PaidOrder;
  history: ShopHistory;
  fulfiller: (FulfillerHistory & { name: string }) | undefined;
  asOf: Date;
  zone: string;
}

function pastShipBy({ order, asOf, zone }: Subject): SignFacts | undefined {
  const [first] = [order.ship_by, order.line_ship_by].filter((date) => date !== null).sort((a, b) => +a - +b);
  if (!first || first >= asOf) return undefined;
  return {
    code: 'past_ship_by',
    evidence: { ship_by: formatTime(first, zone), hours_past: roundHours(hoursBetween(first, asOf)) },
  };
}

const usualDelivery = ({ delivery }: ShopHistory): number | null =>
  delivery.sample_size >= ENOUGH_HISTORY ? delivery.p50 : null;

/** A delivery that is promised for before this time is at risk. A promise that is already broken needs no history. */
export const promiseLimit = (history: ShopHistory, asOf: Date): Date =>
  new Date(asOf.getTime() + (usualDelivery(history) ?? 0) * HOUR_MS);

function promiseAtRisk({ order, history, asOf, zone }: Subject): SignFacts | undefined {
  if (!order.deliver_by || order.deliver_by >= promiseLimit(history, asOf)) return undefined;
  const left = hoursBetween(asOf, order.deliver_by);
  if (left < 0)
    return {
      code: 'promise_passed',
      evidence: { deliver_by: formatTime(order.deliver_by, zone), hours_past: roundHours(-left) },
    };
  const usual = usualDelivery(history);
  const times = { hours_left: tenths(left), usual_delivery_hours: usual && tenths(usual) };
  const evidence = {
    deliver_by: formatTime(order.deliver_by, zone),
    ...times,
    sample_size: history.delivery.sample_size,
  };
  return { code: 'promise_at_risk', evidence };
}

function passedOver({ order, fulfiller }: Subject): SignFacts | undefined {
  const later = fulfiller?.shipments.filter(({ paid_at }) => paid_at > order.paid_at.getTime()) ?? [];
  if (!fulfiller || later.length === 0 || order.paid_at_is === 'ship_by') return undefined;
  const order_ids = later.slice(0, ORDERS_NAMED).map(({ order_id }) => order_id);
  const { sample_size } = fulfiller.handling;
  return {
    code: 'passed_over',
    evidence: { fulfiller: fulfiller.name, count: later.length, order_ids, sample_size },
  };
}

function fulfillerQuiet({ fulfiller }: Subject): SignFacts | undefined {
  if (!fulfiller?.silence || fulfiller.silence.waiting < SEVERAL_WAITING) return undefined;
  const { name, handling, silence } = fulfiller;
  const times = { silent_hours: tenths(silence.hours), usual_gap_hours: tenths(silence.usual_gap_hours) };
  const evidence = { fulfiller: name, waiting: silence.waiting, ...times, sample_size: handling.sample_size };
  return { code: 'fulfiller_quiet', evidence };
}

function paceSign({ order, history, fulfiller, asOf }: Subject): SignFacts | undefined {
  if (order.paid_at_is === 'ship_by') return undefined;
  const own = fulfiller && fulfiller.handling.sample_size >= ENOUGH_HISTORY ? fulfiller : undefined;
  const { sample_size, p50, p75, p90 } = (own ?? history).handling;
  const waited = hoursBetween(order.paid_at, asOf);
  if (sample_size < ENOUGH_HISTORY || waited < 0 || (waited > p75 && waited <= p90)) return undefined;
  const isSlow = waited > p90;
  const times = {
    waited_hours: tenths(waited),
    usual_hours: tenths(p50),
    limit_hours: tenths(isSlow ? p90 : p75),
  };
  const evidence = { ...times, fulfiller: own?.name ?? null, sample_size };
  return isSlow ? { code: 'slower_than_usual', evidence } : { code: 'within_usual_pace', evidence };
}

const DETECTORS = [pastShipBy, promiseAtRisk, passedOver, fulfillerQuiet, paceSign];

/**
 * An order is high if it is past its ship-by, or its delivery promise is at risk or has passed. It is low if its only sign is
 * that it is within the usual pace. Any other is normal.
 */
export function rankingOf(signs: SignFacts[]): z.infer<typeof Ranking> {
  const codes = signs.map(({ code }) => code);
  const urgent = codes.filter((code) => ['past_ship_by', 'promise_passed', 'promise_at_risk'].includes(code));
  if (urgent.length > 0) return { priority: 'high', priority_signs: urgent };
  const worrying = codes.filter((code) => code !== 'within_usual_pace');
  if (worrying.length === 0 && codes.length > 0) return { priority: 'low', priority_signs: codes };
  return { priority: 'normal', priority_signs: worrying };
}

function lacksOf({ order, history }: Subject): Lack[] {
  const shipments = history.handling.sample_size;
  const isLacking: Record<Lack, boolean> = {
    shipped_at: shipments === 0,
    history: shipments > 0 && shipments < ENOUGH_HISTORY,
    fulfiller: fulfillerOf(order) === null,
    ship_by: !order.ship_by && !order.line_ship_by,
    deliver_by: !order.deliver_by,
    delivered_at: history.delivery.sample_size < ENOUGH_HISTORY,
  };
  return Lack.options.filter((lack) => isLacking[lack]);
}

export function signsOf(order: PaidOrder, history: ShopHistory, asOf: Date, zone: string): Signs {
  const name = fulfillerOf(order);
  const own = name === null ? undefined : history.fulfillers.get(name);
  const subject = { order, history, fulfiller: own && { ...own, name: name ?? '' }, asOf, zone };
  const signs = DETECTORS.flatMap((detect) => detect(subject) ?? []);
  return { signs, ...rankingOf(signs), signs_lack: lacksOf(subject) };
}
