import { Language, plural, shellWord, someOf } from '../common/text.js';
import { shortTime } from '../common/time.js';
import type { Terms } from '../imports/records.js';
import type { CriteriaFacts, LeftOutReason } from '../orders/criteria.js';
import type { Certainty, Evidence, FindingCode } from '../orders/findings.js';
import type { StandIn } from '../orders/order.js';
import type { Verdict } from '../proposals/decision.js';
import type { Status } from '../proposals/status.js';
import type { Outcome } from '../tickets/ticket.js';
import { signsEn } from './signs-en.js';

interface FindingWords {
  label: string;
  /** Follows the evidence, and says what it does and does not prove. */
  meaning: string;
  advice: string;
  question: string;
  group: (count: number, sku: string | null) => string;
}

const finding: Record<FindingCode, FindingWords> = {
  warehouse_hold: {
    label: 'Warehouse hold',
    meaning: 'The hold is a fact; its reason needs checking.',
    advice: 'Ask the warehouse what the hold needs, then release it or tell the customer.',
    question: 'Why was the hold placed, and does that reason still stand?',
    group: (count) => `${count} orders are on hold at the warehouse`,
  },
  refund_requested: {
    label: 'Refund requested',
    meaning: 'That may be why it waits, or a result of the wait.',
    advice: 'Settle the refund request before shipping.',
    question: 'Does the customer still want the order?',
    group: (count) => `${count} orders have a refund request`,
  },
  low_stock: {
    label: 'Low stock',
    meaning: 'A stock count does not prove what held the order up.',
    advice: 'Check the shelf and the restock date, then ship or offer the customer a choice.',
    question: 'Was stock already short when the order fell due?',
    group: (count, sku) => `${count} orders may be waiting on SKU ${sku}`,
  },
  partly_shipped: {
    label: 'Partly shipped',
    meaning: 'That does not say why the rest waits.',
    advice: 'Ship the remaining items, or tell the customer when they will follow.',
    question: 'Was the split agreed with the customer?',
    group: (count) => `${count} orders are partly shipped`,
  },
  cancel_requested: {
    label: 'Cancellation requested',
    meaning: 'That may be why it waits, or a result of the wait.',
    advice: 'Answer the request to cancel before shipping.',
    question: 'Will the request be granted?',
    group: (count) => `${count} orders have a request to cancel`,
  },
  fraud_review: {
    label: 'Fraud review',
    meaning: 'The flag is a fact; it does not prove fraud.',
    advice: 'Finish the review, then ship or cancel.',
    question: 'Has anyone reviewed the order?',
    group: (count) => `${count} orders are flagged for a fraud review`,
  },
  bad_address: {
    label: 'Address problem',
    meaning: 'The carrier may refuse the parcel.',
    advice: 'Ask the customer to confirm the address.',
    question: 'Has the customer been asked?',
    group: (count) => `${count} orders have an address problem`,
  },
  fulfillment_declined: {
    label: 'Fulfilment declined',
    meaning: 'It will not ship until someone acts.',
    advice: "Read the service's reply, then ask again or ship from another place.",
    question: 'Why did the service decline?',
    group: (count) => `${count} orders were declined by a fulfilment service`,
  },
  on_hold: {
    label: 'On hold',
    meaning: 'The hold is a fact; its reason needs checking.',
    advice: "Find the hold's reason in the shop, then release it or tell the customer.",
    question: 'Why was the hold placed, and does that reason still stand?',
    group: (count) => `${count} orders are on hold in the shop`,
  },
  oversold: {
    label: 'Out of stock',
    meaning: 'A stock count does not prove what held the order up.',
    advice: 'Check the shelf and the restock date, then ship or offer the customer a choice.',
    question: 'Was it already out of stock when the order fell due?',
    group: (count) => `${count} orders have an item that is out of stock`,
  },
  unknown: {
    label: 'Cause unknown',
    meaning: 'Nothing on record explains the delay.',
    advice: 'Ask the warehouse where the order stands.',
    question: 'Has the order reached the warehouse, and has it been picked?',
    group: (count) => `${count} orders have no known cause`,
  },
};

const certainty: Record<Certainty, string> = {
  observed: 'observed',
  possible: 'possible',
  unknown: 'no evidence',
};

const status: Record<Status, string> = {
  investigating: 'Investigating',
  awaiting_approval: 'Awaiting approval',
  approved: 'Approved',
  ticketing: 'Opening tickets',
  blocked: 'Blocked',
  completed: 'Completed',
  unverified: 'Written, not verified',
  rejected: 'Rejected',
  no_action: 'No overdue order found',
  expired: 'Expired',
  cancelled: 'Cancelled',
  failed: 'Failed',
};

