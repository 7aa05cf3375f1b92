import { expect, test } from 'vitest';
import { CONSOLE_WORDS } from '../../src/console/words/index.js';
import { chasingShop, linesFile } from '../support/chasing.js';
import { suiteLifetime } from '../support/harness.js';
import { startMailServer } from '../support/mail-server.js';
import { dayIn } from '../support/times.js';
import { inspect } from './inspect.js';
import { enter, fill, follow, PASSWORD, press, startConsole, textOf, upload } from './people.js';

const mailServer = await startMailServer(suiteLifetime());
const PUBLIC = 'http://127.0.0.1:9';
const { shipwatch, newPage, signedIn } = await startConsole({
  settings: { public_url: PUBLIC, shops: { morning: { mail: mailServer.settings } } },
});
const PHONE = { viewport: { width: 360, height: 740 }, javaScriptEnabled: false };
const linkIn = ({ text }) => /\/answer\?code=\S+/.exec(text)[0];

async function asked(id: string, lines: Parameters<typeof chasingShop>[2], lang = 'en') {
  const shop = await chasingShop(shipwatch, id, lines, { language: lang });
  const { messages } = await shop.chase();
  const answersTo = async (order_id: string) => (await shop.agent('getEvidence', { order_id })).answers;
  return { ...shop, messages, answersTo };
}

test('an answer can be recorded on an order whose other line, at the own warehouse, is not late', async () => {
  const lines = [
    { id: '1', sku: 'M', paid: 8, ship_by: -21 },
    { id: '1', at: 'Acme', sku: 'K', paid: 8, ship_by: 7 },
  ];
  const shop = await chasingShop(shipwatch, 'mixed', lines, { line_ship_by: true });
  const page = await signedIn(shop.tokens.approver, '/console/mixed/order?id=1');
  await page.locator('#answers summary').click();
  await fill(page, { day: dayIn(2) });
  await press(page, CONSOLE_WORDS.en.answers.record);
  expect((await shop.agent('getEvidence', { order_id: '1' })).answers).toMatchObject([{ fulfiller: 'Acme' }]);
});

test('with 20 sellers, a morning is six clicks from the upload to the messages sent', async () => {
  const sellers = Array.from({ length: 20 }, (_, place) => `Seller ${place + 1}`);
  const shop = await shipwatch.addShop({ id: 'morning' });
  for (const [place, name] of sellers.entries())
    await shipwatch.admin('setFulfiller', { shop: shop.id, name, email: `s${place}@example.com` });
  const { url } = await shipwatch.admin('invitePerson', { shop: shop.id, rights: 'owner', name: 'Lead' });
  const page = await newPage();
  await page.goto(url.replace(PUBLIC, ''));
  await fill(page, { login: 'lead@shop.test', new_password: PASSWORD });
  await enter(page);

  await follow(page, 'Upload an export');
  // Choosing the file is one click, and sending it another.
  await upload(
    page,
    linesFile([
      ...sellers.map((at, place) => ({ id: `N${place}`, at })),
      { id: 'today', at: 'Seller 1', paid: 0.01 },
    ]),
  );
  await press(page, 'Import');
  await press(page, 'Sweep now');
  await inspect(page);
  await press(page, 'Approve all that is ticked');
  expect(await textOf(page)).toMatch(/20 tickets opened\.\s+20 messages sent\./);
  expect(new Set(mailServer.mails.flatMap(({ to }) => to)).size).toBe(20);
});

test.each([
  [
    'en',
    'Ships tomorrow',
    'Send the answer',
    'A different answer for this order',
    'Cannot ship',
    'Thank you',
  ],
  ['zh-CN', '明天发货', '提交答复', '单独答复此订单', '无法发货', '谢谢'],
])(
  'in %s, a seller answers on a phone with no script',
  async (lang, tomorrow, send, alone, cannot, thanks) => {
    const shop = await asked(
      `phone-${lang}`,
      [
        { id: '1', at: 'Acme', name: '<b>Kettle</b>' },
        { id: '2', at: 'Acme', paid: 4 },
      ],
      lang,
    );
    const page = await newPage(PHONE);
    await page.goto(linkIn(shop.messages[0]));
    expect([await shop.answersTo('1'), await textOf(page)]).toEqual([
      [],
      expect.stringContaining('<b>Kettle</b>'),
    ]);
    await page.getByLabel(tomorrow).first().check();
    await press(page, send);
    expect([await textOf(page), await shop.answersTo('2')]).toMatchObject([
      expect.stringContaining(thanks),
      [{ day: dayIn(1), via: 'link', by: 'Acme' }],
    ]);

    await page.getByText(alone).last().click();
    await page.getByLabel(cannot).last().check();
    await page.locator('[name=reason-order-1]').fill('<i>none left</i>');
    await press(page, send);
    expect((await shop.answersTo('2')).at(-1)).toMatchObject({
      answer: 'cannot_ship',
      reason: '<i>none left</i>',
    });
    expect(await shop.answersTo('1')).toHaveLength(1);

    const lastAnswers = () => Promise.all(['1', '2'].map(async (id) => (await shop.answersTo(id)).at(-1)));
    await page.locator(`[name=answer-all][value="${dayIn(0)}"]`).check();
    await press(page, send);
    expect(await lastAnswers()).toMatchObject([{ day: dayIn(0) }, { answer: 'cannot_ship' }]);
    await page.getByLabel(tomorrow).first().check();
    await page.locator('[name=answer-order-1]').first().check();
    await press(page, send);
    expect(await lastAnswers()).toMatchObject([{ day: dayIn(1) }, { day: dayIn(1), reason: null }]);

    const withScripts = await newPage({ viewport: PHONE.viewport });
    await withScripts.goto(linkIn(shop.messages[0]));
    await inspect(withScripts);
    const team = await signedIn(shop.tokens.approver, `/console/${shop.id}/order?id=2`, { locale: lang });
    expect(await textOf(team, '#answers')).toContain('<i>none left</i>');
  },
);

