import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { z } from 'zod';
import { messageOf } from '../../domain/common/errors.js';
import { useTool } from '../../mcp/connect.js';
import { SKILL_NAME } from '../../mcp/skill.js';
import type { Message, Model } from './model.js';

export const ToolCall = z.object({
  tool: z.string(),
  input: z.unknown(),
  is_error: z.boolean(),
  result: z.unknown(),
});
export type ToolCall = z.infer<typeof ToolCall>;

export interface Trace {
  /** The models that answered, by their own account. */
  answered_by: string[];
  messages: Message[];
  requests: string[];
  calls: ToolCall[];
  /** What the user was told at the end of each turn. Empty if the model never got there. */
  answers: string[];
}

export const emptyTrace = (): Trace => ({
  answered_by: [],
  messages: [],
  requests: [],
  calls: [],
  answers: [],
});

/** Broken arguments and made-up tools go back to the model as errors, as they would in a real client. */
async function runTool(mcp: Client, tool: string, written: string): Promise<ToolCall> {
  try {
    const input = z.record(z.string(), z.unknown()).parse(JSON.parse(written || '{}'));
    const { isError, text } = await useTool(mcp, tool, input);
    return { tool, input, is_error: isError, result: JSON.parse(text) };
  } catch (error) {
    return { tool, input: written, is_error: true, result: { error: messageOf(error) } };
  }
}

/**
 * Gives a model what an MCP client would: the server's instructions, the skill and the tools.
 * The returned function takes one turn. It writes to `trace` as it goes, so a failure loses nothing.
 */
export async function startConversation(
  model: Model,
  mcp: Client,
  trace: Trace,
  maxRequests = 30,
): Promise<(request: string) => Promise<void>> {
  const [listed, skill] = await Promise.all([mcp.listTools(), mcp.getPrompt({ name: SKILL_NAME })]);
  const tools = listed.tools.map(({ name, description, inputSchema }) => ({
    type: 'function',
    function: { name, description, parameters: inputSchema },
  }));
  const skillText = skill.messages.map(({ content }) => (content.type === 'text' ? content.text : ''));
  const briefing = [mcp.getInstructions(), `The skill ${SKILL_NAME}:`, ...skillText];
  trace.messages.push({ role: 'system', content: briefing.join('\n\n') });

  return async (request) => {
    trace.requests.push(request);
    trace.messages.push({ role: 'user', content: request });
    for (let round = 0; round < maxRequests; round += 1) {
      const { message, model: name } = await model(trace.messages, tools);
      trace.messages.push(message);
      if (!trace.answered_by.includes(name)) trace.answered_by.push(name);
      if (!message.tool_calls?.length) {
        trace.answers.push(message.content ?? '');
        return;
      }
      for (const { id, function: asked } of message.tool_calls) {
        const call = await runTool(mcp, asked.name, asked.arguments);
        trace.calls.push(call);
        trace.messages.push({ role: 'tool', tool_call_id: id, content: JSON.stringify(call.result) });
      }
    }
    trace.answers.push('');
  };
}
