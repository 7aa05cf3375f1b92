import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { isWrite } from '../contract/endpoint.js';
import { ENDPOINTS, type EndpointName } from '../contract/index.js';
import { type JsonSchema, jsonSchemaOf } from '../contract/json-schema.js';

/** A tool is an endpoint under a name, with words for a model. */
export interface ToolDefinition {
  name: string;
  endpoint: EndpointName;
  description: string;
}

/** Fields that the token or the shop's settings already settle. They work, but listing them costs tokens. */
const UNLISTED = ['shop', 'lang'];

function objectSchema({ properties = {}, required }: JsonSchema, omit: string[] = []): Tool['inputSchema'] {
  const fields = Object.entries(properties).flatMap(([name, schema]) => {
    return omit.includes(name) || typeof schema === 'boolean' ? [] : [[name, schema]];
  });
  return { type: 'object', properties: Object.fromEntries(fields), ...(required && { required }) };
}

export function describeTool({ name, description, endpoint: endpointName }: ToolDefinition): Tool {
  const endpoint = ENDPOINTS[endpointName];
  return {
    name,
    description,
    inputSchema: objectSchema(jsonSchemaOf(endpoint.input, 'input'), UNLISTED),
    outputSchema: objectSchema(jsonSchemaOf(endpoint.output, 'output')),
    annotations: isWrite(endpoint)
      ? { readOnlyHint: false, destructiveHint: false, idempotentHint: true }
      : { readOnlyHint: true },
  };
}
