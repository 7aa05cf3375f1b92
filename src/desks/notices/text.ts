import { MessageOutcome, messageOutcome } from '../../domain/chases/chase.js';
import { type Reason, sayReason } from '../../domain/common/reasons.js';
import { someOf } from '../../domain/common/text.js';
import { formatTime, HOUR_MS, shortTime } from '../../domain/common/time.js';
import { tenths } from '../../domain/history/pace.js';
import type { SweepCounts } from '../../domain/investigations/sweep.js';
import { type CriteriaFacts, freshnessOf } from '../../domain/orders/criteria.js';
import { fulfillerOf, type PaidOrder } from '../../domain/orders/order.js';
import type { ItemOutcome, ProposalKind } from '../../domain/proposals/gate.js';
import type { Status } from '../../domain/proposals/status.js';
import {
  describeCriteria,
  freshnessWarnings,
  groupFindings,
  type ItemFacts,
} from '../../domain/reports/report.js';
import { summarise } from '../../domain/reports/summary.js';
import type { Shop } from '../../domain/shops/shop.js';
import type { Ticket } from '../../domain/tickets/ticket.js';
import { Outcome, RaisedFor, type TicketOutcome } from '../../domain/tickets/ticket.js';
import { CHASE_WORDS, chaseStatusText } from '../../domain/words/chases.js';
import type { Words } from '../../domain/words/en.js';
import { WORDS } from '../../domain/words/index.js';
import type { Notice } from './notice.js';

export type NoticeText = Pick<Notice, 'title' | 'lines'>;

/** What a notice may tell of a proposal. */
interface Told {
  shop_id: string;
  kind: ProposalKind;
  status: Status;
  reason: Reason | null;
  criteria: CriteriaFacts;
  expires_at: Date | null;
}

const GROUPS_SHOWN = 3;

function closingLines(
  { criteria, expires_at }: Pick<Told, 'criteria' | 'expires_at'>,
  words: Words,
): string[] {
  const zone = criteria.time_zone;
  const expiry = expires_at ? [words.notice.expires(formatTime(expires_at, zone), zone)] : [];
  return [...describeCriteria(criteria, words).warnings, ...expiry];
}

const reasonLines = ({ reason }: Pick<Told, 'reason'>, { language }: Words): string[] =>
  reason ? [sayReason(reason, language)] : [];

export function chaseAskingText(
  event: 'approval_wanted' | 'reminder',
  chase: Told,
  messages: { fulfiller: string }[],
  words: Words,
): NoticeText {
  return {
    title: CHASE_WORDS[words.language].notice[event](chase.shop_id, messages.length),
    lines: [someOf(messages.map(({ fulfiller }) => fulfiller)), ...closingLines(chase, words)],
  };
}

export function chaseResultText(
  chase: Told,
  messages: { fulfiller: string; outcome: ItemOutcome | null }[],
  words: Words,
): NoticeText {
  const say = CHASE_WORDS[words.language];
  const tally = MessageOutcome.options.flatMap((outcome) => {
    const names = messages
      .filter((each) => messageOutcome(each.outcome) === outcome)
      .map(({ fulfiller }) => fulfiller);
    return names.length > 0 ? [`${names.length} ${say.outcome[outcome]} (${someOf(names)})`] : [];
  });
  return {
    title: `${say.notice.title(chase.shop_id)}: ${chaseStatusText(chase.status, words.language)}`,
    lines: [...tally, ...reasonLines(chase, words)],
  };
}

/** For a proposal that is approved and not resumed, or blocked. */
export function unfinishedText(proposal: Told, words: Words): NoticeText {
  const { shop_id, status, expires_at, criteria } = proposal;
  const say = CHASE_WORDS[words.language].notice;
  const expiry = expires_at
    ? [say.expires(formatTime(expires_at, criteria.time_zone), criteria.time_zone)]
    : [];
  return {
    title: say.unfinished(shop_id, words.status[status]),
    lines: [...reasonLines(proposal, words), ...expiry],
  };
}

export function askingText(
  event: 'approval_wanted' | 'reminder',
  { criteria, report: items, count, expires_at }: Told & { report: ItemFacts[]; count: number },
  words: Words,
): NoticeText {
  return {
    title: words.notice[event](criteria.shop, count),
    lines: [
      ...summarise(
        items.map(({ priority, fulfiller, late_fulfillers }) => ({ priority, fulfiller, late_fulfillers })),
        words,
      ),
      someOf(items.map(({ order_id }) => order_id)),
      ...groupFindings(items, words)
        .slice(0, GROUPS_SHOWN)
        .map(({ summary }) => summary),
      ...closingLines({ criteria, expires_at }, words),
    ],
  };
}

export function resultText(
  { shop_id, status, reason }: Told,
  tickets: Pick<TicketOutcome, 'order_id' | 'outcome'>[],
  words: Words,
): NoticeText {
  const tally = Outcome.options.flatMap((outcome) => {
    const ids = tickets.filter((ticket) => ticket.outcome === outcome).map(({ order_id }) => order_id);
    return ids.length > 0 ? [`${ids.length} ${words.outcome[outcome]} (${someOf(ids)})`] : [];
  });
  return {
    title: `${words.report.title(shop_id)}: ${words.status[status]}`,
    lines: [...tally, ...reasonLines({ reason }, words)],
  };
}

export function sweepText(
  { shop_id, counts, reason }: { shop_id: string; counts: SweepCounts | null; reason: Reason | null },
  words: Words,
): NoticeText {
  return {
    title: counts?.investigated
      ? words.notice.approval_wanted(shop_id, counts.investigated)
      : words.notice.sweepNeedsData(shop_id),
    lines: [
      ...(counts ? [words.notice.swept(counts.overdue, counts.ticketed)] : []),
      ...reasonLines({ reason }, words),
    ],
  };
}

const DUE_SHOWN = 10;

export function dueSoonText(
  shop: Shop,
  orders: (PaidOrder & { due_at: Date })[],
  withinMs: number,
): NoticeText {
  const lines = orders.slice(0, DUE_SHOWN).map((order) => {
    return [order.order_id, shortTime(formatTime(order.due_at, shop.time_zone)), fulfillerOf(order)]
      .filter(Boolean)
      .join(' · ');
  });
  const title = WORDS[shop.language].notice.dueSoon(shop.id, orders.length, tenths(withinMs / HOUR_MS));
  return { title, lines: orders.length > DUE_SHOWN ? [...lines, '…'] : lines };
}

export function stillLateText(
  shop: Shop,
  tickets: Pick<Ticket, 'ticket_id' | 'owner' | 'raised_for'>[],
): NoticeText {
  const words = WORDS[shop.language];
  const lines = RaisedFor.options.flatMap((why) => {
    const named = tickets
      .filter(({ raised_for }) => (raised_for ?? 'still_late') === why)
      .map(({ ticket_id, owner }) => (owner ? `${ticket_id} (${owner})` : ticket_id));
    const lead = why === 'still_late' ? '' : `${CHASE_WORDS[shop.language].state[why]}: `;
    return named.length > 0 ? [lead + someOf(named, DUE_SHOWN)] : [];
  });
  return {
    title: words.notice.stillLate(shop.id, tickets.length),
    // On stale data these orders may well have shipped.
    lines: [...lines, ...freshnessWarnings(freshnessOf(shop), words)],
  };
}
