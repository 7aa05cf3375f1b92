import type { VNode } from 'preact';
import { keysOf } from '../../domain/common/text.js';
import { shortTime } from '../../domain/common/time.js';
import type { InvestigationSummary } from '../../domain/investigations/investigation.js';
import type { Sweep } from '../../domain/investigations/sweep.js';
import { isChaseId } from '../../domain/proposals/ids.js';
import { isResting } from '../../domain/proposals/status.js';
import { noteProblem } from '../errors.js';
import { pagingOf } from '../forms.js';
import { keepTyped } from '../outcomes.js';
import type { Page } from '../page.js';
import { Card, Empty, Figures, Notice, Trouble } from '../parts/basics.js';
import type { DrawnChase } from '../parts/chases.js';
import {
  ChaseBadge,
  ChaseBody,
  drawChase,
  MESSAGES_A_PAGE,
  MessagesForHand,
  MessagesSent,
} from '../parts/chases.js';
import { useShop } from '../parts/context.js';
import { DataWarnings } from '../parts/data.js';
import type { Proposed } from '../parts/deciding.js';
import { DecisionForm, useIsAsked } from '../parts/deciding.js';
import { Action } from '../parts/fields.js';
import { Outcomes, StatusBadge, SweepBadges, TicketsOpened } from '../parts/investigations.js';
import { Heading, Layout } from '../parts/layout.js';
import type { Reported } from '../parts/report.js';
import { loadReported, proposedIn, ReportBody } from '../parts/report.js';
import { More, Paging } from '../parts/table.js';
import { TicketTable } from '../parts/tickets.js';
import { messageFor, refusalOf } from '../refusals.js';
import { decideFrom } from '../ticks.js';
import type { Decided, ShopVisit, Visit } from '../visit.js';

/** A batch has up to a hundred rows. */
const BATCHES_A_PAGE = 2;

function Batch({
  investigation: batch,
  tickets: had,
  number,
  isAlone,
}: Reported & { number: number; isAlone: boolean }): VNode {
  const { say, to } = useShop();
  const { workflow_id, status, tickets, error } = batch;
  return (
    <Card
      flush
      title={
        <>
          {say.sweep.batch(number)} <StatusBadge status={status} />
        </>
      }
      beside={
        <a class="small" href={to.investigation(workflow_id)}>
          {say.sweep.fullReport}
        </a>
      }
    >
      <Trouble detail={error?.detail} />
      {tickets.length === 0 ? (
        <ReportBody investigation={batch} tickets={had} />
      ) : (
        <details>
          <summary>{say.decide.showOrders(tickets.length)}</summary>
          <Outcomes outcomes={tickets} tickets={had} />
        </details>
      )}
      {useIsAsked(batch) && !isAlone && (
        <footer class="row">
          <button type="submit" name="approve" value={workflow_id}>
            {say.sweep.approveBatch}
          </button>
          <button type="submit" class="danger" name="reject" value={workflow_id}>
            {say.sweep.rejectBatch}
          </button>
        </footer>
      )}
    </Card>
  );
}

/** Why a decision did not simply go through. */
function troubleWith(workflowId: string, visit: Visit): string | undefined {
  const { refusal, already_by, is_pending } =
    visit.outcome?.decided?.find(({ workflow_id }) => workflow_id === workflowId) ?? {};
  if (refusal) return messageFor(refusal, visit);
  if (already_by) return visit.words.report.alreadyDecided(already_by);
  return is_pending ? visit.say.decide.pending : undefined;
}

function ResultList({
  batches,
  decided,
}: {
  batches: InvestigationSummary[];
  decided: string[];
}): VNode | null {
  const visit = useShop();
  const { say } = visit;
  if (!batches.some(({ workflow_id }) => decided.includes(workflow_id))) return null;
  return (
    <Card id="results" title={say.sweep.results}>
      {batches.map(
        ({ workflow_id, status }, place) =>
          decided.includes(workflow_id) && (
            <p role="status">
              <strong>{say.sweep.batch(place + 1)}</strong> <StatusBadge status={status} />{' '}
              <span class="late">{troubleWith(workflow_id, visit)}</span>
            </p>
          ),
      )}
    </Card>
  );
}

