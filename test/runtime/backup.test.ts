import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, inject, test } from 'vitest';
import { throwAwayFolder } from '../../src/evaluation/acceptance/instance.js';
import { launch } from '../../src/evaluation/acceptance/process.js';
import { LATE_ORDERS } from '../../src/evaluation/eval/trace-rules.js';
import { startRedmineStandIn } from '../chaos/redmine-stand-in.js';
import { outcomesIn, resumed } from '../support/delivery-suite.js';
import { databaseVariables, newEnvironment, spawnShipwatch, testLifetime } from '../support/harness.js';
import { newDatabase, postgresPrograms } from '../support/postgres.js';

test('a restored database finds the tickets that it forgot on the desk, and sends none again', async () => {
  const lifetime = testLifetime();
  const desk = await startRedmineStandIn();
  lifetime.onStop(desk.close);
  const { environment, temporal } = await newEnvironment(lifetime, {
    settings: { shops: { A: { desk: desk.settings } } },
    variables: desk.env,
  });
  const { folder: programs } = await postgresPrograms();
  const backup = join(environment.cwd, 'shipwatch.dump');

  const before = await spawnShipwatch(environment, lifetime);
  const workflow_id = await before.approved();
  await execa(join(programs, 'pg_dump'), ['--format=custom', `--file=${backup}`, environment.DATABASE_URL]);
  expect(outcomesIn(await resumed(before, workflow_id))).toEqual(['created', 'created', 'created']);
  await before.kill('SIGTERM');

  const DATABASE_URL = await newDatabase(inject('postgresUrl'));
  await execa(join(programs, 'pg_restore'), ['--no-owner', `--dbname=${DATABASE_URL}`, backup]);
  const after = await spawnShipwatch(
    { ...environment, variables: { ...environment.variables, DATABASE_URL } },
    lifetime,
  );
  expect(await after.agent('listTickets', {})).toMatchObject({ total: 0 });
  // Its workflow ended after the backup, so it gets a new one.
  await expect
    .poll(async () => (await temporal.workflow.getHandle(workflow_id).describe()).status.name)
    .toBe('RUNNING');

  expect(outcomesIn(await resumed(after, workflow_id))).toEqual(['existing', 'existing', 'existing']);
  expect(desk.tickets().map(({ order_id }) => order_id)).toEqual(LATE_ORDERS);
});

test('after a restore, an investigation whose decision was lost says so, and one that can go on does', async () => {
  const lifetime = testLifetime();
  const { environment } = await newEnvironment(lifetime);
  const { folder: programs } = await postgresPrograms();
  const backup = join(environment.cwd, 'shipwatch.dump');

  const before = await spawnShipwatch(environment, lifetime);
  const [behind, untouched] = [await before.investigate(), await before.investigate()];
  await execa(join(programs, 'pg_dump'), ['--format=custom', `--file=${backup}`, environment.DATABASE_URL]);
  await before.approver('decide', { workflow_id: behind.workflow_id, decision: 'approve' });
  await before.kill('SIGTERM');

  const DATABASE_URL = await newDatabase(inject('postgresUrl'));
  await execa(join(programs, 'pg_restore'), ['--no-owner', `--dbname=${DATABASE_URL}`, backup]);
  const after = await spawnShipwatch(
    { ...environment, variables: { ...environment.variables, DATABASE_URL } },
    lifetime,
  );
  await expect
    .poll(() => after.agent('getInvestigation', { workflow_id: behind.workflow_id }))
    .toMatchObject({ status: 'failed', error: { code: 'DATABASE_RESTORED' } });
  const decided = await after.approver('decide', {
    workflow_id: untouched.workflow_id,
    decision: 'approve',
  });
  expect(decided.status).toBe('approved');
});

test('a copy of the data folder runs elsewhere, with its tokens, and an investigation in flight goes on', async () => {
  const lifetime = testLifetime();
  const newFolder = () => throwAwayFolder({ settings: { verify_tickets: false } }, lifetime);
  const [here, there] = [newFolder(), newFolder()];
  const before = await spawnShipwatch(here, lifetime);
  const { workflow_id } = await before.investigate();
  expect(await before.kill('SIGTERM')).toBe(0);

  cpSync(here.dataDir, there.dataDir, { recursive: true });
  rmSync(here.dataDir, { recursive: true });

  const after = await spawnShipwatch(there, lifetime);
  await after.as(before.shops.A.approver_token)('decide', { workflow_id, decision: 'approve' });
  expect(outcomesIn(await resumed(after, workflow_id))).toEqual(['created', 'created', 'created']);
});

test('a stray server with a Temporal of its own is refused, and finishes the open work if it is told to take over', async () => {
  const lifetime = testLifetime();
  const options = { settings: { verify_tickets: false }, variables: await databaseVariables() };
  const [home, stray] = [1, 2].map(() => throwAwayFolder(options, lifetime));
  const first = await spawnShipwatch(home, lifetime);
  const { workflow_id } = await first.investigate();
  await first.admin('addSchedule', { shop: 'A', name: 'morning', cron: '0 8 * * *' });
  await first.kill('SIGTERM');

  const refused = launch(['serve', '--port', '0'], stray, lifetime);
  const [, id] = await refused.prints(/SHIPWATCH_ADOPT_NAMESPACE=([\w-]+)/);
  await refused.kill('SIGCONT');
  const restarted = await spawnShipwatch(home, lifetime);
  expect(await restarted.statusOf(workflow_id)).toBe('awaiting_approval');
  await restarted.kill('SIGTERM');

  const variables = { ...stray.variables, SHIPWATCH_ADOPT_NAMESPACE: id };
  const adopted = await spawnShipwatch({ ...stray, variables }, lifetime);
  expect((await adopted.admin('listSchedules', { shop: 'A' })).items).toMatchObject([{ state: 'active' }]);
  const approver = adopted.as(adopted.shops.A.approver_token);
  await expect
    .poll(() => approver('decide', { workflow_id, decision: 'approve' }))
    .toMatchObject({ status: 'approved' });
});
