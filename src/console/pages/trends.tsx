import { pagingOf } from '../forms.js';
import type { Page } from '../page.js';
import { Aside, Card, Empty, Tabs } from '../parts/basics.js';
import { BacklogChart, ShareBar } from '../parts/charts.js';
import { DataWarnings } from '../parts/data.js';
import { Heading, Layout } from '../parts/layout.js';
import { Paging, Table } from '../parts/table.js';

const SPANS_DAYS = [30, 60, 365, 730];

export const trendsPage: Page = {
  path: '/trends',
  async view({ ask, say, to, query }) {
    const days = Number(query.days ?? 60);
    const paging = pagingOf(query, 20);
    const [backlog, scores] = await Promise.all([ask('getBacklog', { days }), ask('getScorecard', paging)]);
    const spans = SPANS_DAYS.map((span) => ({
      text: say.trends.days(span),
      href: to.page('trends', { days: span }),
      isCurrent: span === days,
    }));
    return (
      <Layout name="trends" title={say.nav.trends} section="trends">
        <Heading title={say.nav.trends} lead={say.trends.lead} />
        <DataWarnings also={[...backlog.warnings, ...scores.warnings]} />
        <Card
          flush
          id="backlog"
          title={say.trends.backlog}
          beside={<Tabs label={say.trends.span} tabs={spans} />}
        >
          {backlog.items.length === 0 ? (
            <Empty>{say.trends.noHistory}</Empty>
          ) : (
            <>
              <div class="bar stack">
                <p class="row small">
                  <span class="key waiting">{say.trends.waiting}</span>
                  <span class="key late">{say.trends.overdue}</span>
                </p>
                <BacklogChart points={backlog.items} />
                <Aside>{backlog.rule}</Aside>
              </div>
              <details>
                <summary>{say.trends.asTable}</summary>
                <Table
                  rows={backlog.items.toReversed()}
                  columns={[
                    [say.trends.day, ({ day }) => day],
                    [say.trends.waiting, ({ waiting }) => waiting],
                    [say.trends.overdue, ({ overdue }) => overdue],
                  ]}
                />
              </details>
            </>
          )}
        </Card>
        <Card flush id="scorecard" title={say.trends.scorecard}>
          <Table
            rows={scores.items}
            empty={scores.total === 0 && say.trends.noHistory}
            columns={[
              [
                say.field.fulfiller,
                ({ fulfiller }) =>
                  fulfiller ? (
                    <a href={to.page('orders', { fulfiller })}>{fulfiller}</a>
                  ) : (
                    say.trends.noFulfiller
                  ),
              ],
              [say.trends.onTime, ({ on_time_share }) => <ShareBar share={on_time_share} />],
              [say.trends.shipments, ({ shipments }) => shipments],
              [say.trends.handling, ({ usual_handling_hours }) => usual_handling_hours ?? '–'],
              [say.trends.openLate, ({ open_late }) => open_late],
            ]}
          />
          <Paging list={scores} {...paging} />
        </Card>
      </Layout>
    );
  },
};
