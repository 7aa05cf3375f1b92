import type { VNode } from 'preact';
import { keysOf, parseInput } from '../../domain/common/text.js';
import type { PeriodResults } from '../../domain/results/figures.js';
import { Figure, ResultFigure } from '../../domain/results/figures.js';
import { Cause } from '../../domain/tickets/ticket.js';
import { WORKLIST_WORDS } from '../../domain/words/worklist.js';
import { pagingOf } from '../forms.js';
import type { Page } from '../page.js';
import { Card, Tabs, Time } from '../parts/basics.js';
import { DayChart, PairBar } from '../parts/charts.js';
import { FulfillerLink } from '../parts/chases.js';
import { useShop } from '../parts/context.js';
import { DataWarnings } from '../parts/data.js';
import { Downloads } from '../parts/downloads.js';
import { FilterForm, Input } from '../parts/fields.js';
import { Heading, Layout } from '../parts/layout.js';
import { OrderLink } from '../parts/orders.js';
import type { Column } from '../parts/table.js';
import { Paging, Table } from '../parts/table.js';
import { FigureLink, instantsOf, LateRate } from '../parts/worklist.js';
import { entryOf } from '../refusals.js';
export function ResultTabs({ current }: { current: 'results' | 'trends' }): VNode {
  const { say, to } = useShop();
  const pages = { results: say.results.period, trends: say.trends.backlog };
  return (
    <Tabs
      label={say.nav.results}
      tabs={keysOf(pages).map((page) => ({
        text: pages[page],
        href: to.page(page),
        isCurrent: page === current,
      }))}
    />
  );
}

interface Compared {
  label: string;
  count: (results: PeriodResults) => number | null;
  link?: { figure: Figure; cause?: string };
}

function Comparison({
  rows,
  period,
  before,
  empty,
}: {
  rows: Compared[];
  period: PeriodResults;
  before: PeriodResults;
  empty?: string;
}): VNode {
  const { say, shop } = useShop();
  const column = (results: PeriodResults): Column<Compared> => [
    `${results.from} – ${results.to}`,
    ({ count, link }) =>
      link ? (
        <FigureLink count={count(results) ?? 0} {...link} {...instantsOf(results, shop.time_zone)} />
      ) : (
        (count(results) ?? '–')
      ),
  ];
  const named = ({ label, count }: Compared): VNode => (
    <div class="row spread">
      {label}
      <PairBar now={count(period) ?? 0} before={count(before) ?? 0} />
    </div>
  );
  return (
    <Table
      class="dense compared"
      rows={rows}
      empty={empty}
      columns={[[say.results.figure, named], column(period), column(before)]}
    />
  );
}

const resultsPage: Page = {
  path: '/results',
  async view({ ask, say, lang, query }) {
    const days = { from: query.from, to: query.to };
    const [results, rate] = await Promise.all([ask('getResults', days), ask('getLateShipmentRate')]);
    const { period, before } = results;
    const words = WORKLIST_WORDS[lang];
    const figures = ResultFigure.options.flatMap((figure): Compared[] => [
      { label: words.figure[figure], count: ({ counts }) => counts[figure], link: { figure } },
      ...(figure === 'tickets_shipped'
        ? [{ label: words.hoursToShip, count: (each: PeriodResults) => each.median_hours_to_ship }]
        : []),
    ]);
    const causes = Cause.options
      .filter((cause) => period.causes[cause] || before.causes[cause])
      .map(
        (cause): Compared => ({
          label: say.cause[cause],
          count: ({ causes }) => causes[cause] ?? 0,
          link: { figure: 'closed', cause },
        }),
      );
    return (
      <Layout name="results" title={say.nav.results} section="results">
        <Heading title={say.nav.results} lead={results.note}>
          <Downloads page="results/export" query={days} total={0} />
        </Heading>
        <ResultTabs current="results" />
        <DataWarnings also={[...results.warnings, ...rate.warnings]} />
        <FilterForm page="results">
          <Input name="from" type="date" value={period.from} />
          <Input name="to" type="date" value={period.to} />
          <button type="submit">{say.overdue.show}</button>
        </FilterForm>
        <div class="halves">
          <Card title={say.results.lateByDay}>
            <DayChart counts={results.late_by_day} from={period.from} label={say.results.lateByDay} />
          </Card>
          <LateRate {...rate} />
        </div>
        <Card flush title={say.results.period}>
          <Comparison rows={figures} period={period} before={before} />
        </Card>
        <Card flush title={say.results.causes}>
          <Comparison rows={causes} period={period} before={before} empty={say.results.noCauses} />
        </Card>
      </Layout>
    );
  },
};

const figurePage: Page = {
  path: '/figure',
  async view({ ask, say, lang, query }) {
    const { from, to, as_of, fulfiller, cause } = query;
    const figure = parseInput(Figure, query.figure ?? 'late');
    const paging = pagingOf(query, 100);
    const list = await ask('listFigure', { figure, from, to, as_of, fulfiller, cause, ...paging });
    const title = WORKLIST_WORDS[lang].figure[figure];
    return (
      <Layout name="figure" title={title} section="results">
        <Heading title={title} lead={[fulfiller, entryOf(say.cause, cause)].filter(Boolean).join(' · ')} />
        <DataWarnings />
        <Card flush title={<span data-total={list.total}>{say.overdue.orders(list.total)}</span>}>
          <Table
            rows={list.items}
            empty={list.total === 0 && say.results.noOrders}
            columns={[
              [say.common.order, ({ order_id }) => <OrderLink id={order_id} />],
              [say.field.fulfiller, (row) => (row.fulfiller ? <FulfillerLink name={row.fulfiller} /> : '–')],
              [say.results.when, ({ at }) => <Time at={at} />],
            ]}
          />
          <Paging list={list} {...paging} />
        </Card>
      </Layout>
    );
  },
};

export const resultPages: Page[] = [
  resultsPage,
  figurePage,
  {
    path: '/results/export',
    view: ({ ask, query: { from, to, format } }) => ask('downloadResults', { from, to, format }),
  },
];
