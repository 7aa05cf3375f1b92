import type { VNode } from 'preact';
import { ReasonError } from '../../domain/common/reasons.js';
import { keysOf } from '../../domain/common/text.js';
import { MAX_REPORT_ORDERS } from '../../domain/proposals/decision.js';
import { pagingOf } from '../forms.js';
import type { Page } from '../page.js';
import { Card, Tabs } from '../parts/basics.js';
import { useShop } from '../parts/context.js';
import { DataWarnings } from '../parts/data.js';
import { TicketsInDoubt } from '../parts/doubts.js';
import { Downloads } from '../parts/downloads.js';
import type { Choices } from '../parts/fields.js';
import { FilterForm, Form, Input, Select } from '../parts/fields.js';
import { Heading, Layout } from '../parts/layout.js';
import { Paging } from '../parts/table.js';
import { TicketTable } from '../parts/tickets.js';
import { withQuery } from '../paths.js';
import type { ShopVisit } from '../visit.js';

const tabFilters = (name: string) => ({
  all: {},
  mine: { owner: name, status: 'open' },
  open: { status: 'open' },
  raised: { raised: true, status: 'open' },
  closed: { closed: true },
  resolved: { status: 'resolved' },
});

function askedFor({ query, call }: ShopVisit) {
  const tabs = tabFilters(call.caller.name);
  const shown = keysOf(tabs).find((name) => name === query.status) ?? 'all';
  const { investigation, sort } = query;
  const [search, fulfiller] = [query.search?.trim() || undefined, query.fulfiller?.trim() || undefined];
  const common = { workflow_id: investigation, search, fulfiller, newest_first: true };
  return {
    shown,
    common,
    filter: { ...common, ...tabs[shown], sort: sort ?? 'attention' },
    kept: { investigation, search, fulfiller, sort },
  };
}

function Filters(): VNode {
  const { say, query } = useShop();
  return (
    <FilterForm page="tickets">
      {['status', 'investigation'].map(
        (name) => query[name] && <input type="hidden" name={name} value={query[name]} />,
      )}
      <Input name="search" type="search" value={query.search} maxLength={200} />
      <Input name="fulfiller" value={query.fulfiller} maxLength={200} />
      <Select name="sort" value={query.sort} choices={Object.entries(say.tickets.sort)} />
      <button type="submit">{say.overdue.show}</button>
    </FilterForm>
  );
}

/** No name can be a single space. */
const NOBODY = ' ';

function ChangeMany({ owners }: { owners: string[] }): VNode {
  const { say } = useShop();
  const names: Choices = [
    [NOBODY, say.tickets.nobody],
    ...owners.map((name): [string, string] => [name, name]),
  ];
  return (
    <footer class="card decide">
      <Select name="owner" blank={say.tickets.unchanged} choices={names} />
      <Input name="note" maxLength={2000} autocomplete="off" />
      <Select
        name="cause"
        label={say.tickets.closeAs}
        blank={say.tickets.unchanged}
        choices={Object.entries(say.cause)}
      />
      <button type="submit" class="primary">
        {say.tickets.many}
      </button>
    </footer>
  );
}

async function view(visit: ShopVisit): Promise<VNode> {
  const { ask, say, words, to, may, query } = visit;
  const { shown, common, filter, kept } = askedFor(visit);
  // The page check needs all of an investigation's tickets on one page.
  const paging = pagingOf(query, MAX_REPORT_ORDERS);
  const [list, inDoubt, owners] = await Promise.all([
    ask('listTickets', { ...filter, ...paging }),
    ask('listTickets', { ...common, status: 'in_doubt', limit: 100 }),
    may('changeTickets') && ask('listTicketOwners'),
  ]);
  const tabs = keysOf(say.tickets.tabs).map((status) => ({
    text: say.tickets.tabs[status],
    href: to.page('tickets', { ...kept, status }),
    isCurrent: status === shown,
  }));
  const ofInvestigation = kept.investigation && (
    <>
      {say.tickets.ofInvestigation}{' '}
      <a href={to.investigation(encodeURIComponent(kept.investigation))}>{say.tickets.investigation}</a>
    </>
  );
  const canChange = owners && list.items.some(({ desk }) => desk === 'builtin');
  return (
    <Layout name="tickets" title={say.nav.tickets} section="tickets">
      <Heading
        title={say.nav.tickets}
        lead={
          <>
            {say.tickets.lead} {ofInvestigation}
          </>
        }
      >
        {list.total > 0 && (
          <Downloads page="tickets/export" query={{ ...kept, status: shown }} total={list.total} />
        )}
      </Heading>
      <Tabs label={words.report.status} tabs={tabs} />
      <DataWarnings />
      <TicketsInDoubt list={inDoubt} />
      <Filters />
      <Form class="stack" action="change">
        <Card flush>
          <TicketTable
            tickets={list.items}
            ticks={canChange}
            empty={list.total === 0 && (inDoubt.total > 0 ? say.tickets.noneConfirmed : say.tickets.none)}
          />
          <Paging list={list} {...paging} />
        </Card>
        {canChange && <ChangeMany owners={owners.items} />}
      </Form>
    </Layout>
  );
}

export const ticketListPages: Page[] = [
  {
    path: '/tickets',
    view,
    actions: {
      async change({ ask, may, here, valuesOf, form: { owner, note, cause } }) {
        const order_ids = valuesOf('order_ids');
        if (order_ids.length === 0 && may('changeTickets'))
          throw new ReasonError('VALIDATION_FAILED', { code: 'none_ticked' });
        await ask('changeTickets', { order_ids, owner: owner === NOBODY ? null : owner, note, cause });
        return withQuery(here, { done: 'saved' });
      },
    },
  },
  {
    path: '/tickets/export',
    view: (visit) =>
      visit.ask('downloadTickets', {
        ...askedFor(visit).filter,
        format: visit.query.format,
        local_times: true,
      }),
  },
];
