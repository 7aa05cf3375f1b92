// A team's whole job, from an empty install and the one link that it prints.
import { type BrowserContextOptions, chromium, type Page } from 'playwright';
import { expect, test } from 'vitest';
import { launchOptions } from '../../src/browser/launch.js';
import { CONSOLE_WORDS } from '../../src/console/words/index.js';
import { WORDS } from '../../src/domain/words/index.js';
import { newEnvironment, spawnShipwatch, testLifetime } from '../support/harness.js';
import { daysAgo } from '../support/times.js';
import { inspect } from './inspect.js';
import { fill, follow, PASSWORD, press, textOf, upload } from './people.js';

const READERS = {
  en: {
    locale: 'en-GB',
    timezoneId: 'Europe/Lisbon',
    shop: 'Café Lúcio',
    words: ['Packing', 'Gone', 'Void'],
  },
  'zh-CN': {
    locale: 'zh-CN',
    timezoneId: 'Asia/Shanghai',
    viewport: { width: 360, height: 700 },
    shop: '小茶铺',
    words: ['配货中', '已出库', '作废'],
  },
};

/** No platform writes this. Two orders are late at each of two depots, unless `shipped` names one. */
function exportWith([packing, gone, cancelled]: string[], shipped?: string) {
  const row = (id: string, state: string, days: number, depot: string) =>
    `${id};${id === shipped ? gone : state};${daysAgo(days).slice(0, 10)} 09:00;${depot};buyer@example.com`;
  const late = ['K1', 'K2', 'K3', 'K4'].map((id, place) =>
    row(id, packing, 9 - place, place < 2 ? 'North' : 'South'),
  );
  return [
    'Ref;Stage;Cashed;Depot;Buyer',
    ...late,
    row('K5', gone, 9, 'North'),
    row('K6', cancelled, 9, 'South'),
  ].join('\n');
}

