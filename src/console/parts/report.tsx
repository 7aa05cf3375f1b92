import type { VNode } from 'preact';
import { keysOf } from '../../domain/common/text.js';
import type { Investigation } from '../../domain/investigations/investigation.js';
import { emptyListLine } from '../../domain/reports/report.js';
import type { Ticket } from '../../domain/tickets/ticket.js';
import { ticketsOn } from '../../operations/tickets/view.js';
import { withQuery } from '../paths.js';
import { groupingOf, groupsOf, type Item, type TickGroup, tickedAmong } from '../ticks.js';
import type { ShopVisit } from '../visit.js';
import { Said } from './answers.js';
import { Badge, Empty, Prose } from './basics.js';
import { useVisit } from './context.js';
import type { Proposed } from './deciding.js';
import { GoTo, useIsAsked } from './deciding.js';
import { OrderLink, OrderRow, SharedFindings } from './orders.js';
import { TicketLine } from './tickets.js';

/** A longer report begins with its groups folded, so that all of them fit on a screen. */
const UNFOLDED_ORDERS = 20;

/** The script acts on these at once. Without it they send the form, which comes back with the ticks changed. */
function TickButtons({ target, on, off }: { target: string; on: string; off: string }): VNode {
  const formaction = withQuery(useVisit().here, { do: 'arrange' });
  return (
    <span class="row small">
      <button type="submit" class="link" name="tick" value={target} formaction={formaction}>
        {on}
      </button>
      <button type="submit" class="link" name="untick" value={target} formaction={formaction}>
        {off}
      </button>
    </span>
  );
}

function Changes({ items }: { items: Item[] }): VNode {
  const { say } = useVisit();
  const changed = items.filter((item) => item.changed);
  if (changed.length === 0) return <Empty>{say.decide.unchanged}</Empty>;
  return (
    <div class="notice warn changes">
      <strong>{say.decide.changed(changed.length)}</strong>
      <ul>
        {changed.map((item) => (
          <li>
            <OrderLink id={item.order_id} /> {item.changed?.detail}
          </li>
        ))}
      </ul>
    </div>
  );
}

/** An investigation, with the tickets that its orders have now. */
export interface Reported {
  investigation: Investigation;
  tickets: Ticket[];
}

export async function loadReported({ ask, call, shop }: ShopVisit, workflow_id = ''): Promise<Reported> {
  const investigation = await ask('getInvestigation', { workflow_id });
  return { investigation, tickets: await ticketsOn(call, shop, proposedIn(investigation).drawn) };
}

function Group({
  group,
  investigation,
  tickets,
  isOpen,
}: Reported & { group: TickGroup; isOpen: boolean }): VNode {
  const visit = useVisit();
  const { say, words } = visit;
  const { workflow_id } = investigation;
  const isAsked = useIsAsked(investigation);
  const ticked = tickedAmong(visit, workflow_id, group);
  const tickOf = (item: Item): VNode => (
    <label class="tick">
      <input
        type="checkbox"
        name={workflow_id}
        value={item.order_id}
        checked={ticked.includes(item)}
        aria-label={say.decide.tick(item.order_id)}
        data-changed={item.changed ? '' : undefined}
      />
    </label>
  );
  return (
    <fieldset class="tick-group" aria-label={group.title} data-ticks>
      <div class="row spread">
        <h3>
          {group.title}{' '}
          {isAsked && (
            <span class="muted">
              ·{' '}
              <span data-tally>
                {ticked.length} / {group.items.length}
              </span>{' '}
              {say.decide.ticked}
            </span>
          )}
        </h3>
        {isAsked && <TickButtons target={group.key} on={say.decide.tickGroup} off={say.decide.untickGroup} />}
      </div>
      <details open={isOpen}>
        <summary class="small">{say.decide.showOrders(group.items.length)}</summary>
        <ul class="orders">
          {group.items.map((item) => (
            <OrderRow item={item} tick={isAsked && tickOf(item)}>
              {tickets.map((ticket) => ticket.order_id === item.order_id && <TicketLine ticket={ticket} />)}
              {item.answers?.map((answer) => (
                <Said answer={answer} />
              ))}
              {item.changed && (
                <p>
                  {' '}
                  <Badge kind="stale">{words.report.changed}</Badge> {item.changed.detail}
                </p>
              )}
            </OrderRow>
          ))}
        </ul>
      </details>
    </fieldset>
  );
}

/** A report's summary, what has changed since, and its orders in groups that tick together. */
export function ReportBody({ investigation, tickets }: Reported): VNode {
  const visit = useVisit();
  const { say, words } = visit;
  const { workflow_id, report, criteria, status } = investigation;
  const isAsked = useIsAsked(investigation);
  if (!report) return <Empty>{words.report.notBuilt}</Empty>;
  if (report.items.length === 0) return <Empty>{emptyListLine(criteria, words)}</Empty>;
  return (
    <div class="report" data-ticks>
      <p class="groups">
        <Prose text={report.summary} />
      </p>
      <SharedFindings title={words.report.shared} groups={report.groups} />
      {status === 'awaiting_approval' && <Changes items={report.items} />}
      {status === 'awaiting_approval' && tickets.length > 0 && (
        <Empty>{say.decide.haveTickets(tickets.length)}</Empty>
      )}
      {isAsked && (
        <div class="row spread bar">
          <span class="tabs">
            {keysOf(say.decide.groupBy).map((group) => (
              <GoTo query={{ group }} isPressed={group === groupingOf(visit)}>
                {say.decide.groupBy[group]}
              </GoTo>
            ))}
          </span>
          <TickButtons target={workflow_id} on={say.decide.tickAll} off={say.decide.tickNone} />
        </div>
      )}
      {groupsOf(visit, workflow_id, report.items).map((group) => (
        <Group
          group={group}
          investigation={investigation}
          tickets={tickets}
          isOpen={report.items.length <= UNFOLDED_ORDERS}
        />
      ))}
    </div>
  );
}

export function proposedIn({ workflow_id, status, report }: Investigation): Proposed {
  const drawn = report?.items.map(({ order_id }) => order_id) ?? [];
  return { workflow_id, status, count: drawn.length, drawn };
}
