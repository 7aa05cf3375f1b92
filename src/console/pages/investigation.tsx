import type { VNode } from 'preact';
import { formatTime } from '../../domain/common/time.js';
import type { Investigation } from '../../domain/investigations/investigation.js';
import { isResting } from '../../domain/proposals/status.js';
import { GUIDANCE_WORDS } from '../../domain/reports/guidance.js';
import { keepTyped } from '../outcomes.js';
import type { Page } from '../page.js';
import { Aside, Badge, Card, Facts, Technical, Time, Trouble } from '../parts/basics.js';
import { useShop } from '../parts/context.js';
import { DataAges, DataWarnings } from '../parts/data.js';
import { DecisionButtons, DecisionForm, DecisionNotices, useIsAsked } from '../parts/deciding.js';
import { Action } from '../parts/fields.js';
import { ProposalHistory } from '../parts/history.js';
import { Outcomes, StatusBadge, TicketsOpened } from '../parts/investigations.js';
import { Heading, Layout } from '../parts/layout.js';
import type { Reported } from '../parts/report.js';
import { loadReported, proposedIn, ReportBody } from '../parts/report.js';
import { decideFrom, pageAfter } from '../ticks.js';
import type { ShopVisit } from '../visit.js';

function NextStep({ workflow_id, status, tickets }: Investigation): VNode | null {
  const { say, may, to } = useShop();
  if ((status === 'approved' || status === 'blocked') && may('resume'))
    return (
      <Action action="resume" look="primary">
        {status === 'blocked' ? say.investigation.retry : say.investigation.resume}
      </Action>
    );
  if (tickets.every(({ ticket_id }) => ticket_id === null)) return null;
  return (
    <a class="button primary" href={to.page('tickets', { investigation: workflow_id })}>
      {say.investigation.seeTickets}
    </a>
  );
}

function Decision({ investigation, tickets }: Reported): VNode | null {
  const { report } = useShop().words;
  const { decision } = investigation;
  if (!decision) return null;
  return (
    <Card flush title={report.decision}>
      <p class="bar">
        {report.decided(decision.decision, decision.approver, decision.decided_at, decision.order_ids.length)}{' '}
        {decision.note && (
          <>
            <q>{decision.note}</q> {decision.note_unsigned && <Aside>{report.unsigned}</Aside>}
          </>
        )}
      </p>
      <Outcomes outcomes={investigation.tickets} tickets={tickets} />
    </Card>
  );
}

function PageCheck({ verification: check, status }: Investigation): VNode | null {
  const { say, words, may, to, shop } = useShop();
  if (!check && status !== 'unverified') return null;
  const screenshotId = check?.screenshot_url?.split('/').at(-1);
  const screenshot = screenshotId && to.page(`screenshots/${screenshotId}`);
  const { report } = words;
  return (
    <Card
      id="page-check"
      title={report.pageCheck}
      beside={may('verifyInvestigation') && <Action action="verify">{say.investigation.lookAgain}</Action>}
    >
      {check && (
        <>
          <p class="row">
            <Badge kind={check.passed ? 'completed' : 'failed'}>
              {check.passed ? report.checkPassed : report.checkFailed(check.failure_class ?? '')}
            </Badge>
            <Aside>
              <Time at={formatTime(new Date(check.checked_at), shop.time_zone)} />
            </Aside>
          </p>
          {check.advice && <p>{check.advice}</p>}
          <Technical
            lines={check.failures.map(
              ({ assertion, expected, seen }) => `${assertion}: ${report.expectedButSaw(expected, seen)}`,
            )}
          />
          {check.failure_count > check.failures.length && (
            <Aside>{say.common.more(check.failure_count - check.failures.length)}</Aside>
          )}
        </>
      )}
      {screenshot && (
        <a href={screenshot}>
          <img class="screenshot" src={screenshot} alt={say.investigation.screenshot} />
        </a>
      )}
    </Card>
  );
}

function Guidance({ guidance }: Investigation): VNode | null {
  const { words, lang } = useShop();
  if (!guidance?.items.length) return null;
  const say = GUIDANCE_WORDS[lang];
  return (
    <section class="card stack guidance">
      <div>
        <h2>{say.title}</h2>
        <Aside>{say.note}</Aside>
      </div>
      {guidance.items.map(({ code, status, answer, citations, detail }) => (
        <>
          <h3>{words.finding[code].label}</h3>
          {status === 'ready' ? <blockquote>{answer}</blockquote> : <p class="muted">{say[status]}</p>}
          {status === 'missing' && detail && <Technical lines={[detail]} />}
          {citations.map(({ number, source, passage }) => (
            <Aside>
              [{number}] {source}
              {passage && `: “${passage}”`}
            </Aside>
          ))}
        </>
      ))}
    </section>
  );
}