const outcome: Record<Outcome, string> = {
  created: 'created',
  existing: 'already existed',
  skipped_changed: 'skipped: the order changed',
  not_approved: 'not approved',
  unknown: 'unknown: the desk may or may not have it',
  failed: 'failed',
};

const FLAGS = {
  partly_shipped: 'Some items have shipped.',
  refund_requested: 'The customer has asked for a refund.',
  cancel_requested: 'The customer has asked to cancel.',
  fraud_review: 'The shop flags the order as a possible fraud.',
  bad_address: 'The shop reports a problem with the shipping address.',
  fulfillment_declined: 'The fulfilment service declined the order.',
  on_hold: 'The shop has the order on hold.',
  oversold: 'The shop shows one of its items as out of stock.',
};

const leftOutReason: Record<LeftOutReason, string> = {
  no_payment_time: 'with no payment time',
  snoozed: 'snoozed',
  exempt: 'that need no shipping yet',
  authorized: 'authorized and not yet paid',
  cod: 'cash on delivery',
  deposit: 'partly paid',
  other_method: 'unpaid, by a payment method that is not known',
  out_of_sight: 'too old for the shop to show',
};

function evidence(fact: Evidence): string {
  switch (fact.kind) {
    case 'stock':
      return `SKU ${fact.sku}: ${fact.quantity} ordered, ${fact.available} available${fact.net_of_orders ? ' after paid orders' : ''}${fact.counted_at ? ` on ${fact.counted_at.slice(0, 10)}` : ''}.`;
    case 'event':
      return `Put on hold at ${shortTime(fact.at)}${fact.note ? `, with the note “${fact.note}”` : ''}.`;
    case 'order':
      return FLAGS[fact.flag];
  }
}

function rule({
  threshold_hours,
  business_days,
  use_ship_by,
  line_ship_by,
  also_count = [],
  ships_before_payment = [],
}: Omit<CriteriaFacts, 'freshness'>): string {
  const span =
    business_days === null ? plural(threshold_hours ?? 0, 'hour') : plural(business_days, 'business day');
  const shipBy = use_ship_by ? ', or past its ship-by date if it has one' : '';
  const lines = line_ship_by
    ? ' The earliest ship-by date of its unshipped lines, if they have one, comes first.'
    : '';
  const early = [...also_count.map((each) => leftOutReason[each]), ...ships_before_payment];
  const terms = early.length > 0 ? ` These count too, from when they were placed: ${early.join('; ')}.` : '';
  return `An order is overdue when it is still paid and unshipped more than ${span} after payment${shipBy}.${lines}${terms} Statuses and stock are always the latest loaded, even when judged as of another time.`;
}

function days({ paid_on, paid_from, paid_to }: Omit<CriteriaFacts, 'freshness'>): string {
  const ends = [paid_from && `from ${paid_from}`, paid_to && `up to ${paid_to}`].filter(Boolean);
  return paid_on ?? (ends.join(' ') || 'any day');
}

