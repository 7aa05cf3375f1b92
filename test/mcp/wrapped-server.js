// An MCP server for `shipwatch wrap` to stand in front of. It takes the example shop's address.
import { once } from 'node:events';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const says = (text) => ({ content: [{ type: 'text', text }] });
const server = new McpServer({ name: 'shop', version: '1' });
let cancelled = 0;

server.registerTool(
  'set_price',
  {
    inputSchema: { id: z.string(), price: z.number() },
    outputSchema: { product: z.object({ id: z.string() }) },
  },
  async ({ id, price }) => {
    if (price < 0) return { ...says('No such price'), isError: true };
    await fetch(`${process.argv[2]}/api/products/${id}`, { method: 'PUT', body: JSON.stringify({ price }) });
    return { ...says('Saved'), structuredContent: { product: { id } } };
  },
);
server.registerTool('status', { outputSchema: { cancelled: z.number(), token: z.boolean() } }, () => ({
  ...says('ok'),
  structuredContent: { cancelled, token: 'SHIPWATCH_TOKEN' in process.env },
}));
server.registerTool('wait', {}, async ({ signal, _meta, sendNotification }) => {
  const params = { progressToken: _meta.progressToken, progress: 1, message: 'waiting' };
  await Promise.all([once(signal, 'abort'), sendNotification({ method: 'notifications/progress', params })]);
  cancelled += 1;
  return says('cancelled');
});
await server.connect(new StdioServerTransport());
