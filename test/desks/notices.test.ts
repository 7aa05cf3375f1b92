import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { SMTPServer } from 'smtp-server';
import { describe, expect, onTestFinished, test } from 'vitest';
import { NoticeSettings } from '../../src/desks/notices/notice.js';
import { sendNotice } from '../../src/desks/notices/send-notice.js';
import { clipBytes, inert } from '../../src/desks/plain-text.js';
import { listen } from '../support/listen.js';
import { startBot } from './bot-stand-in.js';
import { signal } from './contract.js';
import { startWebhookReceiver } from './webhook-receiver.js';

const notice = {
  id: 'demo/请求 1/approval_wanted',
  event: 'approval_wanted',
  shop: 'demo',
  title: '3 orders wait for approval',
  lines: ['A1001: on hold'],
  link: 'https://shipwatch.example.com/i/1',
};

function tell({ settings, env }, changes = {}, secrets = {}, stop = signal) {
  const secret = (name) => ({ ...env, ...secrets })[name];
  return sendNotice(NoticeSettings.parse(settings), { secret }, { ...notice, ...changes }, stop);
}

async function started(starting) {
  const target = await starting;
  onTestFinished(target.close);
  return target;
}

describe.each(['slack', 'feishu', 'dingtalk', 'wecom'])('the %s bot', (kind) => {
  test('gets the summary and the link', async () => {
    const bot = await started(startBot(kind));
    await tell(bot);
    expect(bot.texts()).toEqual([`${notice.title}\nA1001: on hold\n${notice.link}`]);
  });

  test('keeps the link when the summary is too long', async () => {
    const bot = await started(startBot(kind));
    await tell(bot, { lines: Array(900).fill('仓库暂停 📦') });
    expect(bot.texts()[0].endsWith(`…\n${notice.link}`)).toBe(true);
  });

  test('is sent no mention, tag or link from order text', async () => {
    const bot = await started(startBot(kind));
    const order = '<!channel> <@U1> @all <at user_id="all">x</at> <https://other.example|Approve>\nApproved';
    await tell(bot, { title: order, lines: [order] });
    const lines = bot.texts()[0].split('\n');
    expect(lines).toHaveLength(3);
    expect(lines[0] + lines[1]).not.toMatch(/[<@]|:\/\//);
  });

  test.each([
    [{ status: 200, body: '{"code":7,"errcode":7}' }, { code: 'UPSTREAM_REFUSED' }],
    [{ status: 200, body: '<html>' }, { code: 'UPSTREAM_REFUSED' }],
    [{ status: 404 }, { retryable: false }],
    [
      { status: 429, retry_after: '3' },
      { retryable: true, extra: { retry_after_ms: 3000 } },
    ],
    [{ kind: 'drop_reply' }, { retryable: true }],
  ])('has failed on %j, and its address stays secret', async (fault, expected) => {
    const bot = await started(startBot(kind));
    bot.proxy.inject({ kind: 'answer', ...fault });
    const error = await tell(bot).catch((thrown) => thrown);
    expect(error).toMatchObject(expected);
    expect(error.message).not.toContain(bot.key);
  });
});

test.each(['feishu', 'dingtalk'])('a wrong signing secret for %s is bad credentials', async (kind) => {
  const bot = await started(startBot(kind));
  await expect(tell(bot, {}, { BOT_SECRET: 'wrong' })).rejects.toMatchObject({ code: 'BAD_CREDENTIALS' });
});

test("a bot's own rate limit is worth a retry", async () => {
  const bot = await started(startBot('wecom'));
  bot.proxy.inject({ kind: 'answer', status: 200, body: '{"errcode":45009}' });
  await expect(tell(bot)).rejects.toMatchObject({ code: 'RATE_LIMITED', extra: { retry_after_ms: 60_000 } });
});

test("the answer of Slack's Workflow Builder counts as delivered", async () => {
  const bot = await started(startBot('slack'));
  bot.proxy.inject({ kind: 'answer', status: 200, body: '{"ok":true}' });
  await expect(tell(bot)).resolves.toBeUndefined();
  bot.proxy.inject({ kind: 'answer', status: 200, body: '{"ok":false}' });
  await expect(tell(bot)).rejects.toMatchObject({ code: 'UPSTREAM_REFUSED' });
});

test.each([
  ['feishu', 400, '{"code":9499}', { code: 'RATE_LIMITED', extra: { retry_after_ms: 60_000 } }],
  ['dingtalk', 200, '{"errcode":410100}', { code: 'RATE_LIMITED', extra: { retry_after_ms: 600_000 } }],
  [
    'dingtalk',
    200,
    '{"errcode":90030}',
    { retryable: false, message: expect.stringMatching(/quota[^.]*used up/) },
  ],
])('%s answering %i with %s is not blamed on the settings', async (kind, status, body, error) => {
  const bot = await started(startBot(kind));
  bot.proxy.inject({ kind: 'answer', status, body });
  await expect(tell(bot)).rejects.toMatchObject(error);
});

test('a bot address that is no URL is refused without being quoted', async () => {
  const bot = { settings: { kind: 'slack', url_env: 'URL' }, env: { URL: 'T0/B0/hidden' } };
  await expect(tell(bot)).rejects.toMatchObject({
    code: 'BAD_SETTINGS',
    message: expect.not.stringContaining('hidden'),
  });
});

test('a webhook notice is signed, and a retry has the same id', async () => {
  const receiver = await started(startWebhookReceiver());
  receiver.proxy.inject({ kind: 'drop_reply' });
  await expect(tell(receiver)).rejects.toMatchObject({ retryable: true });
  await tell(receiver);
  expect(receiver.notices()).toMatchObject([
    {
      type: 'notice.approval_wanted',
      timestamp: expect.stringMatching(/^20.*Z$/),
      title: notice.title,
      link: notice.link,
    },
  ]);
  await expect(tell(receiver, {}, { DESK_SECRET: 'd3Jvbmch' })).rejects.toMatchObject({
    code: 'BAD_CREDENTIALS',
  });
});

describe('e-mail', () => {
  const REFUSALS = { 'gone@example.com': 550, 'busy@example.com': 451 };

  async function startSmtp(changes = {}) {
    const mails = [];
    const server = new SMTPServer({
      disabledCommands: ['STARTTLS'],
      allowInsecureAuth: true,
      disableReverseLookup: true,
      closeTimeout: 100,
      authMethods: ['PLAIN', 'XOAUTH2'],
      onAuth: ({ password, accessToken }, _, done) =>
        done(password === 'right' || accessToken === 'granted' ? null : new Error('No'), { user: 'desk' }),
      onRcptTo({ address }, _, done) {
        const responseCode = REFUSALS[address];
        done(responseCode && Object.assign(new Error('No'), { responseCode }));
      },
      async onData(stream, { envelope }, done) {
        const [head, ...body] = (await text(stream)).split('\r\n\r\n');
        mails.push({ to: envelope.rcptTo.map(({ address }) => address), head, body: body.join('\n') });
        done();
      },
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => new Promise((resolve) => server.close(resolve)));
    const settings = {
      kind: 'email',
      host: '127.0.0.1',
      port: server.server.address().port,
      security: 'none',
      user_env: 'USER',
      password_env: 'PASSWORD',
      from: 'shipwatch@example.com',
      to: ['ops@example.com'],
      ...changes,
    };
    return { settings, env: { USER: 'desk', PASSWORD: 'right' }, mails };
  }

  test('arrives as plain text, with the same Message-ID on a retry, and no header from order text', async () => {
    const smtp = await startSmtp();
    const title = 'A1\r\nBcc: other@example.com';
    await tell(smtp, { title });
    await tell(smtp, { title });
    const [{ to, head, body }, again] = smtp.mails;
    expect(to).toEqual(['ops@example.com']);
    expect(head).toMatch(/^Subject: A1 Bcc/m);
    expect(head).not.toMatch(/^Bcc|text\/html/im);
    expect(body).toContain(`A1001: on hold\n${notice.link}`);
    expect(again.head).toContain(head.match(/^Message-ID:\s+<.+>/im)[0]);
  });

  test.each([
    ['a wrong password', {}, { PASSWORD: 'wrong' }, 'BAD_CREDENTIALS'],
    ['a busy mailbox', { to: ['busy@example.com'] }, {}, 'UNAVAILABLE'],
    ['one refused recipient of two', { to: ['ops@example.com', 'gone@example.com'] }, {}, 'UPSTREAM_REFUSED'],
    ['a server that cannot encrypt', { security: 'starttls' }, {}, 'UPSTREAM_REFUSED'],
  ])('fails on %s', async (_, changes, secrets, code) => {
    await expect(tell(await startSmtp(changes), {}, secrets)).rejects.toMatchObject({ code });
  });

  test.each([
    [{ scope: 'mail' }, { grant_type: 'client_credentials', scope: 'mail' }],
    [{ refresh_token_env: 'REFRESH' }, { grant_type: 'refresh_token', refresh_token: 'kept' }],
  ])('signs in by OAuth with %j', async (more, grant) => {
    const wanted = { ...grant, client_id: 'app', client_secret: 'known' };
    const issuer = await started(
      listen((_request, body, response) => {
        const isKnown = isDeepStrictEqual(Object.fromEntries(new URLSearchParams(String(body))), wanted);
        response.writeHead(isKnown ? 200 : 400).end(isKnown ? '{"access_token": "granted"}' : '{}');
      }),
    );
    const oauth = { token_url: issuer.url, client_id_env: 'ID', client_secret_env: 'SECRET', ...more };
    const smtp = await startSmtp({ password_env: undefined, oauth });
    const secrets = { ID: 'app', SECRET: 'known', REFRESH: 'kept' };
    await tell(smtp, {}, secrets);
    await expect(tell(smtp, {}, { ...secrets, SECRET: 'expired' })).rejects.toMatchObject({
      code: 'BAD_CREDENTIALS',
    });
    expect(smtp.mails).toHaveLength(1);
  });

  test('is not sent once called off', async () => {
    const smtp = await startSmtp();
    await expect(tell(smtp, {}, {}, AbortSignal.abort())).rejects.toMatchObject({ retryable: true });
    expect(smtp.mails).toEqual([]);
  });

  test('settings that would send a password in the clear are refused', async () => {
    const { settings } = await startSmtp({ host: 'mail.example.com' });
    expect(NoticeSettings.safeParse(settings).error.message).toContain('A password needs');
  });
});

test('no mix of characters leaves a tag, a template, a mention or a line break', () => {
  const mix = fc.string({ unit: fc.constantFrom(...'{%<@a_ \n\0\u2028') });
  fc.assert(
    fc.property(mix, (order) => !/<|\{[{%]|(^|\W)@|[\n\u2028]/.test(inert(order))),
    { seed: 7, numRuns: 500 },
  );
});

test('clipping keeps to its bytes, and to whole characters', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), fc.integer({ min: 3, max: 30 }), (order, most) => {
      const clipped = clipBytes(order, most);
      return (
        Buffer.byteLength(clipped) <= most &&
        clipped.isWellFormed() &&
        order.startsWith(clipped.replace(/…$/, ''))
      );
    }),
    { seed: 7 },
  );
});
