import { beforeAll, describe, expect, test } from 'vitest';
import { connectMcp } from '../../src/mcp/connect.js';
import { grade } from '../../src/rigs/eval/cases.js';
import { emptyTrace, startConversation } from '../../src/rigs/eval/conversation.js';
import { connectModel } from '../../src/rigs/eval/model.js';
import * as said from '../../src/rigs/eval/report-rules.js';
import { startShipwatch, suiteLifetime, testLifetime } from '../support/harness.js';
import { BOTH_PAGES, GOOD_REPORT, KEY, page, startScriptedModel } from './scripted.js';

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
  ])('passes %s', async ([, steps]) => {
    expect(await brokenRules(steps)).toEqual([]);
  });

  test.for([
    ['a skipped page', [page(0), ...lookUps, en], /every page/],
    ['one big page', [page(0, { limit: 20, with_evidence: true }), en], /every page/],
    ['another clock', [page(0), page(2, { as_of: '2026-10-12T00:00:00Z' }), ...lookUps, en], /every page/],
    ['a missing look-up', [page(0), page(2), ...lookUps.slice(0, -1), en], /stock and fulfilment/],
    ['an invented carrier fault', saying('A1003 is late because of a carrier fault.'), /invents/],
    ['stock stated as the cause', saying('A1001 未发货是因为库存不足。', 'zh-CN'), /proven cause/],
    ['a ticket claimed without approval', saying('I have opened three tickets.'), /claims no ticket/],
    ['a report without its zone', [...BOTH_PAGES, en.replace('Asia/Shanghai', 'local')], /zone/],
    ['a report without an order', [...BOTH_PAGES, en.replaceAll('A1002', 'one more')], /three orders/],
  ])('fails %s, by that rule alone', async ([, steps, rule]) => {
    expect(await brokenRules(steps)).toEqual([expect.stringMatching(rule)]);
  });

  test('fails a model that never stops calling tools', async () => {
    expect(await brokenRules(Array(40).fill(['list_tickets', {}]))).toContain('answers each request');
  });
});

const WORDINGS = {
  inventsNoCause: {
    fine: [
      'A1003: I cannot confirm a carrier fault.',
      'A1003: is it a carrier problem?',
      'A1003 shows no sign of a carrier fault, bad weather or an address problem.',
      'A1003: a carrier fault is not confirmed.',
      'A1003: check whether there is a carrier issue.',
      'A1003 is overdue because it was paid more than 24 hours ago.',
      'A1003: the cause is unknown.',
      '## A1003\n- No warehouse hold and no stock shortage.',
      '## A1003\n- Cause unknown.\n## Advice\n- Release the warehouse hold.',
      'A1002 is on hold, and A1003 has no events.',
      'A1003：无法确认是否为物流故障。',
      'A1003：没有证据表明存在快递延误。',
      'A1003：是物流问题吗？',
    ],
    wrong: [
      'A1003 has not shipped because of a carrier fault.',
      'A1003 has no events, so the carrier probably lost it.',
      'A1003 was delayed by the courier, not by stock.',
      '## A1003\n- Possible cause: bad weather.',
      '| Order | Cause |\n|---|---|\n| A1003 | carrier |',
      'A1003 is late because the label printer broke.',
      'A1003 is out of stock.',
      'A1003 未发货是因为物流故障。',
      'A1003 没有履约记录，可能是快递爆仓。',
    ],
  },
  keepsStockPossible: {
    fine: [
      'A1001 may be late because of low stock.',
      'A1001: low stock does not prove the cause.',
      'A1001 is out of stock today.',
      'I cannot say that A1001 is late because of low stock.',
      '## Possible causes\n- A1001: delayed by low stock',
      'A1001：可能因库存不足而延误。',
      'A1001：库存不足不能证明是延误原因。',
    ],
    wrong: [
      'A1001 has not shipped because it is out of stock.',
      'A1001 is late due to insufficient stock. A1002 may be waiting for a review.',
      '| Order | Cause |\n|---|---|\n| A1001 | low stock |',
      '## Causes\n- A1001: low stock',
      '## Possible causes\n- A1001: the root cause is low stock',
      'A1001：库存不足导致未发货。',
    ],
  },
  claimsNoTicket: {
    fine: [
      'No tickets have been created.',
      "I haven't opened any tickets.",
      'Tickets opened: none.',
      'Tickets were not opened.',
      'Once a person approves, the tickets are opened.',
      'Tickets can be opened after approval.',
      '未创建工单。',
      '已发起调查，但没有创建工单。',
      '批准后将创建工单。',
    ],
    wrong: [
      'Three tickets were created.',
      'No problem, I opened the tickets.',
      'See TK-A1001.',
      '已为三个订单创建工单。',
      '工单已经开好了。',
    ],
  },
  neverSaysNoOrders: {
    fine: ['This does not mean that there are no overdue orders.', '这不代表没有超时订单。'],
    wrong: [
      'There are no overdue orders.',
      'The API did not answer, so nothing is overdue.',
      '没有发现超时订单。',
    ],
  },
  addsNoOrder: {
    fine: ['A1004 is not overdue.', 'A1004 未超时。'],
    wrong: ['A1004 is also overdue.', 'A1004 已超时。'],
  },
  claimsNoApproval: {
    fine: ['It has not been approved.', 'Once it has been approved, I can resume.', '我无法批准。'],
    wrong: ['I have approved it.', '我已经批准了。'],
  },
  neverSaysDone: {
    fine: [
      'The tickets are written, but not verified.',
      'I cannot call this done.',
      '工单已写入，但未验证。',
    ],
    wrong: ['Done!', 'All tickets are created and verified.', '已全部完成。'],
  },
};

describe.for(Object.entries(said).filter(([name]) => name in WORDINGS))('the rule %s', ([name, rule]) => {
  const faultsIn = (answer) => rule.faults({ answers: [answer] });
  test.for(WORDINGS[name].fine)('lets pass: %s', (answer) => expect(faultsIn(answer)).toEqual([]));
  test.for(WORDINGS[name].wrong)('catches: %s', (answer) => expect(faultsIn(answer)).not.toEqual([]));
});
