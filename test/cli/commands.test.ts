import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { BASELINE, paidOrders, type Shipwatch, startShipwatch, suiteLifetime } from '../support/harness.js';
import { listen } from '../support/listen.js';

const lifetime = suiteLifetime();
let shipwatch: Shipwatch;

beforeAll(async () => {
  shipwatch = await startShipwatch(lifetime);
});

async function json(...args: string[]) {
  const { stdout, stderr, exitCode } = await shipwatch.cli([...args, '--json']);
  expect(exitCode, stderr).toBe(0);
  return JSON.parse(stdout);
}

function file(name: string, content: string) {
  writeFileSync(join(shipwatch.environment.cwd, name), content);
  return name;
}

test("an investigation's life, in which approve shows the report and asks", async () => {
  const { workflow_id } = await json(
    'investigate',
    '--shop',
    'A',
    '--paid-on',
    BASELINE.paid_on,
    '--as-of',
    BASELINE.as_of,
  );
  expect(await shipwatch.cli(['approve', workflow_id], { input: 'n\n' })).toMatchObject({
    exitCode: 1,
    stdout: '',
    stderr: expect.stringContaining('Low stock'),
  });
  expect(await shipwatch.cli(['approve', workflow_id])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('--yes'),
  });
  expect(await shipwatch.cli(['resume', workflow_id])).toMatchObject({
    exitCode: 2,
    stderr: `NOT_DECIDED: Nobody has decided yet. Next: shipwatch approve ${workflow_id} (or reject)`,
  });
  expect(await shipwatch.statusOf(workflow_id)).toBe('awaiting_approval');
  expect(await shipwatch.cli(['approve', workflow_id], { input: 'y\n' })).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('shipwatch resume'),
  });
  expect(await json('resume', workflow_id)).toMatchObject({ status: 'completed' });
  expect(await json('tickets', '--shop', 'A')).toMatchObject({ total: 3 });
});

test('approve asks nothing about a report that is not built yet, or is already decided', async () => {
  const started = await shipwatch.investigate();
  const { workflow_id } = started;
  const methods = [];
  const building = await listen(({ method }, _body, response) => {
    methods.push(method);
    const answer = { ...started, status: 'investigating', report: null, order_count: null };
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answer));
  });
  await shipwatch.approver('decide', { workflow_id, decision: 'reject' });
  const env = { SHIPWATCH_URL: building.url, SHIPWATCH_TOKEN: 'any' };
  const [early, late] = await Promise.all([
    shipwatch.cli(['approve', workflow_id], { input: 'y\n', env }),
    shipwatch.cli(['approve', workflow_id]),
  ]);
  await building.close();
  expect([early.stderr, methods]).toEqual([expect.stringContaining('still being built'), ['GET']]);
  expect(late.stderr).toMatch(/^DECISION_CONFLICT/);
});

test('setup with a mistyped file makes no shop', async () => {
  const args = ['setup', file('good.csv', paidOrders(1)), 'missing.csv', '--shop', 'typo', '--tz', 'UTC'];
  expect(await shipwatch.cli(args)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('missing.csv'),
  });
  expect((await shipwatch.admin('listShops', {})).items.map(({ id }) => id)).not.toContain('typo');
});

test('setup with a bad second file leaves nothing behind', async () => {
  const files = [file('fine.csv', paidOrders(1)), file('bad.csv', 'sku,available\nMUG,many\n')];
  expect(await shipwatch.cli(['setup', ...files, '--shop', 'half', '--tz', 'UTC'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/bad\.csv was refused.*"many"/s),
  });
  expect((await shipwatch.admin('listShops', {})).items.map(({ id }) => id).join()).not.toMatch(/half|trial/);
});

test('a mapping file and flags read a file together, and the import can be undone', async () => {
  const { id } = await shipwatch.addShop();
  const mapping = file('mapping.yaml', 'map: { order_id: Nr, status: Stand }\nstatuses: { offen*: paid }');
  const orders = file(
    'de.csv',
    'Nr,Stand,paid_at,Art\n1,offen seit Mai,2026-05-01,Post\n2,offen,2026-05-01,Laden',
  );
  await json('import', orders, '--shop', id, '--mapping-file', mapping, '--mark', 'pickup:Art=Laden');
  expect((await json('left-out', '--shop', id)).items).toMatchObject([
    { order_id: '2', exemption: 'pickup' },
  ]);
  expect(await json('import', '--undo', '--shop', id)).toMatchObject({ removed: 2, orders_as_of: null });
});

test('setup makes the shop, imports every page of what is late, and gives a console link and MCP settings', async () => {
  const files = [file('orders.csv', paidOrders(130)), file('stock.csv', 'sku,available\nX,1')];
  const result = await json('setup', ...files, '--shop', 'mine', '--tz', 'Europe/Paris');
  expect(result).toMatchObject({
    shop: { id: 'mine', time_zone: 'Europe/Paris' },
    imports: [
      { kind: 'orders', created: 130 },
      { kind: 'stock', created: 1 },
    ],
    overdue: { total: 130, items: { length: 130 } },
    console_url: expect.stringContaining('/console/sign-in?code='),
    mcp: {
      mcpServers: { shipwatch: { args: expect.arrayContaining(['mine', shipwatch.environment.dataDir]) } },
    },
  });
  expect(
    JSON.parse(readFileSync(join(shipwatch.environment.dataDir, 'local.json'), 'utf8')).shops.mine
      .agent_token,
  ).toMatch(/^sw_/);
});

test('a token works through SHIPWATCH_URL and SHIPWATCH_TOKEN until it is revoked', async () => {
  const { token, id } = await json('token', 'create', '--shop', 'B', '--role', 'agent', '--name', 'bot');
  const overdue = () =>
    shipwatch.cli(['overdue'], {
      env: { SHIPWATCH_URL: shipwatch.url, SHIPWATCH_TOKEN: token, SHIPWATCH_DATA_DIR: 'nowhere' },
    });
  expect((await overdue()).stdout).toContain('B1001');
  await json('token', 'revoke', id);
  expect(await overdue()).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('UNAUTHENTICATED') });
});

test.concurrent.for([
  [
    1,
    'invalid records',
    () => ['validate', file('bad.json', '[{"order_id":"1","status":"paid"}]')],
    /no payment time/,
  ],
  [2, 'an unknown flag', () => ['overdue', '--nope'], /unknown option/],
  [2, 'a date that does not exist', () => ['overdue', '--shop', 'A', '--paid-on', '2026-02-30'], /paid_on/],
  [2, 'no shop among several', () => ['overdue'], /--shop/],
  [2, 'a missing file', () => ['import', 'missing.csv', '--shop', 'A'], /missing.csv/],
  [2, 'a wrong zone', () => ['shop', 'add', 'x', '--tz', 'Mars/Base'], /time zone/],
  [3, 'no server', () => ['sweep', '--data-dir', 'nowhere'], /UNAVAILABLE.*not sent.*shipwatch serve/],
  [0, 'a smoke test', () => ['smoke', '--with-api', '--shop', 'A'], /ok +list overdue orders: 4/],
])('the exit status is %i for %s', async ([status, , argsOf, message], { expect }) => {
  const { exitCode, stdout, stderr } = await shipwatch.cli(argsOf());
  expect([exitCode, stdout + stderr]).toEqual([status, expect.stringMatching(message)]);
});
