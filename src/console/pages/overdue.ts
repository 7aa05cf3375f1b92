import type { FastifyInstance } from 'fastify';
import { groupFindings } from '../../domain/reports/report.js';
import { WORDS } from '../../domain/words/index.js';
import { fieldsOf, pagingOf } from '../forms.js';
import { sendFile, show } from '../render.js';
import { visitOf } from '../visit.js';

const PAGE_SIZE = 50;

export function addOverdue(app: FastifyInstance): void {
  app.get('/orders', async (request, reply) => {
    const { ask, lang } = visitOf(request);
    const filter = { paid_on: fieldsOf(request.query).paid_on };
    const paging = pagingOf(request.query, PAGE_SIZE);
    // One clock, so that the chart adds up to the list.
    const period = { ...filter, as_of: new Date().toISOString() };
    const [list, ages, sweeps] = await Promise.all([
      ask('listOverdue', { ...period, ...paging, with_evidence: true }),
      ask('countOverdueByAge', period),
      ask('listSweeps', { limit: 1 }),
    ]);
    const findings = list.items.map(({ order_id, findings = [] }) => ({ order_id, findings }));
    return show(reply, 'overdue', {
      list: { ...list, ...paging },
      filter,
      ages: ages.items,
      groups: groupFindings(findings, WORDS[lang]),
      lastSweep: sweeps.items[0],
    });
  });

  app.get('/orders/export', async (request, reply) => {
    const { ask } = visitOf(request);
    const { paid_on, format } = fieldsOf(request.query);
    return sendFile(reply, await ask('downloadOverdue', { paid_on, format }));
  });
}
