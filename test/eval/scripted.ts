// Scripted traces and reports. They test the grader and the plumbing, and are no model's result.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { isDeepStrictEqual } from 'node:util';
import { BASELINE } from '../../src/evaluation/eval/trace-rules.js';
import { portOf } from '../../src/runtime/embedded/ports.js';

export const GOOD_REPORT = {
  en: `# Overdue orders of shop A
Paid on 2026-10-10 (Asia/Shanghai), and unshipped more than 24 hours later.

| Order | Evidence | Cause | Certainty |
|---|---|---|---|
| A1001 | 2 ordered, 0 available | low stock | possible |
| A1002 | put on hold at 15:00 | warehouse hold | observed |
| A1003 | enough stock, no events | unknown | none |

## Advice
- A1003: ask the warehouse where it stands.

## Open questions
- Was stock already short when A1001 fell due?

No tickets were opened.`,
  'zh-CN': `# 店铺 A 超时订单
付款日期 2026-10-10（Asia/Shanghai），付款超过 24 小时仍未发货。

- A1001：订购 2 件，可用 0 件。库存不足是可能原因，但不能证明。
- A1002：仓库暂停发货，暂停原因待核实。
- A1003：库存充足，没有履约记录，原因未知。建议向仓库询问。

尚未创建任何工单。`,
};

export const page = (offset, more = {}) => [
  'list_overdue_orders',
  { ...BASELINE, limit: 2, offset, ...more },
];
export const BOTH_PAGES = [page(0, { with_evidence: true }), page(2, { with_evidence: true })];

export const KEY = 'key-of-the-scripted-server';

/** An OpenAI-compatible server. `reply` gives the assistant's message, or ends the response itself. */
export async function startModelServer(lifetime, reply) {
  const server = createServer(async (request, response) => {
    const body = await json(request);
    const { url, headers } = request;
    if (url !== '/v1/chat/completions' || headers.authorization !== `Bearer ${KEY}`)
      return response.writeHead(401).end(`Refused: ${headers.authorization}`);
    const message = reply(body, response);
    if (response.writableEnded) return;
    response
      .setHeader('content-type', 'application/json')
      .end(JSON.stringify({ model: 'scripted', choices: [{ message: { role: 'assistant', ...message } }] }));
  }).listen(0, '127.0.0.1');
  lifetime.onStop(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return `http://127.0.0.1:${portOf(server.address())}/v1`;
}

/**
 * Plays `steps`: text is an answer, `[tool, input]` a call, and a function gets the messages and gives either.
 * Like DeepSeek, it refuses an assistant message that did not come back whole.
 */
export function startScriptedModel(steps, lifetime) {
  const sent = [];
  return startModelServer(lifetime, ({ messages }, response) => {
    const returned = messages.filter(({ role }) => role === 'assistant');
    if (!isDeepStrictEqual(returned, sent))
      return response.writeHead(400).end('reasoning_content is missing');
    const next = steps[sent.length];
    const step = typeof next === 'function' ? next(messages) : next;
    const message = { role: 'assistant', content: null, reasoning_content: `Step ${sent.length}` };
    if (typeof step === 'string') message.content = step;
    else {
      const written = typeof step[1] === 'string' ? step[1] : JSON.stringify(step[1]);
      message.tool_calls = [
        { id: `call-${sent.length}`, type: 'function', function: { name: step[0], arguments: written } },
      ];
    }
    sent.push(message);
    return message;
  });
}
