import { CONSOLE } from '../../contract/console.js';
import type { Chase, ChaseSummary, Message } from '../../domain/chases/chase.js';
import { messageOutcome } from '../../domain/chases/chase.js';
import { answerLink, composeMessage, releasedAs } from '../../domain/chases/message.js';
import { sayReason } from '../../domain/common/reasons.js';
import type { Language } from '../../domain/common/text.js';
import { formatTime } from '../../domain/common/time.js';
import { nextStep } from '../../domain/investigations/investigation.js';
import { shownDecision } from '../../domain/proposals/decision.js';
import type { ProposalKey } from '../../domain/proposals/gate.js';
import { describeCriteria } from '../../domain/reports/report.js';
import type { Shop } from '../../domain/shops/shop.js';
import { connectionsOf } from '../../settings/connections.js';
import { findChase } from '../../store/chases/chases.js';
import type { StoredMessage } from '../../store/chases/messages.js';
import { selectMessages } from '../../store/chases/messages.js';
import { loadContacts } from '../../store/orders/fulfillers.js';
import type { Proposal } from '../../store/proposals/proposals.js';
import { getShop } from '../../store/shops/shops.js';
import type { Call } from '../context.js';
import { summaryOf } from '../investigations/read.js';
import type { Viewing } from '../proposals/gate.js';
import { requireProposal } from '../proposals/gate.js';
import { wordsFor } from '../words.js';
/** A message that failed before its release has no link yet, so only a resume can send it. */
export const isForHand = ({ outcome, released_at }: StoredMessage): boolean =>
  released_at !== null && (outcome === 'to_copy' || outcome === 'unknown' || outcome === 'failed');

/** A message may wait days for a person to copy it. The orders that have shipped meanwhile are left out. */
export function withoutShipped(message: StoredMessage): StoredMessage {
  const orders = message.orders.filter(({ order_id }) => message.waiting_ids.includes(order_id));
  return orders.length > 0 ? { ...message, orders } : message;
}

/** An agent that saw a link could answer in the fulfiller's name. */
export async function describeMessages(
  call: Call,
  shop: Shop,
  messages: StoredMessage[],
  language: Language,
): Promise<Message[]> {
  const { db, settings, secret, caller } = call;
  const hasMail = connectionsOf(settings, shop).mail !== undefined;
  const contacts = await loadContacts(
    db,
    shop.id,
    messages.map(({ fulfiller }) => fulfiller),
  );
  return messages.map(withoutShipped).map((message) => {
    const { message_id, workflow_id, fulfiller, released_at, reason, link_expires_at } = message;
    const linkWorks = link_expires_at !== null && link_expires_at > new Date();
    const link =
      linkWorks && caller.role !== 'agent' && !caller.read_only
        ? answerLink(settings.public_url, secret, message_id)
        : undefined;
    const address = hasMail ? (contacts.get(fulfiller)?.email ?? null) : null;
    return {
      message_id,
      workflow_id,
      fulfiller,
      to: released_at ? message.sent_to : address,
      order_ids: message.orders.map(({ order_id }) => order_id),
      ...composeMessage(releasedAs(message, settings.public_url), link),
      outcome: messageOutcome(message.outcome),
      by_hand: isForHand(message),
      reason: reason?.code ?? null,
      detail: reason && sayReason(reason, language),
      sent_at: formatTime(message.sent_at, shop.time_zone),
      link_expires_at: linkWorks ? formatTime(link_expires_at, shop.time_zone) : null,
    };
  });
}

export function chaseSummary(proposal: Proposal, zone: string, language: Language): ChaseSummary {
  const { order_count, auto_resume: _, ...summary } = summaryOf(proposal, zone, language);
  return { ...summary, message_count: order_count };
}

export async function viewChase(call: Call, key: ProposalKey, lang?: Language): Promise<Chase> {
  const { db } = call;
  const proposal = await requireProposal(call, 'chase', key);
  const { workflow_id, decision, criteria } = proposal;
  const [shop, chase, messages] = await Promise.all([
    getShop(db, key.shop_id),
    findChase(db, workflow_id),
    selectMessages(db, key.shop_id, { workflow_id }),
  ]);
  const language = lang ?? shop.language;
  return {
    ...chaseSummary(proposal, shop.time_zone, language),
    criteria: describeCriteria(criteria, wordsFor(call, language)),
    messages: await describeMessages(call, shop, messages, language),
    not_asked: chase?.left_out ?? null,
    decision: decision && { ...shownDecision(decision, shop.time_zone), message_ids: decision.item_ids },
    console_url: call.publicUrl + CONSOLE.chase(shop.id, workflow_id),
    request_pending: false,
    next_step: nextStep(proposal),
  };
}

export const CHASES: Viewing<Chase> = { kind: 'chase', view: viewChase };
