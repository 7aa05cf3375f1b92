import type { FastifyInstance } from 'fastify';
import { MAX_REPORT_ORDERS } from '../../domain/investigations/decision.js';
import { fieldsOf, pagingOf } from '../forms.js';
import { show } from '../render.js';
import { visitOf } from '../visit.js';

export function addTickets(app: FastifyInstance): void {
  app.get('/tickets', async (request, reply) => {
    const { investigation, status } = fieldsOf(request.query);
    // The page check needs all of an investigation's tickets on one page.
    const paging = pagingOf(request.query, MAX_REPORT_ORDERS);
    const list = await visitOf(request).ask('listTickets', { ...paging, status, workflow_id: investigation });
    return show(reply, 'tickets', { list: { ...list, ...paging }, filter: { investigation, status } });
  });
}
