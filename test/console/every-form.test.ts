// Every button of every page, with something typed in every field.
import type { Page } from 'playwright';
import { expect, test } from 'vitest';
import { SHOP_PAGES } from '../../src/console/pages/index.js';
import { chasingShop, linesFile } from '../support/chasing.js';
import { startConsole, upload } from './people.js';

const { shipwatch, joined } = await startConsole();

const FIELDS = 'main :is(input, select, textarea):not([type=hidden], [type=file], [type=password])';
const BUTTONS = 'main form[method=post] button[type=submit]:not(.offstage, [name$=tick])';
const TYPED = {
  number: '7',
  date: '2999-01-01',
  time: '09:15',
  'datetime-local': '2020-01-01T09:15',
  email: 'a@example.com',
};

/** What each field holds, by its form and its name. */
const valuesOn = (page: Page): Promise<Record<string, string>> =>
  page.locator(FIELDS).evaluateAll((fields: HTMLInputElement[]) =>
    Object.fromEntries(
      fields.map(({ form, name, type, value, checked }) => {
        const key = `${form.elements._form?.value ?? 'filters'}: ${name}`;
        return type === 'checkbox' ? [`${key} ${value}`, String(checked)] : [key, value];
      }),
    ),
  );

/** Gives every field a value that the server did not draw. Of a list of ticks, only the first is changed. */
async function typeEverywhere(page: Page) {
  await page.locator(FIELDS).evaluateAll((fields: HTMLInputElement[], typed) => {
    for (const field of fields) {
      if (field instanceof HTMLSelectElement) {
        const other = [...field.options].findLast(({ defaultSelected, value }) => value && !defaultSelected);
        field.value = other?.value ?? field.value;
      } else if (field.type !== 'checkbox') field.value = typed[field.type] ?? `typed in ${field.name}`;
      else if (fields.find(({ name, form }) => name === field.name && form === field.form) === field)
        field.checked = !field.defaultChecked;
      field.dispatchEvent(new Event('input', { bubbles: true }));
    }
  }, TYPED);
  return valuesOn(page);
}

const lostOf = (typed: Record<string, string>, now: Record<string, string>, spentForm?: string) =>
  Object.keys(typed).filter(
    (key) => key in now && now[key] !== typed[key] && !key.startsWith(`${spentForm}: `),
  );

async function walk(page: Page, address: string, posts: string[]) {
  await page.goto(address);
  const typed = await typeEverywhere(page);
  await page.reload();
  expect.soft(await valuesOn(page), `${address}, reloaded`).toEqual(typed);

  // From the last, since the first is often the one that ends the page.
  for (const text of [...new Set(await page.locator(BUTTONS).allTextContents())].reverse()) {
    const where = `${address}, after “${text}”`;
    const button = page.locator(BUTTONS).getByText(text, { exact: true }).first();
    if ((await button.count()) === 0) continue;
    const before = await typeEverywhere(page);
    const sentForm = await button.evaluate((pressed: HTMLButtonElement) => {
      for (const fold of document.querySelectorAll('details')) fold.open = true;
      // The server's refusals are part of the walk.
      pressed.form.noValidate = true;
      return pressed.form.elements._form.value;
    });

    posts.length = 0;
    await Promise.all([page.waitForEvent('load', { timeout: 90_000 }), button.click({ noWaitAfter: true })]);
    const isRefused = (await page.locator('main[data-unsent] > .notice.bad').count()) > 0;
    await page.reload();
    if (isRefused) expect.soft(lostOf(before, await valuesOn(page)), `${where} was refused`).toEqual([]);
    if (page.url() !== new URL(address, page.url()).href) await page.goBack();
    if (page.url() !== new URL(address, page.url()).href) await page.goto(address);
    expect.soft(lostOf(before, await valuesOn(page), isRefused ? undefined : sentForm), where).toEqual([]);
    expect
      .soft(
        posts.filter((post) => post !== '303'),
        where,
      )
      .toEqual([]);
    const offeredAgain = page.locator(`form:has([name=_form][value="${sentForm}"]) .draft`);
    if (!isRefused) expect.soft(await offeredAgain.count(), where).toBe(0);
    expect.soft(posts.length, where).toBeLessThanOrEqual(1);
  }
}

test('no button, refusal, reload or Back loses what is typed, or sends a form again', async () => {
  const lines = ['A1', 'A2', 'B1', 'B2'].map((id) => ({ id, at: id[0] }));
  const shop = await chasingShop(shipwatch, 'walk', lines);
  const investigate = (request_id: string, order_ids: string[]) =>
    shop.agent('startInvestigation', { request_id, order_ids, auto_resume: true });
  await shop.approver('decide', {
    workflow_id: (await investigate('ticketed', ['A1'])).workflow_id,
    decision: 'approve',
  });
  const report = await investigate('waiting', ['A2']);
  const { sweep_id } = await shop.agent('startSweep', { request_id: 'morning' });
  const chase = await shop.agent('startChase', { request_id: 'chase' });
  await shipwatch.admin('addSchedule', { shop: shop.id, name: 'yearly', cron: '0 8 1 6 *' });
  await shipwatch.admin('invitePerson', { shop: shop.id, rights: 'admin', name: 'Invited' });
  await joined({ shop: shop.id, rights: 'admin', name: 'Colleague' });
  const { page } = await joined({ shop: shop.id, rights: 'owner', name: 'Walker' });
  await page.goto('/console/walk/import');
  await upload(page, linesFile(lines));

  const stops = {
    '/import/:upload_id': new URL(page.url()).pathname.replace('/console/walk', ''),
    '/chases/:chase_id': `/chases/${chase.workflow_id}`,
    '/investigations/:workflow_id': `/investigations/${report.workflow_id}`,
    '/sweeps/:sweep_id': `/sweeps/${sweep_id}`,
    '/ticket': '/ticket?id=A1',
    '/order': '/order?id=B1',
    '/fulfiller': '/fulfiller?name=A',
    '/connections/:name': '/connections/notice?kind=slack',
  };
  const others = SHOP_PAGES.flatMap(({ path, actions }) => (actions && !(path in stops) ? path : []));
  const posts: string[] = [];
  page.on('response', (response) => {
    if (response.request().method() === 'POST') posts.push(String(response.status()));
  });
  for (const path of [...Object.values(stops), '/orders', ...others])
    await walk(page, `/console/walk${path}`, posts);
  for (const path of ['/console/account', '/console/shops']) await walk(page, path, posts);
}, 600_000);
