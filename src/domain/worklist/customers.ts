import { z } from 'zod';
import type { Inquiry } from '../chases/answer.js';
import { oneLine } from '../common/text.js';
import { addDays, dayOf } from '../common/time.js';
import type { Order } from '../orders/order.js';
import type { Shop } from '../shops/shop.js';
import { inEachLanguage } from '../words/phrases.js';

/** After so long a customer must be offered a way out, whatever was promised. */
export const LONGEST_WAIT_DAYS = 30;

/** A promise is at risk from so many days before its day: if the parcel is on its way, and if it has not left. */
export const RISK_DAYS = { shipped: 1, unshipped: 2 };

/** Where delivery is promised this soon after payment, being undelivered on the day before is normal. */
export const SHORT_PROMISE_DAYS = 4;

export const WhyTell = z.enum(['promise_at_risk', 'promise_passed', 'unshipped_30_days']);
export type WhyTell = z.infer<typeof WhyTell>;

export const Told = z.object({ at: z.string(), by: z.string() });

export const CustomerToTell = z.object({
  order_id: z.string(),
  why: WhyTell,
  draft: z.string().describe("In the shop's language. It states only what is on record."),
  deliver_by: z.string().nullable(),
  shipped_at: z.string().nullable(),
  unconfirmed: z
    .boolean()
    .describe('The data on this order is too old to be sure: it may have shipped, or arrived in time.'),
  told: Told.nullable(),
});
export type CustomerToTell = z.infer<typeof CustomerToTell>;

export interface DraftFacts
  extends Pick<Order, 'order_id' | 'deliver_by' | 'partly_shipped' | 'carrier' | 'tracking'> {
  why: WhyTell;
  is_shipped: boolean;
  shipped_at: Date | null;
  /** The day by which every fulfiller that is late with it has promised to ship, if they all have. */
  expected_on?: string;
}

const phrases = inEachLanguage({
  hello: ['Hello,', '您好：'],
  promise_at_risk: (id: string, day: string) => [
    `We are sorry: your order ${id} was promised by ${day}, and may arrive later than that.`,
    `很抱歉，您的订单 ${id} 原定于 ${day} 前送达，现在可能会晚于该日期。`,
  ],
  promise_passed: (id: string, day: string) => [
    `We are sorry: your order ${id} was promised by ${day}, and our records do not show it as delivered.`,
    `很抱歉，您的订单 ${id} 原定于 ${day} 前送达，但我们的记录显示尚未送达。`,
  ],
  unshipped_30_days: (id: string) => [
    `We are sorry: you have waited more than ${LONGEST_WAIT_DAYS} days for your order ${id}.`,
    `很抱歉，您的订单 ${id} 已等待超过 ${LONGEST_WAIT_DAYS} 天。`,
  ],
  shipped: (day?: string) => [
    day ? `It shipped on ${day}.` : 'It has shipped.',
    day ? `订单已于 ${day} 发出。` : '订单已发出。',
  ],
  carrier: (name: string) => [`The carrier is ${name}.`, `承运商：${name}。`],
  tracking: (number: string) => [`Its tracking number is ${number}.`, `运单号：${number}。`],
  partly: ['Part of it has shipped, and the rest has not.', '部分商品已发出，其余尚未发出。'],
  unshipped: ['Our records show that it has not shipped yet.', '根据我们的记录，订单尚未发出。'],
  expected: (day: string) => [
    `We expect it to ship on ${day}, though we cannot be certain.`,
    `预计将于 ${day} 发货，但我们无法保证。`,
  ],
  cancel: [
    'If you would rather not wait, tell us, and we will cancel it and refund you.',
    '如果您不想继续等待，请告诉我们，我们将为您取消订单并退款。',
  ],
  space: [' ', ''],
});

export function draftToCustomer(facts: DraftFacts, { id, name, language, time_zone }: Shop): string {
  const say = phrases[language];
  const {
    order_id,
    why,
    deliver_by,
    is_shipped,
    shipped_at,
    partly_shipped,
    carrier,
    tracking,
    expected_on,
  } = facts;
  const hasLeft = is_shipped || partly_shipped;
  const sentences = [
    say[why](order_id, deliver_by ? dayOf(deliver_by, time_zone) : ''),
    is_shipped
      ? say.shipped(shipped_at ? dayOf(shipped_at, time_zone) : undefined)
      : partly_shipped
        ? say.partly
        : say.unshipped,
    hasLeft && carrier && say.carrier(carrier),
    hasLeft && tracking && say.tracking(tracking),
    !is_shipped && expected_on && say.expected(expected_on),
    !hasLeft && say.cancel,
  ];
  return [say.hello, sentences.filter(Boolean).join(say.space), name ?? id].map(oneLine).join('\n\n');
}

/** `inquiries` are those of the order's late fulfillers. */
export function expectedDay(inquiries: Inquiry[]): string | undefined {
  if (inquiries.some(({ state }) => state !== 'promised')) return undefined;
  // A promise lasts to the end of its day.
  return inquiries
    .flatMap(({ until }) => (until ? addDays(until.slice(0, 10), -1) : []))
    .sort()
    .at(-1);
}
