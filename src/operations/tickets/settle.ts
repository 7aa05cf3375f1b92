import type { Reason } from '../../domain/common/reasons.js';
import { ReasonError } from '../../domain/common/reasons.js';
import { connectionsOf } from '../../settings/connections.js';
import { audit } from '../../store/audit.js';
import { markNotArrived, releaseLease, takeLease } from '../../store/proposals/outbox.js';
import { confirmTicket, ticketItem } from '../../store/tickets/tickets.js';
import { shopOf } from '../access.js';
import type { Operation } from '../context.js';
import { resume } from '../investigations/decide.js';
import { viewOf } from '../investigations/read.js';

const SETTLE_WITHIN_MS = 30_000;

/** A person's word on a ticket in doubt. A blocked investigation then goes on, and sends only what is still wanted. */
export const settleTicket: Operation<'settleTicket'> = async (call, input) => {
  const { db, caller } = call;
  const { order_id, on_desk, external_id = null, url = null } = input;
  const shop = await shopOf(call, input.shop);
  const shop_id = shop.id;
  const lease = await takeLease(db, ticketItem({ shop_id, order_id }), SETTLE_WITHIN_MS, { byPerson: true });
  try {
    if (lease?.state !== 'unknown') throw new ReasonError('WRONG_STATUS', { code: 'nothing_in_doubt' });
    // A request that lands later would be a second ticket or, if none is sent again, one that is on no record.
    const waitMs = connectionsOf(call.settings, shop).desk.settings.settle_after - lease.quietMs;
    if (!on_desk && waitMs > 0)
      throw new ReasonError('WRONG_STATUS', { code: 'may_still_arrive', seconds: Math.ceil(waitMs / 1000) });
    await (on_desk
      ? confirmTicket(db, { shop_id, order_id }, lease.channel, { external_id, url })
      : markNotArrived(db, lease));
  } finally {
    if (lease) await releaseLease(db, lease);
  }
  const key = { shop_id, workflow_id: lease.workflow_id };
  const reason: Reason = { code: on_desk ? 'found_on_desk' : 'send_again', order_id };
  await audit(db, { ...key, actor: caller.name, action: 'ticket_settled', reason });
  const view = await viewOf(call, key);
  // Going on sends every unconfirmed ticket again, so it waits until the person has settled the last one.
  const goesOn = view.status === 'blocked' && view.tickets.every(({ outcome }) => outcome !== 'unknown');
  return goesOn ? resume(call, { shop: shop_id, workflow_id: key.workflow_id }) : view;
};
