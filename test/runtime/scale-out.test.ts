import { execa } from 'execa';
import { expect, test } from 'vitest';
import { MIGRATIONS } from '../../migrations/index.js';
import { BUILT_CLI, launch } from '../../src/evaluation/acceptance/process.js';
import { LATE_ORDERS } from '../../src/evaluation/eval/trace-rules.js';
import { startWebhookReceiver } from '../desks/webhook-receiver.js';
import { resumed } from '../support/delivery-suite.js';
import { BASELINE, driverOf, newEnvironment, testLifetime } from '../support/harness.js';

const SHIPWATCH_SECRET = 'the same in every process';

test('an API and a worker, as processes of their own, go from an empty database to checked tickets', async () => {
  const lifetime = testLifetime();
  const desk = await startWebhookReceiver();
  lifetime.onStop(desk.close);
  const { environment } = await newEnvironment(lifetime, {
    settings: { verify_tickets: true, shops: { B: { desk: desk.settings } } },
    variables: { ...desk.env, SHIPWATCH_SECRET, SHIPWATCH_LOG_LEVEL: 'info' },
  });
  const run = async (...args: string[]) => {
    const options = { cwd: environment.cwd, env: environment.variables, extendEnv: false };
    return JSON.parse((await execa(process.execPath, [BUILT_CLI, ...args, '--json'], options)).stdout);
  };

  const migrations = await Promise.all([run('migrate'), run('migrate')]);
  expect(migrations.flatMap(({ applied }) => applied)).toEqual(Object.keys(MIGRATIONS));

  const api = launch(['api', '--port', '0', '--demo'], environment, lifetime);
  const { token: admin_token } = await run('token', 'create', '--role', 'admin', '--name', 'first admin');
  const [, url] = await api.prints(/"url":"(.+?)".*The API is ready/);
  const unready = await fetch(`${url}/readyz`);
  expect(unready.status).toBe(503);
  expect(await unready.json()).toMatchObject({ database: true, temporal: true, worker: false });

  const worker = launch(['worker'], environment, lifetime);
  await expect.poll(async () => (await fetch(`${url}/readyz`)).status).toBe(200);

  const { admin, as } = driverOf({ url, admin_token, shops: {} }, environment);
  const tokens = [admin_token];
  async function approvedIn(shop: string) {
    const { token } = await admin('createToken', { shop, role: 'approver', name: 'approver' });
    tokens.push(token);
    const { workflow_id } = await admin('startInvestigation', { shop, request_id: 'first', ...BASELINE });
    await as(token)('decide', { workflow_id, decision: 'approve' });
    return workflow_id;
  }
  const statusOf = async (workflow_id: string) => (await admin('getInvestigation', { workflow_id })).status;
  const done = await resumed({ agent: admin, statusOf }, await approvedIn('A'));
  expect(done).toMatchObject({
    status: 'completed',
    tickets: LATE_ORDERS.map((order_id) => ({ order_id, outcome: 'created' })),
    verification: { passed: true },
  });

  // The desk holds its reply, and with it this request, until the API has stopped taking new ones.
  let stopped: Promise<number | null> | undefined;
  desk.proxy.onMade(async () => {
    stopped ??= api.kill('SIGTERM');
    while (await fetch(`${url}/healthz`).catch(() => false));
  });
  const underWay = await admin('resume', { workflow_id: await approvedIn('B') });
  expect(underWay.tickets[0]).toMatchObject({ outcome: 'created' });
  expect(await stopped).toBe(0);
  expect(await worker.kill('SIGTERM')).toBe(0);

  const output = api.output() + worker.output();
  const lines = output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(lines).toContainEqual(
    expect.objectContaining({ level: 'info', reqId: expect.any(String), workflow_id: done.workflow_id }),
  );
  for (const secret of [...tokens, SHIPWATCH_SECRET, desk.env.DESK_SECRET])
    expect(output).not.toContain(secret);
});
