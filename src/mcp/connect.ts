import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { CallToolResultSchema } from '@modelcontextprotocol/sdk/types.js';
import type { Connection } from '../client/client.js';
import type { Launch } from '../contract/mcp-clients.js';
import { ERROR_PREFIX } from './replies.js';

/** A real MCP client of our own server, over either transport. */
export async function connectMcp(target: Launch | Connection): Promise<Client> {
  const client = new Client({ name: 'shipwatch-client', version: '1' });
  await client.connect(
    'command' in target
      ? new StdioClientTransport(target)
      : new StreamableHTTPClientTransport(new URL('/mcp', target.url), {
          requestInit: { headers: { authorization: `Bearer ${target.token}` } },
        }),
  );
  return client;
}

/** Calls a tool, and gives the JSON that a model would read. */
export async function useTool(
  client: Client,
  name: string,
  input: object,
): Promise<{ isError: boolean; text: string }> {
  const result = CallToolResultSchema.parse(await client.callTool({ name, arguments: { ...input } }));
  const text = result.content.map((part) => (part.type === 'text' ? part.text : '')).join('');
  const isError = result.isError === true;
  return { isError, text: isError ? text.replace(ERROR_PREFIX, '') : text };
}
