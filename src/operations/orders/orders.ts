import { nextOffset } from '../../contract/endpoint.js';
import type { Output } from '../../contract/index.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import type { Language } from '../../domain/common/text.js';
import { formatTime, startOfDay } from '../../domain/common/time.js';
import { awaitsShipping, mapFields, type OrderField } from '../../domain/imports/records.js';
import { criteriaOf, freshnessOf, LeftOutReason, periodOf } from '../../domain/orders/criteria.js';
import { dueAt } from '../../domain/orders/due.js';
import { findingsOf, gapsOf } from '../../domain/orders/findings.js';
import { fulfillerOf, type Order } from '../../domain/orders/order.js';
import { asPaid, standingOf } from '../../domain/orders/standing.js';
import {
  describeCriteria,
  describeFinding,
  describeSigns,
  gapQuestions,
} from '../../domain/reports/report.js';
import type { Shop } from '../../domain/shops/shop.js';
import { loadInquiries } from '../../store/chases/inquiries.js';
import { withLateFulfillers } from '../../store/orders/late-lines.js';
import { loadEvidence, updateOrder } from '../../store/orders/orders.js';
import { countOverdue, selectLeftOut } from '../../store/orders/overdue.js';
import { withSigns } from '../../store/orders/ranked.js';
import { logAction, shopOf } from '../access.js';
import type { Call, Operation } from '../context.js';
import { wordsFor } from '../words.js';
import { requireOrder } from './filters.js';
import { deedsAbout } from './order-deeds.js';

interface OrderRef {
  shop?: string;
  order_id: string;
}

/** Another shop's order and an order that does not exist get the same answer. */
async function orderOf(call: Call, ref: OrderRef): Promise<{ shop: Shop; order: Order }> {
  const shop = await shopOf(call, ref.shop);
  return { shop, order: await requireOrder(call.db, shop.id, ref.order_id) };
}

export function factsOf(shop: Shop, stored: Order, asOf = new Date()): Output<'snoozeOrder'> {
  const { order_id, status, terms, absent, withdrawn, exemption, snoozed_until, snooze_reason } = stored;
  const paid = asPaid(shop, stored);
  const order = { ...(paid ?? stored), fulfiller: fulfillerOf(stored) };
  const show = (value: Date | string | null): string | null =>
    value instanceof Date ? formatTime(value, shop.time_zone) : value;
  return {
    order_id,
    status,
    ...mapFields<Record<OrderField, string | null>>((field) => show(order[field])),
    standing: standingOf(shop, stored, asOf).code,
    paid_at_is: paid?.paid_at_is,
    due_at: paid && show(dueAt(shop, paid)),
    terms,
    absent,
    withdrawn,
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
  const words = wordsFor(call, ref.lang ?? shop.language);
  const evidence = (await loadEvidence(call.db, shop, [order.order_id]))(order.order_id);
  const findings = awaitsShipping(order) && !order.absent ? findingsOf({ ...order, ...evidence }) : [];
  const questions = gapQuestions(gapsOf(evidence, shop.events_as_of !== null), words);
  const { as_of } = periodOf(ref, new Date());
  const facts = factsOf(shop, order, as_of);
  const paid = facts.standing === 'overdue' && !topic ? asPaid(shop, order) : null;
  const [ranked] = await withSigns(
    call.db,
    shop,
    await withLateFulfillers(call.db, shop, paid ? [paid] : [], { as_of }),
    as_of,
  );
  return {
    ...facts,
    priority: ranked?.priority ?? null,
    priority_signs: ranked?.priority_signs ?? [],
    ...describeSigns(ranked ?? { signs: [], signs_lack: [] }, words),
    ...evidence,
    findings: findings.map((finding) => describeFinding(finding, words)),
    done: topic ? [] : await deedsAbout(call.db, shop, order.order_id),
    inquiries: (await loadInquiries(call.db, shop, [order.order_id]))(order.order_id),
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

export const listLeftOut: Operation<'listLeftOut'> = async (call, input) => {
  const shop = await shopOf(call, input.shop);
  const now = new Date();
  const period = periodOf(input, now);
  const [counts, orders] = await Promise.all([
    countOverdue(call.db, shop, period),
    selectLeftOut(call.db, shop, period, input),
  ]);
  const reasons = input.reason ? [input.reason] : LeftOutReason.options;
  const total = reasons.reduce((sum, reason) => sum + (counts.leftOut[reason] ?? 0), 0);
  return {
    total,
    items: orders.map((order) => ({ ...factsOf(shop, order, period.as_of), reason: order.reason })),
    next_offset: nextOffset(input.offset ?? 0, orders.length, total),
    criteria: describeCriteria(
      criteriaOf(shop, period, counts, now),
      wordsFor(call, input.lang ?? shop.language),
    ),
  };
};

async function changeSnooze(
  call: Call,
  ref: OrderRef,
  snooze: { until: string; reason: string } | null,
): Promise<Output<'snoozeOrder'>> {
  const { shop, order } = await orderOf(call, ref);
  const snoozed_until = snooze && startOfDay(snooze.until, shop.time_zone);
  if (snoozed_until && snoozed_until <= new Date()) {
    throw new ShipwatchError('VALIDATION_FAILED', 'until: must be a day that has not begun yet.', {
      fields: ['until'],
    });
  }
  const changed = { snoozed_until, snooze_reason: snooze?.reason ?? null };
  await updateOrder(call.db, order, changed);
  const action = snooze ? 'order_snoozed' : 'order_woken';
  await logAction(call, shop.id, action, order.order_id);
  return factsOf(shop, { ...order, ...changed });
}

export const snoozeOrder: Operation<'snoozeOrder'> = (call, input) => changeSnooze(call, input, input);

export const wakeOrder: Operation<'wakeOrder'> = (call, input) => changeSnooze(call, input, null);
