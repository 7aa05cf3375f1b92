import { createHash } from 'node:crypto';
import { describeItem, type ItemFacts } from '../reports/report.js';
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
  /** Whether a look-up has just answered that the desk does not have it. */
  lookedUp: boolean;
  /** False once no investigation wants the ticket, such as after a cancel. */
  wanted: boolean;
}

/** What to do about a send whose fate is unknown. One empty look-up proves nothing, as the request may still land. */
export function settleDoubt(doubt: Doubt): 'send_again' | 'wait' | 'not_made' {
  // With no look-up, a repeat under the same key is the only way to find out.
  if (doubt.ageMs < doubt.dropsRepeatsForMs && (doubt.wanted || !doubt.lookedUp)) return 'send_again';
  return doubt.lookedUp && doubt.quietMs >= doubt.settleAfterMs ? 'not_made' : 'wait';
}

export interface TicketOrigin {
  installationId: string;
  shop_id: string;
  link: string;
  approver: string;
}

export function deskTicketOf(origin: TicketOrigin, facts: ItemFacts, words: Words): DeskTicket {
  const { installationId, shop_id, approver, link } = origin;
  const { order_id, paid_at, overdue_hours, findings, advice, open_questions } = describeItem(facts, words);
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
      say.late(paid_at, overdue_hours),
      ...findings.map(
        ({ code, certainty, summary }) =>
          `${words.finding[code].label} (${words.certainty[certainty]}): ${summary}`,
      ),
      ...advice.map((line) => `${say.advice}: ${line}`),
      ...open_questions.map((line) => `${say.question}: ${line}`),
      words.ticket.approvedBy(approver),
    ],
    findings: findings.map(({ code, certainty, summary }) => ({ code, certainty, summary })),
    approver,
    link,
  };
}
