import type { VNode } from 'preact';
import type { Output } from '../../contract/index.js';
import type { Ticket, TicketOutcome } from '../../domain/tickets/ticket.js';
import type { Say } from '../words/index.js';
import { Aside, Badge, Card, type Moment, Time } from './basics.js';
import { useShop, useVisit } from './context.js';
import { Form, IgnoreEnter, Input } from './fields.js';
import { OrderLink } from './orders.js';
import { More, Table } from './table.js';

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
  const { status, closed_at, raised_at } = ticket;
  return (
    <>
      {closed_at && (
        <>
          <Badge>{say.tickets.closed}</Badge>{' '}
        </>
      )}
      <Badge kind={status}>{say.tickets.status[status]}</Badge>
      {raised_at && status === 'open' && (
        <>
          {' '}
          <Badge kind="bad">{say.tickets.raised}</Badge>
        </>
      )}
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

export function momentsOfTicket(ticket: Output<'getTicket'>, say: Say): Moment[] {
  const titles = say.tickets.event;
  const moments: Moment[] = [
    { at: ticket.created_at, title: titles.opened, by: ticket.approver },
    ...ticket.events.map(({ at, actor, kind, owner, cause, note }) => ({
      at,
      note,
      by: actor,
      title: titles[kind],
      detail: kind === 'assigned' ? (owner ?? say.tickets.nobody) : cause && say.cause[cause],
    })),
    ...(ticket.resolved_at ? [{ at: ticket.resolved_at, title: titles.resolved }] : []),
  ];
  return moments.sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

export function TicketTable({ tickets, empty }: { tickets: Ticket[]; empty?: string | false }): VNode {
  const { say, words, to } = useShop();
  return (
    <Table
      rows={tickets}
      empty={empty}
      orderOf={({ order_id }) => order_id}
      columns={[
        [
          say.tickets.ticket,
          (ticket) => (
            <>
              <a class="ticket-id" href={to.ticket(ticket.order_id)}>
                {ticket.ticket_id}
              </a>{' '}
              <DeskLink {...ticket} />
            </>
          ),
        ],
        [say.common.order, ({ order_id }) => <OrderLink id={order_id} />],
        [words.report.status, (ticket) => <TicketBadges ticket={ticket} />],
        [say.field.owner, ({ owner }) => owner ?? '–'],
        [
          say.tickets.opened,
          ({ created_at, approver }) => (
            <>
              <Time at={created_at} /> <Aside>{approver}</Aside>
            </>
          ),
        ],
      ]}
    />
  );
}

export function TicketsInDoubt({ list }: { list: { items: Ticket[]; total: number } }): VNode | null {
  const { say, to, may } = useShop();
  if (list.total === 0) return null;
  return (
    <Card id="in-doubt" title={say.settle.title}>
      <p class="muted">{say.settle.lead}</p>
      {list.items.map(({ ticket_id, order_id, workflow_id, desk }) => (
        <Form class="row ends" page={to.page('investigations')} action="settle" sends={{ order_id }}>
          <IgnoreEnter />
          <p>
            <a href={to.investigation(workflow_id)}>{ticket_id}</a> <Aside>{desk}</Aside>
          </p>
          {may('settleTicket') && (
            <>
              <Input name="external_id" maxLength={200} required />
              <button type="submit" name="on_desk" value="yes">
                {say.settle.found}
              </button>
              <button type="submit" formnovalidate>
                {say.settle.again}
              </button>
            </>
          )}
        </Form>
      ))}
      <More list={list} />
    </Card>
  );
}
