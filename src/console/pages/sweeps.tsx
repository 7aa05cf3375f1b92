import { randomUUID } from 'node:crypto';
import type { VNode } from 'preact';
import { pagingOf } from '../forms.js';
import type { Page } from '../page.js';
import { Aside, Card, Time } from '../parts/basics.js';
import { useShop } from '../parts/context.js';
import { DataWarnings } from '../parts/data.js';
import { Action } from '../parts/fields.js';
import { SweepBadges } from '../parts/investigations.js';
import { Heading, Layout } from '../parts/layout.js';
import { Paging, Table } from '../parts/table.js';

/** The request's id is made with the page, so that sending the form twice starts one sweep. */
export function SweepButton(): VNode {
  const { say, may, to } = useShop();
  if (!may('startSweep')) return <Aside>{say.sweep.notStarter}</Aside>;
  return (
    <Action
      page={to.page('sweeps')}
      action="start"
      sends={{ request_id: `console-${randomUUID()}` }}
      look="primary"
    >
      {say.sweep.start}
    </Action>
  );
}

export const sweepsPage: Page = {
  path: '/sweeps',
  async view({ ask, say, words, to, query }) {
    const paging = pagingOf(query, 20);
    const list = await ask('listSweeps', paging);
    const labels = say.sweep.counts;
    return (
      <Layout name="sweeps" title={say.nav.sweeps} section="sweeps">
        <Heading title={say.nav.sweeps} lead={say.sweep.lead}>
          <SweepButton />
        </Heading>
        <DataWarnings />
        <Card flush>
          <Table
            rows={list.items}
            empty={list.total === 0 && say.sweep.none}
            columns={[
              [
                say.inbox.started,
                ({ sweep_id, created_at }) => (
                  <a href={to.sweep(sweep_id)}>
                    <Time at={created_at} />
                  </a>
                ),
              ],
              [words.report.status, (sweep) => <SweepBadges {...sweep} />],
              [
                say.investigation.outcome,
                ({ counts, error }) => (
                  <>
                    {counts &&
                      `${counts.overdue} ${labels.overdue} · ${counts.investigated} ${labels.investigated}`}
                    {error && <p class="late">{error.detail}</p>}
                  </>
                ),
              ],
            ]}
          />
          <Paging list={list} {...paging} />
        </Card>
      </Layout>
    );
  },
  actions: {
    start: async ({ ask, to, form }) =>
      to.sweep((await ask('startSweep', { request_id: form.request_id })).sweep_id),
  },
};
