import { pagingOf } from '../forms.js';
import type { Page } from '../page.js';
import { Card } from '../parts/basics.js';
import { DataWarnings } from '../parts/data.js';
import { InvestigationTable, LastSweep } from '../parts/investigations.js';
import { Heading, Layout } from '../parts/layout.js';
import { Paging } from '../parts/table.js';
import { loadWaits, Waiting } from '../parts/waiting.js';

export const inboxPage: Page = {
  path: '/investigations',
  async view(visit) {
    const { ask, say, query } = visit;
    const paging = pagingOf(query, 20);
    const [waits, list] = await Promise.all([loadWaits(visit), ask('listInvestigations', paging)]);
    const sweepError = waits.lastSweep?.error;
    return (
      <Layout name="inbox" title={say.nav.investigations} section="investigations">
        <Heading title={say.nav.investigations} lead={<LastSweep sweep={waits.lastSweep} />} />
        <DataWarnings also={sweepError ? [`${say.sweep.last}: ${sweepError.detail}`] : []} />
        <Waiting {...waits} />
        <Card flush title={say.inbox.history}>
          <InvestigationTable items={list.items} empty={list.total === 0 && say.inbox.none} />
          <Paging list={list} {...paging} />
        </Card>
      </Layout>
    );
  },
  actions: {
    async settle({ ask, to, form: { order_id, on_desk, external_id } }) {
      const said = on_desk ? { on_desk: true, external_id } : { on_desk: false };
      return to.investigation((await ask('settleTicket', { order_id, ...said })).workflow_id);
    },
  },
};