function Basis(investigation: Investigation): VNode {
  const { say, words, to } = useShop();
  const { workflow_id, criteria, expires_at, report, sweep_id } = investigation;
  const path = to.investigation(workflow_id);
  const formats = Object.entries({ markdown: 'MD', csv: 'CSV', xlsx: 'XLSX' });
  return (
    <Card title={say.investigation.basis}>
      <Facts
        facts={[
          [words.report.paid, words.days(criteria)],
          [words.report.asOf, <Time at={criteria.as_of} />],
          [words.report.zone, <code>{criteria.time_zone}</code>],
          [say.inbox.expires, expires_at && <Time at={expires_at} />],
          [
            say.common.download,
            report && (
              <span class="row">
                {formats.map(([format, text]) => (
                  <a href={`${path}/report?format=${format}`}>{text}</a>
                ))}
              </span>
            ),
          ],
        ]}
      />
      <Aside>{criteria.rule}</Aside>
      <DataAges freshness={criteria.freshness} />
      {sweep_id && (
        <a class="small" href={to.sweep(sweep_id)}>
          {say.inbox.ofSweep}
        </a>
      )}
      {useIsAsked(investigation) && (
        <a class="small" href={`${path}/signal`}>
          {say.signal.title}
        </a>
      )}
    </Card>
  );
}

async function view(visit: ShopVisit): Promise<VNode> {
  const { ask, say, words, shop, query } = visit;
  const { workflow_id } = query;
  const [reported, timeline] = await Promise.all([
    loadReported(visit, workflow_id),
    ask('getTimeline', { workflow_id }),
  ]);
  const { investigation } = reported;
  const { status, decision, error, criteria, report, tickets } = investigation;
  const buttons = <DecisionButtons approve={say.decide.approve} />;
  return (
    <Layout
      name="investigation"
      title={`${say.investigation.title} · ${words.status[status]}`}
      section="investigations"
      refreshes={!isResting(investigation)}
    >
      <Heading
        title={words.report.title(shop.name ?? shop.id)}
        badge={<StatusBadge status={status} />}
        lead={say.meaning[status]}
      >
        <NextStep {...investigation} />
      </Heading>
      <DecisionNotices decision={decision} />
      <Trouble detail={error?.detail} />
      {status === 'completed' && <TicketsOpened tickets={tickets} />}
      <DataWarnings also={criteria.warnings} />
      <div class="columns">
        <div class="stack">
          <Decision {...reported} />
          <PageCheck {...investigation} />
          <DecisionForm
            subject={investigation.workflow_id}
            proposals={[proposedIn(investigation)]}
            buttons={buttons}
          >
            <Card
              flush
              title={say.investigation.report}
              beside={report && <span class="muted">{say.overdue.orders(report.items.length)}</span>}
            >
              <ReportBody {...reported} />
            </Card>
          </DecisionForm>
          <Guidance {...investigation} />
        </div>
        <div class="stack">
          <Basis {...investigation} />
          <ProposalHistory proposal={investigation} timeline={timeline} />
        </div>
      </div>
    </Layout>
  );
}

const performing = (name: 'resume' | 'cancel' | 'verifyInvestigation') => async (visit: ShopVisit) =>
  pageAfter(visit, await visit.ask(name, { workflow_id: visit.query.workflow_id }));

export const investigationPages: Page[] = [
  {
    path: '/investigations/:workflow_id',
    view,
    actions: {
      arrange: keepTyped,
      decide: async (visit) =>
        pageAfter(visit, await decideFrom(visit, visit.query.workflow_id ?? '', visit.form.decision)),
      resume: performing('resume'),
      cancel: performing('cancel'),
      verify: performing('verifyInvestigation'),
    },
  },
  {
    path: '/investigations/:workflow_id/report',
    view: ({ ask, query: { workflow_id, format } }) =>
      ask('downloadReport', { workflow_id, format, local_times: true }),
  },
  { path: '/screenshots/:id', view: ({ ask, query }) => ask('getScreenshot', { id: query.id }) },
];
