import { createHash } from 'node:crypto';
import { z } from 'zod';
import type { Answer } from '../chases/answer.js';
import { Priority, Sign } from '../history/signs.js';
import { Certainty, FindingCode } from '../orders/findings.js';
import type { ItemFacts } from '../reports/report.js';
import { describeItem, rankingLine, signLine } from '../reports/report.js';
import { CHASE_WORDS } from '../words/chases.js';
import type { Words } from '../words/en.js';
import { TICKET_PREFIX } from './ticket.js';

/** What a desk is sent. It is frozen with the intent, so that a repeat is the same request, byte for byte. */
export const DeskTicket = z.object({
  /** Unique to the installation, shop and order: the idempotency key, the marker and the webhook's id. */
  key: z.string().regex(/^[0-9a-f]{32}$/),
  ticket_id: z.string(),
  shop: z.string(),
  order_id: z.string(),
  subject: z.string(),
  /** All that a person reads, findings and approver included, as plain text. The desk adds the link. */
  lines: z.array(z.string()),
  findings: z.array(z.object({ code: FindingCode, certainty: Certainty, summary: z.string() })),
  // Optional, since a body that an earlier release froze must be repeated as it was.
  priority: Priority.optional(),
  signs: z.array(Sign).optional(),
  timestamp: z.iso.datetime().optional(),
  approver: z.string(),
  link: z.string(),
});
export type DeskTicket = z.infer<typeof DeskTicket>;

export interface TicketOrigin {
  installationId: string;
  shop_id: string;
  link: string;
  approver: string;
}

export function deskTicketOf(
  origin: TicketOrigin,
  facts: ItemFacts,
  answers: Answer[],
  words: Words,
): DeskTicket {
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
      ...answers.map((answer) => CHASE_WORDS[words.language].said(answer)),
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

/** A ticket as its desk knows it. A webhook's receiver need not give either. */
export interface DeskRef {
  external_id: string | null;
  url: string | null;
}
