import { z } from 'zod';
import { BASELINE, ok, type Reply, refusal, type Scenario, type Stage, toolResult } from '../stage.js';

function list(
  stage: Stage,
  query: Record<string, string> = {},
  as: 'agent' | 'nobody' | 'stranger' = 'agent',
): Promise<Reply> {
  return stage.http(as, 'GET', `/v1/orders/overdue?${new URLSearchParams({ ...BASELINE, ...query })}`);
}

const orders = (...ids: string[]): object[] => ids.map((order_id) => ({ order_id }));

const REFUSED = { status: 422, body: { code: 'VALIDATION_FAILED', retryable: false, items: undefined } };

export const READING: Scenario[] = [
  {
    id: 'S01',
    purpose: 'List the overdue orders at the baseline',
    expected: 'total 3: A1001, A1002 and A1003, over HTTP and over MCP',
    writes: null,
    async run(stage) {
      const body = {
        total: 3,
        items: orders('A1001', 'A1002', 'A1003'),
        criteria: { ...BASELINE, time_zone: 'Asia/Shanghai', threshold_hours: 24 },
      };
      stage.check('HTTP lists the three orders', await list(stage), ok(body));
      stage.check('MCP lists the same', await stage.tool('list_overdue_orders', BASELINE), toolResult(body));
    },
  },
  {
    id: 'S02',
    purpose: 'Page through the list, two at a time',
    expected: 'A1001 and A1002, then A1003 with next_offset null',
    writes: null,
    async run(stage) {
      const first = await list(stage, { limit: '2' });
      stage.check('the first page has two', first.body, { total: 3, items: orders('A1001', 'A1002') });
      const offset = String(z.object({ next_offset: z.int() }).parse(first.body).next_offset);
      stage.check('the last page has one', (await list(stage, { limit: '2', offset })).body, {
        items: orders('A1003'),
        next_offset: null,
      });
    },
  },
  {
    id: 'S03',
    purpose: 'List a day with nothing overdue',
    expected: '200, total 0, no items, next_offset null',
    writes: null,
    async run(stage) {
      stage.check(
        'the list is empty',
        await list(stage, { paid_on: '2026-10-09' }),
        ok({ total: 0, items: [], next_offset: null }),
      );
    },
  },
  {
    id: 'S04',
    purpose: 'Ask for a page out of range',
    expected: '422 for limit=0, limit=101 and offset=-1',
    writes: null,
    async run(stage) {
      for (const [name, value] of [
        ['limit', '0'],
        ['limit', '101'],
        ['offset', '-1'],
      ] as const) {
        stage.check(`${name}=${value} is refused`, await list(stage, { [name]: value }), REFUSED);
      }
    },
  },
  {
    id: 'S05',
    purpose: 'Give a time with no offset, and dates that do not exist',
    expected: '422 each; nothing is guessed',
    writes: null,
    async run(stage) {
      stage.check('as_of needs an offset', await list(stage, { as_of: '2026-10-11T12:00:00' }), REFUSED);
      stage.check('there is no 30 February', await list(stage, { paid_on: '2026-02-30' }), REFUSED);
      stage.check('nor in as_of', await list(stage, { as_of: '2026-02-30T12:00:00+08:00' }), REFUSED);
    },
  },
  {
    id: 'S06',
    purpose: 'Call with no token, and with a wrong one',
    expected: '401, with no order data',
    writes: null,
    async run(stage) {
      for (const as of ['nobody', 'stranger'] as const) {
        const reply = await list(stage, {}, as);
        stage.check(`${as} is turned away`, reply, refusal(401, 'UNAUTHENTICATED'));
        stage.check('the answer names no order', /A100\d/.test(JSON.stringify(reply)), false);
      }
    },
  },
  {
    id: 'S07',
    purpose: "Ask for another shop's order",
    expected: '404, the same as for an order that does not exist',
    writes: null,
    async run(stage) {
      for (const part of ['evidence', 'inventory', 'fulfillment']) {
        const read = (id: string): Promise<Reply> => stage.http('agent', 'GET', `/v1/orders/${id}/${part}`);
        stage.check(`our own order has ${part}`, await read('A1001'), { status: 200 });
        const missing = await read('Z9999');
        stage.check('a missing order is 404', missing, { status: 404 });
        stage.check(
          `B1001's ${part} gets the same answer`,
          JSON.stringify(await read('B1001')),
          JSON.stringify(missing),
        );
      }
    },
  },
  {
    id: 'S08',
    purpose: 'Validate good records',
    expected: 'valid is true, and the count matches the input',
    writes: null,
    async run(stage) {
      const records = [
        { order_id: 'V1', status: 'paid', paid_at: '2026-10-10T09:00:00+08:00' },
        { order_id: 'V2', status: 'unpaid' },
      ];
      const reply = await stage.http('agent', 'POST', '/v1/records/validate', { records });
      stage.check('both are valid', reply, ok({ valid: true, record_count: 2, issues: [] }));
    },
  },
  {
    id: 'S09',
    purpose: 'Validate records with a missing field and a wrong type',
    expected: '200, valid is false, and issues name record and field; over MCP a result, not an error',
    writes: null,
    async run(stage) {
      const records = [
        { status: 'shipped' },
        { order_id: 'V2', status: 'shipped', sku: 'X', quantity: 'two' },
      ];
      const body = {
        valid: false,
        record_count: 2,
        issues: [
          { record: 0, field: 'order_id' },
          { record: 1, field: 'quantity' },
        ],
      };
      stage.check(
        'HTTP names both',
        await stage.http('agent', 'POST', '/v1/records/validate', { records }),
        ok(body),
      );
      stage.check('MCP gives a result', await stage.tool('validate_records', { records }), toolResult(body));
    },
  },
  {
    id: 'S25',
    purpose: 'Test the edge of the 24-hour rule',
    expected: 'paid exactly 24 h before as_of is not overdue; one second more is',
    writes: null,
    async run(stage) {
      stage.check('A1004 is not overdue at 24 h sharp', (await list(stage)).body, {
        items: orders('A1001', 'A1002', 'A1003'),
      });
      const later = await list(stage, { as_of: '2026-10-11T12:00:01+08:00' });
      stage.check('one second later it is', later.body, {
        items: orders('A1001', 'A1002', 'A1003', 'A1004'),
      });
    },
  },
];