test("a link shows and changes only its own fulfiller's orders in its own shop, until it is revoked or expires", async () => {
  const lines = [
    { id: '1', at: 'Acme', sku: 'own' },
    { id: '1', at: 'Bolt', sku: 'secret' },
    { id: 'other', at: 'Bolt' },
  ];
  const [shop, neighbour] = [await asked('links', lines), await asked('neighbour', lines)];
  await shop.approver('recordAnswer', {
    order_id: '1',
    fulfiller: 'Bolt',
    answer: 'cannot_ship',
    reason: 'secret',
  });
  const [acme, bolt] = shop.messages.map(linkIn);
  const { request } = await newPage();
  expect(await (await request.get(acme)).text()).not.toMatch(/secret|Bolt|>other|Order other/);

  const refused = await request.post(acme, {
    form: { 'answer-all': 'ships_on', 'day-all': dayIn(-1), 'reason-all': 'typed' },
  });
  expect([refused.status(), await refused.text()]).toEqual([
    422,
    expect.stringMatching(/That day has passed.*value="typed"/s),
  ]);
  await request.post(acme, {
    form: { 'tracking-all': 'T-1', 'answer-order-1': 'shipped', order_id: 'other', fulfiller: 'Bolt' },
  });
  expect((await shop.answersTo('1')).map(({ fulfiller, tracking }) => [fulfiller, tracking])).toEqual([
    ['Bolt', null],
    ['Acme', 'T-1'],
  ]);
  expect([await shop.answersTo('other'), await neighbour.answersTo('1')]).toEqual([[], []]);

  const statusOf = async (link: string) => (await request.get(link)).status();
  expect(await statusOf(`${bolt.split('.')[0]}.${acme.split('.')[1]}`)).toBe(404);
  await shop.approver('revokeMessageLink', { message_id: shop.messages[0].message_id });
  expect([await statusOf(acme), await statusOf(bolt)]).toEqual([404, 200]);
  await shop.passDays(14);
  expect(await statusOf(bolt)).toBe(404);
});

test.each(['en', 'zh-CN'])(
  'in %s, the team copies a message, records an answer, and works the lists',
  async (locale) => {
    const say = CONSOLE_WORDS[locale];
    const shop = await asked(
      `team-${locale}`,
      [
        { id: '1', at: 'Acme' },
        { id: '2', at: 'Acme' },
        { id: 'old', at: 'Bolt', paid: 40 },
      ],
      locale,
    );
    await shop.ticketAll();
    const page = await signedIn(shop.tokens.approver, `/console/${shop.id}/today`, { locale });
    await inspect(page);
    await press(page, say.chase.haveSent);
    expect((await shop.agent('listMessages', { for_hand: true })).total).toBe(1);

    await follow(page, say.nav.tickets, 'nav');
    for (const id of ['1', '2']) await page.getByLabel(say.tickets.tick(`TK-${id}`)).check();
    await fill(page, { note: 'rang both' });
    await page.locator('[name=cause]').selectOption('carrier');
    await press(page, say.tickets.many);
    expect((await shop.agent('listTickets', { closed: true })).total).toBe(2);

    await follow(page, 'TK-1');
    await page.locator('#answers summary').click();
    await fill(page, { day: dayIn(2) });
    await press(page, say.answers.record);
    expect(await shop.answersTo('1')).toMatchObject([{ day: dayIn(2), via: 'team' }]);
    await inspect(page);

    await follow(page, say.nav.customers, 'nav');
    await inspect(page);
    await press(page, say.customers.markPage);
    expect((await shop.agent('listCustomersToTell', {})).total).toBe(0);
    for (const path of [
      'tickets',
      'worklist',
      'fulfillers',
      'fulfiller?name=Acme',
      'results',
      'figure',
      'messages',
      `chases/${shop.messages[0].workflow_id}`,
    ]) {
      expect((await page.goto(`/console/${shop.id}/${path}`)).status(), path).toBe(200);
      await inspect(page);
    }
  },
);

test('guessing at links is limited, and stops no sign-in', async () => {
  const { request } = await newPage();
  const statuses = new Set();
  for (let guess = 0; guess < 51; guess++)
    statuses.add((await request.get(`/answer?code=msg-${guess}.0`)).status());
  expect(statuses).toEqual(new Set([404, 429]));
  await signedIn(shipwatch.admin_token);
});
