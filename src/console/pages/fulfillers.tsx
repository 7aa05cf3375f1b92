import type { VNode } from 'preact';
import type { Output } from '../../contract/index.js';
import { OWN_WAREHOUSE } from '../../domain/chases/answer.js';
import { keysOf } from '../../domain/common/text.js';
import { addDays, dayOf } from '../../domain/common/time.js';
import type { Score, ScoreSort } from '../../domain/history/scorecard.js';
import { CHASE_WORDS } from '../../domain/words/chases.js';
import type { Stored } from '../changes.js';
import { changedFields, DrawnWith } from '../changes.js';
import { pagingOf } from '../forms.js';
import type { Page } from '../page.js';
import { Aside, Card, Empty, Facts, Tabs } from '../parts/basics.js';
import { ShareBar } from '../parts/charts.js';
import { ChaseButton, FulfillerLink, MessageList } from '../parts/chases.js';
import { useShop } from '../parts/context.js';
import { DataWarnings } from '../parts/data.js';
import type { Choices } from '../parts/fields.js';
import { FilterForm, Form, Input, Select } from '../parts/fields.js';
import { Heading, Layout } from '../parts/layout.js';
import type { Sorting } from '../parts/table.js';
import { More, Paging, Table } from '../parts/table.js';
import { FigureLink, instantsOf, WorkTable } from '../parts/worklist.js';
import { withQuery } from '../paths.js';

function Promises({ score, span }: { score: Score; span: object }): VNode {
  const { say } = useShop();
  const link = { ...span, fulfiller: score.fulfiller ?? OWN_WAREHOUSE };
  if (score.promises === 0) return <span>–</span>;
  return (
    <span class="unbroken">
      <FigureLink count={score.promises_kept} figure="promises_kept" {...link} /> {say.results.of}{' '}
      <FigureLink count={score.promises} figure="promises" {...link} />
    </span>
  );
}

function ScoreTable({ scores, sort }: { scores: Output<'getScorecard'>; sort: string }): VNode {
  const { say, to, here, query, shop } = useShop();
  const span =
    query.from || query.to
      ? instantsOf(
          { from: query.from ?? '1970-01-02', to: query.to ?? dayOf(new Date(), shop.time_zone) },
          shop.time_zone,
        )
      : {};
  function by(column: ScoreSort): Sorting {
    const isCurrent = column === sort;
    const ascends =
      ['fulfiller', 'on_time_share', 'promises_kept'].includes(column) !== (query.reverse !== undefined);
    const href = withQuery(here, {
      sort: column,
      reverse: isCurrent && !query.reverse ? 'yes' : null,
      offset: null,
    });
    return { href, order: isCurrent ? (ascends ? 'ascending' : 'descending') : undefined };
  }
  const nameIn = ({ fulfiller }: Score): string => fulfiller ?? OWN_WAREHOUSE;
  return (
    <Table
      class="dense wide"
      rows={scores.items}
      empty={scores.total === 0 && say.fulfillers.none}
      columns={[
        [say.field.fulfiller, (score) => <FulfillerLink name={nameIn(score)} />, by('fulfiller')],
        [say.trends.onTime, ({ on_time_share }) => <ShareBar share={on_time_share} />, by('on_time_share')],
        [
          say.trends.shipments,
          (score) => (
            <FigureLink count={score.shipments} figure="shipments" fulfiller={nameIn(score)} {...span} />
          ),
          by('shipments'),
        ],
        [say.fulfillers.late, ({ late }) => late, by('late')],
        [
          say.trends.handling,
          ({ usual_handling_hours }) => usual_handling_hours ?? '–',
          by('usual_handling_hours'),
        ],
        [
          say.trends.openLate,
          (score) => (
            <a data-figure href={to.page('orders', { fulfiller: nameIn(score) })}>
              {score.open_late}
            </a>
          ),
          by('open_late'),
        ],
        [say.fulfillers.kept, (score) => <Promises score={score} span={span} />, by('promises_kept')],
      ]}
    />
  );
}