/** The sweep's own chase, and every other that waits or has just been decided here: a morning is one page. */
async function chasesOfMorning({ ask }: ShopVisit, sweep: Sweep, decided: string[]): Promise<DrawnChase[]> {
  const { items } = await ask('listChases', { status: 'awaiting_approval' });
  const ids = [
    sweep.chase_id ?? [],
    items.map(({ workflow_id }) => workflow_id),
    decided.filter(isChaseId),
  ].flat();
  const chases = await Promise.all([...new Set(ids)].map((workflow_id) => ask('getChase', { workflow_id })));
  const shown = chases.filter(({ status }) => status !== 'no_action');
  return shown.map((chase) =>
    drawChase(chase, { limit: Math.ceil(MESSAGES_A_PAGE / shown.length), offset: 0 }),
  );
}

function ChaseCard({ drawn, trouble }: { drawn: DrawnChase; trouble?: string }): VNode {
  const { say, to } = useShop();
  const { workflow_id, status, error } = drawn.chase;
  return (
    <Card
      flush
      title={
        <>
          {say.chase.title} <ChaseBadge status={status} />
        </>
      }
      beside={
        <a class="small" href={to.chase(workflow_id)}>
          {say.chase.open}
        </a>
      }
    >
      <Trouble detail={trouble} />
      <Trouble detail={error?.detail} />
      <ChaseBody {...drawn} />
      <More list={{ items: drawn.messages, total: drawn.count }} href={to.chase(workflow_id)} />
    </Card>
  );
}

