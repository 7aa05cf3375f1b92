// What happens when people slip, or get in each other's way.
import type { Page } from 'playwright';
import { expect, test } from 'vitest';
import { ShipwatchError } from '../../src/domain/common/errors.js';
import { reasonOf } from '../../src/domain/common/reasons.js';
import { chasingShop } from '../support/chasing.js';
import { paidOrders } from '../support/harness.js';
import { query } from '../support/postgres.js';
import { daysAgo } from '../support/times.js';
import { inspect } from './inspect.js';
import { fill, follow, PASSWORD, press, shopWithLateOrders, startConsole, textOf } from './people.js';

const { shipwatch, signedIn, joined } = await startConsole();
const { admin, admin_token } = shipwatch;
const NO_SCRIPT = { javaScriptEnabled: false };
const alertOf = (page: Page) => textOf(page, 'main > .notice.bad');
const shopOf = async (id: string) => (await admin('listShops', {})).items.find((shop) => shop.id === id);

test('two people save the Rule page: other fields are both kept, and a clash is told', async () => {
  const { id } = await shipwatch.addShop();
  const [first, second] = [
    await signedIn(admin_token, `/console/${id}/settings`),
    await signedIn(admin_token, `/console/${id}/settings`, NO_SCRIPT),
  ];
  await fill(first, { holidays: '2027-01-01', late_rate_limit: '5' });
  await press(first, 'Save');
  await fill(second, { threshold_hours: '9000', late_rate_limit: '6' });
  await press(second, 'Save');
  expect(await alertOf(second)).toContain('in percent” is now: 5.');
  await press(second, 'Save');
  expect(await alertOf(second)).toBe('Nothing was done. “Hours after payment”: give 8760 or less.');
  await fill(second, { threshold_hours: '48' });
  await press(second, 'Save');
  expect(await shopOf(id)).toMatchObject({
    holidays: ['2027-01-01'],
    threshold_hours: 48,
    late_rate_limit: 6,
  });

  // A draft is marked as one, and still knows what it was typed over.
  await fill(first, { holidays: '2027-01-01\n2027-13-01' });
  await admin('setShop', { shop: id, holidays: ['2027-05-01'] });
  await first.reload();
  expect(await textOf(first, '.draft')).toContain('Not sent yet');
  await press(first, 'Save');
  expect(await alertOf(first)).toContain('is now: 2027-05-01.');
  await press(first, 'Save');
  await follow(first, '中文');
  await press(first, '保存');
  expect(await alertOf(first)).toContain('第 2 项：请填写有效日期');
  await inspect(first);
});

test('a link or a token is made once, is shown again on a reload, and to no other browser', async () => {
  const { id } = await shipwatch.addShop();
  await joined({ shop: id, rights: 'approver', name: 'Ann' });
  const page = await signedIn(admin_token, `/console/${id}/people`);
  const invite = async (name: string) => {
    await page.locator('[name=name]').fill(name);
    await page.locator('[name=rights]').first().selectOption('owner');
    await press(page, 'Make a link');
  };
  await invite('Ann');
  expect(await alertOf(page)).toContain('already called “Ann”');
  expect(await page.locator('[name=rights]').evaluateAll((all) => all.map(({ value }) => value))).toEqual([
    'owner',
    'approver',
  ]);

  const links = [];
  for (const name of ['Bo', 'Bo']) links.push(await invite(name).then(() => textOf(page, '#secret')));
  for (const link of links) expect((await page.request.get(link)).status()).toBe(200);
  await page.goBack();
  await page.reload();
  expect(await textOf(page, '#secret')).toBe(links[0]);
  expect((await admin('listPeople', { shop: id })).invitations).toHaveLength(2);

  const elsewhere = await signedIn(admin_token, page.url());
  expect([await elsewhere.locator('#secret').count(), await textOf(elsewhere)]).toEqual([
    0,
    expect.stringContaining('no longer kept'),
  ]);
  const stored = JSON.stringify(
    await query(shipwatch.environment.DATABASE_URL, "select encode(sealed, 'escape') from form_outcomes"),
  );
  expect(stored.length).toBeGreaterThan(200);
  expect(stored).not.toContain(links[0].split('=')[1]);
});

