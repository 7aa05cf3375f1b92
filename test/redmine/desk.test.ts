import { afterAll, describe, expect, test } from 'vitest';
import { PageChecker } from '../../src/verify/checker.js';
import { Check } from '../../src/verify/settings.js';
import { Site } from '../../src/verify/site.js';
import { aTicket, deskContract, deskOf, signal } from '../desks/contract.js';
import { startFaultProxy } from '../support/fault-proxy.js';
import { startRedmine } from './redmine.js';

const redmine = await startRedmine();
const proxy = await startFaultProxy(redmine.url);
const checker = new PageChecker();
afterAll(() => Promise.all([checker.close(), proxy.close(), redmine.close()]), 60_000);

deskContract({
  settings: { ...redmine.settings, url: proxy.url },
  env: redmine.env,
  proxy,
  tickets: redmine.issues,
});

describe('a real Redmine', { timeout: 120_000 }, () => {
  const desk = deskOf(redmine);

  test.each([
    ['given a new subject', { subject: 'Call the warehouse' }],
    ['given a new description', { description: 'Call the warehouse' }],
    ['closed', { status_id: 5 }],
    ['moved to another project', { project_id: 'warehouse' }],
  ])('an issue is found after it was %s', async (_, issue) => {
    const ticket = aTicket();
    const { external_id, url } = await desk.send(ticket, signal);
    await redmine.api('PUT', `/issues/${external_id}.json`, { issue });
    const { issue: edited } = await redmine.api('GET', `/issues/${external_id}.json?include=journals`);
    expect(edited.journals).toHaveLength(1);
    expect(await desk.lookUp(ticket, signal)).toEqual({ external_id, url });
  });

  test('an issue is found behind a full page of others that quote its key', async () => {
    const ticket = aTicket();
    const issue = { project_id: 'orders', subject: ticket.key, description: ticket.key };
    for (let n = 0; n < 100; n++) await redmine.api('POST', '/issues.json', { issue });
    expect(await desk.lookUp(ticket, signal)).toBeNull();
    const { external_id } = await desk.send(ticket, signal);
    expect(await desk.lookUp(ticket, signal)).toMatchObject({ external_id });
  });

  test.each([
    ['a user outside the project', deskOf(redmine, {}, () => redmine.outsider.key), 'BAD_CREDENTIALS'],
    ['a project that does not exist', deskOf(redmine, { project: 'missing' }), 'UPSTREAM_REFUSED'],
  ])('with %s, a send, a look-up and the check all fail', async (_, wrong, code) => {
    expect(await wrong.send(aTicket(), signal)).toMatchObject({ state: 'refused', error: { code } });
    await expect(wrong.lookUp(aTicket(), signal)).rejects.toMatchObject({ code });
    await expect(wrong.check()).rejects.toMatchObject({ code });
  });

  test.each(['textile', 'markdown', 'common_mark'])('order text stays text under %s', async (format) => {
    await redmine.formatTextAs(format);
    const lines = [
      '</pre>*bold* **bold** #1 @approver {{toc}}',
      '',
      '```',
      'h1. Big',
      '!x.png! [a](https://a.example) "a":https://a.example',
    ];
    const ticket = aTicket({ lines });
    const { url } = await desk.send(ticket, signal);
    const page = await redmine.open(url, redmine.approver);
    const [, description] = page.match(/<div class="wiki">(.*?)<\/div>/s);
    expect(description).toMatch(
      /<pre>.*\*bold\* \*\*bold\*\* #1 ＠approver.*h1\. Big.*\[a\]\(https.*<\/pre>/s,
    );
    expect(description).not.toMatch(/<(img|h1|strong|em)/);
    expect(description.match(/href="[^"]*"/g)).toEqual([`href="${ticket.link}"`]);
  });

  test('the page check passes as the approver, and fails as session for an outsider or a visitor', async () => {
    const ticket = aTicket();
    const page = desk.page((await desk.send(ticket, signal)).external_id);
    const site = Site.parse({
      origin: page.origin,
      sign_in_path: page.sign_in_path,
      user: '.flyout-menu__avatar a.user',
    });
    const selector = page.subject_selector;
    const assert = [
      { selector, count: 1 },
      { selector, contains: ticket.ticket_id },
    ];
    const check = Check.parse({
      site: 'redmine',
      path: page.path,
      ready: page.ready,
      timeout: '30s',
      assert,
    });
    const look = async (key, session) => {
      const caller = { key, user_name: key, session };
      return (await checker.verify({ site, check, business_id: ticket.order_id }, { caller })).verification;
    };
    expect(await look('approver', await redmine.signIn(redmine.approver))).toMatchObject({
      failure_class: null,
      failures: [],
    });
    expect(await look('outsider', await redmine.signIn(redmine.outsider))).toMatchObject({
      failure_class: 'session',
    });
    expect(await look('visitor', { cookies: [], origins: [] })).toMatchObject({ failure_class: 'session' });
  });
});
