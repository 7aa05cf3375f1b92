import { Readable } from 'node:stream';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Download, type Endpoint, PATH_FIELD } from '../contract/endpoint.js';
import { ENDPOINTS, type EndpointName, endpointNames } from '../contract/index.js';
import { ShipwatchError } from '../domain/common/errors.js';
import type { Call, Context } from '../operations/context.js';
import { MAX_FILE_BYTES } from '../operations/imports/imports.js';
import { perform } from '../operations/index.js';
import { callerOf } from './rate-limit.js';
import { inputReader } from './request-input.js';

const STATUS = { created: 201, accepted: 202 };

function refuseHugeFile({ headers }: FastifyRequest): void {
  if (Number(headers['content-length']) <= MAX_FILE_BYTES || !headers['content-length']) return;
  const detail = `A file may hold at most ${MAX_FILE_BYTES / 2 ** 30} GiB. Export a shorter period, or open orders only.`;
  throw new ShipwatchError('TOO_LARGE', detail);
}

function addRoute(app: FastifyInstance, context: Context, name: EndpointName): void {
  const endpoint: Endpoint = ENDPOINTS[name];
  const readInput = inputReader(endpoint);
  app.route({
    method: endpoint.method,
    url: endpoint.path.replace(PATH_FIELD, ':$1'),
    // Before the body is read, so that a stranger cannot make us parse anything.
    async onRequest(request) {
      await callerOf(context, request);
      if (endpoint.upload) refuseHugeFile(request);
    },
    async handler(request, reply) {
      const call: Call = {
        ...context,
        log: request.log,
        caller: await callerOf(context, request),
        file: request.body instanceof Readable ? request.body : undefined,
        markAs: (outcome) => void reply.code(STATUS[outcome]),
      };
      const output = await perform(call, name, readInput(request));
      reply.header('cache-control', 'no-store');
      // Ties this request's id to the workflow's own log lines.
      if ('workflow_id' in output) reply.log = reply.log.child({ workflow_id: output.workflow_id });
      if (endpoint.output !== Download) return output;
      const { name: fileName, type, bytes } = Download.parse(output);
      return reply.type(type).header('content-disposition', `attachment; filename="${fileName}"`).send(bytes);
    },
  });
}

export function addRoutes(app: FastifyInstance, context: Context): void {
  app.register(async (json) => {
    // Many clients label an empty POST as JSON.
    const parseJson = json.getDefaultJsonParser('error', 'error');
    json.addContentTypeParser<string>('application/json', { parseAs: 'string' }, (request, body, done) =>
      body === '' ? done(null, undefined) : parseJson(request, body, done),
    );
    for (const name of endpointNames().filter((each) => !ENDPOINTS[each].upload))
      addRoute(json, context, name);
  });
  app.register(async (uploads) => {
    uploads.removeAllContentTypeParsers();
    uploads.addContentTypeParser('*', (_request, stream, done) => done(null, stream));
    // What a refusal left unread is thrown away, so that the client can finish sending and read the answer.
    uploads.addHook('onResponse', async (request) => void request.raw.resume());
    for (const name of endpointNames().filter((each) => ENDPOINTS[each].upload))
      addRoute(uploads, context, name);
  });
}
