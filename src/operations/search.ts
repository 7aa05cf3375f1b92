import { nextOffset } from '../contract/endpoint.js';
import { criteriaOf, periodOf } from '../domain/orders/criteria.js';
import { describeCriteria, describeItem, itemFactsOf } from '../domain/reports/report.js';
import { loadEvidence, ordersBeginningWith } from '../store/orders.js';
import { findOverdue } from '../store/ranked.js';
import { ticketsOfOrders } from '../store/tickets.js';
import { shopOf } from './access.js';
import type { Operation } from './context.js';
import { factsOf } from './orders.js';
import { ticketOf } from './tickets.js';
import { wordsFor } from './words.js';

export const searchOverdue: Operation<'searchOverdue'> = async (call, input) => {
  const { db } = call;
  const { search, ticketed, sort, limit, offset = 0 } = input;
  const now = new Date();
  const period = { ...periodOf(input, now), search, ticketed };
  const shop = await shopOf(call, input.shop);
  const words = wordsFor(call, input.lang ?? shop.language);
  const slice = { limit, offset, sort, byPriority: sort === 'priority' };
  const found = await findOverdue(db, shop, period, slice);
  const { total, orders } = found;
  const orderIds = orders.map(({ order }) => order.order_id);
  const [evidenceOf, tickets] = await Promise.all([
    loadEvidence(db, shop, orderIds),
    ticketsOfOrders(db, shop.id, orderIds),
  ]);
  const items = orders.map((each) => {
    const ticket = tickets.get(each.order.order_id);
    const facts = itemFactsOf(shop, each, evidenceOf(each.order.order_id), period.as_of);
    return { ...describeItem(facts, words), ticket: ticket ? ticketOf(ticket, shop.time_zone) : null };
  });
  return {
    total,
    items,
    next_offset: nextOffset(offset, items.length, total),
    criteria: describeCriteria(criteriaOf(shop, period, found, now), words),
  };
};

export const findOrders: Operation<'findOrders'> = async (call, { shop: named, search, limit }) => {
  const shop = await shopOf(call, named);
  const bare = search.replace(/^#(?=.)/, '');
  const spellings = new Set(
    [bare, bare.toUpperCase(), bare.toLowerCase()].flatMap((each) => [each, `#${each}`]),
  );
  const orders = await ordersBeginningWith(call.db, shop.id, [...spellings], limit + 1);
  return {
    items: orders.slice(0, limit).map((order) => factsOf(shop, order)),
    has_more: orders.length > limit,
  };
};
