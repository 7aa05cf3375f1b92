import { once } from 'node:events';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { Client } from '../client/client.js';
import { createMcpServer } from './server.js';

/** Returns when the client closes stdin, which is how clients end a server. Calls under way still get their answers. */
export async function serveOverStdio(client: Client, version: string, groups: string[]): Promise<void> {
  await createMcpServer(client, version, groups).connect(new StdioServerTransport());
  await once(process.stdin, 'end');
}
