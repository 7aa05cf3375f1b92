import { z } from 'zod';
import type { ServiceAccess } from '../domain/common/connection.js';
import { text } from '../domain/common/text.js';
import type { DeskRef } from '../domain/tickets/desk-ticket.js';
import { DeskTicket } from '../domain/tickets/desk-ticket.js';
import { bodyOf, type Reply } from '../http/request.js';
import { deliveryOf, failedDelivery } from './delivery.js';
import type { Delivery, Desk } from './desk.js';
import type { WebhookTarget } from './settings.js';
import { receiverAdvice, signedPost, signerOf } from './signed-post.js';

const Receipt = z.object({
  id: z
    .union([text(200), z.int().transform(String)])
    .nullable()
    .catch(null),
  url: text(2000)
    .pipe(z.url({ protocol: /^https?$/ }))
    .nullable()
    .catch(null),
});

/** A web page, such as a proxy's "back soon", or broken JSON does not confirm a ticket. */
const NOT_A_RECEIPT = /^\s*(<!doctype|<html|\{)/i;

function receiptOf(reply: Reply): DeskRef | undefined {
  const receipt = bodyOf(reply, Receipt);
  if (receipt) return { external_id: receipt.id, url: receipt.url };
  return NOT_A_RECEIPT.test(reply.text) ? undefined : { external_id: null, url: null };
}

export function webhookDesk(settings: WebhookTarget, access: ServiceAccess): Desk {
  async function create(ticket: DeskTicket, signal: AbortSignal): Promise<Delivery> {
    // Parsing puts the keys in one order, whichever order the database gave them back in.
    const { timestamp, ...data } = DeskTicket.parse(ticket);
    const message = { id: ticket.key, type: 'ticket.opened', timestamp, data };
    const reply = await signedPost(settings, access, message, signal);
    return deliveryOf(reply, receiptOf(reply), receiverAdvice(settings));
  }

  return {
    dropsRepeatsForMs: Number.POSITIVE_INFINITY,
    send: (ticket, signal) => create(ticket, signal).catch(failedDelivery),

    async check() {
      signerOf(settings, access.secret);
      return `${settings.secret_env} is well formed. Whether ${new URL(settings.url).host} is up and holds the same secret was not tried, as any message could open a ticket.`;
    },
  };
}
