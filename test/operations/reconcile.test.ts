import { beforeAll, describe, expect, test } from 'vitest';
import { workflowIdOf } from '../../src/domain/proposals/ids.js';
import { perform } from '../../src/operations/index.js';
import { mendRow } from '../../src/operations/proposals/workflow.js';
import { connectDatabase } from '../../src/runtime/connections.js';
import { Settings } from '../../src/settings/settings.js';
import { paidOrders, type Shipwatch, startShipwatch, suiteLifetime } from '../support/harness.js';
import { query } from '../support/postgres.js';

const lifetime = suiteLifetime();
let shipwatch: Shipwatch;

beforeAll(async () => {
  shipwatch = await startShipwatch(lifetime);
});

const handleOf = (id: string) => shipwatch.temporal.workflow.getHandle(id);

async function deleteWorkflow(workflowId: string, expect) {
  const { workflowService, options } = shipwatch.temporal;
  await workflowService.deleteWorkflowExecution({
    namespace: options.namespace,
    workflowExecution: { workflowId },
  });
  await expect
    .poll(
      () =>
        handleOf(workflowId)
          .describe()
          .then(
            () => 'there',
            (error) => error.name,
          ),
      { timeout: 100_000 },
    )
    .toBe('WorkflowNotFoundError');
}

/** A row as the API leaves it when it is killed between the claim and the start. */
async function claimOnly(shop: string, request_id: string) {
  const { workflow_id: model } = await shipwatch.investigate();
  const workflow_id = workflowIdOf('inv', shop, request_id);
  await query(
    shipwatch.environment.DATABASE_URL,
    `insert into proposals (workflow_id, shop_id, request_id, request_hash, auto_resume, criteria)
     select $1, $2, $3, request_hash, auto_resume, criteria from proposals where workflow_id = $4`,
    [workflow_id, shop, request_id, model],
  );
  return workflow_id;
}

