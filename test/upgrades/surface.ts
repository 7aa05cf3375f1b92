// Reads everything that an outside program can rely on, as the facts of facts.ts.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { execa } from 'execa';
import { z } from 'zod';
import { root } from '../../scripts/set-up.js';
import { isErrorCode, ShipwatchError } from '../../src/domain/common/errors.js';
import { BUILT_CLI } from '../../src/evaluation/acceptance/process.js';
import { Settings } from '../../src/settings/settings.js';
import { listen } from '../support/listen.js';
import { factsFor } from './facts.js';
import { callerOf } from './http.js';

/** The notebook's tools are listed only once it is set up. No page of it is opened. */
export async function surfaceSettings(lifetime) {
  const { url, close } = await listen((_request, _body, response) => response.end());
  lifetime.onStop(close);
  return { settings: { verify_tickets: false, notebook: { base_url: url } } };
}

export function routeFacts(document): string[] {
  const follow = (node) =>
    node?.$ref
      ?.split('/')
      .slice(1)
      .reduce((at, key) => at[key], document) ?? node;

  function bodyFacts(facts, body, name = '') {
    return Object.entries(follow(body)?.content ?? {}).flatMap(([type, { schema }]) =>
      type.includes('json') ? facts(name, schema) : facts('file', { type: 'string' }),
    );
  }

  function operationFacts(route: string, { parameters = [], requestBody, responses }, shared = []) {
    const [input, output] = [factsFor(route, '<-', document), factsFor(route, '->', document)];
    const responsesOf = (status: RegExp) =>
      Object.keys(responses)
        .filter((key) => status.test(key))
        .map((key) => responses[key]);
    return [
      route,
      ...[...shared, ...parameters]
        .map(follow)
        .flatMap((each) => input(`${each.in} ${each.name}`, each.schema, each.required === true)),
      ...bodyFacts(input, requestBody),
      ...bodyFacts(output, responsesOf(/^2/)[0]),
      // Every route fails in the same shape, so it is listed once.
      ...bodyFacts(factsFor('problem', '->', document), responsesOf(/^(default|4)/)[0]),
    ];
  }

  return Object.entries(document.paths).flatMap(([path, item]) =>
    ['get', 'post', 'put', 'patch', 'delete']
      .filter((method) => item[method])
      .flatMap((method) => operationFacts(`${method.toUpperCase()} ${path}`, item[method], item.parameters)),
  );
}

/** These are not in the OpenAPI document. */
async function plainRoutes(url: string) {
  const found = [];
  for (const path of ['/healthz', '/readyz', '/openapi.json', '/docs', '/metrics'])
    if ((await fetch(url + path)).status !== 404) found.push(`GET ${path}`);
  return found;
}

async function toolFacts(url: string, token: string) {
  const client = new Client({ name: 'surface', version: '1' });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', url), { requestInit }));
  const { tools } = await client.listTools().finally(() => client.close());
  return tools.flatMap(({ name, inputSchema, outputSchema = {} }) => [
    name,
    ...factsFor(name, '<-', inputSchema)('', inputSchema),
    ...factsFor(name, '->', outputSchema)('', outputSchema),
  ]);
}

function commandFacts({ names, args, options, commands }, parent = ''): string[] {
  const textOf = ({ argChoices }) => (argChoices ? { enum: argChoices } : { type: 'string' });
  return names.flatMap((name) => {
    const command = `${parent} ${name}`.trim();
    const facts = factsFor(command, '<-', {});
    return [
      command,
      ...args.flatMap((arg, index) => [
        ...facts(`argument ${index + 1}`, textOf(arg), arg.required),
        ...(arg.variadic ? facts('more arguments', textOf(arg), false) : []),
      ]),
      ...options.flatMap((option) => {
        // To commander, `required` and `optional` are about a flag's value, and `mandatory` about the flag.
        const [bare, valued] = [{ type: 'boolean' }, textOf(option)];
        const anyOf = option.required ? [valued] : option.optional ? [bare, valued] : [bare];
        return [option.long, option.short]
          .filter(Boolean)
          .flatMap((flag) => facts(flag, { anyOf }, option.mandatory));
      }),
      ...commands.flatMap((each) => commandFacts(each, command)),
    ];
  });
}

export async function readCommands() {
  const printer = new URL('print-commands.js', import.meta.url).href;
  return JSON.parse((await execa(process.execPath, ['--import', printer, BUILT_CLI])).stdout);
}

function settingFacts() {
  const schema = z.toJSONSchema(Settings, { io: 'input' });
  return ['shipwatch.yaml', ...factsFor('shipwatch.yaml', '<-', schema)('', schema)];
}

/** No one list holds every variable or code, so they are read from the text. */
function namesIn(folder: string, pattern: RegExp) {
  return readdirSync(join(root, folder), { recursive: true })
    .filter((path) => /\.(ts|md)$/.test(path))
    .flatMap((path) => readFileSync(join(root, folder, path), 'utf8').match(pattern) ?? []);
}

const variableFacts = () => [
  ...namesIn('src', /\b((SHIPWATCH|TEMPORAL|XDG)_[A-Z_]+|DATABASE_URL)\b/g),
  // The code puts these names together from parts.
  ...namesIn('docs', /\b(OPENAI|DEEPSEEK)_[A-Z_]+\b/g),
];

const errorFacts = () => [
  ...namesIn('src', /\b[A-Z][A-Z_]+\b/g)
    .filter(isErrorCode)
    .flatMap((code) => {
      const { status, retryable } = new ShipwatchError(code, '');
      return [code, `${code} -> status: ${status}`, `${code} -> retryable: ${retryable}`];
    }),
  // Some codes are only ever stored, as the `error` of an investigation or a sweep.
  ...namesIn('src', /(?<=\b(?:code:|error:|error =) ')[A-Z_]+(?=')/g),
];

/** A column keeps its place, since a spreadsheet's formulas count on it. */
async function exportFacts(agent) {
  const { workflow_id } = await agent('/v1/investigations', { request_id: 'surface' });
  const files = {
    overdue: await agent('/v1/orders/overdue/export?format=csv'),
    report: await agent(`/v1/investigations/${workflow_id}/report?format=csv`),
  };
  return Object.entries(files).flatMap(([name, csv]) =>
    csv
      .split(/\r?\n/)[0]
      .split(',')
      .map((column, index) => `${name}.csv -> column ${`${index + 1}`.padStart(2, '0')}: "${column}"`),
  );
}

/** The surface of a server that has `surfaceSettings` and the demo shops. Each part is one fixture file. */
export async function surfaceOf({ url, shops }): Promise<Record<string, string[]>> {
  const agent = callerOf(url, shops.A.agent_token);
  const parts = {
    routes: [...routeFacts(await agent('/openapi.json')), ...(await plainRoutes(url))],
    tools: await toolFacts(url, shops.A.agent_token),
    commands: commandFacts(await readCommands()),
    settings: settingFacts(),
    variables: variableFacts(),
    errors: errorFacts(),
    exports: await exportFacts(agent),
  };
  return Object.fromEntries(Object.entries(parts).map(([name, facts]) => [name, [...new Set(facts)].sort()]));
}
