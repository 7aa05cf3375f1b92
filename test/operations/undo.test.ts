import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startShipwatch, suiteLifetime } from '../support/harness.js';
import { query } from '../support/postgres.js';
import { dayIn, daysAgo, hoursAgo } from '../support/times.js';

const shipwatch = await startShipwatch(suiteLifetime());
const { admin, uploadUndated } = shipwatch;

const HEADER = 'order_id,status,paid_at';
const PAID = hoursAgo(3);
const TABLES = ['orders', 'order_lines', 'stock', 'fulfilment_events', 'fulfillers', 'mappings'];

async function contentOf({ id }) {
  const selects = TABLES.map((table) => `select to_jsonb(t) as row from ${table} t where shop_id = $1`);
  const everyRow = [...selects, 'select to_jsonb(t) from shops t where id = $1'].join(' union all ');
  return (await query(shipwatch.environment.DATABASE_URL, everyRow, [id])).map(({ row }) => row);
}
const sorted = (rows) => rows.map((row) => JSON.stringify(row)).sort();

test.each([
  ['an earlier file again', `${HEADER}\nA,paid,${PAID}`],
  ['an empty file', HEADER],
])('taking back %s keeps the import before it', async (_name, mistake) => {
  const shop = await shipwatch.addShop();
  await uploadUndated(shop.id, `${HEADER}\nA,paid,${PAID}`);
  await uploadUndated(shop.id, `${HEADER}\nA,shipped,${PAID}\nB,paid,${PAID}`);
  const before = await contentOf(shop);
  await uploadUndated(shop.id, mistake, { file_name: 'mistake.csv' });
  expect(await admin('undoImport', { shop: shop.id })).toMatchObject({
    file_name: 'mistake.csv',
    counts: { created: 0 },
  });
  await expect(admin('undoImport', { shop: shop.id })).rejects.toMatchObject({ code: 'NOT_FOUND' });
  expect(sorted(await contentOf(shop))).toEqual(sorted(before));
});

test('erasing an order that does not exist changes nothing', async () => {
  const shop = await shipwatch.addShop();
  await uploadUndated(shop.id, `${HEADER}\nA,paid,${PAID}`);
  await expect(admin('eraseOrderText', { shop: shop.id, order_id: 'Z' })).rejects.toMatchObject({
    code: 'NOT_FOUND',
  });
  expect(await admin('undoImport', { shop: shop.id })).toMatchObject({ removed: 1 });
});

test('an undo forgets the mapping that the import saved', async () => {
  const shop = await shipwatch.addShop();
  const file = `${HEADER}\nA,packed,${PAID}`;
  await uploadUndated(shop.id, file, { status: ['packed=shipped'], save_mapping: 'ours' });
  await admin('undoImport', { shop: shop.id });
  await expect(uploadUndated(shop.id, file, { mapping: 'ours' })).rejects.toMatchObject({
    code: 'NOT_FOUND',
  });
});

test('an undo closes again a ticket that the import reopened', async () => {
  const shop = await shipwatch.addShop();
  const order = (status: string) => `${HEADER}\nA,${status},2026-09-01 09:00`;
  await shipwatch.upload(shop.id, order('paid'));
  const { workflow_id } = await shop.agent('startInvestigation', { request_id: 'r', auto_resume: true });
  await shop.approver('decide', { workflow_id, decision: 'approve' });
  await shop.approver('changeTickets', { order_ids: ['A'], cause: 'carrier' });
  await shipwatch.upload(shop.id, order('shipped'));
  const { closed_at } = await shop.agent('getTicket', { order_id: 'A' });
  await shipwatch.upload(shop.id, order('paid'));
  expect(await shop.agent('getTicket', { order_id: 'A' })).toMatchObject({ closed_at: null });
  await admin('undoImport', { shop: shop.id });
  expect(await shop.agent('getTicket', { order_id: 'A' })).toMatchObject({
    closed_at,
    cause: 'carrier',
    resolution: 'shipped',
  });
});

