import type { Reason } from '../common/reasons.js';
import { dayOf, HOUR_MS, startOfDay } from '../common/time.js';
import { MAX_MESSAGES } from '../proposals/decision.js';
import type { InquiryState } from './answer.js';
import type { NotAsked } from './chase.js';
import type { AskedOrder } from './message.js';
import { MAX_MESSAGE_ORDERS } from './message.js';
// Which late lines a chase asks about.

/** One fulfiller's late lines of one order, with what has been said about them. */
export interface LatePart extends AskedOrder {
  fulfiller: string;
  state: InquiryState;
  is_out_of_rounds: boolean;
  /** This order was in a message to this fulfiller today. */
  was_asked_today: boolean;
  /** The fulfiller has had any message today. */
  had_message_today: boolean;
}

export interface ChaseScope {
  /** Proposed by a sweep or a follow-up, and not asked for by name. */
  is_automatic: boolean;
  fulfillers: string[] | null;
  order_ids: string[] | null;
  due_within_ms: number;
}

/** Midnight alone would allow a message at 23:50 and another at 00:10. */
const SHORTEST_GAP_MS = 12 * HOUR_MS;

export function startOfToday(now: Date, zone: string): Date {
  return new Date(Math.min(startOfDay(dayOf(now, zone), zone).getTime(), now.getTime() - SHORTEST_GAP_MS));
}

const WORD_STANDS: InquiryState[] = ['promised', 'said_shipped'];

/**
 * Nobody is asked about a line twice in a day, or while their word stands. An automatic chase also gives a fulfiller
 * its time to answer, and one message a day. A line that is past chasing, or whose promise the data cannot judge
 * yet, is asked about only if its order is named.
 */
export function whyNotAsk(
  part: LatePart,
  { is_automatic, order_ids }: ChaseScope,
): keyof NotAsked | undefined {
  if (WORD_STANDS.includes(part.state)) return 'waiting';
  if (!order_ids && part.state === 'cannot_tell') return 'waiting';
  if (part.was_asked_today) return 'asked_today';
  if (!order_ids && (part.state === 'cannot_ship' || part.is_out_of_rounds)) return 'given_up';
  if (is_automatic && part.state === 'asked') return 'waiting';
  return is_automatic && part.had_message_today ? 'asked_today' : undefined;
}

/** The orders to ask each fulfiller about. `proposed` holds what other chases, which await approval, ask each. */
export function chooseOrders(
  parts: LatePart[],
  scope: ChaseScope,
  proposed: Map<string, Set<string>>,
): { byFulfiller: Map<string, AskedOrder[]>; notAsked: NotAsked } {
  const notAsked = { waiting: 0, asked_today: 0, proposed: 0, given_up: 0, deferred: 0 };
  const byFulfiller = new Map<string, AskedOrder[]>();
  for (const part of parts) {
    const { fulfiller, order_id, due_at, lines } = part;
    const orders = byFulfiller.get(fulfiller) ?? [];
    const isFull =
      orders.length === 0 ? byFulfiller.size === MAX_MESSAGES : orders.length === MAX_MESSAGE_ORDERS;
    const why = whyNotAsk(part, scope) ?? (isFull ? 'deferred' : undefined);
    if (why) notAsked[why] += 1;
    else byFulfiller.set(fulfiller, [...orders, { order_id, due_at, lines }]);
  }
  for (const [fulfiller, orders] of byFulfiller) {
    if (!scope.is_automatic || !orders.every(({ order_id }) => proposed.get(fulfiller)?.has(order_id)))
      continue;
    notAsked.proposed += orders.length;
    byFulfiller.delete(fulfiller);
  }
  return { byFulfiller, notAsked };
}

/** What is left of an approved message. Lines can only drop out of it, so nothing is sent that nobody saw. */
export function stillToAsk(approved: AskedOrder[], parts: LatePart[], scope: ChaseScope): AskedOrder[] {
  return approved.flatMap((order) => {
    const part = parts.find(({ order_id }) => order_id === order.order_id);
    if (!part || whyNotAsk(part, scope)) return [];
    const lines = order.lines.flatMap((line) => {
      const open = part.lines.find(({ sku }) => sku === line.sku);
      return open ? [{ ...line, quantity: Math.min(line.quantity, open.quantity) }] : [];
    });
    return lines.length > 0 || order.lines.length === 0 ? [{ ...order, lines }] : [];
  });
}

/** Why nothing is left of an approved message. */
export function whyNotSent(approved: AskedOrder[], parts: LatePart[], scope: ChaseScope): Reason {
  const onAnotherDay = parts.map((part) => ({ ...part, had_message_today: false }));
  return {
    code: stillToAsk(approved, onAnotherDay, scope).length > 0 ? 'had_message_today' : 'nothing_to_ask',
  };
}
