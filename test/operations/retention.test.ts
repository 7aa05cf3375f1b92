import { expect, test } from 'vitest';
import { tidyUp } from '../../src/activities/tidy-up.js';
import { openOn } from '../../src/runtime/embedded/database.js';
import { Settings } from '../../src/settings/settings.js';
import { copyOut } from '../../src/store/copy.js';
import { insertScreenshot } from '../../src/store/page-checks/looks.js';
import { outcomesIn, resumed } from '../support/delivery-suite.js';
import { startShipwatch, testLifetime } from '../support/harness.js';

async function start() {
  const lifetime = testLifetime();
  const shipwatch = await startShipwatch(lifetime);
  return { shipwatch, db: await openOn({ connectionString: shipwatch.environment.DATABASE_URL }, lifetime) };
}

const allAs = (status) =>
  ['order_id,status,paid_at', ...[1, 2, 3].map((n) => `A100${n},${status},2026-10-10T09:00:00+08:00`)].join(
    '\n',
  );

test('pruning drops reports and closed orders, and never lets a ticket be opened twice', async () => {
  const { shipwatch, db } = await start();
  const { agent, admin, upload } = shipwatch;
  const prune = (retention) => tidyUp({ db, settings: Settings.parse({ shops: { A: { retention } } }) });
  const workflow_id = await shipwatch.approved({ request_id: 'first' });
  await resumed(shipwatch, workflow_id);
  const waiting = await shipwatch.investigate();
  const reportOf = async (id) => (await agent('getInvestigation', { workflow_id: id })).report;
  const atOnce = { investigations: '1ms', orders: '1ms' };

  await prune(undefined);
  await prune({ investigations: '1d', orders: '1d' });
  expect((await agent('getEvidence', { order_id: 'A1005' })).status).toBe('shipped');
  await prune(atOnce);
  await expect(agent('getEvidence', { order_id: 'A1005' })).rejects.toMatchObject({ code: 'NOT_FOUND' });
  expect(await reportOf(workflow_id), 'while its tickets are open').not.toBeNull();

  await upload('A', allAs('shipped'));
  await prune(atOnce);
  expect(await reportOf(waiting.workflow_id), 'while it is open').not.toBeNull();
  expect((await agent('getEvidence', { order_id: 'A1001' })).lines).toHaveLength(1);
  await agent('cancel', { workflow_id: waiting.workflow_id });
  await prune(atOnce);
  expect((await agent('getEvidence', { order_id: 'A1001' })).lines).toEqual([]);
  expect(await shipwatch.investigate({ request_id: 'first' })).toMatchObject({
    status: 'completed',
    report: null,
    next_step: expect.stringContaining('pruned'),
  });
  for (const name of ['downloadReport', 'verifyInvestigation'])
    await expect(agent(name, { workflow_id })).rejects.toThrow('pruned');
  expect((await admin('getScorecard', { shop: 'tour' })).items).toHaveLength(3);

  await upload('A', allAs('paid'), { exported_at: new Date().toISOString() });
  expect(outcomesIn(await resumed(shipwatch, await shipwatch.approved()))).toEqual(Array(3).fill('existing'));
});

test("an order's free text is erased from every table, once nothing open needs it", async () => {
  const { shipwatch, db } = await start();
  const shop = await shipwatch.addShop();
  const { admin, upload } = shipwatch;
  await upload(
    shop.id,
    'order_id,status,paid_at\nE1,paid,2026-10-10T09:00:00+08:00\nE2,paid,2026-10-10T09:00:00+08:00',
  );
  await upload(shop.id, 'order_id,type,at,note\nE1,warehouse_hold,2026-10-10T10:00:00+08:00,Private note', {
    kind: 'events',
  });
  await upload(shop.id, 'sku,available\nS,0', { kind: 'stock' });
  for (const name of ['Private one', 'Private two'])
    await upload(shop.id, `order_id,sku,quantity,name\nE1,S,1,${name}\nE2,T,1,Kept`, { kind: 'items' });
  const { workflow_id } = await shipwatch.investigate({ auto_resume: true }, shop.agent);
  const erase = (order_id = 'E1') => admin('eraseOrderText', { shop: shop.id, order_id });
  await expect(erase()).rejects.toMatchObject({ code: 'WRONG_STATUS' });
  await shop.approver('decide', { workflow_id, decision: 'approve' });
  await expect.poll(() => shipwatch.statusOf(workflow_id)).toBe('completed');
  await shop.approver('snoozeOrder', { order_id: 'E1', until: '2099-01-01', reason: 'Private three' });

  const verification = {
    failures: [{ seen: 'Private cell' }],
    page_summary: { title: 'Private', untrusted_text: 'Private page' },
  };
  await db
    .updateTable('proposals')
    .set({ verification: JSON.stringify(verification) })
    .execute();
  await insertScreenshot(db, shop.id, Buffer.from('an earlier check'), { subject: workflow_id });
  async function tablesWith(text) {
    const tables = new Set();
    for await (const { table, rows } of copyOut(db)) if (rows?.join().includes(text)) tables.add(table);
    return [...tables];
  }
  expect(await tablesWith('Private')).toEqual(
    expect.arrayContaining(['fulfilment_events', 'proposals', 'order_lines', 'orders', 'replaced_rows']),
  );
  await erase();
  expect(await db.selectFrom('screenshots').select('id').execute()).toEqual([]);
  expect([await tablesWith('Private'), await tablesWith('Kept')]).toEqual([
    [],
    expect.arrayContaining(['order_lines']),
  ]);
  await db.updateTable('proposals').set({ verification: null }).execute();
  expect(JSON.stringify(await shop.agent('getInvestigation', { workflow_id }))).toContain('[erased]');
  await expect(erase('E9')).rejects.toMatchObject({ code: 'NOT_FOUND' });
});
