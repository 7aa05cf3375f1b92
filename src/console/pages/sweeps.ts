import { randomUUID } from 'node:crypto';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { isResting } from '../../domain/investigations/status.js';
import { WORDS } from '../../domain/words/index.js';
import { decideFrom, ticksOf } from '../decide.js';
import { messageFor, noteProblem } from '../errors.js';
import { fieldsOf, pagingOf, valuesOf } from '../forms.js';
import { show } from '../render.js';
import { visitOf } from '../visit.js';
import { CONSOLE_WORDS } from '../words/index.js';

const PAGE_SIZE = 20;

/** By investigation: null where the decision went through, else why it did not. */
type Results = Map<string, string | null>;

async function showSweep(reply: FastifyReply, results: Results = new Map()): Promise<FastifyReply> {
  const { request } = reply;
  const { ask } = visitOf(request);
  const [sweep, unshipped] = await Promise.all([
    ask('getSweep', { sweep_id: fieldsOf(request.params).sweep_id }),
    ask('listTickets', { status: 'open', limit: 100 }),
  ]);
  const shown = valuesOf(request.body, 'shown');
  const batches = await Promise.all(
    sweep.investigations.map(async ({ workflow_id }) => ({
      ...(await ask('getInvestigation', { workflow_id })),
      result: results.get(workflow_id),
      // Deciding one batch must not put back the ticks that were taken off another.
      ticked: shown.includes(workflow_id) ? ticksOf(request.body, workflow_id) : null,
    })),
  );
  return show(reply, 'sweep', {
    sweep,
    batches,
    unshipped,
    warnings: [...new Set(batches.flatMap(({ criteria }) => criteria.warnings))],
    isWorking: sweep.status === 'running' || !batches.every(isResting),
    note: fieldsOf(request.body).note,
  });
}

/** "All" means those that the page showed as open to a decision. One refusal does not stop the others. */
async function decideBatches(request: FastifyRequest): Promise<Results> {
  const visit = visitOf(request);
  const { approve, reject } = fieldsOf(request.body);
  const decision = approve ? 'approve' : 'reject';
  const target = approve ?? reject;
  const ids = valuesOf(request.body, 'shown').filter((id) => target === 'all' || target === id);
  const resultOf = (workflow_id: string): Promise<string | null> =>
    decideFrom(visit, request.body, { workflow_id, decision }).then(
      ({ request_pending, already_decided, decision }) => {
        if (already_decided && decision) return WORDS[visit.lang].report.alreadyDecided(decision.approver);
        return request_pending ? CONSOLE_WORDS[visit.lang].decide.pending : null;
      },
      (thrown: unknown) => messageFor(noteProblem(thrown, request), visit.lang),
    );
  return new Map(await Promise.all(ids.map(async (id) => [id, await resultOf(id)] as const)));
}

export function addSweeps(app: FastifyInstance): void {
  app.get('/sweeps', async (request, reply) => {
    const paging = pagingOf(request.query, PAGE_SIZE);
    const list = await visitOf(request).ask('listSweeps', paging);
    return show(reply, 'sweeps', { list: { ...list, ...paging }, requestId: `console-${randomUUID()}` });
  });

  app.post('/sweeps', async (request, reply) => {
    const { ask, to } = visitOf(request);
    const { sweep_id } = await ask('startSweep', { request_id: fieldsOf(request.body).request_id });
    return reply.redirect(to.sweep(sweep_id), 303);
  });

  app.get('/sweeps/:sweep_id', (_request, reply) => showSweep(reply));
  app.post('/sweeps/:sweep_id', async (request, reply) => showSweep(reply, await decideBatches(request)));
}
