import type { Output } from '../contract/index.js';
import { ShipwatchError } from '../domain/common/errors.js';
import type { Language } from '../domain/common/text.js';
import { formatTime, startOfDay } from '../domain/common/time.js';
import { mapFields, type OrderField } from '../domain/imports/records.js';
import { freshnessOf, periodOf } from '../domain/orders/criteria.js';
import { dueAt } from '../domain/orders/due.js';
import { findingsOf, gapsOf } from '../domain/orders/findings.js';
import type { Order } from '../domain/orders/order.js';
import { paymentTimeOf, standingOf } from '../domain/orders/standing.js';
import { describeFinding, gapQuestions } from '../domain/reports/report.js';
import type { Shop } from '../domain/shops/shop.js';
import { WORDS } from '../domain/words/index.js';
import { findOrder, loadEvidence, updateOrder } from '../store/orders.js';
import { logAction, shopOf } from './access.js';
import type { Call, Operation } from './context.js';

interface OrderRef {
  shop?: string;
  order_id: string;
}

/** Another shop's order and an order that does not exist get the same answer. */
async function orderOf(call: Call, ref: OrderRef): Promise<{ shop: Shop; order: Order }> {
  const shop = await shopOf(call, ref.shop);
  const order = await findOrder(call.db, shop.id, ref.order_id);
  if (order) return { shop, order };
  throw new ShipwatchError(
    'NOT_FOUND',
    'This shop has no such order. Take ids from list_overdue_orders (`shipwatch overdue`).',
  );
}

function factsOf(shop: Shop, stored: Order, asOf = new Date()): Output<'snoozeOrder'> {
  const { order_id, status, absent, exemption, snoozed_until, snooze_reason } = stored;
  const paid_at = paymentTimeOf(shop, stored);
  const order = { ...stored, paid_at };
  const show = (value: Date | string | null): string | null =>
    value instanceof Date ? formatTime(value, shop.time_zone) : value;
  return {
    order_id,
    status,
    ...mapFields<Record<OrderField, string | null>>((field) => show(order[field])),
    standing: standingOf(shop, stored, asOf).code,
    due_at: paid_at && show(dueAt(shop, { ...order, paid_at })),
    absent,
    exemption,
    snooze: snoozed_until && {
      until: formatTime(snoozed_until, shop.time_zone),
      reason: snooze_reason ?? '',
    },
  };
}

async function evidenceOf(
  call: Call,
  ref: OrderRef & { lang?: Language; as_of?: string },
  topic?: 'stock' | 'events',
): Promise<Output<'getEvidence'>> {
  const { shop, order } = await orderOf(call, ref);
  const words = WORDS[ref.lang ?? shop.language];
  const evidence = (await loadEvidence(call.db, shop, [order.order_id]))(order.order_id);
  const findings = order.status === 'paid' && !order.absent ? findingsOf({ ...order, ...evidence }) : [];
  const questions = gapQuestions(gapsOf(evidence, shop.events_as_of !== null), words);
  return {
    ...factsOf(shop, order, periodOf(ref, new Date()).as_of),
    ...evidence,
    findings: findings.map((finding) => describeFinding(finding, words)),
    freshness: freshnessOf(shop, words.language),
    notes: topic ? questions[topic] : [...questions.stock, ...questions.events],
  };
}

export const getEvidence: Operation<'getEvidence'> = (call, input) => evidenceOf(call, input);

export const getInventory: Operation<'getInventory'> = async (call, input) => {
  const { order_id, lines, freshness, notes } = await evidenceOf(call, input, 'stock');
  return { order_id, lines, freshness, notes };
};

export const getFulfilment: Operation<'getFulfilment'> = async (call, input) => {
  const { order_id, status, events, freshness, notes } = await evidenceOf(call, input, 'events');
  return { order_id, status, events, freshness, notes };
};

async function changeSnooze(
  call: Call,
  ref: OrderRef,
  snooze: { until: string; reason: string } | null,
): Promise<Output<'snoozeOrder'>> {
  const { shop, order } = await orderOf(call, ref);
  const snoozed_until = snooze && startOfDay(snooze.until, shop.time_zone);
  if (snoozed_until && snoozed_until <= new Date()) {
    throw new ShipwatchError('VALIDATION_FAILED', 'until: must be a day that has not begun yet.');
  }
  const changed = { snoozed_until, snooze_reason: snooze?.reason ?? null };
  await updateOrder(call.db, order, changed);
  const action = snooze ? 'order_snoozed' : 'order_woken';
  await logAction(call, shop.id, action, order.order_id);
  return factsOf(shop, { ...order, ...changed });
}

export const snoozeOrder: Operation<'snoozeOrder'> = (call, input) => changeSnooze(call, input, input);

export const wakeOrder: Operation<'wakeOrder'> = (call, input) => changeSnooze(call, input, null);
