import type { VNode } from 'preact';
import type { Output } from '../../contract/index.js';
import { DAY_MS, spanOfDays } from '../../domain/common/time.js';
import type { Figure } from '../../domain/results/figures.js';
import { WORKLIST_WORDS } from '../../domain/words/worklist.js';
import type { WorkItem } from '../../domain/worklist/worklist.js';
import { StateBadge, untilText } from './answers.js';
import { Aside, Badge, Card } from './basics.js';
import { FulfillerLinks } from './chases.js';
import { useShop } from './context.js';
import { Lateness, OrderLink } from './orders.js';
import type { Column } from './table.js';
import { Table } from './table.js';
export function WorkTable({ items, showsAction }: { items: WorkItem[]; showsAction?: boolean }): VNode {
  const { say, lang } = useShop();
  const action: Column<WorkItem> = [
    say.worklist.next,
    ({ next_action }) => WORKLIST_WORDS[lang].action[next_action],
  ];

  return (
    <Table
      class="dense wide"
      rows={items}
      columns={[
        [say.common.order, ({ order_id }) => <OrderLink id={order_id} />],
        ...(showsAction ? [action] : []),
        [
          say.worklist.because,
          ({ because, until, next_action, unconfirmed, fulfillers = [] }) => (
            <>
              <StateBadge state={because} />{' '}
              {unconfirmed && <Badge kind="stale">{say.overdue.unconfirmed}</Badge>}{' '}
              {next_action === 'wait' && until && <Aside>{untilText(say, until)}</Aside>}
              {because === 'cannot_ship' && fulfillers.length > 1 && <Aside>{fulfillers[0]}</Aside>}
            </>
          ),
        ],
        [say.field.fulfiller, ({ fulfillers }) => <FulfillerLinks names={fulfillers} />],
        [say.worklist.lateness, ({ overdue_hours }) => <Lateness hours={overdue_hours} />],
        [
          say.order.times.deliver_by,
          ({ deliver_by }) => <span class="unbroken">{deliver_by?.slice(0, 10) ?? '–'}</span>,
        ],
      ]}
    />
  );
}

export function WorklistRule(): VNode {
  const { say, lang } = useShop();
  return (
    <details>
      <summary class="small">{say.worklist.rule}</summary>
      <p class="muted small">{WORKLIST_WORDS[lang].rule}</p>
    </details>
  );
}

/** A figure that leads to the orders that it counts. */
export function FigureLink({
  count,
  figure,
  ...query
}: { count: number; figure: Figure } & Partial<
  Record<'from' | 'to' | 'as_of' | 'fulfiller' | 'cause', string>
>): VNode {
  return (
    <a data-figure href={useShop().to.page('figure', { figure, ...query })}>
      {count}
    </a>
  );
}

export function instantsOf(days: { from: string; to: string }, zone: string): { from: string; to: string } {
  const { from, to } = spanOfDays(days.from, days.to, zone);
  return { from: from.toISOString(), to: to.toISOString() };
}

const percentText = (share: number | null): string =>
  share === null ? '–' : `${Number((100 * share).toFixed(1))}%`;

export function LateRate({
  as_of,
  windows,
  limit,
  due_next_day,
  note,
}: Output<'getLateShipmentRate'>): VNode {
  const { results: say } = useShop().say;
  const daysOn = (days: number): string => new Date(Date.parse(as_of) + days * DAY_MS).toISOString();
  return (
    <Card id="rate" title={say.rate} beside={<Aside>{say.limit(percentText(limit))}</Aside>}>
      <div class="rates">
        {windows.map(({ days, due, late, rate, rate_if_missed }) => {
          const span = { from: daysOn(-days), to: as_of, as_of };
          return (
            <div>
              <p class="total">
                <strong>{percentText(rate)}</strong>{' '}
                {rate !== null && (
                  <Badge kind={rate > limit ? 'bad' : 'good'}>{rate > limit ? say.over : say.under}</Badge>
                )}
              </p>
              <p class="small">
                {say.window(days)}: <FigureLink count={late} figure="late" {...span} /> {say.of}{' '}
                <FigureLink count={due} figure="due" {...span} />
              </p>
              {due_next_day > 0 && <Aside>{say.ifMissed(percentText(rate_if_missed))}</Aside>}
            </div>
          );
        })}
      </div>
      <p class="small">
        {say.nextDay}{' '}
        <FigureLink count={due_next_day} figure="unshipped" from={as_of} to={daysOn(1)} as_of={as_of} />
      </p>
      <Aside>{note}</Aside>
    </Card>
  );
}
