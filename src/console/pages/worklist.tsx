import type { VNode } from 'preact';
import { ReasonError } from '../../domain/common/reasons.js';
import { shortTime } from '../../domain/common/time.js';
import { WORKLIST_WORDS } from '../../domain/words/worklist.js';
import type { CustomerToTell } from '../../domain/worklist/customers.js';
import { NextAction } from '../../domain/worklist/worklist.js';
import { pagingOf } from '../forms.js';
import type { Page } from '../page.js';
import { StateBadge } from '../parts/answers.js';
import { Aside, Badge, Card, Empty, Tabs } from '../parts/basics.js';
import { ChaseButton } from '../parts/chases.js';
import { useShop } from '../parts/context.js';
import { DataWarnings } from '../parts/data.js';
import { Downloads } from '../parts/downloads.js';
import { Form } from '../parts/fields.js';
import { Heading, Layout } from '../parts/layout.js';
import { OrderLink, OrderTick } from '../parts/orders.js';
import { Paging } from '../parts/table.js';
import { WorklistRule, WorkTable } from '../parts/worklist.js';
import { withQuery } from '../paths.js';

const worklistPage: Page = {
  path: '/worklist',
  async view({ ask, say, to, lang, query }) {
    const { next_action, fulfiller } = query;
    const paging = pagingOf(query, 50);
    const list = await ask('getWorklist', { next_action, fulfiller, ...paging });
    const tabs = [undefined, ...NextAction.options].map((action) => ({
      text: action ? `${WORKLIST_WORDS[lang].action[action]} · ${list.counts[action]}` : say.worklist.all,
      href: to.page('worklist', { next_action: action, fulfiller }),
      isCurrent: action === next_action,
    }));
    return (
      <Layout name="worklist" title={say.worklist.title} section="today">
        <Heading title={say.worklist.title} lead={fulfiller}>
          <ChaseButton fulfiller={fulfiller} />
        </Heading>
        <Tabs label={say.worklist.next} tabs={tabs} />
        <DataWarnings also={list.warnings} />
        <Card flush title={<span data-total={list.total}>{say.overdue.orders(list.total)}</span>}>
          <WorkTable items={list.items} showsAction={!next_action} />
          <Paging list={list} {...paging} />
        </Card>
        <WorklistRule />
      </Layout>
    );
  },
};

function CustomerRow({ customer, canMark }: { customer: CustomerToTell; canMark: boolean }): VNode {
  const { say } = useShop();
  const { order_id, why, draft, unconfirmed, told } = customer;
  return (
    <li>
      <input type="hidden" name="on_page" value={order_id} />
      {canMark && <OrderTick id={order_id} label={say.customers.tick(order_id)} />}
      <div class="which">
        <OrderLink id={order_id} />
        <p class="small">
          <StateBadge state={why} /> {unconfirmed && <Badge kind="stale">{say.overdue.unconfirmed}</Badge>}
        </p>
        {told && <Aside>{say.customers.toldBy(told.by, shortTime(told.at))}</Aside>}
      </div>
      <div class="why">
        <pre>{draft}</pre>
      </div>
    </li>
  );
}

const customersPage: Page = {
  path: '/customers',
  async view({ ask, say, to, may, query }) {
    const told = query.told !== undefined;
    const paging = pagingOf(query, 50);
    const list = await ask('listCustomersToTell', { told, ...paging });
    const canMark = may('markCustomersTold') && list.items.length > 0;
    const tabs = [
      { text: say.customers.tabs.untold, href: to.page('customers'), isCurrent: !told },
      { text: say.customers.tabs.told, href: to.page('customers', { told: 'yes' }), isCurrent: told },
    ];
    const downloads = <Downloads page="customers/export" query={{ told: query.told }} total={list.total} />;
    return (
      <Layout name="customers" title={say.customers.title} section="customers">
        <Heading title={say.customers.title} lead={say.customers.lead} />
        <Tabs label={say.customers.title} tabs={tabs} />
        <DataWarnings also={list.warnings} />
        <Form class="stack" action="mark">
          <Card flush title={say.overdue.orders(list.total)} beside={list.total > 0 && downloads}>
            {list.total === 0 && <Empty>{say.customers.none}</Empty>}
            <ul class="orders plain">
              {list.items.map((customer) => (
                <CustomerRow customer={customer} canMark={canMark} />
              ))}
            </ul>
            <Paging list={list} {...paging} />
          </Card>
          {canMark && (
            <footer class="card decide">
              <button type="submit" class="primary">
                {told ? say.customers.unmark : say.customers.mark}
              </button>
              {!told && (
                <button type="submit" name="whole_page" value="yes">
                  {say.customers.markPage}
                </button>
              )}
            </footer>
          )}
        </Form>
      </Layout>
    );
  },
  actions: {
    async mark({ ask, may, here, query, form, valuesOf }) {
      const order_ids = valuesOf(form.whole_page ? 'on_page' : 'order_ids');
      if (order_ids.length === 0 && may('markCustomersTold'))
        throw new ReasonError('VALIDATION_FAILED', { code: 'none_ticked' });
      await ask('markCustomersTold', { order_ids, told: query.told === undefined });
      return withQuery(here, { done: 'saved', offset: null });
    },
  },
};

export const worklistPages: Page[] = [
  worklistPage,
  customersPage,
  {
    path: '/customers/export',
    view: ({ ask, query }) =>
      ask('downloadCustomersToTell', {
        told: query.told !== undefined,
        format: query.format,
        local_times: true,
      }),
  },
];
