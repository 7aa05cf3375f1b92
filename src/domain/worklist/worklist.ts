import { z } from 'zod';
import { InquiryState } from '../chases/answer.js';
import { OrderId } from '../common/text.js';
import { WhyTell } from './customers.js';

/** In the worklist's order: those that can still be saved come first. */
export const NextAction = z.enum(['chase', 'wait', 'tell_customer', 'cancel_or_refund']);
export type NextAction = z.infer<typeof NextAction>;

export const Because = z.enum([
  ...InquiryState.options,
  ...WhyTell.options,
  'out_of_rounds',
  'told_and_unshipped',
]);
export type Because = z.infer<typeof Because>;

export const WorkItem = z.object({
  order_id: z.string(),
  next_action: NextAction,
  because: Because,
  fulfillers: z
    .array(z.string())
    .optional()
    .describe('Those who are late with it. Missing once it has shipped.'),
  overdue_hours: z.number().optional(),
  deliver_by: z.string().optional(),
  rounds: z.int().optional().describe('How often it has been chased.'),
  until: z.string().optional().describe("When a fulfiller's answer or promise is, or was, due."),
  ticketed: z.boolean(),
  unconfirmed: z
    .literal(true)
    .optional()
    .describe('It fell due after the export, or recent exports leave it out.'),
});
export type WorkItem = z.infer<typeof WorkItem>;

/** A place in the worklist, or among the customers to tell: a rank, a key within it, and the order. */
export const WorkPlace = z.tuple([z.int().min(0).max(3), z.number(), OrderId]);
export type WorkPlace = z.infer<typeof WorkPlace>;
