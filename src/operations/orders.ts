import type { Output } from '../contract/index.js';
import { ShipwatchError } from '../domain/common/errors.js';
import type { Language } from '../domain/common/text.js';
import { formatTime, startOfDay } from '../domain/common/time.js';
import { freshnessOf } from '../domain/orders/criteria.js';
import { findingsOf, gapsOf } from '../domain/orders/findings.js';
import { describeFinding, gapQuestions } from '../domain/reports/report.js';
import type { Shop } from '../domain/shops/shop.js';
import { WORDS } from '../domain/words/index.js';
import { audit } from '../store/audit.js';
import { findOrder, loadEvidence, type StoredOrder, setSnooze } from '../store/orders.js';
import { shopOf } from './access.js';
import type { Call, Operation } from './context.js';

interface OrderRef {
  shop?: string;
  order_id: string;
}

/** Another shop's order and an order that does not exist get the same answer. */
async function orderOf(call: Call, ref: OrderRef): Promise<{ shop: Shop; order: StoredOrder }> {
  const shop = await shopOf(call, ref.shop);
  const order = await findOrder(call.db, shop.id, ref.order_id);
  if (order) return { shop, order };
  throw new ShipwatchError(
    'NOT_FOUND',
    'This shop has no such order. Take ids from list_overdue_orders (`shipwatch overdue`).',
  );
}

function factsOf({ time_zone }: Shop, order: StoredOrder): Output<'snoozeOrder'> {
  const { order_id, status, amount, currency, absent, exemption, snoozed_until, snooze_reason } = order;
  return {
    order_id,
    status,
    paid_at: formatTime(order.paid_at, time_zone),
    ship_by: formatTime(order.ship_by, time_zone),
    amount,
    currency,
    absent,
    exemption,
    snooze: snoozed_until && { until: formatTime(snoozed_until, time_zone), reason: snooze_reason ?? '' },
  };
}

async function evidenceOf(
  call: Call,
  ref: OrderRef & { lang?: Language },
  topic?: 'stock' | 'events',
): Promise<Output<'getEvidence'>> {
  const { shop, order } = await orderOf(call, ref);
  const words = WORDS[ref.lang ?? shop.language];
  const evidence = (await loadEvidence(call.db, shop, [order.order_id]))(order.order_id);
  const findings = order.status === 'paid' && !order.absent ? findingsOf({ ...order, ...evidence }) : [];
  const questions = gapQuestions(gapsOf(evidence, shop.events_as_of !== null), words);
  return {
    ...factsOf(shop, order),
    ...evidence,
    findings: findings.map((finding) => describeFinding(finding, words)),
    freshness: freshnessOf(shop, new Date()),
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
  const changed = { ...order, snoozed_until, snooze_reason: snooze?.reason ?? null };
  await setSnooze(call.db, changed);
  const action = snooze ? 'order_snoozed' : 'order_woken';
  await audit(call.db, { shop_id: shop.id, actor: call.caller.name, action, detail: order.order_id });
  return factsOf(shop, changed);
}

export const snoozeOrder: Operation<'snoozeOrder'> = (call, input) => changeSnooze(call, input, input);

export const wakeOrder: Operation<'wakeOrder'> = (call, input) => changeSnooze(call, input, null);
