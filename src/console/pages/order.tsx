import type { VNode } from 'preact';
import type { Output } from '../../contract/index.js';
import { keysOf } from '../../domain/common/text.js';
import { dayOf, shortTime, startOfDay } from '../../domain/common/time.js';
import { awaitsShipping } from '../../domain/imports/records.js';
import { isStandIn } from '../../domain/orders/lines.js';
import type { Page } from '../page.js';
import { Answers, recordAnswerFrom } from '../parts/answers.js';
import { Aside, Badge, Card, Facts, type Moment, Prose, Time, Timeline } from '../parts/basics.js';
import { FulfillerLink } from '../parts/chases.js';
import { useShop } from '../parts/context.js';
import { DataAges, DataWarnings } from '../parts/data.js';
import { Action, Form, Input } from '../parts/fields.js';
import { InvestigateForm, StatusBadge } from '../parts/investigations.js';
import { Heading, Layout } from '../parts/layout.js';
import { Evidence, PriorityBadge } from '../parts/orders.js';
import { More, Table } from '../parts/table.js';
import { momentsOfTicket, TicketLine } from '../parts/tickets.js';
import { entryOf } from '../refusals.js';
import type { ShopVisit } from '../visit.js';

type Order = Output<'getEvidence'>;

/** Everything that has a time, from the shop, from reports and from the ticket, in the order that it happened. */
async function storyOf(visit: ShopVisit, order: Order, hasTicket: boolean): Promise<Moment[]> {
  const { ask, say, to } = visit;
  const { order_id, snooze } = order;
  const [reports, ticket] = await Promise.all([
    ask('listInvestigations', { order_id, limit: 100 }),
    hasTicket && ask('getTicket', { order_id }),
  ]);
  // A time that only stands in for the payment's is already in the story under its own name.
  const times = { ...order, paid_at: order.paid_at_is ? null : order.paid_at };
  const moments: Moment[] = [
    ...keysOf(say.order.times).flatMap((field) =>
      times[field] ? { at: times[field], title: say.order.times[field] } : [],
    ),
    ...order.events.map(({ at, type, note }) => ({
      at,
      note,
      title: entryOf(say.order.event, type) ?? type,
    })),
    ...(snooze ? [{ at: snooze.until, title: say.snooze.ends, note: snooze.reason }] : []),
    ...reports.items.map(({ created_at, workflow_id, status }) => ({
      at: created_at,
      title: <a href={to.investigation(workflow_id)}>{say.order.reported}</a>,
      detail: <StatusBadge status={status} />,
    })),
    ...(ticket ? momentsOfTicket(ticket, visit) : []),
    ...order.done.flatMap(({ at, by, what, detail }) => {
      const title = entryOf({ message_sent: say.order.asked, customer_told: say.order.told }, what);
      return title ? [{ at, by, title, detail }] : [];
    }),
  ];
  return moments
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at))
    .map((moment) => (Date.parse(moment.at) > Date.now() ? { ...moment, by: say.order.ahead } : moment));
}

const LINES_SHOWN = 200;

function Lines({ order }: { order: Order }): VNode {
  const { order: say } = useShop().say;
  const lines = order.lines.slice(0, LINES_SHOWN);
  return (
    <Card flush title={say.lines}>
      <Table
        rows={lines}
        empty={say.none}
        columns={[
          [
            say.item,
            ({ sku, name, fulfiller, ship_by }) => (
              <>
                {' '}
                {!isStandIn(sku) && sku} <span class="muted">{name}</span>{' '}
                <p class="muted small">
                  {[fulfiller, ship_by && `${say.times.ship_by} ${shortTime(ship_by)}`]
                    .filter(Boolean)
                    .join(' · ')}
                </p>
              </>
            ),
          ],
          [say.toShip, ({ quantity }) => (awaitsShipping(order) && quantity) || say.nothingToShip],
          [
            say.available,
            ({ available, net_of_orders, counted_at }) => (
              <>
                {available ?? say.noData}{' '}
                <Aside>
                  {net_of_orders && say.netOfOrders} {counted_at && <Time at={counted_at} />}
                </Aside>
              </>
            ),
          ],
        ]}
      />
      <More list={{ items: lines, total: order.lines.length }} />
    </Card>
  );
}

