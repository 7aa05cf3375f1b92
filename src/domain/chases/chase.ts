import { z } from 'zod';
import { Investigation, InvestigationSummary } from '../investigations/investigation.js';
import { Criteria } from '../orders/criteria.js';
import { Decision } from '../proposals/decision.js';
import type { ItemOutcome } from '../proposals/gate.js';

export const MessageOutcome = z.enum([
  'sent',
  'to_copy',
  'not_approved',
  'skipped_changed',
  'unknown',
  'failed',
]);
export type MessageOutcome = z.infer<typeof MessageOutcome>;

export const Message = z.object({
  message_id: z.string(),
  workflow_id: z.string(),
  fulfiller: z.string(),
  to: z.string().nullable().describe('Null where a person has to copy it: there is no address, or no mail.'),
  order_ids: z.array(z.string()),
  subject: z.string(),
  text: z
    .string()
    .describe("Only people are shown the fulfiller's link, and only once the message is released."),
  outcome: MessageOutcome.nullable().describe('Null until it is decided and sent.'),
  by_hand: z.boolean().describe('Whether a person may send it, or say that it has arrived.'),
  reason: z.string().nullable().describe('A code for `detail`.'),
  detail: z.string().nullable(),
  sent_at: z.string().nullable(),
  link_expires_at: z.string().nullable().describe('Null unless its link works.'),
});
export type Message = z.infer<typeof Message>;

export const NotAsked = z.object({
  waiting: z.int().describe('Their promise stands, or they still have time to answer.'),
  asked_today: z.int(),
  proposed: z.int().describe('Another chase that awaits approval has them.'),
  given_up: z.int().describe('The fulfiller cannot ship, or has had its last round.'),
  deferred: z.int().describe('Left for the next chase, as a message or this chase is full.'),
});
export type NotAsked = z.infer<typeof NotAsked>;

export const ChaseSummary = InvestigationSummary.omit({ order_count: true, auto_resume: true }).extend({
  message_count: z.int().nullable(),
});
export type ChaseSummary = z.infer<typeof ChaseSummary>;

export const Chase = ChaseSummary.extend({
  criteria: Criteria,
  messages: z.array(Message),
  not_asked: NotAsked.nullable().describe('Late orders that it leaves out, counted once for each fulfiller.'),
  decision: Decision.omit({ item_ids: true })
    .extend({ message_ids: z.array(z.string()) })
    .nullable(),
  ...Investigation.pick({ console_url: true, request_pending: true, already_decided: true, next_step: true })
    .shape,
});
export type Chase = z.infer<typeof Chase>;

export const messageOutcome = (outcome: ItemOutcome | null): MessageOutcome | null =>
  outcome === 'created' || outcome === 'existing' ? 'sent' : outcome;