test('orders that were rejected by mistake are investigated again, and a report marks those with tickets', async () => {
  const shop = await shopWithLateOrders(shipwatch, 3);
  const { workflow_id } = await shop.investigate();
  const { page } = await joined({ shop: shop.id, rights: 'owner', name: 'Second' });
  await page.goto(`/console/${shop.id}/investigations/${workflow_id}`);
  await shop.approver('decide', { workflow_id, decision: 'reject' });
  await fill(page, { note: 'these are real' });
  await press(page, 'Approve and open tickets');
  expect(await alertOf(page)).toMatch(/approver has already rejected it/);
  expect(await textOf(page, '.timeline')).toMatch(/came too late.*Second.*these are real/s);

  await follow(page, 'N1000');
  await press(page, 'Investigate this order');
  await press(page, 'Approve and open tickets');
  await follow(page, 'Overdue');
  for (const id of ['N1000', 'N1001', 'N1002']) await page.getByLabel(`Choose ${id}`).check();
  await inspect(page);
  await shipwatch.upload(shop.id, 'order_id,status\nN1002,shipped');
  await press(page, 'Investigate the ticked orders');
  expect(await alertOf(page)).toContain('Not overdue, so nothing was started: N1002.');
  await press(page, 'Investigate the ticked orders');
  expect(await page.locator('.orders > li').allInnerTexts()).toEqual([
    expect.stringContaining('TK-N1000'),
    expect.not.stringContaining('TK-'),
  ]);
  await page.getByLabel('Open a ticket for N1000').uncheck();
  await press(page, 'Approve and open tickets');
  expect(await textOf(page, '.outcomes')).toMatch(/not approved\s+TK-N1000.*created\s+TK-N1001/s);

  await shop.approver('assignTicket', { order_id: 'N1001', owner: 'Second' });
  await shop.approver('closeTicket', { order_id: 'N1001', cause: 'other' });
  await page.goto(`/console/${shop.id}/tickets?status=mine`);
  expect(await page.locator('.ticket-id').allInnerTexts()).toEqual(['TK-N1001']);
  expect(await page.getByRole('link', { name: /^(XLSX|CSV)$/ }).allInnerTexts()).toEqual(['XLSX', 'CSV']);
});

test('a fulfiller that is misspelt in a filter is refused beside the filter, and no file ignores it', async () => {
  const shop = await chasingShop(shipwatch, 'filters', [{ id: 'A1', at: 'Acme' }]);
  const page = await signedIn(shop.tokens.approver, '/console/filters/orders', NO_SCRIPT);
  await fill(page, { fulfiller: 'Acmee' });
  await press(page, 'Show');
  expect(await alertOf(page)).toMatch(
    /no fulfiller called “Acmee”.*Acme\. The page below leaves that filter out/,
  );
  expect(await page.locator('[name=fulfiller][aria-invalid]').inputValue()).toBe('Acmee');
  expect((await page.request.get('/console/filters/orders/export?format=csv&fulfiller=Acmee')).status()).toBe(
    422,
  );
});

test('a new shop is led through its set-up, is told what a rule or a holiday does, and can be removed', async () => {
  const shop = await shipwatch.addShop();
  const page = await signedIn(admin_token, `/console/${shop.id}/today`);
  const nextStep = () =>
    page.goto(`/console/${shop.id}/today`).then(() => page.locator('#first-steps .primary').allInnerTexts());
  expect(await nextStep()).toEqual(['Load your orders']);
  await inspect(page);
  await shipwatch.upload(
    shop.id,
    paidOrders(40, daysAgo(20))
      .replace('paid_at', 'paid_at,shipped_at')
      .replace(/,paid,(.+)/g, `,shipped,$1,${daysAgo(17.5)}`),
  );
  expect(await nextStep()).toEqual(['Schedule a daily sweep']);

  await follow(page, 'Schedule a daily sweep');
  for (const _ of [1, 2]) await press(page, 'Add a schedule');
  expect(await alertOf(page)).toContain('has that schedule already');
  const [{ next_run }] = (await shop.agent('listSchedules', {})).items;
  await follow(page, 'Rule');
  await fill(page, { holidays: next_run.slice(0, 10) });
  const row = page.locator('#backtest tr', { hasText: '72 hours' });
  expect(await row.innerText()).toContain('This also turns ship-by dates off');
  await row.getByRole('button').click();
  await page.waitForURL(/done=saved/);
  await press(page, 'Save');
  expect(await shopOf(shop.id)).toMatchObject({ threshold_hours: 72, holidays: [next_run.slice(0, 10)] });
  await follow(page, 'Schedule');
  expect(await textOf(page, 'tbody')).toContain('a holiday, and the sweep still runs');

  expect(await nextStep()).toEqual(['Choose how you are told']);
  await admin('setConnection', {
    shop: shop.id,
    name: 'notice',
    kind: 'slack',
    values: { url: 'https://chat.invalid/hook' },
  });
  expect(await nextStep()).toEqual([]);

  await follow(page, 'Settings');
  await page.getByText('Remove this shop').click();
  for (const shop_name of ['another', shop.id]) {
    expect(await shopOf(shop.id)).toBeDefined();
    await fill(page, { shop_name });
    await press(page, 'Yes, remove the shop');
  }
  expect(await shopOf(shop.id)).toBeUndefined();
  await expect(shop.agent('listShops', {})).rejects.toMatchObject({ code: 'UNAUTHENTICATED' });
  await expect(
    shipwatch.temporal.schedule.getHandle(`sweep.${shop.id}.at-0800-on-12345-all`).describe(),
  ).rejects.toThrow();
  const busy = await shopWithLateOrders(shipwatch, 1);
  await busy.investigate();
  await expect(admin('removeShop', { shop: busy.id })).rejects.toMatchObject({ code: 'WRONG_STATUS' });
});

