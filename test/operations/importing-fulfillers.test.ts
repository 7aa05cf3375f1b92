import { expect, test } from 'vitest';
import { linesFile } from '../support/chasing.js';
import { startShipwatch, suiteLifetime } from '../support/harness.js';

const shipwatch = await startShipwatch(suiteLifetime());
const { admin, upload } = shipwatch;

async function newShop() {
  const { id: shop } = await shipwatch.addShop();
  await upload(shop, linesFile([{ id: '1', at: 'Acme' }]));
  const contacts = async () =>
    (await admin('listFulfillers', { shop })).items
      .map(({ name, email, lang }) => `${name} ${email} ${lang}`)
      .sort();
  return { shop, contacts };
}

test.each([
  'name,email,lang\nacme,a@example.com,zh-CN\nBolt,,\n',
  '\ufeffSeller;E-mail;Phone;Language\r\nACME ; Ann <a@example.com>;1;Chinese\r\n;;;\r\nBolt;n/a;2;\r\nBolt;;2;\r\n',
  '供应商名单\n供应商\t邮箱\t语言\nAcme\tmailto:a＠example.com\t中文\nBolt\t\t\n',
  '[{"name": "Acme", "email": "a@example.com", "lang": "zh_CN"}, {"name": "Bolt", "email": null}]',
])('a list of fulfillers is read, and taken back: %j', async (file) => {
  const { shop, contacts } = await newShop();
  expect(await upload(shop, file)).toMatchObject({
    kind: 'fulfillers',
    created: 1,
    updated: 1,
    notes: expect.arrayContaining([expect.stringContaining('No order so far names 1 fulfiller')]),
  });
  expect(await contacts()).toEqual(['Acme a@example.com zh-CN', 'Bolt null null']);
  expect(await admin('undoImport', { shop })).toMatchObject({ kind: 'fulfillers', removed: 1, restored: 1 });
  expect(await contacts()).toEqual(['Acme null null']);
});

test.each([
  ['name,email\nAcme,a@example\n', /Line 2, column "email".*not one e-mail address/],
  ['name,email\nAcme,a@example.com; b@example.com\n', /not one e-mail address/],
  ['name,email,lang\nAcme,a@example.com,zh-TW\n', /Write en or zh-CN/],
  ['name,email\nAcme,a@example.com\nacme,b@example.com\n', /Line 3.*another address or language at line 2/],
  ['name,email\n,a@example.com\n', /column "name".*empty/],
  ['Name,Email,Phone\nAnn Buyer,a@example.com,1\n', /--kind fulfillers/],
  ['Name,Email,Language,Total\n#1001,a@example.com,en,5\n', /No column was found for order_id/],
])('%j is refused', async (file, refusal) => {
  await expect(upload('A', file)).rejects.toThrow(refusal);
});

test('a missing column keeps the language, the orders get no fresher, and an undo keeps what a person typed since', async () => {
  const { shop, contacts } = await newShop();
  const freshness = async () => (await admin('listShops', {})).items.find(({ id }) => id === shop).freshness;
  const before = await freshness();
  await upload(shop, 'name,email,lang\nAcme,a@example.com,zh\nBolt,b@example.com,en\n');
  await upload(shop, 'Name,Email,Phone\nAcme,new@example.com,1\nBolt,new@example.com,2\n', {
    kind: 'fulfillers',
  });
  await admin('setFulfiller', { shop, name: 'Bolt', email: 'typed@example.com' });
  expect(await contacts()).toEqual(['Acme new@example.com zh-CN', 'Bolt typed@example.com en']);
  await admin('undoImport', { shop });
  expect(await contacts()).toEqual(['Acme a@example.com zh-CN', 'Bolt typed@example.com en']);
  expect(await freshness()).toEqual(before);
});
