// The shop's own MCP server, which knows nothing of shipwatch. It takes the shop's address.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const server = new McpServer({ name: 'shop', version: '1' });
server.registerTool(
  'set_price',
  { description: "Change a product's price", inputSchema: { id: z.string(), price: z.number().positive() } },
  async ({ id, price }) => {
    const address = `${process.argv[2]}/api/products/${encodeURIComponent(id)}`;
    const { ok, status } = await fetch(address, { method: 'PUT', body: JSON.stringify({ price }) });
    return { isError: !ok, content: [{ type: 'text', text: `The shop answered ${status}.` }] };
  },
);
await server.connect(new StdioServerTransport());
