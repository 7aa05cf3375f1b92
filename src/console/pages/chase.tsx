import type { VNode } from 'preact';
import type { Chase } from '../../domain/chases/chase.js';
import { keysOf } from '../../domain/common/text.js';
import { isResting } from '../../domain/proposals/status.js';
import { pagingOf } from '../forms.js';
import { keepTyped } from '../outcomes.js';
import type { Page } from '../page.js';
import { Card, Empty, Facts, Trouble } from '../parts/basics.js';
import {
  ChaseBadge,
  ChaseBody,
  drawChase,
  MESSAGES_A_PAGE,
  MessageList,
  MessagesSent,
} from '../parts/chases.js';
import { useShop } from '../parts/context.js';
import { DataWarnings } from '../parts/data.js';
import { DecisionButtons, DecisionForm, DecisionNotices } from '../parts/deciding.js';
import { Action } from '../parts/fields.js';
import { ProposalHistory } from '../parts/history.js';
import { Heading, Layout } from '../parts/layout.js';
import { Paging } from '../parts/table.js';
import { localPath, withQuery } from '../paths.js';
import { entryOf } from '../refusals.js';
import { decideFrom, pageAfter } from '../ticks.js';
import type { ShopVisit } from '../visit.js';

function NotAskedAbout({ not_asked }: Chase): VNode | null {
  const { say } = useShop();
  const reasons = keysOf(say.chase.whyNot).filter((why) => not_asked?.[why]);
  if (reasons.length === 0) return null;
  return (
    <Card title={say.chase.notAsked}>
      <Facts facts={reasons.map((why) => [`${not_asked?.[why]}`, say.chase.whyNot[why]])} />
    </Card>
  );
}

async function view({ ask, say, may, to, query }: ShopVisit): Promise<VNode> {
  const workflow_id = query.chase_id;
  const chase = await ask('getChase', { workflow_id });
  const timeline = await ask('getTimeline', { workflow_id });
  const { status, messages, error, criteria, decision } = chase;
  const paging = pagingOf(query, MESSAGES_A_PAGE);
  const drawn = drawChase(chase, paging);
  const list = { items: drawn.messages, total: drawn.count };
  const count = <span class="muted">{say.chase.messages(messages.length)}</span>;
  return (
    <Layout
      name="chase"
      title={say.chase.title}
      section="investigations"
      refreshes={!isResting({ status, auto_resume: true })}
    >
      <Heading
        title={say.chase.title}
        badge={<ChaseBadge status={status} />}
        lead={entryOf(say.chase.meaning, status)}
      >
        {status === 'blocked' &&
          messages.some(({ outcome }) => outcome === 'failed') &&
          may('resumeChase') && (
            <Action action="resume" look="primary">
              {say.investigation.retry}
            </Action>
          )}
      </Heading>
      <DecisionNotices decision={decision} />
      <Trouble detail={error?.detail} />
      <MessagesSent chases={[chase]} />
      <DataWarnings also={criteria.warnings} />
      <div class="columns">
        <div class="stack">
          <DecisionForm
            subject={chase.workflow_id}
            proposals={[drawn]}
            buttons={<DecisionButtons approve={say.chase.approve} />}
          >
            {!decision && messages.length > 0 && (
              <Card flush title={say.fulfillers.messages} beside={count}>
                <ChaseBody {...drawn} />
                <Paging
                  list={list}
                  {...paging}
                  keepsTicks={status === 'awaiting_approval' && may('decideChase')}
                />
              </Card>
            )}
          </DecisionForm>
          {decision && (
            <Card flush title={say.fulfillers.messages} beside={count}>
              <MessageList messages={drawn.messages} />
              <Paging list={list} {...paging} />
            </Card>
          )}
        </div>
        <div class="stack">
          <NotAskedAbout {...chase} />
          <ProposalHistory proposal={chase} timeline={timeline} />
          {status === 'awaiting_approval' && may('prepareChaseSignal') && (
            <a class="small" href={`${to.chase(chase.workflow_id)}/signal`}>
              {say.signal.title}
            </a>
          )}
        </div>
      </div>
    </Layout>
  );
}

const performing = (name: 'resumeChase' | 'cancelChase') => async (visit: ShopVisit) =>
  pageAfter(visit, await visit.ask(name, { workflow_id: visit.query.chase_id }));

const chasePage: Page = {
  path: '/chases/:chase_id',
  view,
  actions: {
    arrange: keepTyped,
    decide: async (visit) =>
      pageAfter(visit, await decideFrom(visit, visit.query.chase_id ?? '', visit.form.decision)),
    resume: performing('resumeChase'),
    cancel: performing('cancelChase'),
  },
};

const onMessage =
  (name: 'markMessageSent' | 'revokeMessageLink') =>
  async ({ ask, form }: ShopVisit): Promise<string> => {
    await ask(name, { message_id: form.message_id });
    return withQuery(localPath(form._from), { done: 'saved' });
  };

const messagesPage: Page = {
  path: '/messages',
  async view({ ask, say, query }) {
    const paging = pagingOf(query, 50);
    const list = await ask('listMessages', {
      ...paging,
      fulfiller: query.fulfiller,
      for_hand: query.for_hand !== undefined,
    });
    const title = query.for_hand ? say.chase.forHand : say.chase.title;
    return (
      <Layout name="messages" title={title} section="investigations">
        <Heading title={title} lead={query.fulfiller} />
        <Card flush>
          {list.total > 0 ? <MessageList messages={list.items} /> : <Empty>{say.chase.none}</Empty>}
          <Paging list={list} {...paging} />
        </Card>
      </Layout>
    );
  },
  actions: { sent: onMessage('markMessageSent'), revoke: onMessage('revokeMessageLink') },
};

export const chasePages = [chasePage, messagesPage];
