import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { MailSettings } from '../../src/desks/mail/settings.js';
import { deliverMail } from '../../src/desks/mail/smtp.js';
import type { Fence } from '../../src/domain/common/connection.js';
import { quietLifetime } from '../../src/evaluation/acceptance/instance.js';
import { mayDial } from '../../src/http/own-network.js';
import { request } from '../../src/http/request.js';
import { listen } from '../support/listen.js';
import { startMailServer } from '../support/mail-server.js';

const NOTHING = { allowed: [], own: [] };

// These are only judged. Nothing but this file's own servers, on loopback, is ever dialled.
test.each([
  ...['127.0.0.1', '127.9.9.9', '0.0.0.0', '10.1.2.3', '172.31.255.255', '192.168.0.1', '169.254.1.1'],
  ...['100.64.0.1', '224.0.0.1', '255.255.255.255', '::1', '::', 'fd00::1', 'fe80::1%eth0', 'ff02::1'],
  ...[
    '::ffff:127.0.0.1',
    '0:0:0:0:0:FFFF:a00:1',
    '::10.0.0.1',
    '64:ff9b::a00:1',
    '64:ff9b::1',
    '2002:7f00:1::',
  ],
  ...['localhost', '2130706433', ''],
])('%j is not dialled', (address) => expect(mayDial(address, NOTHING)).toBe(false));

test.each(['203.0.113.7', '172.32.0.1', '2001:db8::1', '::ffff:203.0.113.7', '64:ff9b::cb00:7107'])(
  '%s is outside',
  (address) => expect(mayDial(address, NOTHING)).toBe(true),
);

test("the machine's own public network is closed, and the operator's list opens what it names and no more", () => {
  const networks = {
    own: ['203.0.113.7/24', '2001:db8::5/64'],
    allowed: ['10.0.0.0/24', '203.0.113.9', '::1'],
  };
  const open = ['10.0.0.200', '::ffff:10.0.0.1', '203.0.113.9', '::1'];
  const closed = ['10.0.1.1', '203.0.113.8', '2001:db8::9', '127.0.0.1'];
  expect([...open, ...closed].filter((address) => mayDial(address, networks))).toEqual(open);
});

const [CLOSED, OPEN] = [{ allowed: [] }, { allowed: ['127.0.0.1'] }];
const post = (url: string, fence?: Fence) =>
  request({ url: new URL(url), fence, body: '{}', timeout: 20_000 });
const asOwnNetwork = { code: 'BAD_SETTINGS', reason: { code: 'own_network' } };

test('a name is judged by the address that it stands for, even beside an open socket of the operator', async () => {
  let heard = 0;
  const server = await listen((_request, _body, response) => response.end(String(++heard)));
  onTestFinished(server.close);
  await post(server.url);
  for (const host of ['127.0.0.1', 'localhost', '2130706433', '[::ffff:127.0.0.1]'])
    await expect(post(server.url.replace('127.0.0.1', host), CLOSED), host).rejects.toMatchObject(
      asOwnNetwork,
    );
  expect((await post(server.url.replace('127.0.0.1', 'localhost'), OPEN)).text).toBe('2');

  await server.close();
  await expect(post(server.url, OPEN)).rejects.toMatchObject({
    reason: { code: 'unreachable', why: 'ECONNREFUSED' },
  });
});

test('a proxy is given the address that was judged, and nothing that was refused', async () => {
  const asked: string[] = [];
  const proxy = createServer().on('connect', ({ url }, socket) => {
    asked.push(url);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    proxy.close();
    vi.unstubAllEnvs();
  });
  const { port } = proxy.address();
  for (const name of ['no_proxy', 'NO_PROXY', 'npm_config_no_proxy', 'npm_config_https_proxy'])
    vi.stubEnv(name, '');
  vi.stubEnv('https_proxy', `http://127.0.0.1:${port}`);
  // The one spelling of loopback that is sent to a proxy.
  const url = `https://[::ffff:7f00:1]:${port}/`;
  await expect(post(url, CLOSED)).rejects.toMatchObject(asOwnNetwork);
  await expect(post(url, OPEN)).rejects.toMatchObject({ reason: { why: 'PROXY_REFUSED' } });
  expect(asked).toEqual([expect.stringMatching(/^\[::ffff:(7f00:1|127\.0\.0\.1)\]:\d+$/)]);
});

test('mail keeps to the same rule', async () => {
  const lifetime = quietLifetime();
  onTestFinished(() => lifetime.stop());
  const { settings, mails } = await startMailServer(lifetime);
  const mail = { id: 'one', to: ['a@example.com'], subject: 'Late', text: 'Late' };
  const deliver = (fence: Fence) =>
    deliverMail(
      MailSettings.parse({ ...settings, host: 'localhost' }),
      { secret: String, fence },
      mail,
      new AbortController().signal,
    );
  expect(await deliver(CLOSED)).toMatchObject({ state: 'refused', error: asOwnNetwork });
  expect(await deliver(OPEN)).toMatchObject({ state: 'confirmed' });
  expect(mails).toHaveLength(1);
});