function Snooze({ order }: { order: Order }): VNode | null {
  const { say, may, shop } = useShop();
  const { snooze } = order;
  const zone = shop.time_zone;
  if (snooze && Date.parse(snooze.until) > Date.now()) {
    return (
      <Card title={say.snooze.title}>
        <p>
          <strong>{say.snooze.snoozed(snooze.until.slice(0, 10))}</strong> {snooze.reason}
        </p>
        {may('wakeOrder') && <Action action="wake">{say.snooze.wake}</Action>}
      </Card>
    );
  }
  if (!awaitsShipping(order) || !may('snoozeOrder')) return null;
  return (
    <Card title={say.snooze.title}>
      <Form class="stack" action="snooze">
        <Aside>{say.snooze.lead}</Aside>
        <Input
          name="until"
          type="date"
          min={dayOf(startOfDay(dayOf(new Date(), zone), zone, 1), zone)}
          required
        />
        <Input name="reason" maxLength={500} required />
        <button type="submit">{say.snooze.title}</button>
      </Form>
    </Card>
  );
}

async function view(visit: ShopVisit): Promise<VNode> {
  const { ask, say, words, shop, query, may } = visit;
  const order_id = query.id;
  const [order, confirmed, inDoubt] = await Promise.all([
    ask('getEvidence', { order_id }),
    ask('listTickets', { order_id }),
    ask('listTickets', { order_id, status: 'in_doubt' }),
  ]);
  const { standing, priority, exemption, due_at, amount } = order;
  const [ticket] = [...confirmed.items, ...inDoubt.items];
  const title = `${say.common.order} ${order.order_id}`;
  // Findings explain a delay. For an order that is not late, only those that are facts on record are worth showing.
  const isLate = standing === 'overdue' || standing === 'snoozed';
  const findings = order.findings.filter(({ code }) => isLate || code !== 'unknown');
  const standingText = say.standing[order.withdrawn ? 'withdrawn' : standing];
  const badges = (
    <>
      <Badge kind={standing}>{standingText}</Badge>
      {priority && <PriorityBadge priority={priority} />}
      {exemption && <Badge>{say.exemption[exemption]}</Badge>}
    </>
  );
  return (
    <Layout name="order" title={title} section="orders">
      <Heading title={title} badge={badges} lead={order.absent && !order.withdrawn && say.order.absent}>
        {ticket && <TicketLine ticket={ticket} />}
        {!ticket && standing === 'overdue' && may('startInvestigation') && (
          <InvestigateForm>
            <button type="submit" class="primary" name="order_ids" value={order.order_id}>
              {say.investigation.thisOrder}
            </button>
          </InvestigateForm>
        )}
      </Heading>
      <DataWarnings />
      <div class="columns">
        <div class="stack">
          {findings.length > 0 && (
            <Card title={say.order.findings}>
              <Evidence findings={findings} signs={order.signs} />
              {isLate &&
                [order.signs_note, ...order.notes].map(
                  (note) =>
                    note && (
                      <p class="muted">
                        <Prose text={note} />
                      </p>
                    ),
                )}
            </Card>
          )}
          <Answers order={order} />
          <Card id="story" title={say.order.story}>
            <Timeline moments={await storyOf(visit, order, confirmed.total > 0)} />
          </Card>
          <Lines order={order} />
        </div>
        <div class="stack">
          <Card title={say.order.facts}>
            <Facts
              facts={[
                [say.order.standing, standingText],
                [say.order.times.due_at, due_at && <Time at={due_at} />],
                [words.signs.fulfiller, order.fulfiller && <FulfillerLink name={order.fulfiller} />],
                [say.field.tracking, [order.carrier, order.tracking].filter(Boolean).join(' ')],
                [say.order.amount, amount && `${amount} ${order.currency ?? ''}`],
                [words.report.zone, <code>{shop.time_zone}</code>],
              ]}
            />
            <DataAges freshness={order.freshness} />
          </Card>
          <Snooze order={order} />
        </div>
      </div>
    </Layout>
  );
}

export const orderPage: Page = {
  path: '/order',
  view,
  actions: {
    answer: recordAnswerFrom,
    async snooze({ ask, here, query, form: { until, reason } }) {
      await ask('snoozeOrder', { order_id: query.id, until, reason });
      return here;
    },
    async wake({ ask, here, query }) {
      await ask('wakeOrder', { order_id: query.id });
      return here;
    },
  },
};
