import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { formatTime } from '../../src/domain/common/time.js';
import { workbook } from '../sources/files/harness.js';
import { paidOrders } from '../support/harness.js';
import { query } from '../support/postgres.js';
import { daysAgo } from '../support/times.js';
import { inspect } from './inspect.js';
import { fill, follow, press, startConsole, textOf, upload, uploadAll } from './people.js';

const { shipwatch, signedIn, endSessions } = await startConsole();
const NEXT = 'See the preview';

async function uploadPage() {
  const shop = await shipwatch.addShop();
  const overdue = () => shop.agent('listOverdue', {});
  return { shop, overdue, page: await signedIn(shipwatch.admin_token, `/console/${shop.id}/import`) };
}

test('each thing that a file does not tell is asked on that same file, which stays text and is not kept', async () => {
  const { page, overdue } = await uploadPage();
  const words = ['a', 'b', 'c', 'd', 'e', '<img onerror=x>'];
  const rows = words.map((word, place) => `U${place},${word},01/02/2024 09:00,Zo\xeb Buyer`);
  await upload(page, Buffer.from(['Ref,State,When,<b>Who', ...rows].join('\n'), 'latin1'));
  const held = () => query(shipwatch.environment.DATABASE_URL, 'select sealed from upload_parts');
  expect((await held()).map(({ sealed }) => sealed.includes('Buyer'))).toEqual([false]);
  await page.getByLabel('Encoding').selectOption('windows-1252');
  await press(page, NEXT);
  expect(await textOf(page, '#columns')).toMatch(/<b>Who\s+Zoë Buyer/);

  for (const [column, field] of Object.entries({ Ref: 'order_id', State: 'status', When: 'order_id' }))
    await page.getByLabel(`Read “${column}” as`).selectOption(field);
  for (const word of words.slice(0, 5)) await page.getByLabel(`“${word}” means`).selectOption('shipped');
  await press(page, NEXT);
  expect(await textOf(page)).toContain('Two columns are set to the same thing');
  await page.getByLabel('Read “When” as').selectOption('paid_at');
  await press(page, NEXT);
  await inspect(page);
  await page.getByLabel(`“${words[5]}” means`).selectOption('paid');
  await page.getByLabel('01/02/2026 is').selectOption('dmy');
  await press(page, NEXT);
  await fill(page, { exported_at: '2024-02-05T08:00' });
  await press(page, 'Update the preview');
  expect((await overdue()).total).toBe(0);

  await press(page, 'Import');
  expect(await overdue()).toMatchObject({
    items: [{ order_id: 'U5', paid_at: '2024-02-01T09:00:00+08:00' }],
    criteria: { freshness: { orders_as_of: '2024-02-05T08:00:00+08:00' } },
  });
  expect(await held()).toEqual([]);

  await follow(page, 'Upload');
  await upload(page, Buffer.from(['Ref,State,When,<b>Who', rows[5]].join('\n'), 'latin1'));
  expect(await textOf(page, '#summary')).toMatch(/Saved mapping\s+Ref, State, When/);
});

test('a mapping that was saved elsewhere is offered, an unusual import says so, and it can be taken back', async () => {
  const { shop, page, overdue } = await uploadPage();
  const file = (count: number) => paidOrders(count, daysAgo(5)).replace('order_id', 'Ref');
  await shipwatch.upload(shop.id, file(9), { map: ['order_id=Ref'], save_mapping: 'the ERP' });
  await upload(page, file(1));
  await press(page, 'Use it');
  await page.getByLabel('It holds every open order').check();
  await press(page, 'Update the preview');
  expect(await textOf(page, '#summary')).toContain('sets aside 8 of 9 open orders');
  await press(page, 'Import it all the same');
  expect((await overdue()).total).toBe(1);

  await follow(page, 'Upload');
  await page.getByText('Take back the last import').click();
  await press(page, 'Yes, take it back');
  expect((await overdue()).total).toBe(9);
});

test('a large file gets its answer when it is no export, and when the sign-in has lapsed', async () => {
  const { page } = await uploadPage();
  const path = join(shipwatch.environment.cwd, 'orders.csv');
  writeFileSync(path, `<html>${'x'.repeat(8e6)}`);
  const send = () =>
    page
      .locator('[type=file]')
      .setInputFiles(path)
      .then(() => press(page, NEXT));
  await send();
  expect(await page.getByRole('alert').innerText()).toContain('This is a web page');
  await follow(page, 'Upload');
  await endSessions();
  await send();
  expect(await page.getByRole('alert').innerText()).toContain('nothing was done');
});

test('an upload needs a CSRF token', async () => {
  const { page, shop } = await uploadPage();
  const file = { name: 'orders.csv', mimeType: 'text/csv', buffer: Buffer.from(paidOrders(1)) };
  expect(
    (await page.request.post(`/console/${shop.id}/import?do=upload`, { multipart: { file } })).status(),
  ).toBe(403);
});

test('an empty status can be given a meaning, and one button says that a payment method ships unpaid', async () => {
  const { page, overdue } = await uploadPage();
  const rows = [`1,,${daysAgo(5)},Visa`, `2,sent,${daysAgo(5)},Visa`, `3,due,${daysAgo(5)},Utánvét`];
  await upload(page, ['order_id,State,created_at,payment_method', ...rows].join('\n'));
  await page.getByLabel('Read “State” as').selectOption('status');
  for (const [word, meaning] of [
    ['An empty cell', 'cancelled'],
    ['“sent”', 'shipped'],
    ['“due”', 'unpaid'],
  ])
    await page.locator('tr', { hasText: 'State' }).getByLabel(`${word} means`).selectOption(meaning);
  await press(page, NEXT);
  await press(page, 'Import');
  await follow(page, /Unknown payment method/);
  await inspect(page);
  await press(page, 'Before they are paid');
  expect((await overdue()).items).toMatchObject([{ order_id: '3' }]);
});

