import { keysOf } from '../../domain/common/text.js';
import { MAX_REPORT_ORDERS } from '../../domain/investigations/decision.js';
import { pagingOf } from '../forms.js';
import type { Page } from '../page.js';
import { Card, Tabs } from '../parts/basics.js';
import { DataWarnings } from '../parts/data.js';
import { Heading, Layout } from '../parts/layout.js';
import { Paging } from '../parts/table.js';
import { TicketsInDoubt, TicketTable } from '../parts/tickets.js';

export const ticketsPage: Page = {
  path: '/tickets',
  async view({ ask, say, words, to, query, call }) {
    const { investigation } = query;
    const filters = {
      all: {},
      mine: { owner: call.caller.name, status: 'open', closed: false },
      open: { status: 'open' },
      raised: { raised: true, status: 'open' },
      closed: { closed: true },
      resolved: { status: 'resolved' },
    };
    const shown = keysOf(filters).find((name) => name === query.status) ?? 'all';
    // The page check needs all of an investigation's tickets on one page.
    const paging = pagingOf(query, MAX_REPORT_ORDERS);
    const common = { workflow_id: investigation, newest_first: true };
    const [list, inDoubt] = await Promise.all([
      ask('listTickets', { ...common, ...filters[shown], ...paging }),
      ask('listTickets', { ...common, status: 'in_doubt', limit: 100 }),
    ]);
    const tabs = keysOf(filters).map((status) => ({
      text: say.tickets.tabs[status],
      href: to.page('tickets', { investigation, status }),
      isCurrent: status === shown,
    }));
    const ofInvestigation = investigation && (
      <>
        {say.tickets.ofInvestigation}{' '}
        <a href={to.investigation(encodeURIComponent(investigation))}>{say.tickets.investigation}</a>
      </>
    );
    return (
      <Layout name="tickets" title={say.nav.tickets} section="tickets">
        <Heading
          title={say.nav.tickets}
          lead={
            <>
              {say.tickets.lead} {ofInvestigation}
            </>
          }
        />
        <Tabs label={words.report.status} tabs={tabs} />
        <DataWarnings />
        <TicketsInDoubt list={inDoubt} />
        <Card flush>
          <TicketTable
            tickets={list.items}
            empty={list.total === 0 && (inDoubt.total > 0 ? say.tickets.noneConfirmed : say.tickets.none)}
          />
          <Paging list={list} {...paging} />
        </Card>
      </Layout>
    );
  },
};
