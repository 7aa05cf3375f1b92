import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  ErrorCode,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  McpError,
  ReadResourceRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import type { Client } from '../client/client.js';
import { ShipwatchError } from '../domain/common/errors.js';
import { problemOf } from '../domain/common/problem.js';

const PREFIX = 'shipwatch://reports/';
const mimeType = 'text/markdown';

/** The protocol's own code, which the SDK has no name for. */
const RESOURCE_NOT_FOUND = -32002;

/** Unlike a tool, a resource has no result that can carry a failure. */
function failAsProtocol(error: unknown): never {
  if (!(error instanceof ShipwatchError)) throw error;
  const wrongUse = error.status === 404 ? RESOURCE_NOT_FOUND : ErrorCode.InvalidParams;
  const code = error.status < 500 ? wrongUse : ErrorCode.InternalError;
  throw new McpError(code, `${error.code}: ${error.message}`, problemOf(error));
}

/** Each investigation's report, as Markdown. */
export function addReportResources(server: Server, client: Client): void {
  server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({
    resourceTemplates: [{ name: 'report', uriTemplate: `${PREFIX}{workflow_id}`, mimeType }],
  }));
  server.setRequestHandler(ListResourcesRequestSchema, async ({ params }, { signal }) => {
    const offset = Number(params?.cursor ?? 0);
    const page = await client('listInvestigations', { offset }, { signal }).catch(failAsProtocol);
    return {
      resources: page.items.map(({ workflow_id, status, created_at }) => ({
        uri: PREFIX + workflow_id,
        name: workflow_id,
        description: `The report of ${created_at}: ${status}`,
        mimeType,
      })),
      nextCursor: page.next_offset?.toString(),
    };
  });
  server.setRequestHandler(ReadResourceRequestSchema, async ({ params: { uri } }, { signal }) => {
    if (!uri.startsWith(PREFIX))
      throw new McpError(
        RESOURCE_NOT_FOUND,
        `There is no such resource. Reports are at ${PREFIX}{workflow_id}.`,
      );
    const workflow_id = uri.slice(PREFIX.length);
    const { bytes } = await client('downloadReport', { workflow_id }, { signal }).catch(failAsProtocol);
    return { contents: [{ uri, mimeType, text: new TextDecoder().decode(bytes) }] };
  });
}
