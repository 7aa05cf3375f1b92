import { Language, plural, someOf } from '../common/text.js';
import { shortTime } from '../common/time.js';
import type { Verdict } from '../investigations/decision.js';
import type { Status } from '../investigations/status.js';
import type { CriteriaFacts } from '../orders/criteria.js';
import type { Certainty, Evidence, FindingCode } from '../orders/findings.js';
import type { Outcome } from '../tickets/ticket.js';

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
  no_action: 'Nothing overdue',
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

function evidence(fact: Evidence): string {
  switch (fact.kind) {
    case 'stock':
      return `SKU ${fact.sku}: ${fact.quantity} ordered, ${fact.available} available${fact.net_of_orders ? ' after paid orders' : ''}${fact.counted_at ? ` on ${fact.counted_at.slice(0, 10)}` : ''}.`;
    case 'event':
      return `Put on hold at ${shortTime(fact.at)}${fact.note ? `, with the note “${fact.note}”` : ''}.`;
    case 'order':
      return fact.flag === 'partly_shipped'
        ? 'Some items have shipped.'
        : 'The customer has asked for a refund.';
  }
}

function rule({ threshold_hours, business_days, use_ship_by }: Omit<CriteriaFacts, 'freshness'>): string {
  const span =
    business_days === null ? plural(threshold_hours ?? 0, 'hour') : plural(business_days, 'business day');
  const shipBy = use_ship_by ? ', or past its ship-by date if it has one' : '';
  return `An order is overdue when it is still paid and unshipped more than ${span} after payment${shipBy}. Statuses and stock are always the latest loaded, even when judged as of another time.`;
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
  rule,
  days,
  gap: {
    unconfirmed:
      'It fell due after the last export that names it, or recent exports leave it out. Has it shipped since?',
    noLines: "The order's items are not loaded, so stock was not checked. What was ordered?",
    noStock: (skus: string[]): string =>
      `There is no stock data for ${someOf(skus)}, which is not the same as no stock. How much is there?`,
    noEvents: 'No fulfilment events are loaded, so a hold would not show. Is there one?',
  },
  warning: {
    future: 'It is judged as of a time that has not come yet, so listed orders may not be late.',
    noOrders: 'No orders have been loaded for this shop, so an empty list proves nothing. Import an export.',
    stale: (asOf: string): string =>
      `The order data dates from ${shortTime(asOf)}. Newer orders are missing, and listed ones may have shipped. Load fresh data.`,
    syncFailed: (cause: string): string => `The last sync with the shop failed: ${cause}`,
    noPaymentTime: (count: number): string =>
      `Not judged, for want of a payment time: ${plural(count, 'paid order')}. \`shipwatch shop set --use-order-time\` counts from the order's time instead.`,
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
    kinds: { orders: 'orders', items: 'items', stock: 'stock', events: 'events' },
    neverLoaded: 'never loaded',
    warning: 'Warning',
    error: 'Error',
    notBuilt: 'There is no report, which says nothing about the orders.',
    /** A warning means that the data cannot vouch for an empty list. */
    emptyList: (warnings: string[]): string =>
      warnings.length > 0 ? 'It is not known whether any order is overdue.' : 'No order is overdue.',
    leftOut: (snoozed: number, exempt: number): string =>
      `Left out: ${snoozed} snoozed, ${exempt} that need no shipping yet.`,
    shared: 'Shared findings',
    late: (paidAt: string, hours: number): string => `Paid ${shortTime(paidAt)}; ${hours} h overdue.`,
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
