// `npm run test:conformance`: the official conformance suite and the Inspector's CLI, against a throw-away instance.
import assert from 'node:assert/strict';
import { existsSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { setUp } from '../../scripts/set-up.js';
import { openInstance, quietLifetime } from '../../src/evaluation/acceptance/instance.js';
import { BUILT_CLI } from '../../src/evaluation/acceptance/process.js';
import { startProxy } from '../../src/evaluation/acceptance/proxy.js';
import { startSharedParts } from '../../src/evaluation/acceptance/shared-parts.js';
import { BASELINE, LATE_ORDERS } from '../../src/evaluation/eval/trace-rules.js';
import { TOOLS } from '../../src/mcp/tools.js';
import { readEnvironment } from '../../src/runtime/environment.js';

const PACKAGES = ['@modelcontextprotocol/conformance@0.1.16', '@modelcontextprotocol/inspector@2.12.0'];

/** The first that matches says why a scenario does not apply. Every other one has to pass. */
const NOT_APPLICABLE = [
  [
    /logging|completion|subscribe|sampling|elicitation/,
    'needs a capability that the server does not declare or use',
  ],
  [/^server-sse-/, 'needs sessions, and the server keeps none'],
  [
    /^(tools-call-|json-schema|resources-(read|templates)|prompts-get)/,
    "calls one of the suite's own fixtures by name",
  ],
] as const;

/** Into the cache, with a Node of their own: the Inspector needs 22. Gives a way to run them. */
async function install(folder: string) {
  const node = join(folder, 'node');
  if (Number.parseInt(process.versions.node, 10) <= 22 && !existsSync(node))
    await execa('micromamba', [
      'create',
      '-y',
      '-q',
      '-p',
      node,
      '--override-channels',
      '-c',
      'conda-forge',
      'nodejs=22',
    ]);
  const env = { PATH: [join(node, 'bin'), process.env.PATH].join(delimiter) };
  await execa(
    'npm',
    ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--prefer-offline', ...PACKAGES],
    { env },
  );
  return (program: string, args: string[]) =>
    execa(join(folder, 'node_modules', '.bin', program), args, { env, cwd: folder, timeout: 120_000 });
}

async function attempt(name: string, work: () => Promise<string>) {
  try {
    console.log(`pass  ${name}: ${await work()}`);
  } catch (error) {
    console.log(`FAIL  ${name}\n${error.message}`);
    process.exitCode = 1;
  }
}

setUp();
const lifetime = quietLifetime();
try {
  const environment = readEnvironment();
  const run = await install(join(environment.cacheDir, 'conformance'));
  const parts = await startSharedParts(environment, console.error, lifetime);

  // The suite cannot send a token, so a proxy adds one. It leaves Host and Origin as they are.
  const proxy = await startProxy((request) => {
    request.headers.authorization = authorization;
    return server.url;
  }, lifetime);
  const server = await openInstance(
    parts,
    { settings: { public_url: proxy, verify_tickets: false } },
    lifetime,
  );
  const authorization = `Bearer ${server.shops.A.agent_token}`;

  const listed = (await run('conformance', ['list', '--server'])).stdout;
  const scenarios = [...listed.matchAll(/^ +- (\S+)/gm)].map(([, name]) => name);
  assert.ok(scenarios.includes('tools-list'), `The suite listed:\n${listed}`);
  for (const scenario of scenarios) {
    const reason = NOT_APPLICABLE.find(([pattern]) => pattern.test(scenario))?.[1];
    if (reason) console.log(`n/a   ${scenario}: ${reason}`);
    else
      await attempt(scenario, async () => {
        const { stdout } = await run('conformance', [
          'server',
          '--url',
          `${proxy}/mcp`,
          '--scenario',
          scenario,
        ]);
        return /Passed: ([1-9]\d*)\/\1, 0 failed.*/.exec(stdout)?.[0] ?? assert.fail(stdout);
      });
  }

  const { cwd, dataDir } = server.environment;
  const mcpServers = {
    stdio: { command: process.execPath, args: [BUILT_CLI, 'mcp', '--data-dir', dataDir] },
    http: { type: 'http', url: `${server.url}/mcp`, headers: { authorization } },
  };
  const config = join(cwd, 'inspector.json');
  writeFileSync(config, JSON.stringify({ mcpServers }));
  for (const transport of Object.keys(mcpServers)) {
    const inspect = async (...args: string[]) =>
      JSON.parse(
        (
          await run('mcp-inspector', [
            '--cli',
            '--config',
            config,
            '--server',
            transport,
            '--method',
            ...args,
          ])
        ).stdout,
      );
    await attempt(`Inspector lists the tools over ${transport}`, async () => {
      const { tools } = await inspect('tools/list', '--strict');
      assert.deepEqual(
        tools.map(({ name }) => name),
        TOOLS.map(({ name }) => name),
      );
      return `${tools.length} tools, with portable schemas`;
    });
    await attempt(`Inspector calls a tool over ${transport}`, async () => {
      const result = await inspect(
        'tools/call',
        '--tool-name',
        'list_overdue_orders',
        '--tool-args-json',
        JSON.stringify(BASELINE),
      );
      const ids = result.structuredContent.items.map(({ order_id }) => order_id);
      assert.deepEqual(ids, LATE_ORDERS);
      return ids.join(', ');
    });
  }
} finally {
  await lifetime.stop();
}
