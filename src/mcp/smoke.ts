import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { ENDPOINTS } from '../contract/index.js';
import type { Launch } from '../contract/mcp-clients.js';
import { messageOf } from '../domain/common/errors.js';
import { plural } from '../domain/common/text.js';
import { connectMcp, useTool } from './connect.js';
import { TOOLS } from './tools.js';

type Step = (client: Client) => Promise<string>;

async function callForJson(client: Client, tool: string, input: object): Promise<unknown> {
  const { isError, text } = await useTool(client, tool, input);
  if (isError) throw new Error(text);
  return JSON.parse(text);
}

const WITHOUT_API: Record<string, Step> = {
  async 'list tools'(client) {
    const { tools } = await client.listTools();
    const missing = TOOLS.filter(({ name }) => !tools.some((tool) => tool.name === name));
    if (missing.length > 0) throw new Error(`missing ${missing.map(({ name }) => name).join(', ')}`);
    return plural(tools.length, 'tool');
  },
  async 'refuse bad input'(client) {
    const { isError, text } = await useTool(client, 'list_overdue_orders', { limit: 0 });
    if (!isError || !text.includes('VALIDATION_FAILED')) throw new Error(`limit 0 gave ${text}`);
    return 'limit 0 is a tool error';
  },
};

const WITH_API: Record<string, Step> = {
  async 'list overdue orders'(client) {
    const result = await callForJson(client, 'list_overdue_orders', { limit: 1, with_evidence: true });
    const { total, criteria } = ENDPOINTS.listOverdue.output.parse(result);
    return `${total} in shop ${criteria.shop}`;
  },
  async 'validate records'(client) {
    const result = await callForJson(client, 'validate_records', { records: [{ status: 'paid' }] });
    if (ENDPOINTS.validateRecords.output.parse(result).valid) throw new Error('a record with no id passed');
    return 'a record with no id is reported';
  },
};

export async function smokeTest(
  launch: Launch,
  withApi: boolean,
): Promise<{ step: string; ok: boolean; detail: string }[]> {
  const client = await connectMcp(launch);
  const results = [];
  for (const [step, run] of Object.entries({ ...WITHOUT_API, ...(withApi && WITH_API) })) {
    results.push(
      await run(client).then(
        (detail) => ({ step, ok: true, detail }),
        (error) => ({ step, ok: false, detail: messageOf(error) }),
      ),
    );
  }
  await client.close();
  return results;
}
