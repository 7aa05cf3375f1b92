// A scripted model on loopback, in the three APIs that the clients speak. It makes its calls in turn, and keeps what it is sent.
import { setTimeout as sleep } from 'node:timers/promises';
import { listen } from '../../support/listen.js';

const MOST_SEARCHES = 15;

export interface Step {
  tool: string;
  input: object;
}

interface Dialect {
  /** Each with the fields that name it in a call. */
  tools(request): { name: string; namespace?: string }[];
  results(request): unknown[];
  /** The events of a reply that makes a call, or with none ends the turn. */
  reply(call: { id: string; tool: object; input: object } | undefined): object[];
}

const messages: Dialect = {
  tools: ({ tools = [] }) => tools.map(({ name }) => ({ name })),
  results: (request) =>
    request.messages.flatMap(({ content }) => content).filter(({ type }) => type === 'tool_result'),
  reply(call) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const [content_block, delta] = call
      ? [
          { type: 'tool_use', id: call.id, ...call.tool, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text: 'Done.' },
        ];
    const message = {
      id: `msg_${call?.id}`,
      type: 'message',
      role: 'assistant',
      model: 'scripted',
      content: [],
      usage,
    };
    return [
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ];
  },
};

const responses: Dialect = {
  tools: ({ tools = [] }) =>
    tools.flatMap(
      ({ name = '', tools: inner }) =>
        inner?.map((each) => ({ name: each.name, namespace: name })) ?? { name },
    ),
  results: ({ input }) => input.filter(({ type }) => type === 'function_call_output'),
  reply(call) {
    const item = call
      ? { type: 'function_call', call_id: call.id, ...call.tool, arguments: JSON.stringify(call.input) }
      : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] };
    const response = { id: `resp_${call?.id}` };
    return [
      { type: 'response.created', response },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response },
    ];
  },
};

const generateContent: Dialect = {
  tools: ({ tools = [] }) =>
    tools.flatMap((each) => each.functionDeclarations ?? []).map(({ name }) => ({ name })),
  results: ({ contents }) => contents.filter(({ parts }) => parts.some((part) => part.functionResponse)),
  reply(call) {
    const part = call ? { functionCall: { ...call.tool, args: call.input } } : { text: 'Done.' };
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
  },
};

const DIALECTS = {
  '/messages': messages,
  '/responses': responses,
  ':streamGenerateContent': generateContent,
};

/** A client may have a tool of the same name built in. */
const isFromMcp = (name: string, namespace = name) => namespace.startsWith('mcp');

/** `deferred` names the tools to fetch first, from a client that offers them only through its own search. */
export async function startModel(steps: Step[], deferred: string[]) {
  const received = { tools: [] as string[], results: [] as string[] };
  let searches = 0;
  const server = await listen(async (request, body, response) => {
    const { pathname } = new URL(request.url, 'http://model');
    const dialect = Object.entries(DIALECTS).find(([ending]) => pathname.endsWith(ending))?.[1];
    if (!dialect) return response.writeHead(404).end('{}');
    const asked = JSON.parse(body);
    const tools = dialect.tools(asked);
    const results = dialect.results(asked).filter((each) => !JSON.stringify(each).includes('"search_'));
    // A request with no tools is the client's own, for a title or the like.
    if (tools.length > 0)
      Object.assign(received, {
        tools: tools.map(({ name }) => name),
        results: results.map((each) => JSON.stringify(each)),
      });
    const step = steps[results.length];
    const tool =
      step && tools.find(({ name, namespace }) => name.endsWith(step.tool) && isFromMcp(name, namespace));
    // A server that is still starting is not found yet, so a model searches again.
    const search =
      step && !tool && searches++ < MOST_SEARCHES && tools.find(({ name }) => name === 'ToolSearch');
    if (search && searches > 1) await sleep(1000);
    const call = search
      ? {
          id: `search_${searches}`,
          tool: search,
          input: { query: `select:${deferred}`, max_results: deferred.length },
        }
      : tool && { id: `call_${results.length}`, tool, input: step.input };
    const events = dialect.reply(call);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(
      events
        .map((event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`)
        .join(''),
    );
  });
  return { ...server, received };
}
