import type { VNode } from 'preact';
import type { Output } from '../../contract/index.js';
import type { FollowedTicket, Ticket, TicketOutcome } from '../../domain/tickets/ticket.js';
import { CHASE_WORDS } from '../../domain/words/chases.js';
import type { Visit } from '../visit.js';
import { StateBadge } from './answers.js';
import { Badge, type Moment, Time } from './basics.js';
import { FulfillerLinks } from './chases.js';
import { useShop, useVisit } from './context.js';
import { Lateness } from './orders.js';
import { Table } from './table.js';

export function DeskLink({
  desk,
  external_id,
  url,
}: Pick<TicketOutcome, 'desk' | 'external_id' | 'url'>): VNode | null {
  if (url)
    return (
      <a href={url} rel="noreferrer">
        {desk} {external_id} ↗
      </a>
    );
  return external_id ? (
    <span class="muted">
      {desk} {external_id}
    </span>
  ) : null;
}

export function TicketBadges({ ticket }: { ticket: Ticket }): VNode {
  const { say } = useVisit();
  const { status, closed_at, raised_for, resolution } = ticket;
  return (
    <>
      {closed_at && (
        <>
          <Badge>{say.tickets.closed}</Badge>{' '}
        </>
      )}
      <Badge kind={resolution === 'cancelled' ? '' : status}>
        {resolution ? say.tickets.resolution[resolution] : say.tickets.status[status]}
      </Badge>{' '}
      {raised_for &&
        (raised_for === 'still_late' ? (
          <Badge kind="bad">{say.tickets.raised}</Badge>
        ) : (
          <StateBadge state={raised_for} />
        ))}
    </>
  );
}

export function TicketLine({ ticket }: { ticket: Ticket }): VNode {
  const { to } = useShop();
  const href = ticket.status === 'in_doubt' ? to.page('tickets') : to.ticket(ticket.order_id);
  return (
    <p class="small">
      <a href={href}>{ticket.ticket_id}</a> <TicketBadges ticket={ticket} /> {ticket.owner}
    </p>
  );
}

export function momentsOfTicket(
  ticket: Output<'getTicket'>,
  { say, lang }: Pick<Visit, 'say' | 'lang'>,
): Moment[] {
  const titles = say.tickets.event;
  const moments: Moment[] = [
    { at: ticket.created_at, title: titles.opened, by: ticket.approver },
    ...ticket.events.map(({ at, actor, kind, owner, cause, note, by_agent, raised_for }) => ({
      at,
      note,
      by: by_agent ? say.tickets.byAgent(actor) : actor,
      title: titles[kind],
      detail:
        kind === 'assigned'
          ? (owner ?? say.tickets.nobody)
          : raised_for
            ? CHASE_WORDS[lang].state[raised_for]
            : cause && say.cause[cause],
    })),
    ...(ticket.resolved_at && ticket.resolution
      ? [
          {
            at: ticket.resolved_at,
            title: `${say.tickets.status.resolved}: ${say.tickets.resolution[ticket.resolution]}`,
          },
        ]
      : []),
  ];
  return moments.sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

/** With `ticks`, each ticket of the built-in desk can be chosen in the form around it. */
export function TicketTable({
  tickets,
  empty,
  ticks,
}: {
  tickets: FollowedTicket[];
  empty?: string | false;
  ticks?: boolean;
}): VNode {
  const { say, words, to, lang, valuesOf } = useShop();
  const named = (ticket: FollowedTicket): VNode => (
    <div class="check">
      {ticks && ticket.desk === 'builtin' && (
        <input
          type="checkbox"
          name="order_ids"
          value={ticket.order_id}
          checked={valuesOf('order_ids').includes(ticket.order_id)}
          aria-label={say.tickets.tick(ticket.ticket_id)}
        />
      )}
      <div>
        <a class="ticket-id" href={to.ticket(ticket.order_id)}>
          {ticket.ticket_id}
        </a>{' '}
        <DeskLink {...ticket} />
      </div>
    </div>
  );
  return (
    <Table
      class="dense wide"
      rows={tickets}
      empty={empty}
      orderOf={({ order_id }) => order_id}
      columns={[
        [say.tickets.ticket, named],
        [words.report.status, (ticket) => <TicketBadges ticket={ticket} />],
        [say.field.fulfiller, ({ fulfillers }) => <FulfillerLinks names={fulfillers} />],
        [say.worklist.lateness, ({ overdue_hours }) => <Lateness hours={overdue_hours} />],
        [say.answers.lastWord, ({ last_word }) => (last_word ? CHASE_WORDS[lang].inShort(last_word) : '–')],
        [say.tickets.nextDate, ({ next_at }) => <Time at={next_at} />],
        [say.field.owner, ({ owner }) => owner ?? '–'],
      ]}
    />
  );
}
