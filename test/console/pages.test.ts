import { describe, expect, test } from 'vitest';
import { startZendesk } from '../desks/zendesk-stand-in.js';
import { NOTEBOOK, says } from '../notebook/stand-in.js';
import { PASSAGE, standInFor } from '../operations/notebook-harness.js';
import { approveNew } from '../support/delivery-suite.js';
import { paidOrders, suiteLifetime } from '../support/harness.js';
import { daysAgo } from '../support/times.js';
import { press, shopWithLateOrders, startConsole, textOf } from './people.js';

const lifetime = suiteLifetime();
const reply = () => says('Ask the <b>lead.[1]', [PASSAGE]);
const [zendesk, { notebook }] = await Promise.all([startZendesk(), standInFor(lifetime, { reply })]);
lifetime.onStop(zendesk.close);
const { shipwatch, newPage, signedIn } = await startConsole({
  settings: { notebook, shops: { A: { desk: zendesk.settings, playbook: NOTEBOOK } } },
  variables: zendesk.env,
});

describe('signing in', () => {
  test('a wrong token is refused, and a right one gets a cookie that scripts cannot read, until it signs out', async () => {
    const page = await newPage();
    await page.goto('/console/A/tickets?status=open');
    await page.getByText('I have a token').click();
    await page.getByLabel('Token').fill('sw_wrong');
    await press(page, 'Use the token');
    expect(await page.getByRole('alert').innerText()).toContain('unknown or revoked');
    await page.getByLabel('Token').fill(shipwatch.shops.A?.approver_token ?? '');
    await press(page, 'Use the token');
    expect(page.url()).toBe(`${shipwatch.url}/console/A/tickets?status=open`);
    const cookies = await page.context().cookies();
    expect(cookies.find(({ name }) => name === 'shipwatch_session')).toMatchObject({
      httpOnly: true,
      sameSite: 'Lax',
    });

    await press(page, 'Sign out');
    await page.context().addCookies(cookies);
    await page.goto('/console/A/tickets');
    expect(page.url()).toContain('/console/sign-in');
  });

  test('a link survives being opened by a chat app, and signs in once', async () => {
    const { url } = await shipwatch.admin('createConsoleLink', {});
    await fetch(url);
    const page = await newPage();
    await page.goto(url);
    await press(page, 'Sign in');
    expect(await textOf(page)).toMatch(/Choose a shop.*Shop A.*Shop B/s);
    await page.goto(url);
    await press(page, 'Sign in');
    expect(await page.getByRole('alert').innerText()).toContain('used up');
  });

  test("a revoked token's session ends at once", async () => {
    const { id, token } = await shipwatch.admin('createToken', {
      shop: 'A',
      role: 'approver',
      name: 'leaver',
    });
    const page = await signedIn(token);
    expect(await textOf(page, '[data-user]')).toBe('leaver');
    await shipwatch.admin('revokeToken', { id });
    await page.reload();
    expect(page.url()).toContain('/console/sign-in');
  });

  test("a form without this session's CSRF token does nothing", async () => {
    const shop = await shopWithLateOrders(shipwatch, 1);
    const { console_url, statusOf } = await shop.investigate();
    const page = await newPage();
    await page.goto(console_url);
    const beforeSignIn = await page.locator('[name=_csrf]').first().inputValue();
    await page.getByText('I have a token').click();
    await page.getByLabel('Token').fill(shop.tokens.approver);
    await press(page, 'Use the token');
    for (const _csrf of ['', 'made-up', beforeSignIn]) {
      const answer = await page.request.post(`${console_url}?do=decide`, {
        form: { decision: 'reject', _csrf },
      });
      expect(answer.status()).toBe(403);
    }
    expect(await statusOf()).toBe('awaiting_approval');
  });

  test("the console's policy and cookies leave the API alone", async () => {
    const { request } = await signedIn(shipwatch.admin_token);
    const policy = (await request.get('/console')).headers()['content-security-policy'];
    expect(policy).toContain("default-src 'none'");
    expect(policy).not.toMatch(/unsafe|upgrade/);
    const api = await request.get('/v1/shops');
    expect([api.status(), api.headers()['content-security-policy']]).toEqual([401, undefined]);
  });
});

