import { afterAll, describe, expect, test } from 'vitest';
import { DeskSettings } from '../../src/desks/settings.js';
import { aTicket, deskContract, deskOf, signal } from './contract.js';
import { startWebhookReceiver } from './webhook-receiver.js';
import { startZendesk } from './zendesk-stand-in.js';

const zendesk = await startZendesk();
const receiver = await startWebhookReceiver();
afterAll(() => Promise.all([zendesk.close(), receiver.close()]));

deskContract(zendesk);
deskContract(receiver);

describe('Zendesk', () => {
  const isGrant = ({ path }) => path === '/oauth/tokens';

  test('one token serves until it is refused, and then the grant is run again', async () => {
    zendesk.proxy.reset();
    const desk = deskOf(zendesk);
    await desk.send(aTicket(), signal);
    await desk.send(aTicket(), signal);
    zendesk.expireTokens();
    expect(await desk.send(aTicket(), signal)).toMatchObject({ state: 'confirmed' });
    expect(zendesk.proxy.requests.filter(isGrant)).toHaveLength(2);
  });

  test('a lost grant leaves no doubt about the ticket', async () => {
    zendesk.proxy.inject({ kind: 'drop_reply' }, { match: isGrant });
    expect(await deskOf(zendesk).send(aTicket(), signal)).toMatchObject({
      state: 'refused',
      error: { retryable: true },
    });
  });

  test('a key that was used with other text is unknown, since its ticket exists', async () => {
    const ticket = aTicket();
    await deskOf(zendesk).send(ticket, signal);
    expect(await deskOf(zendesk).send({ ...ticket, lines: ['new'] }, signal)).toMatchObject({
      state: 'unknown',
    });
  });

  test('order text holds no placeholder or HTML, and the comment is private', async () => {
    const text = '{{ticket.requester.email}} {{{x}}} {% if a %} &#123;&#123;x}} </pre><img src=x>';
    await deskOf(zendesk).send(aTicket({ subject: text, lines: [text] }), signal);
    const { subject, comment } = zendesk.tickets().at(-1);
    expect(subject + comment.html_body).not.toMatch(/\{[{%]/);
    expect(comment.html_body).toMatch(/^<pre>[^<>]*&amp;#123;[^<>]*<\/pre><p>[^<>]*<\/p>$/);
    expect(comment.public).toBe(false);
  });

  test('a look-up reads every page and checks each hit, after the key has lapsed', async () => {
    const desk = deskOf(zendesk);
    const ticket = aTicket();
    for (const other of [aTicket(), aTicket()]) await desk.send(other, signal);
    const { external_id, url } = await desk.send(ticket, signal);
    zendesk.forgetKeys();
    zendesk.ignoreFilters();
    expect(await desk.lookUp(ticket, signal)).toEqual({ external_id, url });
    expect(await desk.lookUp(aTicket(), signal)).toBeNull();
    const { origin, path } = desk.page(external_id);
    expect(origin + path).toBe(url);
  });
});

test.each(['', 'OK', '{"ok":true}', '{"url":"javascript:alert(1)"}'])(
  "a webhook's receiver that answers %j has the ticket, with no id or link",
  async (body) => {
    receiver.proxy.inject({ kind: 'answer', status: 200, body });
    expect(await deskOf(receiver).send(aTicket(), signal)).toEqual({
      state: 'confirmed',
      external_id: null,
      url: null,
    });
  },
);

describe('desk settings', () => {
  const webhook = { kind: 'webhook', url: 'https://erp.example.com/tickets', secret_env: 'DESK_SECRET' };

  test('the times have defaults', () => {
    expect(DeskSettings.parse(webhook)).toEqual({
      ...webhook,
      timeout: 15_000,
      settle_after: 120_000,
      give_up_after: 600_000,
    });
  });

  test.each([
    { url: 'http://erp.example.com' },
    { url: 'https://me:password@erp.example.com' },
    { url: 'erp' },
    { secret_env: 'whsec_abc' },
    { timeout: '0s' },
    { site: 'erp' },
  ])('%j is refused', (change) => {
    expect(DeskSettings.safeParse({ ...webhook, ...change }).success).toBe(false);
  });

  test('a Redmine below a path keeps it in its pages', () => {
    const settings = {
      kind: 'redmine',
      url: 'https://example.com/redmine/',
      project: 'orders',
      key_env: 'KEY',
    };
    expect(deskOf({ settings }).page('7')).toMatchObject({
      path: '/redmine/issues/7',
      sign_in_path: '/redmine/login',
    });
  });
});
