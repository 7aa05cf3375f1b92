// What a person has entered is never lost or done twice, and a page never looks fresher than its data.
import { readFileSync } from 'node:fs';
import Papa from 'papaparse';
import type { Page } from 'playwright';
import { describe, expect, test } from 'vitest';
import yauzl from 'yauzl';
import { paidOrders } from '../support/harness.js';
import { daysAgo } from '../support/times.js';
import { inspect } from './inspect.js';
import { fill, follow, PASSWORD, press, shopWithLateOrders, startConsole, textOf } from './people.js';

const { shipwatch, newPage, signedIn, joined, endSessions } = await startConsole();
const NO_SCRIPT = { javaScriptEnabled: false };
const APPROVE = 'Approve and open tickets';
const alertsOf = (page: Page) => page.getByRole('alert').allInnerTexts();

async function ticketed(shop: Awaited<ReturnType<typeof shopWithLateOrders>>, order_ids?: string[]) {
  const { workflow_id } = await shop.agent('startInvestigation', {
    request_id: String(order_ids),
    auto_resume: true,
  });
  await shop.approver('decide', { workflow_id, decision: 'approve', order_ids });
}

describe('a draft of ticks and note', () => {
  const draftOn = async (page: Page) => [
    await page.locator('.tick input:checked').evaluateAll((boxes) => boxes.map((box) => box.value)),
    await page.locator('[name=note]').inputValue(),
  ];

  test('survives another language, another page, Back, Tick all and a lapsed sign-in, and ends with the decision', async () => {
    const shop = await shopWithLateOrders(shipwatch, 3);
    const { console_url, workflow_id } = await shop.investigate();
    const { page, login } = await joined({ shop: shop.id, rights: 'approver', name: 'Drafter' });
    await page.goto(`${console_url}/signal`);
    await inspect(page);
    await page.goto(console_url);
    await fill(page, { note: 'leaves today' });
    await page.getByRole('button', { name: 'Tick all' }).click();
    await page.getByLabel('Open a ticket for N1001').uncheck();
    const signIn = () => fill(page, { login, password: PASSWORD }).then(() => press(page, 'Sign in'));
    const detours = {
      language: () => follow(page, '中文').then(() => follow(page, 'English')),
      back: () => follow(page, 'N1000').then(() => page.goBack()),
      order: () => follow(page, 'N1000').then(() => follow(page, 'Listed in a report')),
      lapse: () =>
        endSessions()
          .then(() => page.reload())
          .then(signIn),
    };
    for (const [name, detour] of Object.entries(detours)) {
      await detour();
      expect(await draftOn(page), name).toEqual([['N1000', 'N1002'], 'leaves today']);
    }

    await endSessions();
    await press(page, APPROVE);
    expect(await alertsOf(page)).toEqual([expect.stringContaining('nothing was done')]);
    await signIn();
    await inspect(page);
    expect((await shop.agent('getInvestigation', { workflow_id })).decision).toBeNull();
    await press(page, 'Send it now');
    expect((await shop.agent('getInvestigation', { workflow_id })).decision).toMatchObject({
      order_ids: ['N1000', 'N1002'],
      note: 'leaves today',
    });
    expect(await page.evaluate(() => localStorage.length)).toBe(0);
  });
});

