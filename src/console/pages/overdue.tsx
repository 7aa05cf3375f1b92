import type { VNode } from 'preact';
import type { Output } from '../../contract/index.js';
import { emptyListLine, groupFindings, leftOutLine } from '../../domain/reports/report.js';
import { type Fields, pagingOf } from '../forms.js';
import type { Page } from '../page.js';
import { Aside, Badge, Card, Empty, Time } from '../parts/basics.js';
import { AgeChart } from '../parts/charts.js';
import { useShop } from '../parts/context.js';
import { DataAges, DataWarnings } from '../parts/data.js';
import { Downloads } from '../parts/downloads.js';
import { FilterForm, Input, Select } from '../parts/fields.js';
import { InvestigateForm, SweepButton } from '../parts/investigations.js';
import { Heading, Layout } from '../parts/layout.js';
import { OrderLink, OrderRow, OrderTick, SharedFindings } from '../parts/orders.js';
import { Paging, Table } from '../parts/table.js';
import { TicketLine } from '../parts/tickets.js';
import { ORDERS_A_PAGE, OrderTabs } from './order-lists.js';

function choicesOf({ search, priority, fulfiller, ticketed, paid_on, sort }: Fields) {
  const filters = {
    search: search?.trim() || undefined,
    priority,
    fulfiller: fulfiller?.trim() || undefined,
    ticketed,
    paid_on,
  };
  return {
    isFiltered: Object.values(filters).some(Boolean),
    query: { ...filters, sort },
    input: { ...filters, sort, ticketed: ticketed && ticketed === 'true' },
  };
}

function Filters({ isFiltered }: { isFiltered: boolean }): VNode {
  const { say, words, to, query } = useShop();
  return (
    <FilterForm page="orders">
      <Input name="search" type="search" value={query.search} maxLength={200} />
      <Select
        name="priority"
        value={query.priority}
        blank={say.overdue.any}
        choices={Object.entries(words.signs.priority)}
      />
      <Select
        name="ticketed"
        value={query.ticketed}
        blank={say.overdue.any}
        choices={Object.entries(say.overdue.ticketed)}
      />
      <Input name="fulfiller" value={query.fulfiller} maxLength={200} />
      <Input name="paid_on" type="date" value={query.paid_on} />
      <Select name="sort" value={query.sort} choices={Object.entries(say.overdue.sort)} />
      <div class="row">
        <button type="submit" class="primary">
          {say.overdue.show}
        </button>
        {isFiltered && <a href={to.page('orders')}>{say.overdue.clear}</a>}
      </div>
    </FilterForm>
  );
}

function Overview({
  list: { total, criteria },
  ages,
}: {
  list: Output<'searchOverdue'>;
  ages: Output<'countOverdueByAge'>;
}): VNode {
  const { say, words } = useShop();
  return (
    <div class="halves">
      <Card>
        {total === 0 ? (
          <h2>{emptyListLine(criteria, words)}</h2>
        ) : (
          <p class="total">
            <strong>{total}</strong> {say.overdue.count(total)}{' '}
            {criteria.warnings.length > 0 && <Badge kind="stale">{say.overdue.inLoadedData}</Badge>}
          </p>
        )}
        <Aside>
          {criteria.rule} {leftOutLine(criteria, words)}
        </Aside>
        <DataAges freshness={criteria.freshness} />
      </Card>
      {total > 0 && (
        <Card title={say.overdue.chart}>
          <AgeChart ages={ages.items} />
        </Card>
      )}
    </div>
  );
}

function OtherOrders({ found: { items, has_more } }: { found: Output<'searchOrders'> }): VNode | null {
  const { say } = useShop();
  const others = items.filter(({ standing }) => standing !== 'overdue');
  if (others.length === 0 && !has_more) return null;
  return (
    <Card flush id="others" title={say.overdue.others}>
      <Table
        rows={others}
        columns={[
          [say.common.order, ({ order_id }) => <OrderLink id={order_id} />],
          [say.order.standing, ({ standing }) => <Badge kind={standing}>{say.standing[standing]}</Badge>],
          [say.order.times.due_at, ({ due_at }) => <Time at={due_at} />],
        ]}
      />
      {has_more && <Empty>{say.overdue.typeMore}</Empty>}
    </Card>
  );
}

const listPage: Page = {
  path: '/orders',
  async view({ ask, say, words, shop, query, may }) {
    const choices = choicesOf(query);
    const { search } = choices.query;
    const paging = pagingOf(query, ORDERS_A_PAGE);
    // One clock, so that the chart adds up to the list.
    const as_of = new Date().toISOString();
    const [list, ages, found] = await Promise.all([
      ask('searchOverdue', { ...choices.input, ...paging, as_of }),
      !choices.isFiltered && ask('countOverdueByAge', { as_of }),
      search && ask('searchOrders', { search }),
    ]);
    const { total, items, criteria } = list;
    const canChoose = may('startInvestigation');
    const downloads = <Downloads page="orders/export" query={choices.query} total={total} />;
    return (
      <Layout name="overdue" title={say.overdue.title} section="orders">
        <Heading title={say.overdue.title}>{shop.freshness.orders_as_of && <SweepButton />}</Heading>
        <OrderTabs current="orders" leftOut={criteria.left_out} />
        <DataWarnings also={criteria.warnings} />
        {ages && <Overview list={list} ages={ages} />}
        <Filters isFiltered={choices.isFiltered} />
        {total === 0 && choices.isFiltered && <p class="card muted">{say.overdue.noMatch}</p>}
        {total > 0 && (
          <InvestigateForm>
            <Card
              flush
              title={<span data-total={total}>{say.overdue.orders(total)}</span>}
              beside={downloads}
            >
              <SharedFindings
                title={total > items.length ? say.overdue.onThisPage : words.report.shared}
                groups={groupFindings(items, words)}
              />
              <ul class="orders plain">
                {items.map((item) => (
                  <OrderRow
                    item={item}
                    tick={
                      canChoose && <OrderTick id={item.order_id} label={say.tickets.tick(item.order_id)} />
                    }
                  >
                    {item.ticket && <TicketLine ticket={item.ticket} />}
                  </OrderRow>
                ))}
              </ul>
              <Paging list={list} {...paging} />
            </Card>
            {canChoose && (
              <footer class="card decide for-ticked">
                <button type="submit">{say.investigation.ticked}</button>
              </footer>
            )}
          </InvestigateForm>
        )}
        {found && <OtherOrders found={found} />}
      </Layout>
    );
  },
};

export const overduePages: Page[] = [
  listPage,
  {
    path: '/orders/export',
    view: ({ ask, query }) =>
      ask('downloadOverdue', { ...choicesOf(query).input, format: query.format, local_times: true }),
  },
];
