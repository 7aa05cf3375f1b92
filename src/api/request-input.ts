import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { type Endpoint, hasJsonBody } from '../contract/endpoint.js';
import { type JsonSchema, jsonSchemaOf } from '../contract/json-schema.js';
import { ShipwatchError } from '../domain/common/errors.js';

const Fields = z.record(z.string(), z.unknown());

/** A query holds only text. Whatever is not plainly of its field's type stays text, and fails validation. */
function fromText(value: unknown, field: JsonSchema | boolean | undefined): unknown {
  const type = typeof field === 'object' ? field.type : undefined;
  if (typeof value !== 'string') return value;
  if (type === 'array') return [value];
  if (type === 'integer' && /^-?\d+$/.test(value)) return Number(value);
  if (type === 'boolean' && /^(true|false)$/.test(value)) return value === 'true';
  return value;
}

/** Gives a function that gathers an endpoint's input from a request's path, query and body. */
export function inputReader(endpoint: Endpoint): (request: FastifyRequest) => unknown {
  const { properties = {} } = jsonSchemaOf(endpoint.input, 'input');
  return ({ params, query, body }) => {
    const fromBody = Fields.safeParse(hasJsonBody(endpoint) ? (body ?? {}) : {});
    if (!fromBody.success) {
      throw new ShipwatchError(
        'VALIDATION_FAILED',
        'The body must be a JSON object, sent as application/json.',
      );
    }
    const fromQuery = Object.entries(query ?? {}).map(([name, value]) => [
      name,
      fromText(value, properties[name]),
    ]);
    return {
      ...Object.fromEntries(fromQuery),
      ...fromBody.data,
      ...Object.fromEntries(Object.entries(params ?? {})),
    };
  };
}

export function bearerToken({ headers }: FastifyRequest): string | undefined {
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
}
