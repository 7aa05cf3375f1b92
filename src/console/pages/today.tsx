import type { VNode } from 'preact';
import type { Output } from '../../contract/index.js';
import { leftOutLine } from '../../domain/reports/report.js';
import { WORKLIST_WORDS } from '../../domain/words/worklist.js';
import { NextAction } from '../../domain/worklist/worklist.js';
import { firstStepsOf } from '../../operations/first-steps.js';
import type { Page } from '../page.js';
import { Card, Figures } from '../parts/basics.js';
import { ChaseButton } from '../parts/chases.js';
import { useShop } from '../parts/context.js';
import { DataAges, DataWarnings } from '../parts/data.js';
import { FirstSteps } from '../parts/first-steps.js';
import { LastSweep, SweepButton } from '../parts/investigations.js';
import { Heading, Layout } from '../parts/layout.js';
import { More } from '../parts/table.js';
import { TicketTable } from '../parts/tickets.js';
import { loadWaits, Waiting } from '../parts/waiting.js';
import { LateRate, WorklistRule, WorkTable } from '../parts/worklist.js';
import type { ShopVisit } from '../visit.js';
import { DueSoonTable } from './order-lists.js';

const SHOWN = 5;
const SHOWN_TO_CHASE = 10;

/** The first few of each next action. Those that can still be saved come first. */
async function loadWork({ ask }: ShopVisit): Promise<Output<'getWorklist'>[]> {
  const first = await ask('getWorklist', { next_action: 'chase', limit: SHOWN_TO_CHASE });
  const others = NextAction.options.filter((action) => action !== 'chase' && first.counts[action] > 0);
  return [
    first,
    ...(await Promise.all(others.map((next_action) => ask('getWorklist', { next_action, limit: SHOWN })))),
  ];
}

function Work({ list }: { list: Output<'getWorklist'> }): VNode | null {
  const { say, to, lang } = useShop();
  const next_action = list.items[0]?.next_action;
  if (!next_action) return null;
  const beside = {
    chase: <ChaseButton />,
    tell_customer: <a href={to.page('customers')}>{say.customers.title}</a>,
    wait: null,
    cancel_or_refund: null,
  };
  return (
    <Card
      flush
      id={next_action}
      title={WORKLIST_WORDS[lang].action[next_action]}
      beside={beside[next_action]}
    >
      <WorkTable items={list.items} />
      <More list={list} href={to.page('worklist', { next_action })} />
    </Card>
  );
}

function Tickets({
  title,
  list,
  show,
}: {
  title: string;
  list: Output<'listTickets'>;
  show: string;
}): VNode | null {
  const { to } = useShop();
  if (list.total === 0) return null;
  return (
    <Card flush id={show} title={title}>
      <TicketTable tickets={list.items} />
      <More list={list} href={to.page('tickets', { status: show })} />
    </Card>
  );
}

export const todayPage: Page = {
  path: '/today',
  async view(visit) {
    const { ask, say, words, shop, to, call, may, lang } = visit;
    const [waits, work, rate, unticketed, dueSoon, mine, raised, steps] = await Promise.all([
      loadWaits(visit),
      loadWork(visit),
      ask('getLateShipmentRate'),
      ask('searchOverdue', { ticketed: false, limit: 1 }),
      ask('listDueSoon', { limit: SHOWN }),
      ask('listTickets', { owner: call.caller.name, status: 'open', sort: 'attention', limit: SHOWN }),
      ask('listTickets', { raised: true, status: 'open', limit: SHOWN }),
      may('addSchedule') && firstStepsOf(call, shop.id),
    ]);
    const { criteria } = dueSoon;
    const hasData = shop.freshness.orders_as_of !== null;
    const sweepError = waits.lastSweep?.error;
    const leftOut = leftOutLine(criteria, words);
    const figure = (count: number, href: string): VNode => <a href={href}>{count}</a>;
    const counted = (next_action: NextAction): [string, VNode] => [
      WORKLIST_WORDS[lang].action[next_action],
      <a data-figure href={to.page('worklist', { next_action })}>
        {work[0]?.counts[next_action]}
      </a>,
    ];
    return (
      <Layout name="today" title={say.nav.today} section="today">
        <Heading title={say.nav.today} lead={<LastSweep sweep={waits.lastSweep} />}>
          <div class="row">
            {may('importFile') && (
              <a class="button" href={to.page('import')}>
                {say.today.upload}
              </a>
            )}
            {may('startSweep') && hasData && <SweepButton />}
          </div>
        </Heading>
        <DataWarnings
          also={[...criteria.warnings, ...(sweepError ? [`${say.sweep.last}: ${sweepError.detail}`] : [])]}
        />
        {steps && <FirstSteps done={steps} />}
        {hasData && (
          <div class="halves">
            <Card>
              <Figures figures={NextAction.options.map(counted)} />
              <Figures
                figures={[
                  [say.today.figures.overdue, figure(dueSoon.overdue_total, to.page('orders'))],
                  [
                    say.today.figures.unticketed,
                    figure(unticketed.total, to.page('orders', { ticketed: 'false' })),
                  ],
                  [say.today.figures.dueSoon, figure(dueSoon.total, to.page('due-soon'))],
                ]}
              />
              {leftOut && (
                <a class="small" href={to.page('left-out')}>
                  {leftOut}
                </a>
              )}
              <DataAges freshness={shop.freshness} />
            </Card>
            <LateRate {...rate} />
          </div>
        )}
        <Waiting {...waits} />
        <Tickets title={say.today.raised} list={raised} show="raised" />
        {work.map((list) => (
          <Work list={list} />
        ))}
        {hasData && work.every(({ total }) => total === 0) && <p class="card muted">{say.worklist.none}</p>}
        {hasData && <WorklistRule />}
        <Tickets title={say.today.mine} list={mine} show="mine" />
        {hasData && (
          <Card flush id="due-soon" title={say.overdue.dueSoon}>
            <DueSoonTable list={dueSoon} />
            <More list={dueSoon} href={to.page('due-soon')} />
          </Card>
        )}
      </Layout>
    );
  },
};