const ORDERS = paidOrders(2, daysAgo(5));

test('several files have one preview, one import and one undo, and a bad one holds back the rest', async () => {
  const { page, shop, overdue } = await uploadPage();
  const items = (quantity: string) => `order_id,sku,quantity\nN1000,CUP,${quantity}\n`;
  await uploadAll(page, {
    'items.csv': items('two'),
    'sellers.csv': 'name,email\nAcme,a@example.com',
    'orders.csv': ORDERS,
  });
  expect(await textOf(page)).toMatch(/items\.csv \(file 1 of 3\).*Line 2, column "quantity"/s);
  await uploadAll(page, { 'mended.csv': items('2') }, 'Upload it instead');
  await inspect(page);
  const summary = await textOf(page, '#summary');
  expect(summary).toMatch(/sellers\.csv.*orders\.csv.*mended\.csv/s);
  expect([summary.includes('No stored order matches'), (await overdue()).total]).toEqual([false, 0]);
  await press(page, 'Import');
  expect((await shop.agent('getEvidence', { order_id: 'N1000' })).lines).toMatchObject([
    { sku: 'CUP', quantity: 2 },
  ]);

  // A drop counts as one of the ten imports that can be taken back.
  for (let count = 0; count < 9; count++) await shipwatch.upload(shop.id, `sku,available\nCUP,${count}`);
  for (const { import_id } of (await shop.agent('listImports', { limit: 9 })).items)
    await shipwatch.admin('undoImport', { shop: shop.id, import_id });
  await page.goto(`/console/${shop.id}/import`);
  await page.getByText('Take back the last import').click();
  expect(await textOf(page)).toContain('“orders.csv, mended.csv, sellers.csv”');
  await press(page, 'Yes, take it back');
  expect((await shop.agent('listImports', {})).items.filter(({ undone_at }) => !undone_at)).toEqual([]);
  expect((await overdue()).total).toBe(0);

  await uploadAll(
    page,
    Object.fromEntries(Array.from({ length: 14 }, (_, place) => [`${place}.csv`, ORDERS])),
  );
  expect(await textOf(page)).toContain('At most 10 files');
});

test('a time that is typed just before Import counts, and a reload, Back or a repeat imports nothing twice', async () => {
  const { page, shop, overdue } = await uploadPage();
  await upload(page, ORDERS);
  const [preview, typed] = [page.url(), `${daysAgo(2).slice(0, 10)}T08:00`];
  const sameForm = await page.context().newPage();
  await sameForm.goto(preview);
  await fill(page, { exported_at: typed });
  await press(page, 'Import');
  expect((await overdue()).criteria.freshness.orders_as_of).toBe(`${typed}:00+08:00`);
  expect((await page.reload()).status()).toBe(200);
  await page.goBack();
  await press(sameForm, 'Import');
  for (const each of [page, sameForm]) expect(await textOf(each)).toContain('Imported: orders.csv');
  await inspect(page);
  expect((await shop.agent('listImports', {})).items).toHaveLength(1);
});

test("a workbook's dates are shown as dates", async () => {
  const { page } = await uploadPage();
  const when = { value: new Date('2026-12-20T17:41:00Z'), format: 'yyyy-mm-dd hh:mm' };
  await upload(
    page,
    await workbook([
      ['Ref', 'State', 'When'],
      ['1', 'open', when],
    ]),
  );
  expect(await textOf(page, '#columns')).toMatch(/When\s+2026-12-20 17:41/);
});

test('a bad cell, ambiguous dates and a PDF each get their one mend, and a way to upload again or discard', async () => {
  const { page, overdue } = await uploadPage();
  const shown = async () => [
    await page.getByRole('alert').allInnerTexts(),
    await page.locator('main select').count(),
  ];
  await upload(page, '%PDF-1.7\n\xe2\xe3');
  expect(await shown()).toEqual([[expect.stringContaining('PDF')], 0]);
  await inspect(page);
  await upload(page, `${ORDERS}\nN3,paid,soon\n`, 'Upload it instead');
  expect(await shown()).toEqual([[expect.stringMatching(/Line 4, column "paid_at": "soon"/)], 0]);
  await press(page, 'Discard the file');

  const rows = Array.from({ length: 12 }, (_, place) => `${place},paid,01/02/2024 09:00`);
  await upload(page, ['order_id,status,paid_at', ...rows].join('\n'));
  expect(await shown()).toEqual([[expect.stringContaining('does not tell the day from the month')], 1]);
  await inspect(page);
  await page.getByLabel('01/02/2026 is').selectOption('mdy');
  await press(page, NEXT);
  await press(page, 'It was exported just now');
  await press(page, 'Import');
  expect((await overdue()).items[0].paid_at).toBe('2024-01-02T09:00:00+08:00');
});

test('two lists of open orders that are dropped together are one list', async () => {
  const { page, overdue } = await uploadPage();
  const PAID = daysAgo(1.5);
  const report = (...ids: string[]) =>
    ['order-id\tpayments-date\tsku\tquantity-to-ship', ...ids.map((id) => `${id}\t${PAID}\tPAN\t1`)].join(
      '\n',
    );
  for (const american of [['US-1', 'US-2'], ['US-2']]) {
    await uploadAll(page, { 'us.txt': report(...american), 'uk.txt': report('UK-1') });
    await fill(page, { exported_at: formatTime(new Date(), 'Asia/Shanghai').slice(0, 16) });
    await press(page, 'Update the preview');
    await press(page, 'Import');
    expect((await overdue()).items.map(({ order_id }) => order_id).sort()).toEqual(['UK-1', ...american]);
    await follow(page, 'Upload');
  }
});
