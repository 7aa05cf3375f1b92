import { z } from 'zod';

export const TICKET_PREFIX = 'TK-';

export const Outcome = z.enum([
  'created',
  'existing',
  'skipped_changed',
  'not_approved',
  'unknown',
  'failed',
]);
export type Outcome = z.infer<typeof Outcome>;

const onDesk = {
  external_id: z.string().nullable().describe("An outside desk's own id."),
  url: z.string().nullable(),
};

export const TicketOutcome = z.object({
  order_id: z.string(),
  ticket_id: z.string().nullable(),
  outcome: Outcome,
  reason: z.string().nullable().describe('A code for `detail`, such as shipped or snoozed.'),
  detail: z.string().nullable(),
  desk: z.string().nullable(),
  ...onDesk,
});
export type TicketOutcome = z.infer<typeof TicketOutcome>;

export const Ticket = z.object({
  ticket_id: z.string(),
  order_id: z.string(),
  workflow_id: z.string(),
  approver: z.string(),
  desk: z.string(),
  ...onDesk,
  status: z
    .enum(['open', 'resolved', 'in_doubt'])
    .describe('Resolved once the order has shipped or been cancelled.'),
  created_at: z.string(),
  resolved_at: z.string().nullable(),
});
export type Ticket = z.infer<typeof Ticket>;
