import { plural } from '../common/text.js';
import { shortTime } from '../common/time.js';
import { ENOUGH_HISTORY, tenths } from '../history/pace.js';
import type { Priority, SignFacts } from '../history/signs.js';

/** Hours up to two days, and days from then on. */
const span = (hours: number): string => (hours < 48 ? `${tenths(hours)} h` : `${tenths(hours / 24)} days`);

/** What a sign says, and what it adds to an order's advice or open questions. */
export interface SignText {
  summary: string;
  advice?: string;
  question?: string;
}

function sign({ code, evidence }: SignFacts): SignText {
  switch (code) {
    case 'past_ship_by':
      return {
        summary: `It was to ship by ${shortTime(evidence.ship_by)}, and is ${span(evidence.hours_past)} past that.`,
        advice: 'Get a firm shipping date, since the stated one has passed.',
      };
    case 'promise_passed':
      return {
        summary: `Delivery was promised by ${shortTime(evidence.deliver_by)}, and it is ${span(evidence.hours_past)} past that.`,
        advice: 'Tell the customer, and offer to cancel.',
      };
    case 'promise_at_risk': {
      const { deliver_by, hours_left, usual_delivery_hours: usual, sample_size } = evidence;
      const left = hours_left < 0 ? 'which has passed' : `which leaves ${span(hours_left)}`;
      const takes =
        usual === null
          ? ''
          : ` Delivery usually takes ${span(usual)} (the shop's last ${sample_size} deliveries).`;
      return {
        summary: `Delivery was promised by ${shortTime(deliver_by)}, ${left}.${takes}`,
        advice: 'Ship it by a faster service, or tell the customer that it will be late.',
      };
    }
    case 'passed_over': {
      const { fulfiller, count, order_ids, sample_size } = evidence;
      return {
        summary: `${fulfiller} has since shipped ${plural(count, 'order')} paid later, such as ${order_ids.join(', ')} (among its last ${plural(sample_size, 'shipment')}).`,
        advice: `Ask ${fulfiller} why it shipped ${plural(count, 'later order')} first.`,
      };
    }
    case 'fulfiller_quiet': {
      const { fulfiller, waiting, silent_hours, usual_gap_hours, sample_size } = evidence;
      return {
        summary: `${waiting} orders wait at ${fulfiller}, and the record shows no shipment from there for ${span(silent_hours)}. Nine in ten gaps between its last ${sample_size} shipments were within ${span(usual_gap_hours)}.`,
        question: `Is ${fulfiller} still shipping?`,
      };
    }
    case 'slower_than_usual':
    case 'within_usual_pace': {
      const { waited_hours, usual_hours, limit_hours, fulfiller, sample_size } = evidence;
      const isSlow = code === 'slower_than_usual';
      const who = fulfiller ?? 'the shop';
      return {
        summary: `It has waited ${span(waited_hours)}. Of the last ${sample_size} shipments of ${who}, half left within ${span(usual_hours)}, and ${isSlow ? 'nine in ten' : 'three in four'} within ${span(limit_hours)}.`,
        question: isSlow ? `What sets this order apart from those that ${who} ships sooner?` : undefined,
      };
    }
  }
}

const TELLS = {
  shipped_at: '`shipped_at` on shipped orders (the usual pace)',
  fulfiller: '`fulfiller` (where orders wait)',
  ship_by: '`ship_by` (missed deadlines)',
  deliver_by: '`deliver_by` (promises at risk)',
  delivered_at: '`delivered_at` (how long delivery takes)',
};

export const signsEn = {
  notACause: 'a sign, not a cause',
  priorityTitle: 'Priority',
  priority: { high: 'high', normal: 'normal', low: 'low' },
  label: {
    past_ship_by: 'Past its ship-by',
    promise_passed: 'Promise has passed',
    promise_at_risk: 'Promise at risk',
    passed_over: 'Passed over',
    fulfiller_quiet: 'Fulfiller quiet',
    slower_than_usual: 'Slower than usual',
    within_usual_pace: 'Within the usual pace',
  },
  fulfiller: 'Fulfiller',
  sign,
  tooLittleHistory: `Too little history to judge the pace: fewer than ${ENOUGH_HISTORY} earlier shipments have a time.`,
  urgency: (total: number, { high, normal, low }: Record<Priority, number>): string =>
    `${plural(total, 'overdue order')} by priority: ${high} high, ${normal} normal and ${low} low.`,
  clusters: (count: number, total: number, places: string[]): string =>
    `${count} of ${total} wait at ${plural(places.length, 'fulfiller')}: ${places.join(', ')}.`,
  spread: 'No fulfiller has more than one of them.',
  wouldTell: (columns: (keyof typeof TELLS)[]): string =>
    `These columns would tell more: ${columns.map((column) => TELLS[column]).join(', ')}.`,
  focus: (priority?: string, fulfiller?: string): string =>
    `Only orders${priority ? ` of ${priority} priority` : ''}${fulfiller ? ` at ${fulfiller}` : ''} are included.`,
};
