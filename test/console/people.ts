import { randomUUID } from 'node:crypto';
import { type BrowserContextOptions, chromium, type Page } from 'playwright';
import { expect, onTestFinished } from 'vitest';
import { launchOptions } from '../../src/browser/launch.js';
import type { Asked } from '../../src/contract/index.js';
import type { FolderOptions } from '../../src/evaluation/acceptance/instance.js';
import { paidOrders, type Shipwatch, startShipwatch, suiteLifetime } from '../support/harness.js';
import { query } from '../support/postgres.js';
import { daysAgo } from '../support/times.js';

/** Presses a button, and waits for the page that answers. */
export async function press(page: Page, name: string, nth = 0) {
  const button = page.getByRole('button', { name, exact: true }).nth(nth);
  await Promise.all([page.waitForEvent('load', { timeout: 60_000 }), button.click({ noWaitAfter: true })]);
}

export const PASSWORD = 'three late kettles';

export const csrfIn = (html: string) => /name="_csrf" value="(.+?)"/.exec(html)?.[1] ?? '';

/** Fills in fields by their names. */
export async function fill(page: Page, values: Record<string, string>) {
  for (const [name, value] of Object.entries(values))
    await page.locator(`[name=${name}]:visible`).fill(value);
}

export const enter = (page: Page) => Promise.all([page.waitForEvent('load'), page.keyboard.press('Enter')]);

export const follow = (page: Page, name: string | RegExp, within = 'body') =>
  Promise.all([
    page.waitForEvent('load'),
    page.locator(within).getByRole('link', { name, exact: true }).first().click(),
  ]);

/** Chooses files, by their names, and sends them. */
export async function uploadAll(
  page: Page,
  files: Record<string, string | Buffer>,
  button = 'See the preview',
) {
  await page.locator('[type=file]').setInputFiles(
    Object.entries(files).map(([name, content]) => ({
      name,
      mimeType: 'text/csv',
      buffer: Buffer.from(content),
    })),
  );
  await press(page, button);
}

export const upload = (page: Page, content: string | Buffer, button?: string) =>
  uploadAll(page, { 'orders.csv': content }, button);

export const textOf = (page: Page, selector = 'main') => page.locator(selector).innerText();

/** The whole product, and a real Chromium in which people open its console. */
export async function startConsole(options: FolderOptions = {}) {
  const lifetime = suiteLifetime();
  const [shipwatch, browser] = await Promise.all([
    startShipwatch(lifetime, options),
    launchOptions().then((launch) => chromium.launch(launch)),
  ]);
  lifetime.onStop(() => browser.close());

  /** The test fails if a page breaks its content security policy. */
  async function newPage(options: BrowserContextOptions = {}) {
    const context = await browser.newContext({ baseURL: shipwatch.url, locale: 'en-GB', ...options });
    const violations: string[] = [];
    context.on('console', (message) => {
      if (message.text().includes('Content Security Policy')) violations.push(message.text());
    });
    onTestFinished(async () => {
      await context.close();
      expect(violations).toEqual([]);
    });
    return context.newPage();
  }

  async function signedIn(token: string, path = '/', options: BrowserContextOptions = {}) {
    const page = await newPage(options);
    const _csrf = csrfIn(await (await page.request.get('/console/sign-in')).text());
    const form = { _csrf, token };
    expect((await page.request.post('/console/sign-in?do=token', { form, maxRedirects: 0 })).status()).toBe(
      303,
    );
    await page.goto(path);
    return page;
  }

  /** A person who has joined by a link, and is signed in. */
  async function joined(
    invitation: Asked<'invitePerson'> & { name: string },
    options: BrowserContextOptions = {},
  ) {
    const page = await newPage(options);
    const login = `${randomUUID()}@shop.test`;
    await page.goto((await shipwatch.admin('invitePerson', invitation)).url);
    await fill(page, { login, new_password: PASSWORD });
    await enter(page);
    const { items } = await shipwatch.admin('listPeople', {});
    return { page, login, id: items.find((person) => person.login === login)?.id ?? '' };
  }

  /** As if twelve hours had passed. */
  const endSessions = () =>
    query(shipwatch.environment.DATABASE_URL ?? '', 'update console_sessions set expires_at = now()');

  return { shipwatch, newPage, signedIn, joined, endSessions };
}

/** A new shop whose orders, N1000 and on, were paid five days ago. */
export async function shopWithLateOrders(shipwatch: Shipwatch, count: number) {
  const shop = await shipwatch.addShop();
  await shipwatch.upload(shop.id, paidOrders(count, daysAgo(5)));
  const investigate = async () => {
    const { workflow_id, console_url } = await shop.agent('startInvestigation', { request_id: 'late' });
    const statusOf = () => shipwatch.statusOf(workflow_id);
    return { workflow_id, console_url, statusOf };
  };
  return { ...shop, investigate };
}
