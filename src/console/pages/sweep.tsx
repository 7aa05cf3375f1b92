import type { VNode } from 'preact';
import type { Chase } from '../../domain/chases/chase.js';
import { keysOf } from '../../domain/common/text.js';
import { shortTime } from '../../domain/common/time.js';
import type { Investigation } from '../../domain/investigations/investigation.js';
import type { Sweep } from '../../domain/investigations/sweep.js';
import { isChaseId } from '../../domain/proposals/ids.js';
import { isResting } from '../../domain/proposals/status.js';
import { noteProblem } from '../errors.js';
import type { Page } from '../page.js';
import { Card, Figures, Notice } from '../parts/basics.js';
import { ChaseBadge, ChaseBody, MessagesForHand, MessagesSent } from '../parts/chases.js';
import { useShop } from '../parts/context.js';
import { DataWarnings } from '../parts/data.js';
import { useIsAsked } from '../parts/deciding.js';
import { Action } from '../parts/fields.js';
import { Outcomes, StatusBadge, SweepBadges, TicketsOpened } from '../parts/investigations.js';
import { Heading, Layout } from '../parts/layout.js';
import { DecisionForm, ReportBody } from '../parts/report.js';
import { More } from '../parts/table.js';
import { TicketTable } from '../parts/tickets.js';
import { messageFor } from '../refusals.js';
import { decideFrom } from '../ticks.js';
import type { ShopVisit } from '../visit.js';

/** By investigation: null where the decision went through, else why it did not. */
type Results = Map<string, string | null>;

function Batch({
  batch,
  number,
  isAlone,
}: {
  batch: Investigation;
  number: number;
  isAlone: boolean;
}): VNode {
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
      {error && <Notice tone="bad">{error.detail}</Notice>}
      {tickets.length === 0 ? (
        <ReportBody investigation={batch} />
      ) : (
        <details>
          <summary>{say.decide.showOrders(tickets.length)}</summary>
          <Outcomes tickets={tickets} />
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

function ResultList({ batches, results }: { batches: Investigation[]; results: Results }): VNode {
  const { say } = useShop();
  return (
    <Card id="results" title={say.sweep.results}>
      {batches.map(
        ({ workflow_id, status }, place) =>
          results.has(workflow_id) && (
            <p role="status">
              <strong>{say.sweep.batch(place + 1)}</strong> <StatusBadge status={status} />{' '}
              <span class="late">{results.get(workflow_id)}</span>
            </p>
          ),
      )}
    </Card>
  );
}

/** The sweep's own chase, and every other that waits or has just been decided here: a morning is one page. */
async function chasesOfMorning({ ask }: ShopVisit, sweep: Sweep, results: Results): Promise<Chase[]> {
  const { items } = await ask('listChases', { status: 'awaiting_approval' });
  const ids = [
    sweep.chase_id ?? [],
    items.map(({ workflow_id }) => workflow_id),
    [...results.keys()].filter(isChaseId),
  ].flat();
  const chases = await Promise.all([...new Set(ids)].map((workflow_id) => ask('getChase', { workflow_id })));
  return chases.filter(({ status }) => status !== 'no_action');
}

function ChaseCard({ chase, result }: { chase: Chase; result?: string | null }): VNode {
  const { say, to } = useShop();
  const { workflow_id, status, error } = chase;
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
      {[result, error?.detail].map((trouble) => trouble && <Notice tone="bad">{trouble}</Notice>)}
      <ChaseBody chase={chase} />
    </Card>
  );
}

async function view(visit: ShopVisit, results: Results = new Map()): Promise<VNode> {
  const { ask, say, to, query, here, may } = visit;
  const [forHand, sweep, unshipped] = await Promise.all([
    ask('listMessages', { for_hand: true, limit: 50 }),
    ask('getSweep', { sweep_id: query.sweep_id }),
    ask('listTickets', { status: 'open', sort: 'attention', limit: 20 }),
  ]);
  const batches = await Promise.all(
    sweep.investigations.map(({ workflow_id }) => ask('getInvestigation', { workflow_id })),
  );
  const chases = await chasesOfMorning(visit, sweep, results);
  const proposals = [...batches, ...chases.map((chase) => ({ ...chase, auto_resume: true }))];
  const { status, counts, error } = sweep;
  const title = `${say.sweep.title} ${shortTime(sweep.created_at)}`;
  const isWorking = status === 'running' || !proposals.every(isResting);
  // A refresh would get in the way of ticking, or hide the results.
  const isInUse = results.size > 0 || proposals.some((each) => each.status === 'awaiting_approval');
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
      <TicketsOpened
        tickets={batches.flatMap((batch) => (batch.status === 'completed' ? batch.tickets : []))}
      />
      <MessagesSent chases={chases} />
      <DataWarnings
        also={[...(error ? [error.detail] : []), ...batches.flatMap(({ criteria }) => criteria.warnings)]}
      />
      <MessagesForHand list={forHand} />
      {batches.some(({ workflow_id }) => results.has(workflow_id)) && (
        <ResultList batches={batches} results={results} />
      )}
      {counts && (
        <Card>
          <Figures figures={keysOf(say.sweep.counts).map((name) => [say.sweep.counts[name], counts[name]])} />
        </Card>
      )}
      {status === 'done' && batches.length === 0 && !error && (
        <p class="card muted">{say.sweep.nothingNew}</p>
      )}
      <DecisionForm subject={sweep.sweep_id} proposals={proposals} buttons={buttons}>
        {batches.map((batch, place) => (
          <Batch batch={batch} number={place + 1} isAlone={proposals.length === 1} />
        ))}
        {chases.map((chase) => (
          <ChaseCard chase={chase} result={results.get(chase.workflow_id)} />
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

/** "All" means those that the page showed as open to a decision. One refusal does not stop the others. */
async function decideBatches(visit: ShopVisit): Promise<Results> {
  const { approve, reject } = visit.form;
  const target = approve ?? reject;
  const ids = visit.valuesOf('shown').filter((id) => target === 'all' || target === id);
  const resultOf = (workflowId: string): Promise<string | null> =>
    decideFrom(visit, workflowId, approve ? 'approve' : 'reject').then(
      ({ request_pending, already_decided, decision }) => {
        if (already_decided && decision) return visit.words.report.alreadyDecided(decision.approver);
        return request_pending ? visit.say.decide.pending : null;
      },
      (thrown: unknown) => {
        const problem = noteProblem(thrown, visit.call.log);
        // A lack of rights is about the person, and so about every batch.
        if (problem.code === 'FORBIDDEN') throw problem;
        return messageFor(problem, visit);
      },
    );
  return new Map(await Promise.all(ids.map(async (id) => [id, await resultOf(id)] as const)));
}

export const sweepPage: Page = {
  path: '/sweeps/:sweep_id',
  view,
  actions: {
    arrange: view,
    decide: async (visit) => view(visit, await decideBatches(visit)),
    async resume({ ask, query, here }) {
      const { investigations } = await ask('getSweep', { sweep_id: query.sweep_id });
      const blocked = investigations.filter(({ status }) => status === 'blocked');
      await Promise.all(blocked.map(({ workflow_id }) => ask('resume', { workflow_id })));
      return here;
    },
  },
};
