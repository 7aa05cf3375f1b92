import type { FastifyInstance, FastifyReply } from 'fastify';
import { dayOf, startOfDay } from '../../domain/common/time.js';
import { refusalOf } from '../errors.js';
import { fieldsOf } from '../forms.js';
import { show } from '../render.js';
import { visitOf } from '../visit.js';

async function showOrder(reply: FastifyReply, extra: object = {}): Promise<FastifyReply> {
  const { ask, shop } = visitOf(reply.request);
  const order_id = fieldsOf(reply.request.query).id;
  const [order, tickets] = await Promise.all([
    ask('getEvidence', { order_id }),
    ask('listTickets', { order_id }),
  ]);
  const zone = shop.time_zone;
  const tomorrow = dayOf(startOfDay(dayOf(new Date(), zone), zone, 1), zone);
  return show(reply, 'order', { order, tickets: tickets.items, tomorrow, form: {}, ...extra });
}

export function addOrder(app: FastifyInstance): void {
  app.get('/order', (_request, reply) => showOrder(reply));

  app.post('/order', async (request, reply) => {
    const { ask, to } = visitOf(request);
    const order_id = fieldsOf(request.query).id;
    const { wake, until, reason } = fieldsOf(request.body);
    try {
      const order = await (wake
        ? ask('wakeOrder', { order_id })
        : ask('snoozeOrder', { order_id, until, reason }));
      return reply.redirect(to.order(order.order_id), 303);
    } catch (thrown) {
      const problem = refusalOf(thrown);
      return showOrder(reply.code(problem.status), { problem, form: { until, reason } });
    }
  });
}
