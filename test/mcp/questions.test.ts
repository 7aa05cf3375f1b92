// What a shop's owner asks takes an agent one call, with a reply that it can afford to read.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, test } from 'vitest';
import { chasingShop } from '../support/chasing.js';
import { startShipwatch, suiteLifetime } from '../support/harness.js';
import { dayIn } from '../support/times.js';

const lifetime = suiteLifetime();
const shipwatch = await startShipwatch(lifetime);
const idAt = (place: number) => `${'5f0c'.repeat(7)}${1600 + place}`;
const sellerAt = (place: number) => `${'9ab3'.repeat(7)}${1000 + (place > 90 ? 0 : place % 30)}`;
const shop = await chasingShop(
  shipwatch,
  'asked',
  Array.from({ length: 100 }, (_, place) => ({ id: idAt(place), at: sellerAt(place) })),
);
await shop.ticketAll();
const [{ message_id }] = (await shop.chase({ order_ids: [idAt(71)] })).messages;
await shop.approver('markMessageSent', { message_id });
await shop.approver('recordAnswer', { order_id: idAt(71), answer: 'ships_on', day: dayIn(1) });

const client = new Client({ name: 'test', version: '1' });
const requestInit = { headers: { authorization: `Bearer ${shop.tokens.agent}` } };
await client.connect(new StreamableHTTPClientTransport(new URL(`${shipwatch.url}/mcp`), { requestInit }));
lifetime.onStop(() => client.close());
// So that the client checks each reply against its tool's schema.
await client.listTools();

test.each([
  [
    'Where is order …1671?',
    'find_orders',
    { search: '…1671' },
    { items: [{ order_id: idAt(71), standing: 'overdue', inquiries: [{ state: 'promised' }] }] },
  ],
  [
    'Which seller was worst this week?',
    'get_scorecard',
    { from: dayIn(-6), sort: 'late' },
    { items: { 0: { fulfiller: sellerAt(0), late: 13 } } },
  ],
  [
    'Which late orders has nobody chased?',
    'get_worklist',
    { chased: false },
    { total: 99, items: { length: 20 } },
  ],
  [
    'What did we do about this order?',
    'get_order_evidence',
    { order_id: idAt(71) },
    { done: [{ what: 'ticket_opened' }, { what: 'message_sent' }], answers: [{ answer: 'ships_on' }] },
  ],
  [
    'How did the week go?',
    'get_results',
    {},
    { period: { counts: { late_waiting: 100, asked: 1, answers: 1 } } },
  ],
])('%s', async (_question, name, input, expected) => {
  const { structuredContent, content } = await client.callTool({ name, arguments: input });
  expect(structuredContent).toMatchObject(expected);
  expect(Buffer.byteLength(content[0].text)).toBeLessThan(6000);
});
