import { createHmac, timingSafeEqual } from 'node:crypto';
import type { Language } from '../common/text.js';
import { oneLine } from '../common/text.js';
import { DAY_MS, formatTime, shortTime } from '../common/time.js';
import { lineText } from '../orders/lines.js';
import { CHASE_WORDS } from '../words/chases.js';
import { OWN_WAREHOUSE } from './answer.js';

/** More would not be read. The next chase takes the rest. */
export const MAX_MESSAGE_ORDERS = 200;

export const LINK_LIFE_MS = 14 * DAY_MS;

export interface AskedOrder {
  order_id: string;
  due_at: Date;
  lines: { sku: string; name: string | null; quantity: number }[];
}

/** What a message says besides its orders. It is frozen with them, so that what is sent is what was approved. */
export interface MessageHeading {
  shop_name: string;
  time_zone: string;
  language: Language;
  has_link: boolean;
}

export interface MessageFacts {
  message_id: string;
  fulfiller: string;
  heading: MessageHeading;
  orders: AskedOrder[];
}

/** Without a `link`, a message that will carry one shows where it goes. */
export function composeMessage(
  { fulfiller, heading, orders }: MessageFacts,
  link?: string,
): { subject: string; text: string } {
  const say = CHASE_WORDS[heading.language].message;
  const listed = orders.map(({ order_id, due_at, lines }) => [
    say.order(order_id, shortTime(formatTime(due_at, heading.time_zone))),
    ...lines.map((line) => `  ${lineText(line)}`),
  ]);
  const paragraphs = [
    [fulfiller === OWN_WAREHOUSE ? say.hello : say.helloTo(fulfiller)],
    [say.lead(orders.length, heading.time_zone)],
    ...listed,
    [say.question],
    heading.has_link ? [say.byLink, link ?? say.linkGoesHere] : [say.byReply],
    [heading.shop_name],
  ];
  return {
    subject: oneLine(say.subject(heading.shop_name, orders.length)),
    text: paragraphs.map((lines) => lines.map(oneLine).join('\n')).join('\n\n'),
  };
}

export const ANSWER_PATH = '/answer';

/** The code is in the query, which is never logged. */
export function answerLink(
  publicUrl: string | undefined,
  secret: string,
  messageId: string,
): string | undefined {
  return publicUrl && `${publicUrl}${ANSWER_PATH}?code=${linkCode(secret, messageId)}`;
}

/** It is worked out each time, so that no row, backup or workflow history has it. */
function linkCode(secret: string, messageId: string): string {
  const signature = createHmac('sha256', secret).update(`answer ${messageId}`).digest('hex').slice(0, 32);
  return `${messageId}.${signature}`;
}

/** Undefined unless we made the code. */
export function messageIdInCode(secret: string, code: string): string | undefined {
  const [messageId = ''] = code.split('.');
  const [expected, given] = [Buffer.from(linkCode(secret, messageId)), Buffer.from(code)];
  return expected.length === given.length && timingSafeEqual(expected, given) ? messageId : undefined;
}

/** If `public_url` has been taken away since the draft, the message asks for a reply, and shows no gap for a link. */
export function releasedAs(message: MessageFacts, publicUrl: string | undefined): MessageFacts {
  return publicUrl ? message : { ...message, heading: { ...message.heading, has_link: false } };
}