test.each(['en', 'zh-CN'] as const)(
  'in %s, a shop is made, a colleague approves part of a report, and a ticket is closed',
  async (lang) => {
    const { shop, words, ...device } = READERS[lang];
    const say = CONSOLE_WORDS[lang];
    const lifetime = testLifetime();
    const { environment } = await newEnvironment(lifetime, { settings: { verify_tickets: true } });
    const [server, browser] = await Promise.all([
      spawnShipwatch(environment, lifetime, ['--port', '0', '--no-demo']),
      launchOptions().then((launch) => chromium.launch(launch)),
    ]);
    lifetime.onStop(() => browser.close());
    const open = async (url: string) => {
      const page = await (await browser.newContext(device satisfies BrowserContextOptions)).newPage();
      await page.goto(url);
      return page;
    };
    const seen = new Set<string>();
    const look = async (page: Page) => void seen.add(await inspect(page));
    const goTo = async (page: Page, link: string, within = 'body') => {
      await follow(page, link, within);
      await look(page);
    };

    const [link] = await server.prints(/http\S+\/console\/join\S+/);
    const owner = await open(link);
    await look(owner);
    await fill(owner, { name: 'Owner', login: 'owner@shop.test', new_password: PASSWORD });
    await press(owner, say.join.submit);
    await look(owner);
    expect(await owner.getByLabel(say.field.time_zone).inputValue()).toBe(device.timezoneId);
    await fill(owner, { name: shop });
    await press(owner, say.shops.create);
    await look(owner);

    await upload(owner, exportWith(words), say.upload.next);
    const readAs = { Ref: 'order_id', Stage: 'status', Cashed: 'paid_at', Depot: 'fulfiller' };
    for (const [column, field] of Object.entries(readAs))
      await owner.getByLabel(say.upload.readColumnAs(column)).selectOption(field);
    for (const [place, meaning] of ['paid', 'shipped', 'cancelled'].entries())
      await owner.getByLabel(say.upload.means(words[place])).selectOption(meaning);
    await look(owner);
    await press(owner, say.upload.next);
    await look(owner);
    expect(await textOf(owner, '#summary')).toMatch(new RegExp(`${say.upload.counts.created}\\s+6`));
    expect(await owner.content()).not.toContain('buyer@example.com');
    // Nothing in the file is recent, so it would count as an old export, which no sweep takes.
    await press(owner, say.upload.justNow);
    await press(owner, say.upload.import);
    await look(owner);
    expect(await owner.locator('.which > a').allInnerTexts()).toEqual(['K1', 'K2', 'K3', 'K4']);

    for (const name of [
      say.overdue.dueSoon,
      say.leftOut.snoozed,
      say.nav.results,
      say.trends.backlog,
      say.nav.settings,
    ])
      await goTo(owner, name);
    for (const tab of ['schedule', 'connections', 'agents', 'people'] as const)
      await goTo(owner, say.settings.tabs[tab], 'main');
    await fill(owner, { name: 'Colleague' });
    await press(owner, say.people.makeLink);
    const invitation = await textOf(owner, '#secret');
    await goTo(owner, say.nav.investigations);
    await press(owner, say.sweep.start);
    await look(owner);

    const first = await open(invitation);
    await fill(first, { login: 'colleague', new_password: PASSWORD });
    await press(first, say.join.submit);
    // Next week, in another browser, with nobody's help.
    const colleague = await open(server.url);
    await look(colleague);
    await fill(colleague, { login: 'Colleague ', password: PASSWORD });
    await press(colleague, say.signIn.title);
    await look(colleague);

    await goTo(colleague, say.overdue.orders(4), '#waiting');
    await press(colleague, say.decide.groupBy.fulfiller);
    await colleague
      .getByRole('group', { name: 'South' })
      .getByRole('button', { name: say.decide.untickGroup })
      .click();
    expect(await textOf(colleague, '.tally')).toContain('2 / 4');
    await press(colleague, say.decide.approve);
    expect(await colleague.getByRole('status').first().innerText()).toBe(say.decide.opened(2));
    expect(await textOf(colleague, '#page-check')).toContain(WORDS[lang].report.checkPassed);
    await look(colleague);

    await goTo(colleague, say.investigation.seeTickets);
    expect(await colleague.locator('.ticket-id').allInnerTexts()).toEqual(['TK-K1', 'TK-K2']);
    await follow(colleague, 'TK-K1');
    await colleague.getByLabel(say.field.owner).selectOption('Colleague');
    await press(colleague, say.tickets.assign);
    await fill(colleague, { note: '4711' });
    await press(colleague, say.tickets.addNote);
    await follow(colleague, say.nav.today);
    await follow(colleague, 'TK-K1', '#mine');
    await colleague.getByLabel(say.field.cause).selectOption('overlooked');
    await press(colleague, say.tickets.close);
    await look(colleague);

    // The next export needs no mapping, and shows that the order has left.
    await follow(owner, say.nav.import);
    await upload(owner, exportWith(words, 'K1'), say.upload.next);
    await press(owner, say.upload.justNow);
    expect(await textOf(owner, '#summary')).toMatch(new RegExp(`${say.upload.counts.tickets_resolved}\\s+1`));
    await press(owner, say.upload.import);
    await goTo(colleague, 'K1');
    const { event } = say.tickets;
    const story = [
      say.order.times.paid_at,
      say.order.times.due_at,
      say.order.reported,
      event.opened,
      event.assigned,
      event.noted,
      event.closed,
      `${say.tickets.status.resolved}: ${say.tickets.resolution.shipped}`,
    ];
    expect.soft(await colleague.locator('#story strong').allInnerTexts()).toEqual(story);
    await goTo(colleague, say.nav.investigations);
    await goTo(colleague, 'Colleague');
    await colleague.goto(`${server.url}/console/nowhere/at-all`);
    await look(colleague);
    expect(seen.size).toBe(25);
  },
  240_000,
);
