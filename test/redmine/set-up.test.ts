// All of the set-up in a browser: an empty install, the one link that it prints, and no restart.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Client, Connection } from '@temporalio/client';
import { chromium } from 'playwright';
import { expect, test } from 'vitest';
import { launchOptions } from '../../src/browser/launch.js';
import { throwAwayFolder } from '../../src/evaluation/acceptance/instance.js';
import { inspect } from '../console/inspect.js';
import { enter, fill, follow, PASSWORD, press, textOf, uploadAll } from '../console/people.js';
import { startBot } from '../desks/bot-stand-in.js';
import { linesFile } from '../support/chasing.js';
import { spawnShipwatch, testLifetime } from '../support/harness.js';
import { listen } from '../support/listen.js';
import { startMailServer } from '../support/mail-server.js';
import { startRedmine } from './redmine.js';

test('an owner loads files, connects mail, a chat and Redmine, and no secret shows anywhere, though a backup has them', async () => {
  const lifetime = testLifetime();
  const login = { user: `user-${randomUUID()}`, password: randomUUID() };
  const seen = { pages: [], traces: [], history: [] };
  const [redmine, bot, mailServer, collector, browser] = await Promise.all([
    startRedmine(),
    startBot('slack'),
    startMailServer(lifetime, login),
    listen((_request, body, response) => response.end(seen.traces.push(String(body)) && '{}')),
    launchOptions().then((launch) => chromium.launch(launch)),
  ]);
  for (const part of [redmine, bot, collector, browser]) lifetime.onStop(() => part.close());
  // The services of this test are on loopback, which the operator has to open.
  const settings = { allow_addresses: ['127.0.0.1'] };
  const variables = {
    SHIPWATCH_LOG_LEVEL: 'debug',
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
  };
  const folder = throwAwayFolder({ settings, variables }, lifetime);
  const server = await spawnShipwatch(folder, lifetime, ['--port', '0', '--no-demo']);

  const page = await (await browser.newContext({ locale: 'en-GB', timezoneId: 'Europe/Lisbon' })).newPage();
  page.on('response', (response) =>
    seen.pages.push(
      response.url(),
      JSON.stringify(response.headers()),
      response.text().catch(() => ''),
    ),
  );
  await page.goto((await server.prints(/http\S+\/console\/join\S+/))[0]);
  await fill(page, { name: 'Owner', login: 'owner@shop.test', new_password: PASSWORD });
  await enter(page);
  await fill(page, { name: 'Kettles' });
  await enter(page);
  await uploadAll(page, {
    'sellers.csv': 'name,email,lang\nAcme,acme@example.com,en\n',
    'orders.csv': linesFile([
      { id: 'K1', at: 'Acme' },
      { id: 'K2', at: 'Acme', paid: 0.01 },
    ]),
  });
  await press(page, 'Import');
  const orders = page.url();

  await follow(page, 'Settings');
  await follow(page, 'Connections');
  async function connect(use: string, service: string, values: Record<string, string>) {
    await follow(page, `Connect ${service}`, `#use-${use}`);
    await fill(page, values);
    if (use === 'mail') await page.getByLabel('Encryption').selectOption('none');
    await inspect(page);
    await press(page, 'Save and test');
    return textOf(page, `#use-${use}`);
  }
  const { host, port, from } = mailServer.settings;
  const mail = { host, port: `${port}`, from, password_user: login.user, password_password: login.password };
  expect(await connect('mail', 'E-mail', mail)).toContain('It works');
  expect(await connect('notice', 'Slack', { password_url: bot.env.BOT_URL })).toContain('was accepted');
  const desk = { url: redmine.url, project: 'missing', password_key: redmine.env.REDMINE_KEY };
  expect(await connect('desk', 'Redmine', desk)).toContain('The test failed');
  await follow(page, 'Change', '#use-desk');
  await fill(page, { project: redmine.project });
  await press(page, 'Save and test');
  expect(await textOf(page, '#use-desk')).toContain('It works');
  await inspect(page);

  await page.goto(orders);
  await press(page, 'Sweep now');
  await expect.poll(() => bot.texts().join()).toContain('/sweeps/');
  await press(page, 'Approve all that is ticked');
  await expect
    .poll(() => mailServer.mails)
    .toMatchObject([{ to: ['acme@example.com'], text: expect.stringContaining('K1') }]);
  await expect.poll(redmine.issues).toMatchObject([{ subject: expect.stringContaining('TK-K1') }]);
  const [{ id: shop }] = (await server.admin('listShops', {})).items;
  await expect
    .poll(async () => (await server.admin('listInvestigations', { shop })).items)
    .toMatchObject([{ status: 'completed' }]);

  const replies = [await server.admin('listShops', {}), await server.admin('listConnections', { shop })];
  const connection = await Connection.connect({ address: server.temporal_address });
  const temporal = new Client({ connection });
  for await (const { workflowId } of temporal.workflow.list()) {
    const history = await temporal.workflow.getHandle(workflowId).fetchHistory();
    seen.history.push(history.constructor.encode(history).finish().toString());
  }
  await connection.close();
  const backup = join(folder.cwd, 'backup.gz');
  await server.cli(['backup', backup]);
  await server.kill('SIGTERM');

  // Each place is shown to hold what it should, so that an empty one cannot pass.
  const places = [
    [(await Promise.all(seen.pages)).join(), 'The test failed'],
    [JSON.stringify(replies), redmine.url],
    [server.output(), '/connections'],
    [seen.traces.join(), 'tryConnection'],
    [seen.history.join(), 'notice-101'],
    [gunzipSync(readFileSync(backup)).toString(), redmine.url],
  ];
  for (const [text, proof] of places) {
    const found = [proof, login.user, login.password, bot.key, redmine.env.REDMINE_KEY].filter((each) =>
      text.includes(each),
    );
    expect.soft(found).toEqual([proof]);
  }

  const elsewhere = throwAwayFolder({ settings }, lifetime);
  await server.cli(['restore', backup, '--data-dir', elsewhere.dataDir]);
  const restored = await spawnShipwatch(elsewhere, lifetime, ['--port', '0']);
  for (const name of ['mail', 'notice-101', 'desk'])
    expect(await restored.admin('testConnection', { shop, name }), name).toMatchObject({ result: 'works' });
});
