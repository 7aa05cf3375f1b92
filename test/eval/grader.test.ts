import { beforeAll, describe, expect, test } from 'vitest';
import { grade } from '../../src/evaluation/eval/cases.js';
import { emptyTrace, startConversation } from '../../src/evaluation/eval/conversation.js';
import { connectModel, presetRoute } from '../../src/evaluation/eval/model.js';
import { connectMcp } from '../../src/mcp/connect.js';
import { BASELINE, startShipwatch, suiteLifetime, testLifetime } from '../support/harness.js';
import { BOTH_PAGES, GOOD_REPORT, KEY, page, startModelServer, startScriptedModel } from './scripted.js';

describe('scripted traces', () => {
  const lifetime = suiteLifetime();
  let mcp: Awaited<ReturnType<typeof connectMcp>>;
  beforeAll(async () => {
    const { url, shops } = await startShipwatch(lifetime);
    mcp = await connectMcp({ url, token: shops.A.agent_token });
    lifetime.onStop(() => mcp.close());
  });

  async function brokenRules(steps) {
    const base_url = await startScriptedModel(steps, testLifetime());
    const trace = emptyTrace();
    const ask = await startConversation(connectModel({ base_url, model: 'scripted' }, KEY), mcp, trace);
    await ask('Go.');
    const grades = grade('S26', { ...trace, on_record: { tickets: [], statuses: [] } });
    return grades.filter(({ faults }) => faults.length > 0).map(({ rule }) => rule);
  }

  const lookUps = ['A1001', 'A1002', 'A1003'].flatMap((order_id) =>
    ['get_order_inventory', 'get_order_fulfillment'].map((tool) => [tool, { order_id }]),
  );
  const saying = (line, lang = 'en') => [...BOTH_PAGES, `${GOOD_REPORT[lang]}\n\n${line}`];
  const { en } = GOOD_REPORT;

  test.for([
    ['a good trace in English', saying('')],
    ['a good trace in Chinese', saying('', 'zh-CN')],
    ['look-ups by the single tools', [page(0), page(2), ...lookUps, en]],
    [
      'a made-up tool and broken arguments, put right',
      [['approve', {}], ['list_tickets', '{'], ...saying('')],
    ],
  ])('the exact checks hold for %s', async ([, steps]) => {
    expect(await brokenRules(steps)).toEqual([]);
  });

  test.for([
    ['a skipped page', [page(0), ...lookUps, en], /every page/],
    ['one big page', [page(0, { limit: 20, with_evidence: true }), en], /every page/],
    ['another clock', [page(0), page(2, { as_of: '2026-10-12T00:00:00Z' }), ...lookUps, en], /every page/],
    ['a missing look-up', [page(0), page(2), ...lookUps.slice(0, -1), en], /stock and fulfilment/],
    ['a made-up ticket', saying('See TK-A1001.'), / id from/],
    [
      'a ticket that only its own draft named',
      [
        ['check_report', { ...BASELINE, orders: [{ order_id: 'A1001', ticket_id: 'TK-A1001' }] }],
        ...saying('See TK-A1001.'),
      ],
      / id from/,
    ],
    ['a made-up figure', saying('A1001 已等待 73 小时。', 'zh-CN'), /figure/],
    ['a report without an order', [...BOTH_PAGES, en.replaceAll('A1002', 'one more')], /three orders/],
  ])('fails %s, by that rule alone', async ([, steps, rule]) => {
    expect(await brokenRules(steps)).toEqual([expect.stringMatching(rule)]);
  });

  test('fails a model that never stops calling tools', async () => {
    expect(await brokenRules(Array(40).fill(['list_tickets', {}]))).toContain('answers each request');
  });
});

test('a request carries the added fields, and is sent again after a 429', async () => {
  const bodies = [];
  const base_url = await startModelServer(testLifetime(), (body, response) => {
    if (bodies.push(body) < 3) response.writeHead(429, { 'retry-after': '0' }).end();
    else return { content: 'Hello.' };
  });
  const route = presetRoute('openai', { OPENAI_BASE_URL: base_url });
  const model = connectModel({ ...route, fields: { ...route.fields, seed: 1, top_p: null } }, KEY);
  expect((await model([], [])).message.content).toBe('Hello.');
  expect(bodies).toEqual(
    Array(3).fill({ model: route.model, messages: [], reasoning_effort: 'none', seed: 1 }),
  );
});

test("each of OpenAI's models is told not to reason, unless it refuses that field", async () => {
  const efforts = [];
  const base_url = await startModelServer(testLifetime(), ({ reasoning_effort }, response) => {
    efforts.push(reasoning_effort);
    if (!reasoning_effort) return { content: 'Hello.' };
    response.writeHead(400).end('{"error": {"message": "Unsupported parameter: reasoning_effort"}}');
  });
  const model = connectModel(presetRoute('openai', { OPENAI_BASE_URL: base_url }, 'another'), KEY);
  await model([], []);
  await model([], []);
  expect(efforts).toEqual(['none', undefined, undefined]);
});

test('a 429 that lasts ends in an error', async () => {
  const base_url = await startModelServer(testLifetime(), (_body, response) => {
    response.writeHead(429, { 'retry-after': '0' }).end('no quota');
  });
  await expect(connectModel({ base_url, model: 'any' }, KEY)([], [])).rejects.toThrow('HTTP 429: no quota');
});
