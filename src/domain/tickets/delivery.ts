import { createHash } from 'node:crypto';
import { describeItem, type ItemFacts, rankingLine, signLine } from '../reports/report.js';
import type { Words } from '../words/en.js';
import type { DeskTicket } from './desk-ticket.js';
import { TICKET_PREFIX } from './ticket.js';

/** `pending`: the desk does not have it. `unknown`: it may. `confirmed`: it does. */
export type DeliveryState = 'pending' | 'unknown' | 'confirmed';

export interface Doubt {
  /** Since the first send under this key. */
  ageMs: number;
  /** Since the last moment at which a request of ours could have been on its way. */
  quietMs: number;
  dropsRepeatsForMs: number;
  settleAfterMs: number;
  /** Whether a look-up has just found nothing. False for a desk that has no look-up. */
  lookedUp: boolean;
  /** Whether a running investigation has approved the order, and it is still overdue. */
  wanted: boolean;
}

/** What to do about a send whose fate is unknown. */
export function settleDoubt(doubt: Doubt): 'send_again' | 'wait' | 'not_on_desk' | 'ask_a_person' {
  if (doubt.wanted && doubt.ageMs < doubt.dropsRepeatsForMs) return 'send_again';
  if (!doubt.lookedUp) return 'ask_a_person';
  // An empty look-up proves nothing while the request may still arrive.
  return doubt.quietMs >= doubt.settleAfterMs ? 'not_on_desk' : 'wait';
}

export interface TicketOrigin {
  installationId: string;
  shop_id: string;
  link: string;
  approver: string;
}

export function deskTicketOf(origin: TicketOrigin, facts: ItemFacts, words: Words): DeskTicket {
  const { installationId, shop_id, approver, link } = origin;
  const item = describeItem(facts, words);
  const { order_id, paid_at, overdue_hours, findings, signs, advice, open_questions } = item;
  const ticket_id = TICKET_PREFIX + order_id;
  const say = words.report;
  return {
    // Shops can share a desk and an order number, and so can installations.
    key: createHash('sha256')
      .update(JSON.stringify([installationId, shop_id, order_id]))
      .digest('hex')
      .slice(0, 32),
    ticket_id,
    shop: shop_id,
    order_id,
    subject: words.ticket.subject(ticket_id, shop_id),
    lines: [
      say.late(paid_at, overdue_hours, item.paid_at_is),
      rankingLine(item, words),
      ...findings.map(
        ({ code, certainty, summary }) =>
          `${words.finding[code].label} (${words.certainty[certainty]}): ${summary}`,
      ),
      ...signs.map((sign) => signLine(sign, words)),
      ...advice.map((line) => `${say.advice}: ${line}`),
      ...open_questions.map((line) => `${say.question}: ${line}`),
      words.ticket.approvedBy(approver),
    ],
    findings: findings.map(({ code, certainty, summary }) => ({ code, certainty, summary })),
    priority: item.priority,
    signs,
    approver,
    link,
  };
}
