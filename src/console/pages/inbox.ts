import type { FastifyInstance } from 'fastify';
import type { Status } from '../../domain/investigations/status.js';
import { fieldsOf, pagingOf } from '../forms.js';
import { show } from '../render.js';
import { visitOf } from '../visit.js';

const NEEDS_A_HAND: Status[] = ['blocked', 'unverified', 'approved'];
const PAGE_SIZE = 20;

export function addInbox(app: FastifyInstance): void {
  app.get('/investigations', async (request, reply) => {
    const { ask } = visitOf(request);
    const having = async (statuses: Status[]): Promise<object> => {
      const lists = await Promise.all(
        statuses.map((status) => ask('listInvestigations', { status, limit: 100 })),
      );
      return {
        items: lists.flatMap(({ items }) => items),
        total: lists.reduce((sum, { total }) => sum + total, 0),
      };
    };
    const paging = pagingOf(request.query, PAGE_SIZE);
    const [waiting, stuck, inDoubt, list, sweeps] = await Promise.all([
      having(['awaiting_approval']),
      having(NEEDS_A_HAND),
      ask('listTickets', { status: 'in_doubt', limit: 100 }),
      ask('listInvestigations', paging),
      ask('listSweeps', { limit: 1 }),
    ]);
    return show(reply, 'inbox', {
      waiting,
      stuck,
      inDoubt,
      list: { ...list, ...paging },
      lastSweep: sweeps.items[0],
    });
  });

  app.post('/settlements', async (request, reply) => {
    const { ask, to } = visitOf(request);
    const { on_desk, external_id } = fieldsOf(request.body);
    const said = on_desk ? { on_desk: true, external_id } : { on_desk: false };
    const { workflow_id } = await ask('settleTicket', {
      order_id: fieldsOf(request.query).order_id,
      ...said,
    });
    return reply.redirect(to.investigation(workflow_id), 303);
  });
}