test.each([
  ['with', {}],
  ['without', NO_SCRIPT],
])('a large morning is drawn in parts and decided at once, %s the script', async (how, options) => {
  const lines = Array.from({ length: 202 }, (_, place) => ({
    id: `N${1000 + place}`,
    at: `S${place % 101}`,
  }));
  const shop = await chasingShop(shipwatch, `large-${how}`, lines);
  const { console_url, investigations, chase_id } = await shop.agent('startSweep', {
    request_id: 'morning',
    chase: true,
  });
  const page = await signedIn(shop.tokens.approver, console_url, options);
  const untickFirst = async (workflow_id: string) => {
    const box = page.locator(`[name="${workflow_id}"]`).first();
    const fold = page.locator('details:not([open])', { has: box });
    if (await fold.count()) await fold.locator('> summary').first().click();
    await box.uncheck();
    return box.inputValue();
  };
  expect(await page.locator('.tick').count()).toBe(300);
  const unticked = [await untickFirst(investigations[0].workflow_id), await untickFirst(chase_id)];
  await press(page, 'Next');
  unticked.push(await untickFirst(investigations[2].workflow_id));
  if (options !== NO_SCRIPT) expect(await textOf(page, '.tally')).toContain('300 / 303');
  await press(page, 'Approve all that is ticked');

  const approved = [...(await shop.agent('getChase', { workflow_id: chase_id })).decision.message_ids];
  for (const { workflow_id } of investigations)
    approved.push(...(await shop.agent('getInvestigation', { workflow_id })).decision.order_ids);
  expect([approved.length, unticked.filter((id) => approved.includes(id))]).toEqual([300, []]);
});

test("another program's English is folded away from a Chinese banner", async () => {
  const shop = await shopWithLateOrders(shipwatch, 1);
  const { workflow_id, console_url } = await shop.investigate();
  const reason = reasonOf(new ShipwatchError('COULD_NOT_LOOK', 'page.goto: the connection was refused'));
  await query(shipwatch.environment.DATABASE_URL, 'update proposals set reason = $1 where workflow_id = $2', [
    reason,
    workflow_id,
  ]);
  const page = await signedIn(shop.tokens.approver, console_url, { locale: 'zh-CN' });
  expect([await alertOf(page), await page.locator('.technical').textContent()]).toEqual([
    '未能打开页面。',
    expect.stringContaining('page.goto'),
  ]);
});

test('one sign-in serves two shops, with a labelled way from one to the other', async () => {
  const [first, second] = [await shipwatch.addShop(), await shipwatch.addShop()];
  const { page, login } = await joined({ shop: first.id, rights: 'approver', name: 'Both' });
  await page.goto((await admin('invitePerson', { shop: second.id, rights: 'admin', name: 'Both' })).url);
  await fill(page, { login, new_password: PASSWORD });
  await press(page, 'Save and sign in');
  for (const { id } of [first, second]) {
    await follow(page, new RegExp(`^Shop ${id}`));
    expect(page.url()).toContain(`/${id}/today`);
    await follow(page, 'Switch shop');
  }
});
