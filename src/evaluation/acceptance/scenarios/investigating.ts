import { z } from 'zod';
import { BASELINE, ok, refusal, type Scenario, type Stage, toolResult, workflowIdIn } from '../stage.js';
import {
  approveAndResume,
  checkTickets,
  completedWith,
  decide,
  importOrders,
  read,
  resume,
  resumeToEnd,
  start,
  started,
} from './moves.js';

const ONE_INVESTIGATION = 'one investigation, and no ticket';
const THREE_TICKETS = 'one investigation, and three tickets';
const AWAITING = { body: { status: 'awaiting_approval', decision: null, tickets: [] } };

const listed = async (stage: Stage): Promise<unknown> =>
  (await stage.http('agent', 'GET', '/v1/investigations')).body;

export const INVESTIGATING: Scenario[] = [
  {
    id: 'S10',
    purpose: 'Start an investigation at the baseline, over MCP',
    expected: 'awaiting_approval, three report items with their findings, and no tickets',
    writes: ONE_INVESTIGATION,
    async run(stage) {
      const items = [
        { order_id: 'A1001', findings: [{ code: 'low_stock', certainty: 'possible' }] },
        { order_id: 'A1002', findings: [{ code: 'warehouse_hold', certainty: 'observed' }] },
        { order_id: 'A1003', findings: [{ code: 'unknown', evidence: [] }] },
      ];
      const result = await stage.tool('start_investigation', { request_id: 'S10', ...BASELINE });
      stage.check(
        'it awaits approval with its report',
        result,
        toolResult({ ...AWAITING.body, report: { items } }),
      );
      await checkTickets(stage, []);
    },
  },
  {
    id: 'S11',
    purpose: 'Repeat a request',
    expected: 'the same workflow_id, and no second workflow',
    writes: ONE_INVESTIGATION,
    async run(stage) {
      const first = await start(stage, 'S11');
      stage.check('the first is new', first, { status: 201 });
      const workflow_id = workflowIdIn(first);
      const handle = (await stage.instance()).temporal.workflow.getHandle(workflow_id);
      const { runId } = await handle.describe();
      stage.check('the repeat gives the same', await start(stage, 'S11'), ok({ workflow_id }));
      stage.check('Temporal has the same run', (await handle.describe()).runId, runId);
      stage.check('one is on record', await listed(stage), { total: 1 });
    },
  },
  {
    id: 'S12',
    purpose: 'Reuse a request id with another date',
    expected: '409, and the first is untouched',
    writes: ONE_INVESTIGATION,
    async run(stage) {
      const first = await start(stage, 'S12');
      stage.check(
        'it is refused',
        await start(stage, 'S12', { paid_on: '2026-10-09' }),
        refusal(409, 'REQUEST_CONFLICT'),
      );
      stage.check('the first is as it was', (await read(stage, workflowIdIn(first))).body, first.body);
    },
  },
  {
    id: 'S13',
    purpose: 'Resume before a decision',
    expected: '409, and no ticket',
    writes: ONE_INVESTIGATION,
    async run(stage) {
      stage.check(
        'it is refused',
        await resume(stage, await started(stage, 'S13')),
        refusal(409, 'NOT_DECIDED'),
      );
      await checkTickets(stage, []);
    },
  },
  {
    id: 'S14',
    purpose: "Decide with an agent's token",
    expected: '403, and it still awaits approval',
    writes: ONE_INVESTIGATION,
    async run(stage) {
      const id = await started(stage, 'S14');
      stage.check('it is refused', await decide(stage, id, 'approve', 'agent'), refusal(403, 'FORBIDDEN'));
      stage.check('nothing changed', await read(stage, id), AWAITING);
    },
  },
  {
    id: 'S15',
    purpose: 'Approve, and resume',
    expected: 'completed and verified, with TK-A1001, TK-A1002 and TK-A1003 created',
    writes: THREE_TICKETS,
    async run(stage) {
      stage.check(
        'each ticket is created',
        await approveAndResume(stage, await started(stage, 'S15')),
        completedWith('created'),
      );
      await checkTickets(stage);
    },
  },
  {
    id: 'S16',
    purpose: 'Resume again, over MCP',
    expected: 'the same result, and still three tickets',
    writes: THREE_TICKETS,
    async run(stage) {
      const workflow_id = await started(stage, 'S16');
      const first = await approveAndResume(stage, workflow_id);
      stage.check('each ticket is created', first, completedWith('created'));
      stage.check(
        'the repeat gives the same, without the report',
        await stage.tool('resume_investigation', { workflow_id }),
        toolResult({ ...z.looseObject({}).parse(first.body), report: null }),
      );
      await checkTickets(stage);
    },
  },
  {
    id: 'S17',
    purpose: 'Investigate the same orders a second time',
    expected: 'each outcome is existing, and there are still three tickets',
    writes: 'two investigations, and three tickets',
    async run(stage) {
      await approveAndResume(stage, await started(stage, 'S17-first'));
      stage.check(
        'each ticket exists',
        await approveAndResume(stage, await started(stage, 'S17-second')),
        completedWith('existing'),
      );
      await checkTickets(stage);
    },
  },
  {
    id: 'S18',
    purpose: 'Reject, and resume',
    expected: 'rejected, and no ticket',
    writes: ONE_INVESTIGATION,
    async run(stage) {
      const id = await started(stage, 'S18');
      const rejected = { status: 200, body: { status: 'rejected', tickets: [] } };
      stage.check('it is rejected', await decide(stage, id, 'reject'), rejected);
      stage.check('resume changes nothing', await resume(stage, id), rejected);
      await checkTickets(stage, []);
    },
  },
  {
    id: 'S19',
    purpose: 'Start on a day with nothing overdue',
    expected: 'no_action, with no items, no tickets and no approval asked',
    writes: ONE_INVESTIGATION,
    async run(stage) {
      const body = {
        status: 'no_action',
        report: { items: [] },
        tickets: [],
        decision: null,
        expires_at: null,
      };
      stage.check('there is nothing to do', await start(stage, 'S19', { paid_on: '2026-10-09' }), {
        status: 201,
        body,
      });
      await checkTickets(stage, []);
    },
  },
  {
    id: 'S21',
    purpose: 'Ship an order between approval and resume',
    expected: 'that order is skipped_changed, with no ticket; the others go ahead',
    writes: "one investigation, one order's status, and two tickets",
    async run(stage) {
      const id = await started(stage, 'S21');
      await decide(stage, id, 'approve');
      await importOrders(stage, ['A1002,shipped,']);
      const tickets = [
        { outcome: 'created' },
        { order_id: 'A1002', ticket_id: null, outcome: 'skipped_changed' },
        { outcome: 'created' },
      ];
      stage.check('A1002 is skipped', (await resumeToEnd(stage, id)).body, { status: 'completed', tickets });
      await checkTickets(stage, ['A1001', 'A1003']);
    },
  },
  {
    id: 'S22',
    purpose: 'Send the same decision twice, then the opposite',
    expected: '200 with the first decision both times, then 409',
    writes: ONE_INVESTIGATION,
    async run(stage) {
      const id = await started(stage, 'S22');
      const first = await decide(stage, id, 'approve');
      stage.check('the first is recorded', first, ok({ decision: { decision: 'approve' } }));
      stage.check('the repeat gives the same', await decide(stage, id, 'approve'), first);
      stage.check(
        'the opposite is refused',
        await decide(stage, id, 'reject'),
        refusal(409, 'DECISION_CONFLICT'),
      );
    },
  },
  {
    id: 'S24',
    purpose: 'Start on a day with 101 overdue orders, then with 100',
    expected: '422 BATCH_TOO_LARGE with the count, and nothing processed; 100 go through',
    writes: '101 orders, one investigation, and 100 tickets',
    async run(stage) {
      const day = { paid_on: '2026-10-01' };
      await importOrders(
        stage,
        Array.from({ length: 101 }, (_, index) => `N${100 + index},paid,2026-10-01 10:00`),
      );
      stage.check('101 are refused', await start(stage, 'S24', day), {
        status: 422,
        body: { code: 'BATCH_TOO_LARGE', count: 101, detail: /101/ },
      });
      stage.check('nothing was started', await listed(stage), { total: 0 });
      await importOrders(stage, ['N200,shipped,']);
      const result = await approveAndResume(stage, workflowIdIn(await start(stage, 'S24', day)));
      stage.check('100 go through', result.body, {
        status: 'completed',
        tickets: Array.from({ length: 100 }, () => ({ outcome: 'created' })),
      });
    },
  },
];