const scorecardPage: Page = {
  path: '/fulfillers',
  async view({ ask, say, to, shop, here, query }) {
    const { from, search, sort = 'open_late', min_orders, reverse } = query;
    const paging = pagingOf(query, 50);
    const filters = {
      from,
      to: query.to,
      search: search?.trim() || undefined,
      min_orders: min_orders && Number(min_orders),
    };
    const scores = await ask('getScorecard', { ...filters, sort, reverse: reverse !== undefined, ...paging });
    const views = {
      overdue: {},
      week: { sort: 'late', from: addDays(dayOf(new Date(), shop.time_zone), -6) },
      slowest: { sort: 'usual_handling_hours', min_orders: 5 },
    };
    const tabs = keysOf(views).map((name) => {
      const href = to.page('fulfillers', views[name]);
      return {
        text: say.fulfillers.views[name],
        href,
        isCurrent: href === withQuery(here, { offset: null }),
      };
    });
    return (
      <Layout name="fulfillers" title={say.trends.scorecard} section="fulfillers">
        <Heading title={say.trends.scorecard} lead={say.fulfillers.lead} />
        <Tabs label={say.field.sort} tabs={tabs} />
        <DataWarnings also={scores.warnings} />
        <FilterForm page="fulfillers">
          <Input name="search" label={say.field.fulfiller} type="search" value={search} maxLength={200} />
          <Input name="from" type="date" value={from} />
          <Input name="to" type="date" value={query.to} />
          <Input name="min_orders" type="number" min={0} value={min_orders} />
          <Select
            name="sort"
            value={sort}
            choices={[
              ['open_late', say.trends.openLate],
              ['late', say.fulfillers.late],
              ['on_time_share', say.trends.onTime],
              ['usual_handling_hours', say.trends.handling],
              ['promises_kept', say.fulfillers.kept],
              ['shipments', say.trends.shipments],
              ['fulfiller', say.field.fulfiller],
            ]}
          />
          <button type="submit">{say.overdue.show}</button>
        </FilterForm>
        <Card flush id="scorecard">
          <ScoreTable scores={scores} sort={sort} />
          <Paging list={scores} {...paging} />
        </Card>
        <Aside>{scores.rule}</Aside>
      </Layout>
    );
  },
};

const storedIn = (contact?: Output<'setFulfiller'>): Stored => ({
  email: [contact?.email ?? ''],
  language: [contact?.lang ?? ''],
});

function ContactCard(contact: Output<'setFulfiller'>): VNode {
  const { email, lang } = contact;
  const { say, may } = useShop();
  const languages: Choices = [
    ['en', 'English'],
    ['zh-CN', '中文'],
  ];
  return (
    <Card title={say.fulfillers.contact}>
      {!email && <Aside>{say.fulfillers.noAddress}</Aside>}
      {may('setFulfiller') ? (
        <Form class="stack" action="contact">
          <DrawnWith stored={storedIn(contact)} />
          <Input name="email" type="email" value={email} maxLength={254} />
          <Select name="language" value={lang} blank={say.fulfillers.shopsLanguage} choices={languages} />
          <button type="submit">{say.common.save}</button>
        </Form>
      ) : (
        <Facts
          facts={[
            [say.field.email, email],
            [say.field.language, Object.fromEntries(languages)[lang ?? '']],
          ]}
        />
      )}
    </Card>
  );
}

const fulfillerPage: Page = {
  path: '/fulfiller',
  async view({ ask, say, to, lang, query: { name: fulfiller = OWN_WAREHOUSE } }) {
    const [contacts, work, messages, scores] = await Promise.all([
      ask('listFulfillers', { fulfiller }),
      ask('getWorklist', { fulfiller, limit: 50 }),
      ask('listMessages', { fulfiller, limit: 10 }),
      ask('getScorecard', { fulfiller }),
    ]);
    const [[contact], [score]] = [contacts.items, scores.items];
    const title = fulfiller === OWN_WAREHOUSE ? CHASE_WORDS[lang].ownWarehouse : (contact?.name ?? fulfiller);
    return (
      <Layout name="fulfiller" title={title} section="fulfillers">
        <Heading title={title}>
          <ChaseButton fulfiller={fulfiller} />
        </Heading>
        <DataWarnings also={work.warnings} />
        <div class="halves">
          {score && (
            <Card title={say.fulfillers.record}>
              <Facts
                facts={[
                  [say.trends.onTime, <ShareBar share={score.on_time_share} />],
                  [
                    say.trends.shipments,
                    <FigureLink count={score.shipments} figure="shipments" fulfiller={fulfiller} />,
                  ],
                  [say.trends.handling, `${score.usual_handling_hours ?? '–'}`],
                  [
                    say.trends.openLate,
                    <a data-figure href={to.page('orders', { fulfiller })}>
                      {score.open_late}
                    </a>,
                  ],
                  [say.fulfillers.kept, <Promises score={score} span={{}} />],
                ]}
              />
            </Card>
          )}
          {contact && <ContactCard {...contact} />}
        </div>
        <Card flush title={say.fulfillers.open}>
          {work.total > 0 ? <WorkTable items={work.items} showsAction /> : <Empty>{say.worklist.none}</Empty>}
          <More list={work} href={to.page('worklist', { fulfiller })} />
        </Card>
        <Card flush title={say.fulfillers.messages}>
          {messages.total > 0 ? <MessageList messages={messages.items} /> : <Empty>{say.chase.none}</Empty>}
          <More list={messages} href={to.page('messages', { fulfiller })} />
        </Card>
      </Layout>
    );
  },
  actions: {
    async contact(visit) {
      const {
        ask,
        here,
        query: { name = OWN_WAREHOUSE },
        form: { email, language },
      } = visit;
      const changed = changedFields(
        visit,
        storedIn((await ask('listFulfillers', { fulfiller: name })).items[0]),
      );
      await ask('setFulfiller', {
        name: visit.query.name,
        ...(changed.includes('email') && { email: email?.trim() ?? null }),
        ...(changed.includes('language') && { lang: language ?? null }),
      });
      return withQuery(here, { done: 'saved' });
    },
  },
};

export const fulfillerPages = [scorecardPage, fulfillerPage];
