import { type Reason, sayReason } from '../../domain/common/reasons.js';
import { someOf } from '../../domain/common/text.js';
import { formatTime, HOUR_MS, shortTime } from '../../domain/common/time.js';
import { tenths } from '../../domain/history/pace.js';
import type { Status } from '../../domain/investigations/status.js';
import type { SweepCounts } from '../../domain/investigations/sweep.js';
import { type CriteriaFacts, freshnessOf } from '../../domain/orders/criteria.js';
import { fulfillerOf, type PaidOrder } from '../../domain/orders/order.js';
import {
  describeCriteria,
  freshnessWarnings,
  groupFindings,
  type ItemFacts,
} from '../../domain/reports/report.js';
import { summarise } from '../../domain/reports/summary.js';
import type { Shop } from '../../domain/shops/shop.js';
import { Outcome, type TicketOutcome } from '../../domain/tickets/ticket.js';
import type { Words } from '../../domain/words/en.js';
import { WORDS } from '../../domain/words/index.js';
import type { Notice } from './notice.js';

type Text = Pick<Notice, 'title' | 'lines'>;

const GROUPS_SHOWN = 3;

export function askingText(
  event: 'approval_wanted' | 'reminder',
  {
    criteria,
    report,
    expires_at,
  }: { criteria: CriteriaFacts; report: ItemFacts[] | null; expires_at: Date | null },
  words: Words,
): Text {
  const items = report ?? [];
  return {
    title: words.notice[event](criteria.shop, items.length),
    lines: [
      ...summarise(
        items.map(({ priority, fulfiller }) => ({ priority, fulfiller })),
        words,
      ),
      someOf(items.map(({ order_id }) => order_id)),
      ...groupFindings(items, words)
        .slice(0, GROUPS_SHOWN)
        .map(({ summary }) => summary),
      ...describeCriteria(criteria, words).warnings,
      ...(expires_at
        ? [words.notice.expires(formatTime(expires_at, criteria.time_zone), criteria.time_zone)]
        : []),
    ],
  };
}

export function resultText(
  { shop_id, status, reason }: { shop_id: string; status: Status; reason: Reason | null },
  tickets: Pick<TicketOutcome, 'order_id' | 'outcome'>[],
  words: Words,
): Text {
  const tally = Outcome.options.flatMap((outcome) => {
    const ids = tickets.filter((ticket) => ticket.outcome === outcome).map(({ order_id }) => order_id);
    return ids.length > 0 ? [`${ids.length} ${words.outcome[outcome]} (${someOf(ids)})`] : [];
  });
  return {
    title: `${words.report.title(shop_id)}: ${words.status[status]}`,
    lines: [...tally, ...(reason ? [sayReason(reason, words.language)] : [])],
  };
}

export function sweepText(
  { shop_id, counts, reason }: { shop_id: string; counts: SweepCounts | null; reason: Reason | null },
  words: Words,
): Text {
  return {
    title: counts?.investigated
      ? words.notice.approval_wanted(shop_id, counts.investigated)
      : words.notice.sweepNeedsData(shop_id),
    lines: [
      ...(counts ? [words.notice.swept(counts.overdue, counts.ticketed)] : []),
      ...(reason ? [sayReason(reason, words.language)] : []),
    ],
  };
}

const DUE_SHOWN = 10;

export function dueSoonText(shop: Shop, orders: (PaidOrder & { due_at: Date })[], withinMs: number): Text {
  const lines = orders.slice(0, DUE_SHOWN).map((order) => {
    return [order.order_id, shortTime(formatTime(order.due_at, shop.time_zone)), fulfillerOf(order)]
      .filter(Boolean)
      .join(' · ');
  });
  const title = WORDS[shop.language].notice.dueSoon(shop.id, orders.length, tenths(withinMs / HOUR_MS));
  return { title, lines: orders.length > DUE_SHOWN ? [...lines, '…'] : lines };
}

export function stillLateText(shop: Shop, tickets: { ticket_id: string; owner: string | null }[]): Text {
  const words = WORDS[shop.language];
  const named = tickets.map(({ ticket_id, owner }) => (owner ? `${ticket_id} (${owner})` : ticket_id));
  return {
    title: words.notice.stillLate(shop.id, tickets.length),
    // On stale data these orders may well have shipped.
    lines: [someOf(named, DUE_SHOWN), ...freshnessWarnings(freshnessOf(shop), words)],
  };
}
