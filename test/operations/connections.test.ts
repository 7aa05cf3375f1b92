import { expect, onTestFinished, test } from 'vitest';
import { CONSOLE_WORDS } from '../../src/console/words/index.js';
import { connectionFieldWords } from '../../src/domain/words/connection-fields.js';
import { startRedmineStandIn } from '../chaos/redmine-stand-in.js';
import { startBot } from '../desks/bot-stand-in.js';
import { startWebhookReceiver } from '../desks/webhook-receiver.js';
import { startWooCommerce } from '../sources/live/woocommerce-stand-in.js';
import { approveNew, outcomesIn, resumed } from '../support/delivery-suite.js';
import { paidOrders, startShipwatch, suiteLifetime, testLifetime } from '../support/harness.js';
import { startMailServer } from '../support/mail-server.js';
import { query } from '../support/postgres.js';
import { daysAgo } from '../support/times.js';

const lifetime = suiteLifetime();
const bot = await startBot('slack');
lifetime.onStop(bot.close);
const shipwatch = await startShipwatch(lifetime, {
  settings: {
    allow_addresses: ['127.0.0.1'],
    shops: { B: { desk: { kind: 'builtin' }, notices: [bot.settings] } },
  },
  variables: { ...bot.env, KEY: 'the-operators' },
});
const { admin } = shipwatch;
const set = (shop: string, name: string, kind: string | undefined, values: object, more = {}) =>
  admin('setConnection', { shop, name, kind, values, ...more });
const tried = (shop: string, name: string) => admin('testConnection', { shop, name });
async function started<T extends { close: () => unknown }>(starting: Promise<T>) {
  const service = await starting;
  onTestFinished(async () => void (await service.close()));
  return service;
}
const REDMINE = { url: bot.proxy.url, project: 'late', key: 'typed' };

test('every kind has its fields from the schema of the file, each with words in both languages', async () => {
  const { items } = await admin('listConnectionKinds', {});
  expect(items.find(({ kind }) => kind === 'redmine').fields.slice(0, 4)).toEqual([
    { name: 'url', type: 'text', required: true },
    { name: 'project', type: 'text', required: true },
    { name: 'key', type: 'secret', required: true },
    { name: 'timeout', type: 'text', required: false, default: '15s' },
  ]);
  for (const { kind, fields } of items)
    for (const lang of ['en', 'zh-CN'] as const) {
      expect(CONSOLE_WORDS[lang].settings.connections.guides).toHaveProperty(kind);
      expect(fields.filter(({ name }) => !connectionFieldWords(name, lang).takes)).toEqual([]);
    }
});

test.each([
  ['desk', 'redmine', { ...REDMINE, project: 'Not One', key: null }, ['project', 'key']],
  ['notice', 'slack', { url: 'hunter2' }, ['url']],
  ['notice', 'email', { host: 'mail.invalid', from: 'a@example.com', to: 'b@example.com, c' }, ['to']],
  ['mail', 'email', { host: 'mail.invalid', from: 'a@example.com', password: 'hunter2' }, ['user']],
  ['source', 'shopify', { url: 'https://shop.invalid', client_id: 'hunter2' }, ['token']],
])('a refused %s (%s) names its fields, and repeats no value', async (name, kind, values, fields) => {
  const error = await set('A', name, kind, values).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: 'VALIDATION_FAILED', extra: { fields } });
  expect(error.message).not.toContain('hunter2');
});

test('a secret stays through other changes, and is typed anew for a new address', async () => {
  const { id } = await shipwatch.addShop();
  const first = await set(id, 'desk', 'redmine', REDMINE);
  expect(await set(id, 'desk', undefined, { project: 'other' })).toMatchObject({ secrets: ['key'] });
  await expect(set(id, 'desk', undefined, { project: 'mine' }, { revision: first.revision })).rejects.toThrow(
    'changed this',
  );
  await expect(set(id, 'desk', undefined, { url: `${bot.proxy.url}/other` })).rejects.toThrow(
    'never sent to a new one',
  );
  await expect(set(id, 'desk', undefined, { key_env: 'KEY' })).rejects.toThrow('only these fields');
  await set(id, 'mail', undefined, { host: 'localhost', from: 'a@example.com', user: 'u', password: 'p' });
  for (const change of [{ host: '127.0.0.1' }, { port: '9' }, { security: 'none' }])
    await expect(set(id, 'mail', undefined, change)).rejects.toMatchObject({
      extra: { fields: ['user', 'password'] },
    });
});

test('another shop can neither read a connection nor use its secrets, even with a copy of its row', async () => {
  const [ours, theirs] = [await shipwatch.addShop(), await shipwatch.addShop()];
  const desk = await started(startRedmineStandIn());
  await set(ours.id, 'desk', 'redmine', { ...REDMINE, url: desk.settings.url });
  const stranger = shipwatch.as(
    (await admin('createToken', { shop: theirs.id, role: 'admin', name: 'stranger' })).token,
  );
  for (const route of ['listConnections', 'testConnection', 'setConnection', 'removeConnection'] as const) {
    const input = { listConnections: {}, setConnection: { name: 'desk', values: {} } }[route] ?? {
      name: 'desk',
    };
    await expect(stranger(route, { shop: ours.id, ...input })).rejects.toMatchObject({ code: 'FORBIDDEN' });
  }
  await query(
    shipwatch.environment.DATABASE_URL,
    `update shops set connections = (select connections from shops where id = '${ours.id}') where id = '${theirs.id}'`,
  );
  expect((await tried(theirs.id, 'desk')).error.detail).toContain('Type them again');
  expect(desk.proxy.requests).toEqual([]);
});