describe('any form', () => {
  test('is held when the sign-in has lapsed or been replaced, but never one from another site', async () => {
    const shop = await shopWithLateOrders(shipwatch, 1);
    const { page, login } = await joined({ shop: shop.id, rights: 'owner', name: 'Owner' }, NO_SCRIPT);
    await page.goto(`/console/${shop.id}/settings`);
    await fill(page, { threshold_hours: '48', holidays: '2027-01-01\n2027-05-01' });
    await endSessions();
    const otherTab = await page.context().newPage();
    await otherTab.goto('/console');
    await fill(otherTab, { login, password: PASSWORD });
    await press(otherTab, 'Sign in');
    await press(page, 'Save');
    await press(page, 'Send it now');
    expect((await shop.agent('listShops', {})).items).toMatchObject([
      { threshold_hours: 48, holidays: ['2027-01-01', '2027-05-01'], weekend: ['sat', 'sun'] },
    ]);

    const forged = {
      form: { _csrf: 'x', name: 'x', rights: 'owner' },
      headers: { origin: 'https://elsewhere.test' },
    };
    const forge = async () =>
      (await page.request.post(`/console/${shop.id}/people?do=invite`, forged)).text();
    expect(await forge()).toContain('came from another site');
    await endSessions();
    expect(await forge()).not.toContain('name="held"');
  });

  test.each([
    ['with', {}],
    ['without', NO_SCRIPT],
  ])('is done once when it is clicked twice, %s the script', async (_, options) => {
    const shop = await shopWithLateOrders(shipwatch, 1);
    await ticketed(shop);
    const page = await newPage(options);
    let posts = 0;
    // A slow network, so that the second click always comes before the first answer.
    await page.route(/do=/, async (route) => {
      posts += 1;
      const response = await route.fetch({ maxRedirects: 0 });
      await new Promise((resolve) => setTimeout(resolve, 500));
      await route.fulfill({ response }).catch(() => {});
    });
    async function clickTwice(name: string) {
      const button = page.getByRole('button', { name, exact: true });
      await button.scrollIntoViewIfNeeded();
      const { x, y } = await button.boundingBox();
      const loaded = page.waitForEvent('load');
      await page.mouse.click(x + 9, y + 9, { clickCount: 2, delay: 60 });
      await loaded;
    }
    await page.goto((await shop.approver('createConsoleLink', {})).url);
    await clickTwice('Sign in');
    expect(await textOf(page, 'h1')).toBe('Today');
    await page.goto(`/console/${shop.id}/ticket?id=N1000`);
    await fill(page, { note: 'once' });
    await clickTwice('Add the note');
    expect((await shop.agent('getTicket', { order_id: 'N1000' })).events).toHaveLength(1);
    expect(posts).toBe(options === NO_SCRIPT ? 4 : 2);
  });

  test('that is refused names its field and keeps what was typed, in Chinese too', async () => {
    const shop = await shopWithLateOrders(shipwatch, 1);
    const page = await signedIn(shop.tokens.approver, `/console/${shop.id}/order?id=N1000`, {
      locale: 'zh-CN',
    });
    await fill(page, { until: '2999-01-01', reason: '   ' });
    await press(page, '暂缓提醒');
    expect(await alertsOf(page)).toEqual(['未执行任何操作。“原因”：请填写。']);
    expect(await page.locator('[name=until]').inputValue()).toBe('2999-01-01');

    const { workflow_id, console_url } = await shop.investigate();
    await shop.approver('decide', { workflow_id, decision: 'approve' });
    await shipwatch.upload(shop.id, 'order_id,status\nN1000,shipped');
    await page.goto(console_url);
    await press(page, '建工单');
    expect(await textOf(page, '.outcomes td >> nth=0')).toMatch(/^\P{ASCII}+\n+已发货$/u);
    await page.goto(`/console/${shop.id}/order?id=nothing`);
    expect(await textOf(page)).toContain('没有这个订单');
    await inspect(page);
  });

  test('keeps names, notes and reasons as text', async () => {
    const html = (word: string) => `<img src=x onerror=alert(1)>"${word}`;
    const shop = await shopWithLateOrders(shipwatch, 2);
    await shipwatch.admin('setShop', { shop: shop.id, name: html('shop') });
    await ticketed(shop, ['N1000']);
    await shop.approver('snoozeOrder', { order_id: 'N1001', until: '2999-01-01', reason: html('reason') });
    const { page } = await joined({ shop: shop.id, rights: 'owner', name: html('name') });
    await page.goto(`/console/${shop.id}/ticket?id=N1000`);
    await fill(page, { note: html('note') });
    await press(page, 'Add the note');
    for (const [path, word] of Object.entries({
      'order?id=N1000': 'note',
      people: 'name',
      'left-out': 'reason',
      today: 'shop',
    })) {
      await page.goto(`/console/${shop.id}/${path}`);
      expect([await textOf(page, 'body'), await page.locator('[onerror]').count()]).toEqual([
        expect.stringContaining(html(word)),
        0,
      ]);
    }
  });
});

test('data that has gone stale is warned of wherever one reads or decides', async () => {
  const shop = await shopWithLateOrders(shipwatch, 1);
  const { sweep_id, investigations } = await shop.agent('startSweep', { request_id: 'while fresh' });
  await shipwatch.admin('setShop', { shop: shop.id, max_data_age_hours: 1e-6 });
  const page = await signedIn(shop.tokens.approver);
  for (const path of [
    'today',
    `investigations/${investigations[0].workflow_id}`,
    `sweeps/${sweep_id}`,
    'sweeps',
    'tickets',
  ]) {
    await page.goto(`/console/${shop.id}/${path}`);
    expect(await alertsOf(page), path).toEqual([expect.stringContaining('Load fresh data')]);
  }
});