test('a snooze and a told customer outlast the undo of the import that brought their orders', async () => {
  const shop = await shipwatch.addShop();
  const file = [HEADER, ...['A', 'B', 'C'].map((each) => `${each},paid,2026-09-01 09:00`)].join('\n');
  await shipwatch.upload(shop.id, file);
  await shop.approver('snoozeOrder', { order_id: 'A', until: dayIn(5), reason: 'agreed' });
  await shop.approver('markCustomersTold', { order_ids: ['B'] });
  await admin('undoImport', { shop: shop.id });
  await shipwatch.upload(shop.id, file);
  expect((await shop.agent('listCustomersToTell', {})).items).toMatchObject([{ order_id: 'C' }]);
});

const id = fc.constantFrom('A', 'B', 'C');
const sku = fc.constantFrom('S', 'T');
const word = fc.constantFrom('North', 'south', 'South');
const time = fc.constantFrom(PAID, '2026-09-01 09:00');
const rows = (header, ...cells) =>
  fc
    .uniqueArray(fc.tuple(...cells), { selector: ([key]) => key })
    .map((list) => [header, ...list].join('\n'));
const anyImport = fc.record({
  file: fc.oneof(
    rows(`${HEADER},sku,quantity`, id, fc.constantFrom('paid', 'shipped', 'unpaid'), time, sku, fc.nat(3)),
    rows('order-id,payments-date,sku,quantity-to-ship,product-name', id, time, sku, fc.constant(1), word),
    rows('order_id,sku,fulfiller', id, sku, word),
    rows('sku,available', sku, fc.nat(3)),
    rows('order_id,type,at,note', id, fc.constant('warehouse_hold'), time, word),
  ),
  exported_at: fc.constantFrom(undefined, undefined, hoursAgo(1), daysAgo(9)),
  save_mapping: fc.constantFrom(undefined, 'ours'),
  file_tz: fc.constantFrom(undefined, 'UTC'),
});
const anyStep = fc.oneof(
  { weight: 3, arbitrary: anyImport },
  {
    weight: 1,
    arbitrary: fc.record({ repeat: fc.nat(), exported_at: fc.constantFrom(undefined, daysAgo(20)) }),
  },
  { weight: 2, arbitrary: fc.constant({ undo: true }) },
  { weight: 1, arbitrary: fc.record({ erase: id }) },
);

const erased = (orderId) => (row) => {
  const column = ['note', 'name'].find((each) => row[each]);
  return row.order_id === orderId && column ? { ...row, [column]: '[erased]' } : row;
};

test('among imports, undos and erasures in any order, an undo restores what stood before the import that it names', async () => {
  let undos = 0;
  const property = fc.asyncProperty(fc.array(anyStep, { minLength: 8, maxLength: 12 }), async (steps) => {
    const shop = await shipwatch.addShop();
    const files = [];
    const standing = [];
    async function undo() {
      const { file_name, before } = standing.pop();
      const { import_id } = (await admin('listImports', { shop: shop.id })).items.find(
        ({ can_undo }) => can_undo,
      );
      expect((await admin('undoImport', { shop: shop.id, import_id })).file_name).toBe(file_name);
      expect(sorted(await contentOf(shop))).toEqual(sorted(before));
      undos += 1;
    }
    for (const [
      place,
      { undo: isUndo, erase, repeat, file = files[repeat % files.length], ...input },
    ] of steps.entries()) {
      if (isUndo && standing.length > 0) await undo();
      else if (erase) {
        const answer = await admin('eraseOrderText', { shop: shop.id, order_id: erase }).catch(
          ({ code }) => code,
        );
        if (answer !== 'NOT_FOUND') for (const each of standing) each.before = each.before.map(erased(erase));
      } else if (file) {
        files.push(file);
        standing.push({ file_name: `${place}.csv`, before: await contentOf(shop) });
        await uploadUndated(shop.id, file, { ...input, file_name: `${place}.csv` });
      }
    }
    while (standing.length > 0) await undo();
  });
  await fc.assert(property, { seed: 23, numRuns: 15, endOnFailure: true });
  expect(undos).toBeGreaterThan(50);
});
