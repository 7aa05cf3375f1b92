import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { requireChromium } from '../../src/browser/find.js';
import { startWebhookReceiver } from '../desks/webhook-receiver.js';
import { approveNew, resumed } from '../support/delivery-suite.js';
import { isCreate } from '../support/fault-proxy.js';
import { type Shipwatch, startShipwatch, suiteLifetime } from '../support/harness.js';
import { listen } from '../support/listen.js';
import { query } from '../support/postgres.js';

const lifetime = suiteLifetime();
const folder = mkdtempSync(join(tmpdir(), 'shipwatch-'));
const desk = await startWebhookReceiver();
let shipwatch: Shipwatch;
let shownStatus = 'paid';
let looks = 0;

const site = await listen((request, _body, response) => {
  const user = /user=(\w+)/.exec(request.headers.cookie ?? '')?.[1];
  if (!user) return response.writeHead(401).end('Sign in');
  looks += 1;
  response.writeHead(200, { 'content-type': 'text/html' });
  response.end(
    `<main><b id="who">${user}</b><p id="status">${shownStatus}</p><button disabled>Ship</button></main>`,
  );
});

beforeAll(async () => {
  lifetime.onStop(() => Promise.all([site.close(), desk.close(), rmSync(folder, { recursive: true })]));
  // A launcher that notes the browser's process id, so that the test kills no other.
  const path = join(folder, 'chromium');
  writeFileSync(path, `#!/bin/sh\necho $$ > "${folder}/pid"\nexec "${await requireChromium()}" "$@"\n`, {
    mode: 0o755,
  });
  const check = {
    site: 'erp',
    path: '/orders/{id}',
    ready: 'main',
    assert: [{ selector: '#status', equals: { name: 'status', store: 'order.status' } }],
  };
  shipwatch = await startShipwatch(lifetime, {
    settings: {
      verify_tickets: true,
      browser: { path },
      sites: { erp: { origin: site.url, user: '#who', paths: ['/orders/*'], shops: ['A'] } },
      checks: { show_order: { ...check, timeout: '1s' }, patient: { ...check, timeout: '25s' } },
      shops: { A: { desk: desk.settings } },
    },
    variables: desk.env,
  });
  await shipwatch.agent('saveSession', {
    site: 'erp',
    user_name: 'clerk',
    state: { cookies: [{ name: 'user', value: 'clerk', domain: '127.0.0.1' }] },
  });
});

const SHOW_ORDER = { action: 'show_order', business_id: 'A1001' };

test("a check passes in the caller's own session, and another token does not borrow it", async () => {
  expect(await shipwatch.agent('verifyAction', SHOW_ORDER)).toMatchObject({
    passed: true,
    failure_class: null,
    screenshot_url: null,
  });
  for (const other of [shipwatch.approver, shipwatch.admin]) {
    expect(await other('verifyAction', { ...SHOW_ORDER, shop: 'A' })).toMatchObject({
      passed: false,
      failure_class: 'session',
    });
  }
});

test('a saved sign-in is encrypted at rest', async () => {
  const [{ sealed_state }] = await query(
    shipwatch.environment.DATABASE_URL,
    'select sealed_state from site_sessions',
  );
  expect(sealed_state.toString('latin1')).not.toMatch(/clerk|cookies/);
});

test('a failed check exits with 1, and links to a screenshot that only its shop can open', async () => {
  const { exitCode, stdout } = await shipwatch.cli([
    'verify',
    'show_order',
    'A1005',
    '--shop',
    'A',
    '--json',
  ]);
  const { failures, screenshot_url } = JSON.parse(stdout);
  expect([exitCode, failures]).toMatchObject([
    1,
    [{ expected: expect.stringContaining('shipped'), seen: expect.stringContaining('paid') }],
  ]);
  const open = (shop: string) =>
    fetch(screenshot_url, { headers: { authorization: `Bearer ${shipwatch.shops[shop].agent_token}` } });
  expect(Buffer.from(await (await open('A')).arrayBuffer()).toString('latin1', 1, 4)).toBe('PNG');
  expect((await open('B')).status).toBe(404);
});

test('an unknown action lists the known ones, and a site does not exist for shops that it does not list', async () => {
  await expect(shipwatch.agent('verifyAction', { ...SHOW_ORDER, action: 'nope' })).rejects.toMatchObject({
    code: 'UNKNOWN_ACTION',
    extra: { known: ['show_order', 'patient'] },
  });
  await expect(
    shipwatch.admin('readPageText', { shop: 'B', site: 'erp', path: '/orders/1' }),
  ).rejects.toMatchObject({ code: 'UNKNOWN_SITE' });
});

test('the page tools read and assert on listed paths only', async () => {
  const page = { site: 'erp', path: '/orders/1' };
  expect(await shipwatch.agent('readPageText', { ...page, selector: '#status' })).toMatchObject({
    untrusted_text: 'paid',
  });
  expect(await shipwatch.agent('assertPageContains', { ...page, text: 'paid' })).toMatchObject({
    passed: true,
  });
  expect(
    await shipwatch.agent('assertElementState', { ...page, selector: 'button', state: 'disabled' }),
  ).toMatchObject({ passed: true });
  await expect(shipwatch.agent('readPageText', { ...page, path: '/logout' })).rejects.toMatchObject({
    retryable: false,
  });
});

test('a Chromium that is killed in mid-check is survived', async () => {
  shownStatus = 'not yet';
  const before = looks;
  const checking = shipwatch.agent('verifyAction', { ...SHOW_ORDER, action: 'patient' });
  await expect.poll(() => looks).toBeGreaterThan(before);
  process.kill(Number(readFileSync(join(folder, 'pid'), 'utf8')), 'SIGKILL');
  shownStatus = 'paid';
  expect(await checking).toMatchObject({ passed: true });
});

test('a webhook has no page, so the check looks at ours and says so', async () => {
  const { status, verification } = await resumed(shipwatch, await shipwatch.approved());
  expect([status, verification.page_summary.url]).toEqual([
    'completed',
    expect.stringContaining(`${shipwatch.url}/console/A/tickets`),
  ]);
});

test('a failed check leaves it unverified, with the evidence, and makes no second write', async () => {
  const { id, token } = await shipwatch.admin('createToken', { shop: 'A', role: 'approver', name: 'leaver' });
  const approved = async (request) => {
    const { workflow_id } = await shipwatch.investigate(request);
    return (await shipwatch.as(token)('decide', { workflow_id, decision: 'approve' })).workflow_id;
  };
  const { workflow_id, prefix } = await approveNew({ ...shipwatch, approved });
  await shipwatch.admin('revokeToken', { id });

  const unverified = {
    status: 'unverified',
    tickets: [{ outcome: 'created' }],
    verification: {
      failure_class: 'session',
      advice: expect.stringContaining('Ask an approver'),
    },
  };
  expect(await resumed(shipwatch, workflow_id)).toMatchObject(unverified);
  expect(await shipwatch.agent('verifyInvestigation', { workflow_id })).toMatchObject(unverified);
  expect(
    desk.proxy.requests.filter((request) => isCreate(request) && request.body.includes(prefix)),
  ).toHaveLength(1);
});
