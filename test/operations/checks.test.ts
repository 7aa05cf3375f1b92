import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startShop } from '../../examples/price-change/shop.js';
import { BUILT_CLI } from '../../src/evaluation/acceptance/process.js';
import { noteFor } from '../../src/mcp/after-call.js';
import { connectMcp } from '../../src/mcp/connect.js';
import { freePort } from '../../src/runtime/embedded/ports.js';
import { writeSetting } from '../../src/runtime/settings-file.js';
import { type Shipwatch, startShipwatch, suiteLifetime } from '../support/harness.js';
import { serve } from '../verify/harness.js';

const lifetime = suiteLifetime();
const shop = await startShop();
const api = await serve((url, _, response) => {
  response.setHeader('access-control-allow-origin', '*');
  return { price: { 'SKU-2': '79.00', 'SKU-20': '12.00' }[url.pathname.slice(1)] };
});
const app = await serve((url) => {
  if (url.pathname === '/poll') return undefined;
  if (url.pathname === '/polling') return '<main>Live</main><script>fetch("/poll")</script>';
  if (url.pathname === '/posting')
    return '<main>79</main><script>fetch("/save", { method: "POST" }).then(() => {})</script>';
  const id = url.pathname.split('/')[2];
  return `<main><h1>Product ${id}</h1><dl><dt>Stock</dt><dd>79</dd><dt>Price</dt><dd id="x1"></dd></dl></main>
    <script>fetch('${api.origin}/${id}').then((r) => r.json()).then(({ price }) => { x1.textContent = price })</script>`;
});
let shipwatch: Shipwatch;

beforeAll(async () => {
  lifetime.onStop(() => [shop, api, app].map((server) => server.close()));
  const update_price = {
    site: 'storefront',
    path: '/products/{id}',
    ready: 'main',
    timeout: '100ms',
    cache_bypass: { query: 'nocache' },
    after: { tool: 'set_price', business_id: '/result/product/id', intended: '/arguments' },
    assert: [{ selector: '#price', number: true, equals: { name: 'price' } }],
  };
  shipwatch = await startShipwatch(lifetime, {
    settings: { sites: { storefront: { origin: shop.url, session: 'none' } }, checks: { update_price } },
  });
});

const check = (...args: string[]) => shipwatch.cli(['check', ...args, '--shop', 'A']);

describe('writing a check', () => {
  test('a new check works on another record at once, and is shown to be able to fail', async () => {
    const page = ['--url', `${app.origin}/products/SKU-2`, '--id', 'SKU-2', '--site', 'app'];
    const { stdout } = await check('new', 'price', ...page, '--expect', 'price=79', '--save', '--json');
    expect(JSON.parse(stdout)).toMatchObject({
      sites: { app: { other_origins: [api.origin] } },
      checks: { price: { path: '/products/{id}', assert: [{ label: 'Price', number: true }] } },
    });
    const other = { action: 'price', business_id: 'SKU-20', intended: { price: 12 } };
    expect((await shipwatch.agent('verifyAction', other)).passed).toBe(true);
    const tested = await check('test', 'price', 'SKU-2', '--json');
    expect([tested.exitCode, JSON.parse(tested.stdout).steps.map(({ ok }) => ok)]).toEqual([
      0,
      [true, true, true],
    ]);
  });

  test('a POST is never trusted unasked', async () => {
    const { exitCode, stderr } = await check(
      'new',
      'x',
      '--url',
      `${app.origin}/posting`,
      '--id',
      '1',
      '--expect',
      'a=79',
    );
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining('--trust-post /save')]);
    expect(app.seen.requests).not.toContain('POST /save');
  });

  test('a check that passes for any id does not pass its test', async () => {
    const input = { action: 'update_price', business_id: 'kettle', intended: { price: 99 } };
    expect(await shipwatch.agent('testCheck', input)).toMatchObject({
      passed: false,
      steps: [{ ok: true }, { ok: true }, { step: 'wrong_id', ok: false }],
    });
  });

  test('a slip in an edit is shown, and the old check stays until it is mended', async () => {
    const file = join(shipwatch.environment.cwd, 'shipwatch.yaml');
    const good = readFileSync(file, 'utf8');
    const input = { action: 'update_price', business_id: 'kettle', intended: { price: 99 } };
    writeSetting(shipwatch.environment, ['checks', 'update_price', 'redy'], 'main');
    expect(await shipwatch.agent('verifyAction', input)).toMatchObject({
      passed: true,
      warning: expect.stringContaining('redy'),
    });
    await expect(shipwatch.agent('testCheck', input)).rejects.toMatchObject({ code: 'BAD_SETTINGS' });
    writeFileSync(file, good);
    expect((await shipwatch.agent('listChecks', {})).warning).toBeNull();
  });

  test('a page that never comes to rest is loaded once, and its error names the setting', async () => {
    writeSetting(shipwatch.environment, ['sites', 'polling'], {
      origin: app.origin,
      session: 'none',
      paths: ['/polling'],
    });
    const input = { site: 'polling', path: '/polling', text: 'Live', timeout_seconds: 1 };
    await expect(shipwatch.agent('assertPageContains', input)).rejects.toMatchObject({
      code: 'COULD_NOT_LOOK',
      message: expect.stringContaining('long_polls'),
      extra: { why: 'request_open' },
    });
    expect(app.seen.requests.filter((line) => line === 'GET /polling')).toHaveLength(1);
  });
});

