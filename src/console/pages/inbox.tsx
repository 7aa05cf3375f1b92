import type { VNode } from 'preact';
import type { Output } from '../../contract/index.js';
import { ReasonError } from '../../domain/common/reasons.js';
import { keysOf } from '../../domain/common/text.js';
import { pagingOf } from '../forms.js';
import type { Page } from '../page.js';
import { Card, Empty, Tabs, Time } from '../parts/basics.js';
import { ChaseButton, ChaseTable } from '../parts/chases.js';
import { useShop } from '../parts/context.js';
import { DataWarnings } from '../parts/data.js';
import { settleFrom } from '../parts/doubts.js';
import { InvestigationTable, LastSweep, SweepBadges, SweepButton } from '../parts/investigations.js';
import { Heading, Layout } from '../parts/layout.js';
import { Paging, Table } from '../parts/table.js';
import { loadWaits, Waiting } from '../parts/waiting.js';
import type { ShopVisit } from '../visit.js';

function SweepTable({ list }: { list: Output<'listSweeps'> }): VNode {
  const { say, words, to } = useShop();
  const labels = say.sweep.counts;
  return (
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
  );
}

async function pastWork({ ask, say, query }: ShopVisit, shown: string): Promise<VNode> {
  const paging = pagingOf(query, 20);
  if (shown === 'sweeps') {
    const list = await ask('listSweeps', paging);
    return (
      <>
        <SweepTable list={list} />
        <Paging list={list} {...paging} />
      </>
    );
  }
  if (shown === 'chases') {
    const list = await ask('listChases', paging);
    return (
      <>
        {list.total > 0 ? <ChaseTable items={list.items} /> : <Empty>{say.chase.none}</Empty>}
        <Paging list={list} {...paging} />
      </>
    );
  }
  const list = await ask('listInvestigations', paging);
  return (
    <>
      <InvestigationTable items={list.items} empty={list.total === 0 && say.inbox.none} />
      <Paging list={list} {...paging} />
    </>
  );
}

const inboxPage: Page = {
  path: '/investigations',
  async view(visit) {
    const { say, to, query } = visit;
    const kinds = { investigations: say.inbox.history, chases: say.chase.history, sweeps: say.sweep.history };
    const shown = keysOf(kinds).find((kind) => kind === query.show) ?? 'investigations';
    const tabs = keysOf(kinds).map((show) => ({
      text: kinds[show],
      href: to.page('investigations', { show }),
      isCurrent: show === shown,
    }));
    const [waits, past] = await Promise.all([loadWaits(visit), pastWork(visit, shown)]);
    const sweepError = waits.lastSweep?.error;
    return (
      <Layout name="inbox" title={say.nav.investigations} section="investigations">
        <Heading
          title={say.nav.investigations}
          lead={
            <>
              {say.sweep.lead} <LastSweep sweep={waits.lastSweep} />
            </>
          }
        >
          <div class="row">
            <ChaseButton />
            <SweepButton />
          </div>
        </Heading>
        <DataWarnings also={sweepError ? [`${say.sweep.last}: ${sweepError.detail}`] : []} />
        <Waiting {...waits} />
        <Tabs label={say.inbox.history} tabs={tabs} />
        <Card flush>{past}</Card>
      </Layout>
    );
  },
  actions: {
    start: async ({ ask, to, form }) =>
      to.sweep((await ask('startSweep', { request_id: form.request_id, chase: true })).sweep_id),
    chase: async ({ ask, to, form: { request_id, fulfiller } }) =>
      to.chase((await ask('startChase', { request_id, fulfiller })).workflow_id),
    async investigate({ ask, may, to, form: { request_id }, valuesOf }) {
      const order_ids = valuesOf('order_ids');
      if (order_ids.length === 0 && may('startInvestigation'))
        throw new ReasonError('VALIDATION_FAILED', { code: 'none_ticked' });
      return to.investigation(
        (await ask('startInvestigation', { request_id, order_ids, auto_resume: true })).workflow_id,
      );
    },
    settle: settleFrom,
  },
};

export const inboxPages: Page[] = [
  inboxPage,
  { path: '/sweeps', view: async ({ to }) => to.page('investigations', { show: 'sweeps' }) },
];
