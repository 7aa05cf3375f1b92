import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { parseInput } from '../../domain/common/text.js';
import { formatTime, shortTime } from '../../domain/common/time.js';
import { CANCELLABLE, isResting } from '../../domain/investigations/status.js';
import { GUIDANCE_WORDS } from '../../domain/reports/guidance.js';
import { decideFrom, ticksOf } from '../decide.js';
import { messageFor, refusalOf } from '../errors.js';
import { fieldsOf } from '../forms.js';
import { withQuery } from '../paths.js';
import { sendFile, show } from '../render.js';
import { may, visitOf } from '../visit.js';

const Action = z.enum(['decide', 'resume', 'cancel', 'verifyInvestigation']);

const idOf = (request: FastifyRequest): string => fieldsOf(request.params).workflow_id ?? '';

async function showInvestigation(reply: FastifyReply, extra: object): Promise<FastifyReply> {
  const { ask, call, lang, shop, to } = visitOf(reply.request);
  const workflow_id = idOf(reply.request);
  const [investigation, timeline] = await Promise.all([
    ask('getInvestigation', { workflow_id }),
    ask('getTimeline', { workflow_id }),
  ]);
  const isAwaiting = investigation.status === 'awaiting_approval';
  const { verification } = investigation;
  const screenshotId = verification?.screenshot_url?.split('/').at(-1);
  return show(reply, 'investigation', {
    investigation,
    timeline: timeline.items,
    signal: isAwaiting && may(call, 'prepareSignal') ? await ask('prepareSignal', { workflow_id }) : null,
    screenshot: screenshotId && to.page(`screenshots/${screenshotId}`),
    checkedAt: verification && shortTime(formatTime(new Date(verification.checked_at), shop.time_zone)),
    isCancellable: CANCELLABLE.includes(investigation.status),
    isWorking: !isResting(investigation),
    guidanceTitle: GUIDANCE_WORDS[lang].title,
    ...extra,
  });
}

export function addInvestigation(app: FastifyInstance): void {
  const path = '/investigations/:workflow_id';

  app.get(path, (request, reply) => {
    const { ticks, pending, repeated } = fieldsOf(request.query);
    return showInvestigation(reply, { ticked: ticks === 'none' ? [] : null, pending, repeated });
  });

  // Forms go to the page's own address, so that a refusal is shown at one that can be opened again.
  app.post(path, async (request, reply) => {
    const visit = visitOf(request);
    const workflow_id = idOf(request);
    const action = parseInput(Action, fieldsOf(request.query).do);
    const { decision, note } = fieldsOf(request.body);
    try {
      const { request_pending, next_try_at, already_decided } = await (action === 'decide'
        ? decideFrom(visit, request.body, { workflow_id, decision })
        : visit.ask(action, { workflow_id }));
      const flags = { pending: Number(request_pending && !next_try_at), repeated: Number(already_decided) };
      return reply.redirect(withQuery(visit.to.investigation(workflow_id), flags), 303);
    } catch (thrown) {
      const problem = refusalOf(thrown);
      const ticked = ticksOf(request.body, workflow_id);
      return showInvestigation(reply.code(problem.status), {
        refusal: messageFor(problem, visit.lang),
        ticked,
        note,
      });
    }
  });

  app.get(`${path}/report`, async (request, reply) => {
    const { ask } = visitOf(request);
    const { format } = fieldsOf(request.query);
    return sendFile(reply, await ask('downloadReport', { workflow_id: idOf(request), format }));
  });

  app.get('/screenshots/:id', async (request, reply) => {
    const { type, bytes } = await visitOf(request).ask('getScreenshot', { id: fieldsOf(request.params).id });
    return reply.type(type).send(bytes);
  });
}
