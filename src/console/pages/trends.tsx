import type { Page } from '../page.js';
import { Aside, Card, Empty, Tabs } from '../parts/basics.js';
import { BacklogChart } from '../parts/charts.js';
import { DataWarnings } from '../parts/data.js';
import { Heading, Layout } from '../parts/layout.js';
import { Table } from '../parts/table.js';
import { ResultTabs } from './results.js';

const SPANS_DAYS = [30, 60, 365, 730];

export const trendsPage: Page = {
  path: '/trends',
  async view({ ask, say, to, query }) {
    const days = Number(query.days ?? 60);
    const backlog = await ask('getBacklog', { days });
    const spans = SPANS_DAYS.map((span) => ({
      text: say.trends.days(span),
      href: to.page('trends', { days: span }),
      isCurrent: span === days,
    }));
    return (
      <Layout name="trends" title={say.trends.backlog} section="results">
        <Heading title={say.nav.results} lead={say.trends.lead} />
        <ResultTabs current="trends" />
        <DataWarnings also={backlog.warnings} />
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
      </Layout>
    );
  },
};
