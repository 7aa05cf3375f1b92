import { z } from 'zod';
import { Failure } from '../domain/common/errors.js';
import { type Endpoint, langField, shopField } from './endpoint.js';

const Connection = z.object({
  name: z.string().describe('desk, source, or a notice by its place, such as notice-1.'),
  kind: z.string(),
  variables: z
    .array(z.string())
    .describe('The environment variables that hold its secrets. Never their values.'),
});

export const connectionEndpoints = {
  listConnections: {
    method: 'GET',
    path: '/v1/connections',
    summary: "A shop's desk, live source and notices, as the settings have them",
    roles: ['admin'],
    input: z.strictObject(shopField),
    output: z.object({
      items: z.array(Connection),
      raise_after_hours: z.number().nullable().describe('Null where no ticket is raised again.'),
    }),
  },
  testConnection: {
    method: 'POST',
    path: '/v1/connections/{name}/test',
    summary: 'Have a worker try one. A notice is really sent; a desk or a source is only asked',
    roles: ['admin'],
    input: z.strictObject({ ...shopField, name: z.string().max(40), ...langField }),
    output: z.object({
      result: z
        .enum(['works', 'not_tried', 'failed'])
        .describe('not_tried: a webhook desk, where any message could open a ticket.'),
      remarks: z.array(z.string()),
      error: Failure.nullable(),
    }),
  },
} as const satisfies Record<string, Endpoint>;