describe('wrap', () => {
  const server = [fileURLToPath(new URL('../mcp/wrapped-server.js', import.meta.url)), shop.url];
  const wrapping = [BUILT_CLI, 'wrap', '--', process.execPath];

  async function connect(args: string[], env = {}) {
    const variables = {
      SHIPWATCH_URL: shipwatch.url,
      SHIPWATCH_TOKEN: shipwatch.shops.A.agent_token,
      ...env,
    };
    const client = await connectMcp({ command: process.execPath, args, env: variables });
    onTestFinished(() => client.close());
    return client;
  }
  const setPrice = (price: number) => ({ name: 'set_price', arguments: { id: 'kettle', price } });

  test("a write gets its verdict in the tool's own reply, and all else is as it is without the wrapper", async () => {
    const [direct, wrapped] = await Promise.all([connect(server), connect([...wrapping, ...server])]);
    // Once it has listed them, the SDK's client refuses a result that a tool's schema has no room for.
    expect(await wrapped.listTools()).toMatchObject(await direct.listTools());
    for (const call of [setPrice(-1), { name: 'set_price', arguments: {} }, { name: 'nope' }])
      expect(await wrapped.callTool(call)).toEqual(await direct.callTool(call));

    const cancel = new AbortController();
    const onprogress = ({ message }) => cancel.abort(new Error(message));
    await expect(
      wrapped.callTool({ name: 'wait' }, undefined, { signal: cancel.signal, onprogress }),
    ).rejects.toThrow('waiting');
    await expect
      .poll(() => wrapped.callTool({ name: 'status' }))
      .toEqual({
        content: [{ type: 'text', text: 'ok' }],
        structuredContent: { cancelled: 1, token: false },
      });

    const before = shop.writes();
    const { content, structuredContent, isError } = await wrapped.callTool(setPrice(79));
    const note = {
      status: 'failed',
      message: expect.stringContaining('must not be repeated'),
      verification: { failure_class: 'stale_cache' },
    };
    expect([content[0].text, JSON.parse(content[1].text), isError]).toMatchObject(['Saved', note, undefined]);
    expect(structuredContent).toMatchObject({ product: { id: 'kettle' }, shipwatch: [note] });
    expect(shop.writes() - before).toBe(1);
  });

  test('a call in a batch, or one that runs as a task, gets its verdict too', async () => {
    const done = { content: [], structuredContent: { product: { id: 'kettle' } } };
    const call = (id) => ({ id, method: 'tools/call', params: setPrice(1) });
    const exchanges = [
      [
        [call(1), { id: 2, method: 'ping' }],
        [
          { id: 1, result: done },
          { id: 2, result: {} },
        ],
      ],
      [call(3), { id: 3, result: { task: { taskId: 't', status: 'working' } } }],
      [
        { id: 4, method: 'tasks/result', params: { taskId: 't' } },
        { id: 4, result: done },
      ],
    ];
    const program = `const replies = ${JSON.stringify(exchanges.map(([, reply]) => reply))};
      readline.createInterface(process.stdin).on('line', () => console.log(JSON.stringify(replies.shift())))`;
    const wrapper = execa(process.execPath, [...wrapping, '-e', program], {
      env: { SHIPWATCH_URL: shipwatch.url, SHIPWATCH_TOKEN: shipwatch.shops.A.agent_token },
    });
    const lines = wrapper[Symbol.asyncIterator]();
    const replies = [];
    for (const [request] of exchanges) {
      wrapper.stdin.write(`${JSON.stringify(request)}\n`);
      replies.push(JSON.parse((await lines.next()).value));
    }
    wrapper.stdin.end();
    await wrapper;
    const failed = { result: { structuredContent: { shipwatch: [{ status: 'failed' }] } } };
    expect(replies).toMatchObject([[failed, { id: 2, result: {} }], exchanges[1][1], failed]);
  });

  test('a call that gives one of two values is checked for that one, and says so', async () => {
    const intended = { price: '/arguments/price', stock: '/arguments/stock' };
    writeSetting(shipwatch.environment, ['checks', 'two'], {
      site: 'storefront',
      path: '/products/{id}',
      ready: 'main',
      assert: Object.keys(intended).map((name) => ({ selector: `#${name}`, number: true, equals: { name } })),
      after: { tool: 'edit', business_id: '/arguments/id', intended },
    });
    const two = (await shipwatch.agent('listChecks', {})).items.find(({ name }) => name === 'two');
    const noteOn = (given) =>
      noteFor(
        shipwatch.agent,
        two,
        { arguments: { id: 'kettle', ...given }, result: {} },
        new AbortController().signal,
      );
    expect(await noteOn({ price: 99 })).toMatchObject({
      status: 'verified',
      message: expect.stringContaining('stock'),
    });
    expect((await noteOn({})).status).toBe('not_verified');
  });

  test('with shipwatch away, the write is made once and the reply says that it is not verified', async () => {
    const wrapped = await connect([...wrapping, ...server], {
      SHIPWATCH_URL: `http://127.0.0.1:${await freePort()}`,
    });
    const before = shop.writes();
    const { content } = await wrapped.callTool(setPrice(69));
    expect([content[0].text, content[1].text]).toEqual(['Saved', expect.stringContaining('not verified')]);
    expect(shop.writes() - before).toBe(1);
  });

  test("a long number keeps its digits, a line that is not JSON passes, and the server's exit status is kept", async () => {
    const reply = '{"jsonrpc":"2.0","id":1,"result":{"structuredContent":{"total":12345678901234567890}}}';
    const program = `process.stdin.once('data', () => { console.log('hello\\n${reply}'); process.exitCode = 7 })`;
    const { stdout, exitCode } = await execa(process.execPath, [...wrapping, '-e', program], {
      env: { SHIPWATCH_URL: shipwatch.url, SHIPWATCH_TOKEN: shipwatch.shops.A.agent_token },
      input: `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: setPrice(1) })}\n`,
      reject: false,
    });
    expect([exitCode, stdout]).toEqual([
      7,
      expect.stringMatching(/^hello\n.*12345678901234567890.*not verified/),
    ]);
  });
});
