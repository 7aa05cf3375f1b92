// What a recorded data folder holds: work that a later release must finish, and each kind of stored sentence.
import assert from 'node:assert/strict';
import { execa } from 'execa';
import { until } from '../chaos/processes.js';
import { callerOf } from './http.js';
import { actorsOf } from './paths.js';

const AS_OF = { as_of: '2026-10-11T12:00:00+08:00' };

const ordersFile = (status: string, ids: string[]) =>
  ['order_id,status,paid_at', ...ids.map((id) => `${id},${status},2026-10-10T09:00:00+08:00`)].join('\n');

/** The words of a printed `temporal` command, less the program and the address, which belong to one run. */
async function wordsOf(command: string) {
  const [, ...words] = (await execa('sh', ['-c', `printf '%s\\n' ${command}`], { lines: true })).stdout;
  return words.toSpliced(words.indexOf('--address'), 2);
}

export async function leaveWorkInFlight(server, temporalProgram: string) {
  const admin = callerOf(server.url, server.admin_token);
  const temporal = (...words: string[]) =>
    execa(temporalProgram, [
      'workflow',
      ...words,
      '--address',
      server.temporal_address,
      '--identity',
      'operator',
    ]);
  const load = (shop: string, status: string, ids: string[]) =>
    admin(`/v1/imports?shop=${shop}`, ordersFile(status, ids));
  const newToken = (shop: string, role: string, name: string) => admin('/v1/tokens', { shop, role, name });

  async function addShop(id: string, orders: string[]) {
    await admin('/v1/shops', { id, time_zone: 'Asia/Shanghai' });
    if (orders.length > 0) await load(id, 'paid', orders);
  }

  /** Each investigation has an approver of its own. */
  async function investigate(shop: string, request_id: string) {
    const [agent, approver] = [
      await newToken(shop, 'agent', request_id),
      await newToken(shop, 'approver', 'Lin'),
    ];
    const shops = { [shop]: { agent_token: agent.token, approver_token: approver.token } };
    return { approver, ...(await actorsOf({ ...server, shops }, shop).investigate(request_id, AS_OF)) };
  }

  async function timelineShows({ workflow_id }, ...actions: string[]) {
    const shown = await until(async () => {
      const { items } = await admin(`/v1/investigations/${workflow_id}/timeline`);
      return actions.every((action) => items.some((item) => item.action === action));
    }, 20_000);
    assert(shown, `The timeline lacks one of: ${actions}`);
  }

  const waiting = await investigate('A', 'awaiting-approval');
  const asApprover = callerOf(server.url, waiting.approver.token);
  const { approve } = await asApprover(`/v1/investigations/${waiting.workflow_id}/signal`, {});

  await addShop('hooked', ['W1', 'W2', 'W3']);
  const blocked = await investigate('hooked', 'blocked');
  await blocked.approve();
  await blocked.ask('resume');
  await blocked.reaches('blocked');

  await addShop('past', ['P1', 'P2', 'P3']);
  const completed = await investigate('past', 'completed');
  await temporal('signal', '--workflow-id', completed.workflow_id, '--name', 'decide');
  await timelineShows(completed, 'signal_ignored', 'notice_sent', 'notice_failed');
  await completed.approve(['P1', 'P2']);
  await load('past', 'shipped', ['P2']);
  await completed.ask('resume');
  await completed.reaches('completed');

  // The page is opened as the approver, so it cannot confirm anything once their token is revoked.
  const unverified = await investigate('past', 'unverified');
  await unverified.approve();
  await actorsOf(server, 'A').admin('revokeToken', { id: unverified.approver.id });
  await unverified.ask('resume');
  await unverified.reaches('unverified');

  const failed = await investigate('past', 'failed');
  await temporal('terminate', '--workflow-id', failed.workflow_id, '--reason', 'By mistake');
  await failed.reaches('failed');

  // Its source refuses the credentials, so the shop has a sync_error and no data.
  await addShop('live', []);
  const sweep = await admin('/v1/sweeps', { shop: 'live', request_id: 'stale' });
  assert.equal(sweep.error.code, 'STALE_DATA');

  // A first run starts an investigation and a chase of its own, which are left as they are.
  const [tour] = (await admin('/v1/investigations?shop=tour')).items;
  const [chase] = (await admin('/v1/chases?shop=tour')).items;
  const open = [waiting, blocked, tour, chase].map(({ workflow_id }) => workflow_id).sort();

  // A workflow that is still sending its notices would try the recorded addresses again.
  const running = [
    'list',
    '--query',
    'ExecutionStatus="Running" AND WorkflowType!="followTickets"',
    '--output',
    'json',
  ];
  const runningIds = async () =>
    JSON.parse((await temporal(...running)).stdout).map(({ execution }) => execution.workflowId);
  await until(async () => (await runningIds()).length === open.length, 20_000);
  assert.deepEqual((await runningIds()).sort(), open);

  const investigations = {};
  for (const { workflow_id } of [waiting, blocked, completed, unverified, failed]) {
    const { status, tickets, error } = await admin(`/v1/investigations/${workflow_id}`);
    const outcomes = Object.fromEntries(tickets.map(({ order_id, outcome }) => [order_id, outcome]));
    investigations[status] = { workflow_id, outcomes, error_code: error?.code ?? null };
  }
  assert.deepEqual(investigations.blocked.outcomes, { W1: 'created', W2: 'failed', W3: 'unknown' });
  return {
    investigations,
    tour_workflow_id: tour.workflow_id,
    chase_workflow_id: chase.workflow_id,
    sweep_id: sweep.sweep_id,
    signal: { input: approve.input, words: await wordsOf(approve.command) },
  };
}
