import swagger from '@fastify/swagger';
import swaggerUi from '@fastify/swagger-ui';
import type { FastifyInstance } from 'fastify';
import { Download, type Endpoint, hasJsonBody, PATH_FIELD } from '../contract/endpoint.js';
import { ENDPOINTS, endpointNames } from '../contract/index.js';
import { jsonSchemaOf } from '../contract/json-schema.js';
import { Problem } from '../domain/common/problem.js';

const FILE = { 'application/octet-stream': { schema: { type: 'string', format: 'binary' } } };

function requestOf(endpoint: Endpoint): object {
  const { properties = {}, required = [] } = jsonSchemaOf(endpoint.input, 'input');
  const inPath = [...endpoint.path.matchAll(PATH_FIELD)].map(([, name]) => name);
  const fields = Object.entries(properties);
  const inBody = hasJsonBody(endpoint) ? fields.filter(([name]) => !inPath.includes(name)) : [];
  const parameters = fields
    .filter((field) => !inBody.includes(field))
    .map(([name, schema]) => ({
      name,
      in: inPath.includes(name) ? 'path' : 'query',
      required: required.includes(name),
      schema,
    }));
  if (endpoint.upload) return { parameters, requestBody: { required: true, content: FILE } };
  if (inBody.length === 0) return { parameters };
  const needed = required.filter((name) => !inPath.includes(name));
  const schema = {
    type: 'object',
    properties: Object.fromEntries(inBody),
    required: needed,
    additionalProperties: false,
  };
  return {
    parameters,
    requestBody: { required: needed.length > 0, content: { 'application/json': { schema } } },
  };
}

function responsesOf({ output }: Endpoint): object {
  return {
    '2XX': {
      description: '200: done. 201: done, and new. 202: accepted, and still being carried out.',
      content:
        output === Download
          ? { '*/*': FILE['application/octet-stream'] }
          : { 'application/json': { schema: jsonSchemaOf(output, 'output') } },
    },
    default: {
      description: 'An error, with a stable `code` and a `detail` that says what to do.',
      content: { 'application/problem+json': { schema: { $ref: '#/components/schemas/Problem' } } },
    },
  };
}

export function openApiDocument(version: string): object {
  const paths: Record<string, object> = {};
  for (const name of endpointNames()) {
    const endpoint: Endpoint = ENDPOINTS[name];
    paths[endpoint.path] = {
      ...paths[endpoint.path],
      [endpoint.method.toLowerCase()]: {
        operationId: name,
        tags: [endpoint.path.split('/')[2]],
        summary: endpoint.summary,
        description: `Roles: ${endpoint.roles.join(', ')}.`,
        ...requestOf(endpoint),
        responses: responsesOf(endpoint),
      },
    };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'shipwatch', version },
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      schemas: { Problem: jsonSchemaOf(Problem, 'output') },
    },
  };
}

export function addDocs(app: FastifyInstance, version: string): void {
  app.get('/openapi.json', async () => openApiDocument(version));
  // The page needs a document to start with. The real one is built only when somebody opens it.
  const placeholder = { openapi: '3.1.0', info: { title: 'shipwatch', version }, paths: {} };
  app.register(swagger, { mode: 'static', specification: { document: placeholder } });
  app.register(swaggerUi, { routePrefix: '/docs', transformSpecification: () => openApiDocument(version) });
}