describe('overdue orders', () => {
  test('the list pages, charts, filters by day and downloads', async () => {
    const shop = await shopWithLateOrders(shipwatch, 52);
    const page = await signedIn(shop.tokens.agent, `/console/${shop.id}/orders`);
    expect(await page.locator('.chart').getAttribute('aria-label')).toContain('3–7: 52');
    const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('XLSX').click()]);
    expect(download.suggestedFilename()).toMatch(/\.xlsx$/);
    await page.getByRole('link', { name: 'Next' }).click();
    await page.waitForURL(/offset/);
    expect(await page.locator('.which > a').allInnerTexts()).toEqual(['N1050', 'N1051']);
    await page.getByLabel('Paid on').fill('2020-01-01');
    await press(page, 'Show');
    expect(await textOf(page)).toContain('No overdue order matches');
  });

  test('missing or stale data never reads as nothing overdue', async () => {
    const shop = await shipwatch.addShop();
    const page = await signedIn(shop.tokens.approver, `/console/${shop.id}/orders`);
    expect(await textOf(page)).toMatch(/No orders have been loaded.*No data yet/s);
    await shipwatch.upload(shop.id, `order_id,status,paid_at\nX,shipped,${daysAgo(9)}`, {
      exported_at: daysAgo(3),
    });
    await page.reload();
    expect(await textOf(page)).toMatch(/Load fresh data.*It is not known/s);
    await shipwatch.upload(shop.id, paidOrders(1, daysAgo(3.5)), { exported_at: daysAgo(3) });
    await page.reload();
    expect(await textOf(page, '.orders')).toContain('Unconfirmed');
  });

  test('a snooze takes an order off the list until it is ended', async () => {
    const shop = await shopWithLateOrders(shipwatch, 1);
    const overdue = async () => (await shop.agent('listOverdue', {})).total;
    const page = await signedIn(shop.tokens.approver, `/console/${shop.id}/order?id=N1000`);
    await page.getByLabel('Until').fill(daysAgo(-3).slice(0, 10));
    await page.getByRole('textbox', { name: 'Reason' }).fill('The customer is away');
    await press(page, 'Snooze');
    expect([await textOf(page), await overdue()]).toEqual([
      expect.stringContaining('The customer is away'),
      0,
    ]);
    await press(page, 'End the snooze');
    expect(await overdue()).toBe(1);
  });
});

describe('investigations', () => {
  test("a blocked one shows its cause and the playbook's guidance, and trying again links to the desk", async () => {
    const { workflow_id, prefix } = await approveNew(shipwatch, 2);
    const page = await signedIn(
      shipwatch.shops.A?.approver_token ?? '',
      `/console/A/investigations/${workflow_id}`,
    );
    const outcomes = () => page.locator('.outcomes .badge').allInnerTexts();
    zendesk.proxy.inject({ kind: 'answer', status: 422 });
    await press(page, 'Open the tickets');
    expect(await textOf(page, '.heading')).toMatch(/Blocked.*Do not open them by hand/s);
    expect(await textOf(page, '.outcomes')).toContain('422');
    expect(await outcomes()).toEqual(['failed', 'created']);

    await press(page, 'Try again');
    expect(await outcomes()).toEqual(['created', 'created']);
    const guidance = () => page.reload().then(() => textOf(page, '.guidance'));
    await expect
      .poll(guidance, { interval: 300 })
      .toMatch(/not evidence.*Ask the .?<b>lead\.\[1\].*Holds\.pdf/s);

    await page.goto('/console/A/tickets');
    const { id } = zendesk.tickets().find(({ subject }) => subject.includes(`${prefix}1000`));
    const link = page.locator(`[data-order="${prefix}1000"]`).getByRole('link', { name: `zendesk ${id}` });
    expect(await link.getAttribute('href')).toBe(`${zendesk.settings.url}/agent/tickets/${id}`);
  });

  test('"Sweep now" opens the new sweep, and an approver is told who may press it', async () => {
    const shop = await shopWithLateOrders(shipwatch, 2);
    const page = await signedIn(shop.tokens.agent, `/console/${shop.id}/sweeps`);
    await press(page, 'Sweep now');
    expect(await textOf(page)).toMatch(/1 awaiting approval.*Batch 1.*Only an approver can decide/s);
    const approver = await signedIn(shop.tokens.approver, `/console/${shop.id}/sweeps`);
    expect(await textOf(approver)).toMatch(/An agent or an admin starts one.*2 investigated/s);
  });
});

describe('languages', () => {
  test("the switch comes before the browser's language, and that before the shop's", async () => {
    const shop = await shipwatch.addShop({ language: 'zh-CN' });
    const page = await signedIn(shop.tokens.approver, `/console/${shop.id}/tickets`, { locale: 'de-DE' });
    expect(await textOf(page, 'h1')).toBe('工单');
    const headers = { 'accept-language': 'de,en;q=0.8,zh;q=0.5' };
    expect(await (await page.request.get(page.url(), { headers })).text()).toContain('<h1>Tickets');
    await Promise.all([page.waitForEvent('load'), page.getByRole('link', { name: 'English' }).click()]);
    expect(await textOf(page, 'h1')).toBe('Tickets');
  });
});
