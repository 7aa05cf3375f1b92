import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { pino } from 'pino';
import { beforeAll, expect, test } from 'vitest';
import { createClient } from '../../src/client/client.js';
import { ENDPOINTS } from '../../src/contract/index.js';
import { Lifetime } from '../../src/runtime/lifetime.js';
import { type Shipwatch, startShipwatch, suiteLifetime, testLifetime } from '../support/harness.js';
import { listen } from '../support/listen.js';

const lifetime = suiteLifetime();
let shipwatch: Shipwatch;

beforeAll(async () => {
  shipwatch = await startShipwatch(lifetime, { settings: { limits: { requests_per_minute: 200 } } });
});

const asAgent = (path: string, init: RequestInit = {}, token = shipwatch.shops.A.agent_token) =>
  fetch(shipwatch.url + path, {
    ...init,
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
  });

test('the probes and the reference need no token', async () => {
  for (const path of ['/healthz', '/readyz', '/openapi.json', '/docs'])
    expect((await fetch(shipwatch.url + path)).status, path).toBe(200);
  expect(Object.keys((await (await fetch(`${shipwatch.url}/docs/json`)).json()).paths)).toContain(
    '/v1/orders/overdue',
  );
});

test('every route turns away a caller with no token', async () => {
  for (const { method, path } of Object.values(ENDPOINTS)) {
    expect(
      (await fetch(shipwatch.url + path.replace(/\{\w+\}/g, 'x'), { method })).status,
      `${method} ${path}`,
    ).toBe(401);
  }
});

test.each([
  ['an unknown route', '/v1/nothing', {}, 404, 'NOT_FOUND'],
  ['a misspelt filter', '/v1/orders/overdue?paidOn=2026-10-10', {}, 422, 'VALIDATION_FAILED'],
  ['an empty limit', '/v1/orders/overdue?limit=', {}, 422, 'VALIDATION_FAILED'],
  [
    'both a day and a range',
    '/v1/orders/overdue?paid_on=2026-10-10&paid_to=2026-10-11',
    {},
    422,
    'VALIDATION_FAILED',
  ],
  ['a made-up cursor', '/v1/orders/overdue?cursor=abc', {}, 422, 'VALIDATION_FAILED'],
  ['a NUL in an id', '/v1/orders/a%00b/evidence', {}, 422, 'VALIDATION_FAILED'],
  ['a broken URL', '/v1/orders/%E0/evidence', {}, 422, 'VALIDATION_FAILED'],
  ['another shop', '/v1/tickets?shop=B', {}, 403, 'FORBIDDEN'],
  ['broken JSON', '/v1/investigations', { method: 'POST', body: '{' }, 422, 'VALIDATION_FAILED'],
  ['a list for a body', '/v1/investigations', { method: 'POST', body: '[]' }, 422, 'VALIDATION_FAILED'],
  ["an admin's route", '/v1/tokens', { method: 'POST', body: '{}' }, 403, 'FORBIDDEN'],
  ['a resume with an empty JSON body', '/v1/investigations/x/resume', { method: 'POST' }, 404, 'NOT_FOUND'],
])('%s is a problem with a code', async (_name, path, init, status, code) => {
  const response = await asAgent(path, init);
  expect([response.status, response.headers.get('content-type')]).toEqual([
    status,
    expect.stringContaining('application/problem+json'),
  ]);
  expect(await response.json()).toMatchObject({ code, detail: expect.any(String), retryable: false });
});

test.each([
  ['/v1/records/validate', 5 * 2 ** 20],
  ['/v1/imports?shop=A', 2 ** 30 + 1],
])('a body past the limit of %s is refused before it is sent', async (path, length) => {
  const headers = {
    authorization: `Bearer ${shipwatch.admin_token}`,
    'content-type': 'application/json',
    'content-length': length,
  };
  const request = httpRequest(shipwatch.url + path, { method: 'POST', headers });
  request.flushHeaders();
  const [response] = await once(request, 'response');
  request.destroy();
  expect(response.statusCode).toBe(413);
});

test("one shop cannot see or touch another's investigation, and their request ids are apart", async () => {
  const { workflow_id } = await shipwatch.investigate({ request_id: 'shared' });
  const [agent, approver] = [
    shipwatch.as(shipwatch.shops.B.agent_token),
    shipwatch.as(shipwatch.shops.B.approver_token),
  ];
  for (const name of [
    'getInvestigation',
    'getTimeline',
    'downloadReport',
    'resume',
    'cancel',
    'prepareSignal',
    'verifyInvestigation',
  ]) {
    await expect(approver(name, { workflow_id }), name).rejects.toMatchObject({ code: 'NOT_FOUND' });
  }
  await expect(approver('decide', { workflow_id, decision: 'approve' })).rejects.toMatchObject({
    code: 'NOT_FOUND',
  });
  expect((await shipwatch.investigate({ request_id: 'shared' }, agent)).report.items).toMatchObject([
    { order_id: 'B1001' },
  ]);
});

