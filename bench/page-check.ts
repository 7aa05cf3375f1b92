import assert from 'node:assert/strict';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { requireChromium } from '../src/browser/find.js';
import { BUILT_CLI } from '../src/evaluation/acceptance/process.js';
import { connectMcp, useTool } from '../src/mcp/connect.js';
import { listen } from '../test/support/listen.js';
import { medians, timed } from './measure.js';
import { type Bench, startStack } from './stack.js';

const PAUSE_MS = 200;
const ROWS = Array.from(
  { length: 100 },
  (_, row) => `<tr id="row-${row}"><td>TK-${row}</td><td>Order ${row}</td><td>open</td></tr>`,
);
const PAGE = `<!doctype html><title>Tickets</title><main><h1>Tickets</h1><table>${ROWS.join('')}</table></main>`;

/** Both sides are stdio MCP servers with a warm Chromium. Ours goes on through the API, Temporal and the database. */
export async function pageCheck(bench: Bench) {
  const site = await listen((_request, _body, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end(PAGE),
  );
  bench.lifetime.onStop(site.close);
  const assertions = [
    { selector: 'tr', count: 100 },
    { selector: '#row-{id} td:first-child', text: 'TK-{id}' },
  ];
  const settings = {
    sites: { desk: { origin: site.url, session: 'none' } },
    checks: { open_ticket: { site: 'desk', path: '/tickets', ready: 'main', assert: assertions } },
  };
  const { url, agentToken, environment } = await startStack(bench, { settings });
  const ours = await connectMcp({
    command: process.execPath,
    args: [BUILT_CLI, 'mcp'],
    env: { SHIPWATCH_URL: url, SHIPWATCH_TOKEN: agentToken },
  });
  const theirs = new Client({ name: 'bench', version: '1' });
  const sandbox = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const args = [
    resolve('node_modules/@playwright/mcp/cli.js'),
    '--headless',
    '--isolated',
    '--executable-path',
    await requireChromium(),
    ...sandbox,
  ];
  await theirs.connect(new StdioClientTransport({ command: process.execPath, args, cwd: environment.cwd }));
  bench.lifetime.onStop(() => Promise.all([ours.close(), theirs.close()]));

  const replies = { ours: '', theirs: '' };
  async function check() {
    replies.ours = (await useTool(ours, 'verify_action', { action: 'open_ticket', business_id: '42' })).text;
    assert.equal(JSON.parse(replies.ours).passed, true, replies.ours);
  }
  async function navigateAndSnapshot() {
    replies.theirs = (await useTool(theirs, 'browser_navigate', { url: `${site.url}/tickets` })).text;
    replies.theirs += (await useTool(theirs, 'browser_snapshot', {})).text;
    assert.match(replies.theirs, /TK-99/);
  }
  // Our tab is wiped after the reply. The pause keeps that work out of the other side's time.
  const rested = (work: () => Promise<void>) => () => sleep(PAUSE_MS).then(() => timed(work));
  const inARow = (work: () => Promise<void>) => rested(() => work().then(work).then(work).then(work));
  const [oursMs, theirsMs] = await medians(31, [rested(check), rested(navigateAndSnapshot)], 10);
  const [oursFour, theirsFour] = await medians(9, [inARow(check), inARow(navigateAndSnapshot)], 0);

  const tools = [resolve('test/mcp/wrapped-server.js')];
  const [direct, wrapped] = await Promise.all(
    [tools, [BUILT_CLI, 'wrap', '--', process.execPath, ...tools]].map((args) =>
      connectMcp({
        command: process.execPath,
        args,
        env: { SHIPWATCH_URL: url, SHIPWATCH_TOKEN: agentToken },
      }),
    ),
  );
  bench.lifetime.onStop(() => Promise.all([direct.close(), wrapped.close()]));
  const [directMs, wrappedMs] = await medians(
    501,
    [direct, wrapped].map((client) => () => timed(() => useTool(client, 'status', {}))),
    50,
  );
  const beside = '`@playwright/mcp`: navigate and snapshot';
  return [
    {
      work: 'a warm check of a 100-row page',
      beside,
      ours: oursMs,
      theirs: theirsMs,
      unit: 'ms',
      target: 0.75,
    },
    {
      work: 'four of them with no pause',
      beside: 'four of theirs',
      ours: oursFour,
      theirs: theirsFour,
      unit: 'ms',
    },
    {
      work: 'what `wrap` adds to a call with no check',
      beside: 'the limit',
      ours: wrappedMs - directMs,
      theirs: 5,
      unit: 'ms',
      target: 1,
    },
    {
      work: 'its reply',
      beside: 'their replies',
      ours: Buffer.byteLength(replies.ours),
      theirs: Buffer.byteLength(replies.theirs),
      unit: 'bytes',
      target: 0.05,
    },
  ];
}
