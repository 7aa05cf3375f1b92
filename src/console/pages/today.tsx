import type { VNode } from 'preact';
import type { Output } from '../../contract/index.js';
import { leftOutLine } from '../../domain/reports/report.js';
import type { Page } from '../page.js';
import { Card, Empty, Figures } from '../parts/basics.js';
import { useShop } from '../parts/context.js';
import { DataAges, DataWarnings } from '../parts/data.js';
import { LastSweep } from '../parts/investigations.js';
import { Heading, Layout } from '../parts/layout.js';
import { OrderRow } from '../parts/orders.js';
import { More } from '../parts/table.js';
import { TicketTable } from '../parts/tickets.js';
import { loadWaits, Waiting } from '../parts/waiting.js';
import { DueSoonTable } from './order-lists.js';
import { SweepButton } from './sweeps.js';

const SHOWN = 5;

const URGENT = { priority: 'high', ticketed: 'false' };

function Urgent({ list }: { list: Output<'searchOverdue'> }): VNode {
  const { say, to } = useShop();
  const { items } = list;
  return (
    <Card
      flush
      id="urgent"
      title={say.today.urgent}
      beside={
        <a class="small" href={to.page('orders', URGENT)}>
          {say.common.seeAll}
        </a>
      }
    >
      {items.length > 0 ? (
        <ul class="orders">
          {items.map((item) => (
            <OrderRow item={item} />
          ))}
        </ul>
      ) : (
        <Empty>{say.today.noneUrgent}</Empty>
      )}
      <More list={list} />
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
    const { ask, say, words, shop, to, call, may } = visit;
    const [waits, urgent, unticketed, dueSoon, mine, raised] = await Promise.all([
      loadWaits(visit),
      ask('searchOverdue', { priority: 'high', ticketed: false, limit: SHOWN }),
      ask('searchOverdue', { ticketed: false, limit: 1 }),
      ask('listDueSoon', { limit: SHOWN }),
      ask('listTickets', { owner: call.caller.name, status: 'open', closed: false, limit: SHOWN }),
      ask('listTickets', { raised: true, status: 'open', limit: SHOWN }),
    ]);
    const { criteria } = dueSoon;
    const hasData = shop.freshness.orders_as_of !== null;
    const sweepError = waits.lastSweep?.error;
    const leftOut = leftOutLine(criteria, words);
    const figure = (count: number, href: string): VNode => <a href={href}>{count}</a>;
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
        {hasData && (
          <div class="halves">
            <Card>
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
            </Card>
            <Card>
              <DataAges freshness={shop.freshness} />
            </Card>
          </div>
        )}
        <Waiting {...waits} />
        <Tickets title={say.today.mine} list={mine} show="mine" />
        <Tickets title={say.today.raised} list={raised} show="raised" />
        {hasData && <Urgent list={urgent} />}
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
