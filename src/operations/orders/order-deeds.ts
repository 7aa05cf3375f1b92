import type { Output } from '../../contract/index.js';
import { messageOutcome } from '../../domain/chases/chase.js';
import { formatTime } from '../../domain/common/time.js';
import type { Shop } from '../../domain/shops/shop.js';
import { SYSTEM } from '../../store/audit.js';
import { selectMessages } from '../../store/chases/messages.js';
import type { Db } from '../../store/db.js';
import { eventsOf } from '../../store/tickets/events.js';
import { findTicket } from '../../store/tickets/tickets.js';
import { findTold } from '../../store/worklist/customers.js';

type Deed = Output<'getEvidence'>['done'][number];

const MOST_DEEDS = 15;
const LONGEST_DETAIL = 200;

/** What the shop has done about an order: its ticket's story, the messages that named it, and telling its customer. */
export async function deedsAbout(db: Db, shop: Shop, order_id: string): Promise<Deed[]> {
  const [ticket, events, messages, told] = await Promise.all([
    findTicket(db, shop.id, order_id),
    eventsOf(db, { shop_id: shop.id, order_id }),
    selectMessages(db, shop.id, { order_id, released: true, limit: MOST_DEEDS }),
    findTold(db, shop.id, order_id),
  ]);
  const deeds = [
    ...(ticket
      ? [{ at: ticket.created_at, by: ticket.approver, what: 'ticket_opened', detail: ticket.ticket_id }]
      : []),
    ...events.map(({ at, actor, kind, by_agent, owner, cause, raised_for, note }) => ({
      at,
      by: by_agent ? `${actor} (an agent)` : actor,
      what: `ticket_${kind}`,
      detail: [owner, cause, raised_for, note].filter(Boolean).join(': ') || null,
    })),
    ...messages.map(({ sent_at, released_at, sent_by, outcome, fulfiller }) => ({
      at: sent_at ?? released_at ?? new Date(),
      by: sent_by ?? SYSTEM,
      what: `message_${messageOutcome(outcome)}`,
      detail: fulfiller,
    })),
    ...(told ? [{ at: told.told_at, by: told.told_by, what: 'customer_told', detail: null }] : []),
  ];
  return deeds
    .sort((a, b) => +a.at - +b.at)
    .slice(-MOST_DEEDS)
    .map(({ at, detail, ...deed }) => ({
      ...deed,
      at: formatTime(at, shop.time_zone),
      detail:
        detail && detail.length > LONGEST_DETAIL
          ? `${[...detail].slice(0, LONGEST_DETAIL).join('')}…`
          : detail,
    }));
}
