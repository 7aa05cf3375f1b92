import type { VNode } from 'preact';
import type { Ticket } from '../../domain/tickets/ticket.js';
import type { Page } from '../page.js';
import { Answers, recordAnswerFrom } from '../parts/answers.js';
import { Aside, Badge, Card, Facts, Time, Timeline } from '../parts/basics.js';
import { useShop } from '../parts/context.js';
import { DataWarnings } from '../parts/data.js';
import { Action, Form, Select, TextArea } from '../parts/fields.js';
import { Heading, Layout } from '../parts/layout.js';
import { Evidence, OrderLink } from '../parts/orders.js';
import { DeskLink, momentsOfTicket, TicketBadges } from '../parts/tickets.js';
import { withQuery } from '../paths.js';
import type { ShopVisit } from '../visit.js';

function Owner({ ticket: { owner }, names }: { ticket: Ticket; names: string[] }): VNode {
  const { say } = useShop();
  // An owner who has left is still shown, and can only be replaced.
  const choices = [...new Set([...names, ...(owner ? [owner] : [])])];
  return (
    <Form class="card stack" action="assign">
      <Select
        name="owner"
        value={owner}
        blank={say.tickets.nobody}
        choices={choices.map((name) => [name, name])}
      />
      <button type="submit">{say.tickets.assign}</button>
    </Form>
  );
}

/** One form, so that a note typed before the ticket is closed goes with the closing. */
function NoteOrClose({ ticket }: { ticket: Ticket }): VNode {
  const { say, here } = useShop();
  return (
    <Form class="card stack" action="note">
      <TextArea name="note" maxLength={2000} />
      <div>
        <button type="submit">{say.tickets.addNote}</button>
      </div>
      {!ticket.closed_at && (
        <>
          <div class="row ends">
            <Select name="cause" blank={say.tickets.choose} choices={Object.entries(say.cause)} />
            <button type="submit" class="primary" formaction={withQuery(here, { do: 'close' })}>
              {say.tickets.close}
            </button>
          </div>
          <Aside>{say.tickets.closeLead}</Aside>
        </>
      )}
    </Form>
  );
}

async function view({ ask, say, lang, may, to, query }: ShopVisit): Promise<VNode> {
  const order_id = query.id;
  const [ticket, order, owners] = await Promise.all([
    ask('getTicket', { order_id }),
    ask('getEvidence', { order_id }),
    may('listTicketOwners') && ask('listTicketOwners'),
  ]);
  const isOurs = ticket.desk === 'builtin';
  return (
    <Layout name="ticket" title={ticket.ticket_id} section="tickets">
      <Heading
        title={ticket.ticket_id}
        badge={<TicketBadges ticket={ticket} />}
        lead={
          !isOurs && (
            <>
              {say.tickets.onDesk} <DeskLink {...ticket} />
            </>
          )
        }
      >
        {ticket.closed_at && may('reopenTicket') && <Action action="reopen">{say.tickets.reopen}</Action>}
      </Heading>
      <DataWarnings />
      <div class="columns">
        <div class="stack">
          {order.findings.length > 0 && (
            <Card title={say.order.findings}>
              <Evidence {...order} />
            </Card>
          )}
          <Answers order={order} />
          <Card title={say.tickets.history}>
            <Timeline moments={momentsOfTicket(ticket, { say, lang })} />
          </Card>
          {isOurs && may('noteTicket') && <NoteOrClose ticket={ticket} />}
        </div>
        <div class="stack">
          <Card>
            <Facts
              facts={[
                [say.common.order, <OrderLink id={ticket.order_id} />],
                [say.order.standing, <Badge kind={order.standing}>{say.standing[order.standing]}</Badge>],
                [say.field.owner, isOurs && (ticket.owner ?? say.tickets.nobody)],
                [say.tickets.nextDate, ticket.next_at && <Time at={ticket.next_at} />],
                [say.tickets.cause, ticket.cause && say.cause[ticket.cause]],
                [say.tickets.approver, ticket.approver],
              ]}
            />
            <a class="small" href={to.investigation(ticket.workflow_id)}>
              {say.tickets.investigation}
            </a>
          </Card>
          {isOurs && owners && <Owner ticket={ticket} names={owners.items} />}
        </div>
      </div>
    </Layout>
  );
}

const performing =
  (name: 'assignTicket' | 'noteTicket' | 'closeTicket' | 'reopenTicket', ...fields: string[]) =>
  async ({ ask, here, query, form }: ShopVisit): Promise<string> => {
    await ask(name, {
      order_id: query.id,
      ...Object.fromEntries(fields.map((field) => [field, form[field]])),
    });
    return withQuery(here, { done: 'saved' });
  };

export const ticketPage: Page = {
  path: '/ticket',
  view,
  actions: {
    answer: recordAnswerFrom,
    assign: performing('assignTicket', 'owner'),
    note: performing('noteTicket', 'note'),
    close: performing('closeTicket', 'cause', 'note'),
    reopen: performing('reopenTicket'),
  },
};
