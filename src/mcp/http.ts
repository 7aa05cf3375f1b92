import type { IncomingMessage, ServerResponse } from 'node:http';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import type { Client } from '../client/client.js';
import { createMcpServer } from './server.js';

/** Keeps no session, so any API process can answer any request, and a restart loses nothing. */
export async function answerOverHttp(
  client: Client,
  version: string,
  groups: string[],
  { request, response, body }: { request: IncomingMessage; response: ServerResponse; body: unknown },
): Promise<void> {
  const server = createMcpServer(client, version, groups);
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  response.on('close', () => void server.close());
  await server.connect(transport);
  await transport.handleRequest(request, response, body);
}
