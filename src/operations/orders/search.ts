import { nextOffset } from '../../contract/endpoint.js';
import { criteriaOf, freshnessOf, periodOf } from '../../domain/orders/criteria.js';
import { describeCriteria, describeItem, itemFactsOf } from '../../domain/reports/report.js';
import { loadInquiries } from '../../store/chases/inquiries.js';
import { loadEvidence, ordersBeginningWith, ordersHolding } from '../../store/orders/orders.js';
import { findOverdue } from '../../store/orders/ranked.js';
import { ticketsOfOrders } from '../../store/tickets/tickets.js';
import { shopOf } from '../access.js';
import type { Operation } from '../context.js';
import { ticketOf } from '../tickets/view.js';
import { wordsFor } from '../words.js';
import { factsOf } from './orders.js';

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

/** Ids that begin with the text come first. People quote the end of a long id too, often after three dots. */
export const searchOrders: Operation<'searchOrders'> = async (call, { shop: named, search, limit }) => {
  const { db } = call;
  const shop = await shopOf(call, named);
  const bare = search.replace(/^(#|…|\.{3})(?=.)/, '');
  const spellings = new Set(
    [bare, bare.toUpperCase(), bare.toLowerCase()].flatMap((each) => [each, `#${each}`]),
  );
  const beginning = /^(…|\.{3})/.test(search)
    ? []
    : await ordersBeginningWith(db, shop.id, [...spellings], limit + 1);
  const orders = beginning.length > 0 ? beginning : await ordersHolding(db, shop.id, bare, limit + 1);
  const shown = orders.slice(0, limit);
  const orderIds = shown.map(({ order_id }) => order_id);
  const [tickets, inquiriesOn] = await Promise.all([
    ticketsOfOrders(db, shop.id, orderIds),
    loadInquiries(db, shop, orderIds),
  ]);
  const items = shown.map((order) => ({
    ...factsOf(shop, order),
    ticket_id: tickets.get(order.order_id)?.ticket_id ?? null,
    inquiries: inquiriesOn(order.order_id),
  }));
  return { items, has_more: orders.length > limit, freshness: freshnessOf(shop) };
};