describe.concurrent('the database and Temporal', () => {
  test('S11, S12, S16 and S22 hold after Temporal has deleted the workflow', async ({ expect }) => {
    const { agent, approver, investigate } = shipwatch;
    const workflow_id = await shipwatch.approved({ request_id: 'kept' });
    const done = await agent('resume', { workflow_id });
    await handleOf(workflow_id).result();
    await deleteWorkflow(workflow_id, expect);

    expect(await investigate({ request_id: 'kept' })).toEqual(done);
    await expect(investigate({ request_id: 'kept', paid_on: '2026-10-09' })).rejects.toMatchObject({
      code: 'REQUEST_CONFLICT',
    });
    expect(await agent('resume', { workflow_id })).toEqual(done);
    expect(await approver('decide', { workflow_id, decision: 'approve' })).toEqual(done);
    await expect(approver('decide', { workflow_id, decision: 'reject' })).rejects.toMatchObject({
      code: 'DECISION_CONFLICT',
    });
    await expect(handleOf(workflow_id).describe()).rejects.toMatchObject({ name: 'WorkflowNotFoundError' });
  });

  test.for([
    [
      'terminated',
      (id) => handleOf(id).terminate(),
      { status: 'failed', error: { code: 'WORKFLOW_LOST', detail: expect.stringContaining('terminated') } },
    ],

    ['cancelled', (id) => handleOf(id).cancel(), { status: 'cancelled', error: null }],
  ])('a workflow %s in Temporal does not stay awaiting approval', async ([, end, expected], { expect }) => {
    const { workflow_id } = await shipwatch.investigate();
    await end(workflow_id, expect);
    await expect.poll(() => shipwatch.agent('getInvestigation', { workflow_id })).toMatchObject(expected);
  });

  test('open work whose workflow is lost gets a new one, with the same deadline', async ({ expect }) => {
    const { workflow_id, expires_at } = await shipwatch.investigate();
    const runOf = async () =>
      (
        await handleOf(workflow_id)
          .describe()
          .catch(() => undefined)
      )?.runId;
    const first = await runOf();
    const { workflowService, options } = shipwatch.temporal;
    await workflowService.deleteWorkflowExecution({
      namespace: options.namespace,
      workflowExecution: { workflowId: workflow_id },
    });
    await expect
      .poll(async () => [first, undefined].includes(await runOf()), { timeout: 100_000 })
      .toBe(false);
    expect(await shipwatch.agent('getInvestigation', { workflow_id })).toMatchObject({
      status: 'awaiting_approval',
      expires_at,
    });
    expect(await shipwatch.approver('decide', { workflow_id, decision: 'reject' })).toMatchObject({
      status: 'rejected',
    });
  });

  test('a workflow that is paused in Temporal waits', async ({ expect }) => {
    const { workflow_id } = await shipwatch.investigate();
    const context = {
      ...(await connectDatabase({ connectionString: shipwatch.environment.DATABASE_URL }, lifetime)),
    };
    await mendRow(context, { shop_id: 'A', workflow_id }, 'PAUSED');
    expect(await shipwatch.statusOf(workflow_id)).toBe('awaiting_approval');
  });

  test('a decision on a workflow that was just terminated is refused, not left waiting', async ({
    expect,
  }) => {
    const { workflow_id } = await shipwatch.investigate();
    await handleOf(workflow_id).terminate();
    await expect(shipwatch.approver('decide', { workflow_id, decision: 'approve' })).rejects.toMatchObject({
      code: 'WRONG_STATUS',
    });
  });

  test('a decision that the worker ignores, for want of the same secret, is not reported as accepted', async ({
    expect,
  }) => {
    const { workflow_id } = await shipwatch.investigate();
    const connectionString = shipwatch.environment.DATABASE_URL;
    const otherApi = {
      ...(await connectDatabase({ connectionString }, lifetime)),
      temporal: shipwatch.temporal,
      settings: Settings.parse({}),
      secret: 'not the secret of the worker',
      caller: { member_id: 'any', name: 'ops', role: 'approver', shop_id: 'A' },
      markAs: () => {},
    };
    await expect(perform(otherApi, 'decide', { workflow_id, decision: 'approve' })).rejects.toMatchObject({
      code: 'BAD_SETTINGS',
      message: expect.stringContaining('SHIPWATCH_SECRET'),
    });
  });

  test('a cancel through the API also ends the workflow', async ({ expect }) => {
    const { workflow_id } = await shipwatch.investigate();
    await shipwatch.agent('cancel', { workflow_id });
    await expect.poll(async () => (await handleOf(workflow_id).describe()).status.name).toBe('CANCELLED');
  });

  test('a request that was claimed but never started is started', async ({ expect }) => {
    const workflow_id = await claimOnly('A', 'orphan');
    await expect.poll(() => shipwatch.statusOf(workflow_id)).toBe('awaiting_approval');
  });

  test('a step that is repeated, and finds ticketing begun, goes on to the end', async ({ expect }) => {
    const shop = await shipwatch.addShop();
    await shipwatch.upload(shop.id, paidOrders(1));
    const { workflow_id } = await shipwatch.investigate({}, shop.agent);
    const { approve } = await shop.approver('prepareSignal', { workflow_id });
    // What a lost workflow task leaves: its steps have committed, and history knows of none of them.
    const decision = {
      decision: 'approve',
      approver: 'ops',
      note: null,
      item_ids: ['N1000'],
      decided_at: new Date(),
    };
    const begun =
      "update proposals set status = 'ticketing', rounds = 1, give_up_at = now(), decision = $1 where workflow_id = $2";
    await query(shipwatch.environment.DATABASE_URL, begun, [decision, workflow_id]);
    await handleOf(workflow_id).signal('decide', approve.input);
    expect([await handleOf(workflow_id).result(), (await shop.agent('listTickets', {})).total]).toEqual([
      'completed',
      1,
    ]);
  });

  test('the limit of 100 is checked again as the report is frozen', async ({ expect }) => {
    const shop = await shipwatch.addShop();
    await shipwatch.upload(shop.id, paidOrders(101));
    const workflow_id = await claimOnly(shop.id, 'grown');
    await expect
      .poll(() => shop.agent('getInvestigation', { workflow_id }))
      .toMatchObject({ status: 'failed', report: null, error: { code: 'BATCH_TOO_LARGE' } });
  });
});