test('what the file sets wins and is read-only, and typed notices come beside its own', async () => {
  for (const name of ['desk', 'notice-1']) {
    await expect(set('B', name, 'redmine', REDMINE)).rejects.toThrow('shipwatch.yaml');
    await expect(admin('removeConnection', { shop: 'B', name })).rejects.toThrow('shipwatch.yaml');
  }
  const args = ['connection', 'set', 'notice', '--shop', 'B', '--kind', 'slack', '--secret', 'url=BOT_URL'];
  expect((await shipwatch.cli(args)).stdout).toContain('connection test notice-101');
  expect((await admin('listConnections', { shop: 'B' })).items).toMatchObject([
    { name: 'desk', read_only: true },
    { name: 'notice-1', read_only: true },
    { name: 'notice-101', read_only: false, secrets: ['url'], values: {} },
  ]);
  expect((await shipwatch.cli(['connection', 'remove', 'notice-101', '--shop', 'B'])).exitCode).toBe(0);
  await expect(tried('B', 'notice-101')).rejects.toMatchObject({ code: 'NOT_FOUND' });
});

test("by default, no kind that is typed reaches the server's own loopback", async () => {
  const { admin: owner } = await startShipwatch(testLifetime());
  const { url, requests } = bot.proxy;
  const mailServer = await startMailServer(testLifetime());
  for (const [use, kind, values] of [
    ['desk', 'redmine', { ...REDMINE, url }],
    ['desk', 'zendesk', { url, client_id: 'a', client_secret: 'b' }],
    ['source', 'shopify', { url, token: 'a' }],
    ['source', 'woocommerce', { url, key: 'a', secret: 'b' }],
    ['notice', 'slack', { url }],
    ['notice', 'webhook', { url, secret: 'whsec_YWFhYQ==' }],
    ['mail', 'email', { ...mailServer.settings, port: `${mailServer.settings.port}` }],
  ] as const) {
    const { name } = await owner('setConnection', { shop: 'A', name: use, kind, values });
    const { error } = await owner('testConnection', { shop: 'A', name });
    expect(error, kind).toMatchObject({
      code: 'BAD_SETTINGS',
      detail: expect.stringContaining('allow_addresses'),
    });
  }
  expect(requests).toEqual([]);
});

test('a ticket in doubt is sent to no other desk, and is found once its own is back', async () => {
  const [first, second] = [await started(startRedmineStandIn()), await started(startRedmineStandIn())];
  const useDesk = ({ settings: { url } }) =>
    set('A', 'desk', 'redmine', { ...REDMINE, url, settle_after: '0s', give_up_after: '1s' });
  await useDesk(first);
  const { workflow_id } = await approveNew(shipwatch);
  first.proxy.inject({ kind: 'drop_reply' });
  const unhook = first.proxy.onMade(() => useDesk(second));
  const inDoubt = { status: 'blocked', tickets: [{ outcome: 'unknown' }] };
  expect(await resumed(shipwatch, workflow_id)).toMatchObject(inDoubt);
  expect(await resumed(shipwatch, workflow_id)).toMatchObject(inDoubt);
  await admin('removeConnection', { shop: 'A', name: 'desk' });
  expect(await resumed(shipwatch, workflow_id)).toMatchObject(inDoubt);

  unhook();
  await useDesk(first);
  expect(outcomesIn(await resumed(shipwatch, workflow_id))).toEqual(['created']);
  expect([first.tickets().length, second.proxy.requests.length]).toEqual([1, 0]);
});

test('a notice that is connected while a report waits is told the result', async () => {
  const shop = await shipwatch.addShop();
  const hook = await started(startWebhookReceiver());
  await shipwatch.upload(shop.id, paidOrders(1, daysAgo(5)));
  const { workflow_id } = await shop.agent('startInvestigation', { request_id: 'one', auto_resume: true });
  await set(shop.id, 'notice', 'webhook', { url: hook.settings.url, secret: hook.env.DESK_SECRET });
  await shop.approver('decide', { workflow_id, decision: 'approve' });
  await expect.poll(hook.notices).toMatchObject([{ type: 'notice.result' }]);
});

test('a source that is changed is read from its start', async () => {
  const shop = await shipwatch.addShop();
  for (const order of [1, 2]) {
    const woo = await started(startWooCommerce());
    woo.add(order, {
      paid_at: Date.parse(daysAgo(9)),
      updated_at: Date.parse(daysAgo(9)),
      status: 'shipped',
    });
    await set(shop.id, 'source', 'woocommerce', {
      url: woo.url,
      key: woo.env.WOO_KEY,
      secret: woo.env.WOO_SECRET,
    });
    expect(await admin('syncShop', { shop: shop.id })).toMatchObject({ status: 'done' });
  }
  const stored = await query(
    shipwatch.environment.DATABASE_URL,
    `select from orders where shop_id = '${shop.id}'`,
  );
  expect(stored).toHaveLength(2);
});
