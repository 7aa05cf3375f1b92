import { z } from 'zod';
import { Failure } from '../domain/common/errors.js';
import { text } from '../domain/common/text.js';
import { ConnectionField, ConnectionUse } from '../domain/shops/connections.js';
import { type Endpoint, langField, shopField } from './endpoint.js';

const Tested = z.object({
  result: z
    .enum(['works', 'not_tried', 'failed'])
    .describe('not_tried: a webhook desk, where any message could open a ticket.'),
  remarks: z.array(z.string()),
  error: Failure.nullable(),
});

const Connection = z.object({
  name: z.string().describe('desk, source, mail, or a notice by its place, such as notice-1.'),
  use: ConnectionUse,
  kind: z.string(),
  read_only: z.boolean().describe('It is set in shipwatch.yaml.'),
  variables: z
    .array(z.string())
    .describe('The environment variables that hold its secrets. Never their values.'),
  values: z.record(z.string(), z.string()).describe('What was typed, but for the secrets.'),
  secrets: z.array(z.string()).describe('The secret fields that are filled. Never their values.'),
  revision: z.string().nullable().describe('Null unless it was typed.'),
  last_test: Tested.extend({
    at: z.string(),
    diagnosis: z.string().optional().describe('The cause of a failure, where it is known only in English.'),
  })
    .nullable()
    .describe('Null if it has changed since.'),
});

const name = z.string().max(40);
const revision = z
  .string()
  .max(40)
  .optional()
  .describe('Refuse unless this is its revision. "none" stands for null.');

export const connectionEndpoints = {
  listConnections: {
    method: 'GET',
    path: '/v1/connections',
    summary: "A shop's desk, live source, mail and notices",
    roles: ['admin'],
    input: z.strictObject({ ...shopField, ...langField }),
    output: z.object({
      items: z.array(Connection),
      has_public_url: z.boolean().describe('Without one, a message to a fulfiller has no link to answer by.'),
      raise_after_hours: z.number().nullable().describe('Null where no ticket is raised again.'),
    }),
  },
  listConnectionKinds: {
    method: 'GET',
    path: '/v1/connection-kinds',
    summary: 'What can be connected, and the fields that each kind takes',
    roles: ['admin'],
    input: z.strictObject({}),
    output: z.object({
      items: z.array(z.object({ use: ConnectionUse, kind: z.string(), fields: z.array(ConnectionField) })),
    }),
  },
  setConnection: {
    method: 'POST',
    path: '/v1/connections/{name}',
    summary: 'Add or change a connection. It holds at once',
    roles: ['admin'],
    input: z.strictObject({
      ...shopField,
      name: name.describe('desk, source, mail, the name of a notice, or "notice" to add one.'),
      kind: z.string().max(40).optional().describe('By default, the kind that it has.'),
      values: z
        .record(z.string().max(40), text(8000).nullable())
        .describe(
          'A field that is left out stays, and null clears one. With a new address, give every secret again.',
        ),
      revision,
    }),
    output: Connection,
  },
  removeConnection: {
    method: 'DELETE',
    path: '/v1/connections/{name}',
    summary: 'Remove a connection and its secrets',
    roles: ['admin'],
    input: z.strictObject({ ...shopField, name, revision }),
    output: z.object({ removed: z.string() }),
  },
  testConnection: {
    method: 'POST',
    path: '/v1/connections/{name}/test',
    summary: 'Have a worker try one. A notice is really sent; a desk or a source is only asked',
    roles: ['admin'],
    input: z.strictObject({ ...shopField, name, ...langField }),
    output: Tested,
  },
} as const satisfies Record<string, Endpoint>;
