import { randomUUID } from 'node:crypto';
import type { ComponentChildren, VNode } from 'preact';
import { shortTime } from '../../domain/common/time.js';
import type { InvestigationSummary } from '../../domain/investigations/investigation.js';
import type { Sweep } from '../../domain/investigations/sweep.js';
import { troubledBatches } from '../../domain/investigations/sweep.js';
import type { Status } from '../../domain/proposals/status.js';
import type { Ticket, TicketOutcome } from '../../domain/tickets/ticket.js';
import { Aside, Badge, Notice, Time } from './basics.js';
import { useShop, useVisit } from './context.js';
import { Action, Form } from './fields.js';
import { OrderLink } from './orders.js';
import { Table } from './table.js';
import { DeskLink } from './tickets.js';

export function StatusBadge({ status }: { status: Status }): VNode {
  return <Badge kind={status}>{useVisit().words.status[status]}</Badge>;
}

/** With `explains`, each says what its status means. */
export function InvestigationTable(props: {
  items: InvestigationSummary[];
  empty?: string | false;
  explains?: boolean;
}): VNode {
  const { say, words, to } = useShop();
  return (
    <Table
      rows={props.items}
      empty={props.empty}
      columns={[
        [
          say.investigation.report,
          ({ workflow_id, order_count }) => (
            <a class="unbroken" href={to.investigation(workflow_id)}>
              {order_count === null ? say.inbox.noReport : say.overdue.orders(order_count)}
            </a>
          ),
        ],
        [
          words.report.status,
          ({ status, error }) => (
            <>
              <StatusBadge status={status} />{' '}
              <Aside>
                {props.explains && say.meaning[status]} {error?.detail}
              </Aside>
            </>
          ),
        ],
        [
          say.inbox.request,
          ({ sweep_id, request_id }) =>
            sweep_id ? <a href={to.sweep(sweep_id)}>{say.inbox.ofSweep}</a> : request_id,
        ],
        [say.inbox.started, ({ created_at }) => <Time at={created_at} />],
        [say.inbox.expires, ({ expires_at }) => <Time at={expires_at} />],
      ]}
    />
  );
}

export function TicketsOpened({ tickets }: { tickets: TicketOutcome[] }): VNode | null {
  const { say } = useVisit();
  const count = tickets.filter(({ outcome }) => outcome === 'created').length;
  return count > 0 ? <Notice tone="good">{say.decide.opened(count)}</Notice> : null;
}

/** `tickets` are those that the orders have now, so that an order that was left out still shows its own. */
export function Outcomes({ outcomes, tickets }: { outcomes: TicketOutcome[]; tickets: Ticket[] }): VNode {
  const { say, words, to } = useShop();
  // One that is not on the desk is sent again as soon as the last doubt is settled.
  const isSettling = outcomes.some(({ outcome }) => outcome === 'unknown');

  function ticketOf(ticket: TicketOutcome): VNode {
    if (ticket.outcome === 'unknown')
      return <a href={`${to.page('investigations')}#in-doubt`}>{say.settle.link}</a>;
    const had = ticket.ticket_id
      ? ticket
      : tickets.find(({ order_id, status }) => order_id === ticket.order_id && status !== 'in_doubt');
    if (!had) return <span>–</span>;
    return (
      <>
        <a href={to.ticket(ticket.order_id)}>{had.ticket_id}</a> <DeskLink {...had} />
      </>
    );
  }
  return (
    <Table
      class="outcomes"
      rows={outcomes}
      columns={[
        [say.common.order, ({ order_id }) => <OrderLink id={order_id} />],
        [
          say.investigation.outcome,
          ({ outcome, reason, detail }) => (
            <>
              {outcome === 'failed' && reason === 'not_on_desk' && isSettling ? (
                <Badge kind="warn">{say.settle.waits}</Badge>
              ) : (
                <Badge kind={outcome}>{words.outcome[outcome]}</Badge>
              )}
              {detail && <p class="muted small">{detail}</p>}
            </>
          ),
        ],
        [say.tickets.ticket, ticketOf],
      ]}
    />
  );
}

export function SweepBadges({ status, investigations }: Pick<Sweep, 'status' | 'investigations'>): VNode {
  const { say } = useVisit();
  const troubles = [...new Set(troubledBatches({ investigations }).map((batch) => batch.status))];
  const waiting = investigations.filter((each) => each.status === 'awaiting_approval').length;
  return (
    <>
      {troubles.length === 0 && waiting === 0 && <Badge kind={status}>{say.sweep.status[status]}</Badge>}
      {troubles.map((each) => (
        <StatusBadge status={each} />
      ))}{' '}
      {waiting > 0 && <Badge kind="awaiting_approval">{say.sweep.waiting(waiting)}</Badge>}
    </>
  );
}

export function LastSweep({ sweep }: { sweep: Sweep | undefined }): VNode {
  const { say, to } = useShop();
  if (!sweep) return <span>{say.sweep.none}</span>;
  return (
    <>
      <a href={to.sweep(sweep.sweep_id)}>
        {say.sweep.last} {shortTime(sweep.created_at)}
      </a>{' '}
      <SweepBadges {...sweep} />
    </>
  );
}

/** The request's id is made with the page, so that sending the form twice starts one sweep. */
export function SweepButton(): VNode {
  const { say, may, to } = useShop();
  if (!may('startSweep')) return <Aside>{say.sweep.notStarter}</Aside>;
  return (
    <Action
      page={to.page('investigations')}
      action="start"
      sends={{ request_id: `console-${randomUUID()}` }}
      look="primary"
    >
      {say.sweep.start}
    </Action>
  );
}

/** Sends the `order_ids` inside it. Unlike a sweep, it takes orders that were just turned down. */
export function InvestigateForm({ children }: { children: ComponentChildren }): VNode {
  return (
    <Form
      class="stack"
      page={useShop().to.page('investigations')}
      action="investigate"
      sends={{ request_id: `console-${randomUUID()}` }}
    >
      {children}
    </Form>
  );
}
