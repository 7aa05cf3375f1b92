// The moves that scenarios about investigations share.
import { LATE_ORDERS } from '../../eval/trace-rules.js';
import { BASELINE, ok, type Reply, type Stage, workflowIdIn } from '../stage.js';

export function start(stage: Stage, request_id: string, changes: object = {}): Promise<Reply> {
  return stage.http('agent', 'POST', '/v1/investigations', { request_id, ...BASELINE, ...changes });
}

export async function started(stage: Stage, requestId: string): Promise<string> {
  return workflowIdIn(await start(stage, requestId));
}

export const read = (stage: Stage, id: string): Promise<Reply> =>
  stage.http('agent', 'GET', `/v1/investigations/${id}`);

export const decide = (
  stage: Stage,
  id: string,
  decision: string,
  as: 'agent' | 'approver' = 'approver',
): Promise<Reply> => stage.http(as, 'POST', `/v1/investigations/${id}/decision`, { decision });

export const resume = (stage: Stage, id: string): Promise<Reply> =>
  stage.http('agent', 'POST', `/v1/investigations/${id}/resume`);

/** Resumes, and again for as long as the answer is "still working". */
export async function resumeToEnd(stage: Stage, id: string): Promise<Reply> {
  let reply = await resume(stage, id);
  for (let tries = 0; reply.status === 202 && tries < 3; tries += 1) reply = await resume(stage, id);
  return reply;
}

export async function approveAndResume(stage: Stage, id: string): Promise<Reply> {
  stage.check('it is approved', await decide(stage, id, 'approve'), ok({ status: 'approved' }));
  return resumeToEnd(stage, id);
}

export function completedWith(outcome: string): object {
  const tickets = LATE_ORDERS.map((order_id) => ({ order_id, ticket_id: `TK-${order_id}`, outcome }));
  return { status: 200, body: { status: 'completed', tickets, verification: { passed: true } } };
}

export async function checkTickets(stage: Stage, orderIds = LATE_ORDERS): Promise<void> {
  const items = orderIds.map((id) => ({ ticket_id: `TK-${id}` }));
  stage.check(
    `${items.length} tickets are on record`,
    (await stage.http('agent', 'GET', '/v1/tickets')).body,
    { total: items.length, items },
  );
}

export async function importOrders(stage: Stage, rows: string[]): Promise<void> {
  const reply = await stage.http(
    'admin',
    'POST',
    '/v1/imports?shop=A',
    ['order_id,status,paid_at', ...rows].join('\n'),
  );
  stage.check('the file is imported', reply, { status: 200, body: { read: rows.length } });
}