export const en = {
  language: Language.parse('en'),
  finding,
  certainty,
  status,
  outcome,
  evidence,
  moreEvidence: (count: number): string => `And ${count} more, not listed here.`,
  rule,
  days,
  leftOutReason,
  signs: signsEn,
  gap: {
    unconfirmed:
      'It fell due after the last export that names it, or recent exports leave it out. Has it shipped since?',
    noLines: "The order's items are not loaded, so stock was not checked. What was ordered?",
    noSku: 'goods with no SKU',
    noStock: (skus: string[]): string =>
      `There is no stock data for ${someOf(skus)}, which is not the same as no stock. How much is there?`,
    noEvents: 'No fulfilment events are loaded, so a hold would not show. Is there one?',
  },
  warning: {
    future: 'It is judged as of a time that has not come yet, so listed orders may not be late.',
    paidLater: 'The days asked for lie after the time of judging, so no order can match. Check the dates.',
    stockDaysOff: (days: number): string =>
      `Stock was counted ${plural(Math.abs(days), 'day')} ${days > 0 ? 'after' : 'before'} the time of judging, so it may not show what was in stock then.`,
    noOrders: 'No orders have been loaded for this shop, so an empty list proves nothing. Import an export.',
    stale: (asOf: string): string =>
      `The order data dates from ${shortTime(asOf)}. Newer orders are missing, and listed ones may have shipped. Load fresh data.`,
    syncFailed: (cause: string): string => `The last sync with the shop failed: ${cause}`,
    noPaymentTime: (count: number, shop: string): string =>
      `Not judged, for want of a payment time: ${plural(count, 'paid order')}. \`shipwatch shop set ${shop} --use-order-time\` counts from the order's time instead, and \`--also-count cod\` does so for cash on delivery alone.`,
    otherMethod: (name: string, count: number): string =>
      `Left out ${plural(count, 'unpaid order')} with the payment method ${JSON.stringify(name)}.`,
    methodAdvice: (name: string, shop: string): string =>
      `If such orders ship before they are paid, count them with \`shipwatch shop set ${shop} --ships-before-payment ${shellWord(name)}\`. If not, give --ships-after-payment instead.`,
    alsoCount: (terms: Terms[], shop: string): string =>
      `If they ship before that, count them with \`shipwatch shop set ${shop} --also-count ${terms.join(',')}\`.`,
  },
  history: {
    untimed: (count: number): string =>
      `Left out, since they have left and no \`shipped_at\` says when: ${plural(count, 'order')}.`,
    tooFew: (count: number): string =>
      `Too little history to recommend a rule: ${plural(count, 'shipment')}. Import shipped orders with their \`shipped_at\`.`,
    noDeliveries:
      'Without `deliver_by` and `delivered_at`, it is not known which orders reached the customer late.',
  },
  ticket: {
    subject: (ticketId: string, shop: string): string =>
      `${ticketId}: paid and not shipped in time (shop ${shop})`,
    approvedBy: (approver: string): string => `Approved by ${approver}.`,
  },
  notice: {
    approval_wanted: (shop: string, count: number): string =>
      `Approval wanted: ${plural(count, 'overdue order')} in shop ${shop}`,
    reminder: (shop: string, count: number): string =>
      `Reminder: still no decision on ${plural(count, 'overdue order')} in shop ${shop}`,
    expires: (at: string, zone: string): string =>
      `Without a decision it expires at ${shortTime(at)} (${zone}).`,
    dueSoon: (shop: string, count: number, hours: number): string =>
      `Due soon: ${plural(count, 'order')} in shop ${shop} must ship within ${plural(hours, 'hour')}`,
    stillLate: (shop: string, count: number): string =>
      `Still late: ${plural(count, 'ticketed order')} in shop ${shop}`,
    test: (shop: string): string => `A test: the notices of shop ${shop} arrive here`,
    sweepNeedsData: (shop: string): string => `The sweep of shop ${shop} needs better data`,
    swept: (overdue: number, ticketed: number): string =>
      `Overdue in all: ${overdue}. Ticketed before and still unshipped: ${ticketed}.`,
  },
  report: {
    title: (shop: string): string => `Overdue orders in shop ${shop}`,
    status: 'Status',
    paid: 'Paid',
    zone: 'Time zone',
    asOf: 'As of',
    rule: 'Rule',
    data: 'Data as of',
    kinds: { orders: 'orders', items: 'items', stock: 'stock', events: 'events', fulfillers: 'fulfillers' },
    neverLoaded: 'never loaded',
    warning: 'Warning',
    error: 'Error',
    notBuilt: 'There is no report, which says nothing about the orders.',
    notKnown: 'It is not known whether any order is overdue.',
    noneOverdue: 'No order is overdue.',
    noneMatches: 'No order is overdue among those asked for.',
    noData: 'No data yet: no orders have been loaded.',
    leftOut: (counts: [LeftOutReason, number][]): string =>
      `Left out: ${counts.map(([reason, count]) => `${count} ${leftOutReason[reason]}`).join(', ')}.`,
    shared: 'Shared findings',
    late(paidAt: string, hours: number, standIn?: StandIn): string {
      const since = `${standIn === 'opening' ? 'Opened for shipping' : standIn ? 'Placed' : 'Paid'} ${shortTime(paidAt)}`;
      return `${standIn === 'ship_by' ? 'No payment time' : since}; ${hours} h overdue.`;
    },
    advice: 'Advice',
    question: 'Open question',
    decision: 'Decision',
    decided: (verdict: Verdict, approver: string, at: string, count: number): string =>
      `${approver} ${verdict === 'approve' ? `approved ${plural(count, 'order')}` : 'rejected it'} at ${shortTime(at)}.`,
    unsigned: 'This note came with the signal, and the approver did not sign it.',
    alreadyDecided: (approver: string): string =>
      `${approver} had already decided this. That decision stands, and yours is only noted on the timeline.`,
    changed: 'Changed since the report',
    tickets: 'Tickets',
    pageCheck: 'Page check',
    checkPassed: 'Passed.',
    checkFailed: (failureClass: string): string => `Failed (${failureClass}).`,
    signInAdvice:
      'The page could not be opened with the sign-in that it needs. Ask an approver who has one saved to look again. Do not repeat the write.',
    mismatchAdvice:
      'The page did not show every ticket. Ask a person to compare it with the record. Do not repeat the write.',
    expectedButSaw: (expected: string, seen: string): string => `expected ${expected}, saw ${seen}`,
  },
};

export type Words = typeof en;
