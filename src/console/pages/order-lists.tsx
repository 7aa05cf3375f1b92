// The lists beside Overdue: what is due soon, and what is left out.

import type { VNode } from 'preact';
import type { Output } from '../../contract/index.js';
import { type Criteria, LeftOutReason } from '../../domain/orders/criteria.js';
import { pagingOf } from '../forms.js';
import type { Page } from '../page.js';
import { Card, Tabs, Time } from '../parts/basics.js';
import { useShop } from '../parts/context.js';
import { DataWarnings } from '../parts/data.js';
import { Action } from '../parts/fields.js';
import { Heading, Layout } from '../parts/layout.js';
import { OrderLink } from '../parts/orders.js';
import { Paging, Table } from '../parts/table.js';
import { withQuery } from '../paths.js';

export const ORDERS_A_PAGE = 50;
const ALWAYS_OFFERED: LeftOutReason[] = ['snoozed', 'exempt', 'no_payment_time'];

export function OrderTabs({ current, leftOut }: { current?: string; leftOut: Criteria['left_out'] }): VNode {
  const { say, to } = useShop();
  const reasons = LeftOutReason.options.filter(
    (reason) => ALWAYS_OFFERED.includes(reason) || leftOut[reason],
  );
  const tabs = [
    { key: 'orders', text: say.nav.orders, href: to.page('orders') },
    { key: 'due-soon', text: say.overdue.dueSoon, href: to.page('due-soon') },
    ...reasons.map((reason) => ({
      key: reason,
      text: say.leftOut[reason],
      href: to.page('left-out', { reason }),
    })),
  ];
  return (
    <Tabs label={say.overdue.lists} tabs={tabs.map((tab) => ({ ...tab, isCurrent: tab.key === current }))} />
  );
}

export function DueSoonTable({ list }: { list: Output<'listDueSoon'> }): VNode {
  const { say } = useShop();
  return (
    <Table
      rows={list.items}
      empty={list.total === 0 && say.overdue.noneDueSoon}
      columns={[
        [say.common.order, ({ order_id }) => <OrderLink id={order_id} />],
        [say.order.times.due_at, ({ due_at }) => <Time at={due_at} />],
        [say.field.fulfiller, ({ fulfiller }) => fulfiller ?? '–'],
        [say.order.amount, ({ amount, currency }) => (amount ? `${amount} ${currency ?? ''}` : '–')],
      ]}
    />
  );
}

const dueSoonPage: Page = {
  path: '/due-soon',
  async view({ ask, say, query }) {
    const paging = pagingOf(query, ORDERS_A_PAGE);
    const list = await ask('listDueSoon', paging);
    return (
      <Layout name="due-soon" title={say.overdue.dueSoon} section="orders">
        <Heading title={say.overdue.dueSoon} />
        <OrderTabs current="due-soon" leftOut={list.criteria.left_out} />
        <DataWarnings also={list.criteria.warnings} />
        <Card flush>
          <DueSoonTable list={list} />
          <Paging list={list} {...paging} />
        </Card>
      </Layout>
    );
  },
};

/** Those that are still to be explained, and those that have been, so that a wrong choice can be changed. */
function PaymentMethods({ unknown }: { unknown: { name: string }[] }): VNode | null {
  const { say, shop, may } = useShop();
  const names = [...unknown.map(({ name }) => name), ...Object.keys(shop.payment_methods)];
  if (names.length === 0 || !may('setShop')) return null;
  const choices = (name: string): VNode => (
    <div class="row">
      {(['before_payment', 'after_payment'] as const).map((ships) =>
        shop.payment_methods[name] === ships ? (
          <strong>{say.overdue[ships]}</strong>
        ) : (
          <Action action="method" sends={{ method: name, ships }}>
            {say.overdue[ships]}
          </Action>
        ),
      )}
    </div>
  );
  return (
    <Card flush id="methods" title={say.overdue.methods}>
      <Table
        rows={names}
        columns={[
          [say.overdue.method, (name) => name],
          [say.overdue.ships, choices],
        ]}
      />
    </Card>
  );
}

const leftOutPage: Page = {
  path: '/left-out',
  async view({ ask, say, query }) {
    const paging = pagingOf(query, ORDERS_A_PAGE);
    const list = await ask('listLeftOut', { reason: query.reason, ...paging });
    function why({ reason, snooze, exemption, payment_method }: (typeof list.items)[number]): string {
      if (reason === 'other_method') return `${say.leftOut[reason]}: ${payment_method}`;
      if (reason === 'snoozed' && snooze)
        return `${say.snooze.snoozed(snooze.until.slice(0, 10))} ${snooze.reason}`;
      return exemption
        ? say.exemption[exemption]
        : reason === 'no_payment_time'
          ? say.standing[reason]
          : say.leftOut[reason];
    }
    return (
      <Layout name="left-out" title={say.overdue.leftOut} section="orders">
        <Heading title={say.overdue.leftOut} lead={say.overdue.leftOutLead} />
        <OrderTabs current={query.reason} leftOut={list.criteria.left_out} />
        <DataWarnings also={list.criteria.warnings} />
        <PaymentMethods unknown={list.criteria.left_out.methods ?? []} />
        <Card flush>
          <Table
            rows={list.items}
            empty={list.total === 0 && say.overdue.noneLeftOut}
            columns={[
              [say.common.order, ({ order_id }) => <OrderLink id={order_id} />],
              [say.overdue.why, why],
              [say.order.times.due_at, ({ due_at }) => <Time at={due_at} />],
              [say.field.fulfiller, ({ fulfiller }) => fulfiller ?? '–'],
            ]}
          />
          <Paging list={list} {...paging} />
        </Card>
      </Layout>
    );
  },
  actions: {
    async method({ ask, form, here }) {
      await ask('setShop', { payment_methods: { [form.method ?? '']: form.ships } });
      return withQuery(here, { done: 'saved' });
    },
  },
};

export const orderListPages = [dueSoonPage, leftOutPage];