describe('orders', () => {
  async function shopOfEveryStanding() {
    const shop = await shopWithLateOrders(shipwatch, 3);
    const rows = [
      'order_id,status,paid_at,amount,sku,quantity',
      `#gone,shipped,${daysAgo(4)},1,MUG,2`,
      `later,waits,${daysAgo(4)},1,MUG,1`,
      `fresh,paid,${daysAgo(0.5)},1,MUG,1`,
      'timeless,paid,,1,MUG,1',
      `dear,paid,${daysAgo(2)},900,MUG,1`,
    ];
    await shipwatch.upload(shop.id, rows.join('\n'), { status: ['waits=preorder'] });
    await shop.approver('snoozeOrder', { order_id: 'N1002', until: '2999-01-01', reason: 'agreed' });
    await ticketed(shop, ['N1000']);
    return { shop, page: await signedIn(shop.tokens.approver, `/console/${shop.id}/orders`) };
  }

  test('can be searched, filtered and sorted, those left out have lists, and each says where it stands', async () => {
    const { shop, page } = await shopOfEveryStanding();
    const listed = () => page.locator('.which > a').allInnerTexts();
    await inspect(page);
    expect(await textOf(page, '.orders > li >> nth=0')).toMatch(/TK-N1000\s+Still unshipped/);
    await page.getByLabel('Ticket').selectOption('Has none');
    await page.getByLabel('Sort by').selectOption('Largest amount');
    await press(page, 'Show');
    expect(await listed()).toEqual(['dear', 'N1001']);
    await fill(page, { search: 'n100' });
    await press(page, 'Show');
    expect([await listed(), await textOf(page, '#others tbody')]).toEqual([
      ['N1001'],
      expect.stringMatching(/^N1002\s+Snoozed/),
    ]);
    await fill(page, { search: 'gone' });
    await press(page, 'Show');
    await follow(page, '#gone');
    expect(await textOf(page)).toMatch(/^Order #gone\s+Shipped.*Still to ship.*MUG\s+none/s);

    for (const [list, id, standing] of [
      ['Exempt', 'later', /Raises no alarm\s+Pre-order/],
      ['Due within 24 hours', 'fresh', /Not due yet.*Due\n.*still ahead/s],
      ['Not judged', 'timeless', /Not judged: no payment time/],
      ['Snoozed', 'N1002', /Snoozed until 2999-01-01\. agreed/],
    ] as const) {
      await page.goto(`/console/${shop.id}/orders`);
      await follow(page, list);
      expect(await page.locator('tbody th').allInnerTexts()).toEqual([id]);
      await follow(page, id);
      expect(await textOf(page)).toMatch(standing);
      if (list !== 'Snoozed') expect(await textOf(page)).not.toContain('Cause unknown');
    }
  });

  test('download as rows of orders, with their tickets, and with times that are dates', async () => {
    const { page } = await shopOfEveryStanding();
    const download = async (format: string) => {
      const [file] = await Promise.all([
        page.waitForEvent('download'),
        page.getByRole('link', { name: format }).click(),
      ]);
      return file.path();
    };
    const { data } = Papa.parse(readFileSync(await download('CSV'), 'utf8').trim(), { header: true });
    const everyRow = {
      findings: 'unknown',
      paid_at: expect.stringMatching(/^[\d-]{10} [\d:]{8}$/),
      time_zone: 'Asia/Shanghai',
      warnings: expect.stringMatching(/Not judged.*Left out/),
    };
    expect(data).toMatchObject([
      { order_id: 'N1000', ticket_id: 'TK-N1000', outcome: 'existing', ...everyRow },
      { order_id: 'N1001', ticket_id: '', ...everyRow },
      { order_id: 'dear', ...everyRow },
    ]);

    const workbook = await yauzl.openPromise(await download('XLSX'));
    let sheet = '';
    for await (const entry of workbook.eachEntry())
      if (entry.fileName.endsWith('sheet1.xml'))
        for await (const bytes of await workbook.openReadStreamPromise(entry)) sheet += bytes;
    const days = Number(/<c r="B2" s="\d+"><v>([\d.]+)</.exec(sheet)?.[1]);
    const DAYS_BEFORE_1970 = 25_569;
    expect(new Date(Math.round((days - DAYS_BEFORE_1970) * 86_400) * 1000).toISOString()).toContain(
      data[0].paid_at.replace(' ', 'T'),
    );
  });
});

test('a schedule, a rule from the backtest and an agent are set up in Settings', async () => {
  const shop = await shipwatch.addShop();
  const shipped = paidOrders(40, daysAgo(20))
    .replace('paid_at', 'paid_at,shipped_at')
    .replace(/,paid,(.+)/g, `,shipped,$1,${daysAgo(17.5)}`);
  await shipwatch.upload(shop.id, shipped);
  const page = await signedIn(shipwatch.admin_token, `/console/${shop.id}/settings`);
  await page.locator('#backtest tr', { hasText: '72 hours' }).getByRole('button').click();
  await page.waitForURL(/done=saved/);
  expect(await textOf(page, '#backtest tbody tr >> nth=0')).toMatch(/72 hours\s+In use/);

  await follow(page, 'Schedule');
  await page.getByLabel('Fri').uncheck();
  await press(page, 'Add a schedule');
  await press(page, 'Pause');
  expect((await shop.agent('listSchedules', {})).items).toMatchObject([
    { cron: '0 8 * * 1,2,3,4', state: 'paused' },
  ]);
  await follow(page, 'Connections');
  await press(page, 'Test');
  expect(await page.getByRole('status').innerText()).toContain('It works');

  await follow(page, 'Agents');
  await fill(page, { name: 'helper' });
  await press(page, 'Make a token');
  expect(await textOf(page, '#mcp')).toContain(`${shipwatch.url}/mcp`);
  const agent = shipwatch.as(await textOf(page, '#secret'));
  expect((await agent('listShops', {})).items).toMatchObject([{ id: shop.id, threshold_hours: 72 }]);
  await expect(agent('decide', { workflow_id: 'any', decision: 'approve' })).rejects.toMatchObject({
    code: 'FORBIDDEN',
  });
});
