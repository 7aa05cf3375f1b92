import { type BrowserContextOptions, chromium, type Page } from 'playwright';
import { expect, onTestFinished } from 'vitest';
import { launchOptions } from '../../src/browser/launch.js';
import type { FolderOptions } from '../../src/rigs/acceptance/instance.js';
import { paidOrders, type Shipwatch, startShipwatch, suiteLifetime } from '../support/harness.js';

export const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();

/** Presses a button, and waits for the page that answers. */
export async function press(page: Page, name: string, nth = 0) {
  const button = page.getByRole('button', { name, exact: true }).nth(nth);
  await Promise.all([page.waitForEvent('load', { timeout: 60_000 }), button.click({ noWaitAfter: true })]);
}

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
    await page.goto(path);
    await page.locator('[name=token]').fill(token);
    await Promise.all([page.waitForEvent('load'), page.keyboard.press('Enter')]);
    return page;
  }

  return { shipwatch, newPage, signedIn };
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
