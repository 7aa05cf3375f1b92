import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { isAbsolute, join } from 'node:path';
import { execa } from 'execa';
import { strFromU8, unzipSync } from 'fflate';
import { beforeAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { ENDPOINTS } from '../../src/contract/index.js';
import { clientSettings, MCP_CLIENTS } from '../../src/contract/mcp-clients.js';
import { BUILT_CLI } from '../../src/evaluation/acceptance/process.js';
import { startProxy } from '../../src/evaluation/acceptance/proxy.js';
import { connectMcp, useTool } from '../../src/mcp/connect.js';
import { TOOLS } from '../../src/mcp/tools.js';
import { NOTEBOOK_TOOLS } from '../../src/notebook/mcp.js';
import { spreadsheetOf } from '../../src/operations/spreadsheet.js';
import { portOf } from '../../src/runtime/embedded/ports.js';
import { CLI_PATH } from '../../src/runtime/package.js';
import { BASELINE, type Shipwatch, startShipwatch, suiteLifetime, testLifetime } from '../support/harness.js';

const lifetime = suiteLifetime();
let shipwatch: Shipwatch;
let onProgress: () => void;
const clients = {};

const overStdio = (dataDir, ...flags) => ({
  command: process.execPath,
  args: [BUILT_CLI, 'mcp', '--data-dir', dataDir, ...flags],
});

async function connect(target, until = lifetime) {
  const client = await connectMcp(target);
  until.onStop(() => client.close());
  return client;
}

beforeAll(async () => {
  // The slow page answers only once the test has seen progress.
  const site = createServer(async (request, response) => {
    if (request.url === '/slow') await once(site, 'progress');
    response.setHeader('content-type', 'text/html').end('<main>On sale</main>');
  }).listen(0, '127.0.0.1');
  lifetime.onStop(() => site.close().closeAllConnections());
  await once(site, 'listening');
  onProgress = () => site.emit('progress');
  shipwatch = await startShipwatch(lifetime, {
    settings: {
      sites: {
        shop: {
          origin: `http://127.0.0.1:${portOf(site.address())}`,
          session: 'none',
          paths: ['/', '/slow'],
        },
      },
      checks: {
        publish: {
          site: 'shop',
          path: '/{id}',
          ready: 'main',
          assert: [{ selector: 'main', text: 'On sale' }],
        },
      },
    },
  });
  clients.stdio = await connect(overStdio(shipwatch.environment.dataDir));
  clients.http = await connect({ url: shipwatch.url, token: shipwatch.shops.A.agent_token });
});

describe.for(['stdio', 'http'])('over %s', (transport) => {
  test("every tool's result fits its output schema, and its text says the same", async () => {
    const client = clients[transport];
    const workflow_id = await shipwatch.approved();
    const order = { order_id: 'A1002' };
    const page = { site: 'shop', path: '/' };
    const inputs = {
      list_overdue_orders: { ...BASELINE, with_evidence: true },
      list_left_out_orders: {},
      list_due_soon_orders: {},
      get_scorecard: {},
      find_orders: { search: '1002' },
      get_worklist: {},
      list_customers_to_tell: {},
      get_results: {},
      get_late_shipment_rate: {},
      get_order_evidence: order,
      get_order_inventory: order,
      get_order_fulfillment: order,
      validate_records: { records: [{}] },
      start_investigation: { request_id: transport, ...BASELINE },
      resume_investigation: { workflow_id },
      get_investigation: { workflow_id },
      list_investigations: {},
      list_tickets: {},
      get_ticket: order,
      note_ticket: { ...order, note: 'Asked by phone' },
      start_chase: { request_id: transport },
      check_report: { ...BASELINE, orders: [] },
      start_sweep: { request_id: transport },
      verify_action: { action: 'publish', business_id: '1' },
      read_page_text: page,
      assert_page_contains: { ...page, text: 'On sale' },
      assert_element_state: { ...page, selector: 'main', state: 'visible' },
    };
    // Once it has listed them, the SDK's client throws for a result that breaks its schema.
    const { tools } = await client.listTools();
    expect(
      tools
        .filter((tool) => tool.outputSchema)
        .map(({ name }) => name)
        .sort(),
    ).toEqual(Object.keys(inputs).sort());
    for (const [name, input] of Object.entries(inputs)) {
      const { content, structuredContent } = await client.callTool({ name, arguments: input });
      expect(JSON.parse(content[0].text), name).toEqual(structuredContent);
    }
  });

  test('an error is a result, with a code and the next step', async () => {
    const { workflow_id } = await shipwatch.investigate();
    for (const [tool, input, code, next] of [
      ['list_overdue_orders', { limit: 0 }, 'VALIDATION_FAILED', /limit.*Correct it/],
      ['list_overdue_orders', { paidOn: '2026-10-10' }, 'VALIDATION_FAILED', /"paidOn".*known keys.*paid_on/],
      ['get_order_evidence', { order_id: 'B1001' }, 'NOT_FOUND', /list_overdue_orders/],
      ['resume_investigation', { workflow_id }, 'NOT_DECIDED', /person/],
      ['resume_investigation', { workflow_id, decision: 'approve' }, 'VALIDATION_FAILED', /decision/],
    ]) {
      const { isError, text } = await useTool(clients[transport], tool, input);
      expect({ isError, ...JSON.parse(text) }).toMatchObject({
        isError: true,
        code,
        detail: expect.stringMatching(next),
      });
    }
    await expect(useTool(clients[transport], 'decide', { workflow_id })).rejects.toThrow(/no tool decide/);
    expect(await shipwatch.statusOf(workflow_id)).toBe('awaiting_approval');
  });

  test("the instructions point to the prompt, which is the skill's text", async () => {
    const client = clients[transport];
    const [{ name, description }] = (await client.listPrompts()).prompts;
    const [{ content }] = (await client.getPrompt({ name })).messages;
    expect(client.getInstructions()).toContain(name);
    const [, head, body] = readFileSync(`skills/${name}/SKILL.md`, 'utf8').split(/^---\n/m);
    expect(parse(head)).toEqual({ name, description });
    expect(content.text).toBe(body.trimStart());
    await expect(client.getPrompt({ name: 'other' })).rejects.toThrow(/no prompt other/);
  });

  test("reports are Markdown resources, and another shop's are not found", async () => {
    const client = clients[transport];
    const { workflow_id } = await shipwatch.investigate();
    const { uri } = (await client.listResources()).resources.find(({ name }) => name === workflow_id);
    const [{ uriTemplate }] = (await client.listResourceTemplates()).resourceTemplates;
    expect(uriTemplate.replace('{workflow_id}', workflow_id)).toBe(uri);
    expect((await client.readResource({ uri })).contents).toEqual([
      { uri, mimeType: 'text/markdown', text: expect.stringContaining('## A1003') },
    ]);
    const other = await shipwatch.investigate({}, shipwatch.as(shipwatch.shops.B.agent_token));
    for (const missing of [uri.replace(workflow_id, other.workflow_id), 'other://report'])
      await expect(client.readResource({ uri: missing })).rejects.toMatchObject({ code: -32002 });
    await expect(client.listResources({ cursor: 'x' })).rejects.toMatchObject({ code: -32602 });
  });

  test('a long call reports progress', async () => {
    const seen = [];
    const call = { name: 'read_page_text', arguments: { site: 'shop', path: '/slow' } };
    const onprogress = ({ progress }) => seen.push(progress) && onProgress();
    expect((await clients[transport].callTool(call, undefined, { onprogress })).isError).toBeUndefined();
    expect(seen[0]).toBe(1);
  });
});

test("no tool needs more than an agent's rights, so none decides", () => {
  for (const { name, endpoint } of [...TOOLS, ...NOTEBOOK_TOOLS]) {
    expect(ENDPOINTS[endpoint].roles, name).toContain('agent');
    expect(name).toMatch(/^[\w-]{1,64}$/);
  }
});

async function bytesOfTools(client) {
  const tools = (await client.listTools()).tools.map(({ outputSchema: _, ...tool }) => tool);
  return Buffer.byteLength(JSON.stringify(tools));
}

test('the tool list is under 16 KB without output schemas', async () => {
  expect(await bytesOfTools(clients.http)).toBeLessThan(16_000);
});

test("an error's text is not all JSON, which Gemini CLI would take for a result", async () => {
  const { content } = await clients.http.callTool({ name: 'get_ticket', arguments: { order_id: 'none' } });
  expect(content).toEqual([{ type: 'text', text: expect.stringMatching(/^Error: .*"NOT_FOUND"/) }]);
});

test('each tool has a title', async () => {
  const { tools } = await clients.http.listTools();
  expect(tools.find(({ name }) => name === 'list_overdue_orders').title).toBe('List overdue orders');
});

test('a list says once what its orders lack, and a resume does not repeat the report', async () => {
  const { text } = await useTool(clients.http, 'list_overdue_orders', { ...BASELINE, with_evidence: true });
  expect(JSON.parse(text)).toMatchObject({ total: 3, signs_note: expect.stringContaining('Too little') });
  expect(text.match(/"signs_(lack|note)"/g)).toHaveLength(2);
  const workflow_id = await shipwatch.approved();
  const resumed = JSON.parse((await useTool(clients.http, 'resume_investigation', { workflow_id })).text);
  expect(resumed).toMatchObject({ status: 'completed', tickets: { length: 3 }, report: null });
  expect(resumed.report_note).toContain('get_investigation');
});

test('an order of 5,000 lines gives bounded replies and cells, which say what they cut', async () => {
  const shop = await shipwatch.addShop();
  const skus = Array.from({ length: 5000 }, (_, index) => `SKU-${index}`);
  const csv = (head, row) => [head, ...skus.map(row)].join('\n');
  await shipwatch.upload(
    shop.id,
    csv('order_id,status,paid_at,sku', (sku) => `BIG,paid,2026-10-10 09:00,${sku}`),
  );
  await shipwatch.upload(
    shop.id,
    csv('sku,available', (sku) => `${sku},0`),
  );
  const client = await connect({ url: shipwatch.url, token: shop.tokens.agent }, testLifetime());
  await client.listTools();
  for (const [tool, input] of Object.entries({
    list_overdue_orders: { with_evidence: true },
    get_order_evidence: { order_id: 'BIG' },
    get_order_inventory: { order_id: 'BIG' },
    start_investigation: { request_id: 'big' },
  })) {
    const { text } = await useTool(client, tool, input);
    expect(text.length, tool).toBeLessThan(60_000);
    expect(JSON.parse(text).cut, tool).toMatch(/shows \d+ of 5000/);
  }
  const textsOf = ({ bytes }) => strFromU8(unzipSync(bytes)['xl/sharedStrings.xml']);
  expect(textsOf(await shop.agent('downloadOverdue', { format: 'xlsx' }))).toContain('And 4990 more');
  const long = textsOf(await spreadsheetOf('long', { format: 'xlsx' }, [['x'.repeat(40_000)]]));
  expect(/x+… \(cut from 40000 characters\)/.exec(long)?.[0]).toHaveLength(32_767);
});

test('a null argument counts as left out', async () => {
  const { text } = await useTool(clients.http, 'list_overdue_orders', { ...BASELINE, cursor: null });
  expect(JSON.parse(text).total).toBe(3);
});

test('an agent given only `orders` gets under 5 KB, and can call no other tool', async () => {
  const stdio = await connect(
    overStdio(shipwatch.environment.dataDir, '--shop', 'A', '--tools', 'orders'),
    testLifetime(),
  );
  expect(await bytesOfTools(stdio)).toBeLessThan(5000);
  expect(await useTool(stdio, 'list_overdue_orders', BASELINE)).toMatchObject({ isError: false });
  await expect(useTool(stdio, 'start_sweep', { request_id: 'x' })).rejects.toThrow(/no tool start_sweep/);
});

test('over HTTP the address chooses the groups, and an unknown group is refused', async () => {
  const listWith = (tools) =>
    fetch(`${shipwatch.url}/mcp?tools=${tools}`, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${shipwatch.shops.A.agent_token}`,
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
      },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' }),
    });
  const listed = await (await listWith('pages')).text();
  expect(listed).toContain('"name":"verify_action"');
  expect(listed).not.toContain('"name":"list_overdue_orders"');
  expect(await (await listWith('order')).json()).toMatchObject({ code: 'VALIDATION_FAILED' });
  const remote = clientSettings('codex', overStdio('.'), 'https://example.com/', 'orders');
  expect(remote.content).toContain('"https://example.com/mcp?tools=orders"');
});

const PING = { jsonrpc: '2.0', id: 1, method: 'ping' };

test('over HTTP, a missing or wrong token is 401, and a foreign origin 403', async () => {
  const statusWith = async (headers) => {
    const usual = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
    const init = { method: 'POST', headers: { ...usual, ...headers }, body: JSON.stringify(PING) };
    return (await fetch(`${shipwatch.url}/mcp`, init)).status;
  };
  const authorization = `Bearer ${shipwatch.shops.A.agent_token}`;
  expect(await statusWith({})).toBe(401);
  expect(await statusWith({ authorization: 'Bearer wrong' })).toBe(401);
  expect(await statusWith({ authorization, origin: 'https://example.com' })).toBe(403);
  expect(await statusWith({ authorization, origin: shipwatch.url })).toBe(200);
});

test('over stdio, it answers what was asked, prints only protocol, and ends when stdin closes', async () => {
  const call = { ...PING, id: 2, method: 'tools/call', params: { name: 'list_tickets' } };
  const { stdout, exitCode } = await shipwatch.cli(['mcp', '--shop', 'A'], {
    input: `${JSON.stringify(PING)}\n${JSON.stringify(call)}\n`,
  });
  expect(exitCode).toBe(0);
  expect(stdout.split('\n').map((line) => JSON.parse(line))).toMatchObject([
    { jsonrpc: '2.0', id: 1, result: {} },
    { jsonrpc: '2.0', id: 2, result: { structuredContent: { items: expect.any(Array) } } },
  ]);
});

test('the stdio server answers `initialize` with no other command loaded, nor their libraries', async () => {
  const hook = `import { writeSync } from 'node:fs';
    export const load = (url, context, next) => (writeSync(2, url + '\\n'), next(url, context));`;
  const asModule = (code) => `data:text/javascript,${encodeURIComponent(code)}`;
  const register = `import { register } from 'node:module'; register(${JSON.stringify(asModule(hook))})`;
  const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 't', version: '1' } };
  const { stdout, stderr } = await execa(
    process.execPath,
    ['--import', asModule(register), CLI_PATH, 'mcp'],
    {
      input: `${JSON.stringify({ ...PING, method: 'initialize', params })}\n`,
    },
  );
  expect(JSON.parse(stdout).result.serverInfo.name).toBe('shipwatch');
  expect(stderr).toContain('/src/mcp/server.js');
  expect(stderr).not.toMatch(/cli\/orders|node_modules\/(yaml|undici|pg|playwright|@temporalio)\//);
});

test("of the data folder's tokens, mcp sends only its shop's agent's", async () => {
  const until = testLifetime();
  const sent = new Set();
  const paths = [];
  const url = await startProxy((request) => {
    sent.add(request.headers.authorization);
    paths.push(request.url);
    return shipwatch.url;
  }, until);
  const folder = join(shipwatch.environment.cwd, 'watched');
  mkdirSync(folder);
  const local = JSON.parse(readFileSync(join(shipwatch.environment.dataDir, 'local.json'), 'utf8'));
  writeFileSync(join(folder, 'local.json'), JSON.stringify({ ...local, url }));

  const client = await connect(overStdio(folder, '--shop', 'B'), until);
  await client.listTools();
  expect(paths, 'with --shop it still asks whether NotebookLM is set up').toEqual([
    ENDPOINTS.notebookSetUp.path,
  ]);
  await client.listResources();
  expect((await useTool(client, 'list_overdue_orders', BASELINE)).text).toContain('B1001');
  expect((await useTool(client, 'list_overdue_orders', { shop: 'A' })).text).toContain('FORBIDDEN');
  expect([...sent]).toEqual([`Bearer ${shipwatch.shops.B.agent_token}`]);
});

describe('mcp config', () => {
  test("the local settings have absolute paths, and work without the token of the person's shell", async () => {
    const { stdout } = await shipwatch.cli(['mcp', 'config', 'claude-code', '--shop', 'B']);
    const { command, args, env } = JSON.parse(stdout).mcpServers.shipwatch;
    expect([command, args[0], args.at(-1)].map(isAbsolute)).toEqual([true, true, true]);
    const inherited = { SHIPWATCH_TOKEN: shipwatch.shops.A.approver_token };
    const client = await connect(
      { command, args: [BUILT_CLI, ...args.slice(1)], env: { ...inherited, ...env } },
      testLifetime(),
    );
    expect((await useTool(client, 'list_overdue_orders', BASELINE)).text).toContain('B1001');
  });

  test("with SHIPWATCH_URL it gives the remote set-up, and never the shell's token", async () => {
    const env = { SHIPWATCH_URL: `${shipwatch.url}/`, SHIPWATCH_TOKEN: shipwatch.shops.A.approver_token };
    const { stdout, stderr } = await shipwatch.cli(['mcp', 'config', 'codex'], { env });
    expect(stdout).toBe(
      `[mcp_servers.shipwatch]\nrequired = true\nurl = "${shipwatch.url}/mcp"\nbearer_token_env_var = "SHIPWATCH_AGENT_TOKEN"`,
    );
    expect(stderr).toContain('--role agent');
    expect(stderr).not.toContain(env.SHIPWATCH_TOKEN);
  });

  test('an unknown client or shop is wrong use', async () => {
    expect(await shipwatch.cli(['mcp', 'config', 'other'])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('vscode'),
    });
    expect(await shipwatch.cli(['mcp', '--shop', 'Z', 'config', 'cursor'])).toMatchObject({
      exitCode: 2,
      stdout: '',
    });
  });

  test('each client gets its own format', async () => {
    const launch = {
      command: 'C:\\Program Files\\node.exe',
      args: ['/app/shipwatch.js', 'mcp'],
      env: { SHIPWATCH_URL: '', SHIPWATCH_TOKEN: '' },
    };
    const all = MCP_CLIENTS.flatMap((name) =>
      [undefined, 'https://shipwatch.example.com'].map(
        (url) => `# ${name}\n${clientSettings(name, launch, url).content}\n`,
      ),
    );
    await expect(all.join('\n')).toMatchFileSnapshot('client-settings.txt');
  });
});
