import { z } from 'zod';
import { Priority, Sign } from '../history/signs.js';
import { Certainty, FindingCode } from '../orders/findings.js';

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