async function view(visit: ShopVisit): Promise<VNode> {
  const { ask, say, to, query, here, may, outcome } = visit;
  const decided = outcome?.decided?.map(({ workflow_id }) => workflow_id) ?? [];
  const [forHand, sweep, unshipped] = await Promise.all([
    ask('listMessages', { for_hand: true, limit: 50 }),
    ask('getSweep', { sweep_id: query.sweep_id }),
    ask('listTickets', { status: 'open', sort: 'attention', limit: 20 }),
  ]);
  const { status, counts, error, investigations: batches } = sweep;
  const paging = pagingOf(query, BATCHES_A_PAGE);
  const reported = await Promise.all(
    batches
      .slice(paging.offset, paging.offset + paging.limit)
      .map(({ workflow_id }) => loadReported(visit, workflow_id)),
  );
  const drawn = reported.map(({ investigation }) => investigation);
  const chases = await chasesOfMorning(visit, sweep, decided);
  const proposals = [
    ...batches.map((batch): Proposed => {
      const whole = drawn.find(({ workflow_id }) => workflow_id === batch.workflow_id);
      return whole ? proposedIn(whole) : { ...batch, count: batch.order_count ?? 0, drawn: [] };
    }),
    ...chases,
  ];
  const awaits = proposals.some((each) => each.status === 'awaiting_approval');
  const isPaged = drawn.length < batches.length;
  const pages = (
    <Paging list={{ items: drawn, total: batches.length }} {...paging} keepsTicks={awaits && may('decide')} />
  );
  const title = `${say.sweep.title} ${shortTime(sweep.created_at)}`;
  const isWorking =
    status === 'running' || !proposals.every((each) => isResting({ status: each.status, auto_resume: true }));
  // A refresh would get in the way of ticking, or hide the results.
  const isInUse = decided.length > 0 || awaits;
  const buttons = (
    <>
      <button type="submit" class="primary" name="approve" value="all">
        {say.sweep.approveAll}
      </button>
      <button type="submit" class="danger" name="reject" value="all">
        {say.sweep.rejectAll}
      </button>
    </>
  );
  return (
    <Layout name="sweep" title={title} section="investigations" refreshes={isWorking && !isInUse}>
      <Heading title={title} badge={<SweepBadges status={status} investigations={batches} />}>
        {batches.some((batch) => batch.status === 'blocked') && may('resume') && (
          <Action action="resume" look="primary">
            {say.investigation.retry}
          </Action>
        )}
        {isWorking && (
          <a class="button" href={here}>
            {say.common.reload}
          </a>
        )}
      </Heading>
      {(status === 'failed' || status === 'needs_data') && <Notice tone="bad">{say.sweep.stopped}</Notice>}
      {!isPaged && (
        <TicketsOpened
          tickets={drawn.flatMap((batch) => (batch.status === 'completed' ? batch.tickets : []))}
        />
      )}
      <MessagesSent chases={chases.map(({ chase }) => chase)} />
      <DataWarnings
        also={[...(error ? [error.detail] : []), ...drawn.flatMap(({ criteria }) => criteria.warnings)]}
      />
      <MessagesForHand list={forHand} isFolded={awaits} />
      <ResultList batches={batches} decided={decided} />
      {counts && (
        <Card>
          <Figures figures={keysOf(say.sweep.counts).map((name) => [say.sweep.counts[name], counts[name]])} />
        </Card>
      )}
      {status === 'done' && batches.length === 0 && !error && (
        <p class="card muted">{say.sweep.nothingNew}</p>
      )}
      <DecisionForm subject={sweep.sweep_id} proposals={proposals} buttons={buttons}>
        {isPaged && (
          <Card flush>
            {awaits && <Empty>{say.sweep.inPages(batches.length, counts?.investigated ?? 0)}</Empty>}
            {pages}
          </Card>
        )}
        {reported.map((each, place) => (
          <Batch {...each} number={paging.offset + place + 1} isAlone={proposals.length === 1} />
        ))}
        {chases.map((chase) => (
          <ChaseCard drawn={chase} trouble={troubleWith(chase.workflow_id, visit)} />
        ))}
      </DecisionForm>
      <Card
        flush
        id="unshipped"
        title={say.sweep.unshipped}
        beside={<span class="muted">{unshipped.total}</span>}
      >
        <TicketTable tickets={unshipped.items} />
        <More list={unshipped} href={to.page('tickets', { status: 'open' })} />
      </Card>
    </Layout>
  );
}

/** "All" means those that were open to a decision when the page was drawn. One refusal does not stop the others. */
function decideBatches(visit: ShopVisit): Promise<Decided[]> {
  const { approve, reject } = visit.form;
  const target = approve ?? reject;
  const ids = visit.valuesOf('shown').filter((id) => target === 'all' || target === id);

  const decide = (workflow_id: string): Promise<Decided> =>
    decideFrom(visit, workflow_id, approve ? 'approve' : 'reject').then(
      ({ request_pending, already_decided, decision }) => ({
        workflow_id,
        already_by: already_decided ? decision?.approver : undefined,
        is_pending: request_pending,
      }),
      (thrown: unknown) => {
        const problem = noteProblem(thrown, visit.call.log);
        // A lack of rights is about the person, and so about every batch.
        if (problem.code === 'FORBIDDEN') throw problem;
        return { workflow_id, refusal: refusalOf(problem) };
      },
    );
  return Promise.all(ids.map(decide));
}

export const sweepPage: Page = {
  path: '/sweeps/:sweep_id',
  view,
  actions: {
    arrange: keepTyped,
    decide: async (visit) => ({ decided: await decideBatches(visit), ...(await keepTyped(visit)) }),
    async resume({ ask, query, here }) {
      const { investigations } = await ask('getSweep', { sweep_id: query.sweep_id });
      const blocked = investigations.filter(({ status }) => status === 'blocked');
      await Promise.all(blocked.map(({ workflow_id }) => ask('resume', { workflow_id })));
      return here;
    },
  },
};