test('only an approver decides or gets a proof', async () => {
  const { workflow_id } = await shipwatch.investigate();
  for (const client of [shipwatch.agent, shipwatch.admin]) {
    await expect(client('decide', { workflow_id, decision: 'approve' })).rejects.toMatchObject({
      code: 'FORBIDDEN',
    });
    await expect(client('prepareSignal', { workflow_id })).rejects.toMatchObject({ code: 'FORBIDDEN' });
  }
});

test("one shop's admin stays within that shop", async () => {
  const admin = shipwatch.as(
    (await shipwatch.admin('createToken', { shop: 'B', role: 'admin', name: 'of B' })).token,
  );
  const ofA = await shipwatch.admin('createToken', { shop: 'A', role: 'agent', name: 'of A' });
  expect(await admin('createToken', { role: 'admin', name: 'second' })).toMatchObject({ shop: 'B' });
  expect(new Set((await admin('listTokens', {})).items.map(({ shop }) => shop))).toEqual(new Set(['B']));
  await expect(admin('revokeToken', { id: ofA.id })).rejects.toMatchObject({ code: 'NOT_FOUND' });
  await expect(admin('addShop', { id: 'new', time_zone: 'UTC' })).rejects.toMatchObject({
    code: 'FORBIDDEN',
  });
  await expect(admin('setShop', { shop: 'A', threshold_hours: 1 })).rejects.toMatchObject({
    code: 'FORBIDDEN',
  });
});

test('a token past its rate is told when to come back, and others are not held up', async () => {
  const { token } = await shipwatch.admin('createToken', { shop: 'A', role: 'agent', name: 'busy' });
  const responses = await Promise.all(Array.from({ length: 201 }, () => asAgent('/v1/shops', {}, token)));
  const [refused, ...more] = responses.filter(({ status }) => status !== 200);
  expect([refused.status, more.length, Number(refused.headers.get('retry-after')) > 0]).toEqual([
    429,
    0,
    true,
  ]);
  expect(await refused.json()).toMatchObject({ code: 'RATE_LIMITED', retryable: true });
  expect((await asAgent('/v1/shops')).status).toBe(200);
});

test('made-up tokens share the allowance of their address, which only a trusted proxy can name', async () => {
  async function statusesWith(settings) {
    const { url, shops } = await startShipwatch(testLifetime(), {
      settings: { limits: { requests_per_minute: 2 }, ...settings },
    });
    const callers = [
      ['a', '192.0.2.1'],
      ['b', '192.0.2.1'],
      ['c', '192.0.2.1'],
      ['d', '192.0.2.2'],
      [shops.A.agent_token, '192.0.2.1'],
    ];
    const statuses = [];
    for (const [token, address] of callers) {
      const headers = { authorization: `Bearer ${token}`, 'x-forwarded-for': address };
      statuses.push((await fetch(`${url}/v1/shops`, { headers })).status);
    }
    return statuses;
  }
  expect(await statusesWith({})).toEqual([401, 401, 429, 429, 200]);
  expect(await statusesWith({ trusted_proxies: ['127.0.0.0/8'] })).toEqual([401, 401, 429, 401, 200]);
});

test("metrics are an admin's, and name routes rather than ids", async () => {
  await shipwatch.agent('getEvidence', { order_id: 'A1001' });
  expect((await asAgent('/metrics')).status).toBe(403);
  const metrics = await (await asAgent('/metrics', {}, shipwatch.admin_token)).text();
  expect(metrics).toContain('route="/v1/orders/:order_id/evidence"');
  expect(metrics).toMatch(/shipwatch_open_investigations\{shop="A",status="awaiting_approval"\} \d/);
  expect(metrics).not.toContain('A1001');
});

test.each(['<html>Please sign in to the proxy</html>', '{"items":[]}'])(
  'the client does not take a 200 with %s for an answer',
  async (body) => {
    const impostor = await listen((_request, _body, response) =>
      response.writeHead(200, { 'content-type': 'application/json' }).end(body),
    );
    const client = createClient(() => ({ url: impostor.url, token: 'any' }));
    await expect(client('listOverdue', {})).rejects.toMatchObject({ code: 'UNAVAILABLE' });
    await expect(client('resume', { workflow_id: 'x' })).rejects.toMatchObject({ code: 'OUTCOME_UNKNOWN' });
    await impostor.close();
  },
);

test('a client that hangs up in the middle of its request is not logged as a fault', async () => {
  const lines = [];
  const own = new Lifetime(pino({ level: 'info' }, { write: (line) => lines.push(JSON.parse(line)) }));
  testLifetime().onStop(() => own.stop());
  const { url, admin_token } = await startShipwatch(own);
  const uploads = {
    '/v1/imports?shop=A': 'text/csv',
    '/v1/shops': 'application/json',
    '/console/sign-in': 'application/x-www-form-urlencoded',
  };
  for (const [path, type] of Object.entries(uploads)) {
    const headers = { authorization: `Bearer ${admin_token}`, 'content-type': type, 'content-length': 9999 };
    const call = httpRequest(url + path, { method: 'POST', headers }).on('error', () => {});
    call.write('order_id,status\n');
    await sleep(300);
    call.destroy();
  }
  await sleep(500);
  expect(lines.length).toBeGreaterThan(0);
  expect(lines.filter(({ level }) => level >= 50)).toEqual([]);
});
