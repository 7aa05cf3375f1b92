import { once } from 'node:events';
import { createServer } from 'node:http';
import { getGlobalDispatcher, setGlobalDispatcher } from 'undici';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createClient } from '../../src/client/client.js';
import { throwAwayFolder } from '../../src/evaluation/acceptance/instance.js';
import { launch, launchServe } from '../../src/evaluation/acceptance/process.js';
import { NoReply, request } from '../../src/http/request.js';
import { portOf } from '../../src/runtime/embedded/ports.js';
import { fetchThroughProxies } from '../../src/runtime/proxies.js';
import { testLifetime } from '../support/harness.js';

/** It passes nothing on. It answers a plain request itself, and refuses a tunnel. */
async function startProxy() {
  const asked: string[] = [];
  const server = createServer(({ url }, response) => {
    asked.push(url);
    response.end('from the proxy');
  }).on('connect', ({ url }, socket) => {
    asked.push(url);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${portOf(server.address())}`;
  return { asked, variables: { http_proxy: url, https_proxy: url, no_proxy: '', NO_PROXY: '' } };
}

test('a request goes through the proxy, and one that the proxy refuses is known not to have been sent', async () => {
  const { asked, variables } = await startProxy();
  const before = getGlobalDispatcher();
  onTestFinished(() => {
    setGlobalDispatcher(before);
    vi.unstubAllEnvs();
  });
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  await fetchThroughProxies();

  const post = (url) => request({ url: new URL(url), body: '{}', timeout: 30_000 });
  expect((await post('http://desk.invalid/tickets')).text).toBe('from the proxy');
  const error = await post('https://desk.invalid/tickets').catch((thrown) => thrown);
  expect(error).not.toBeInstanceOf(NoReply);
  expect(error.message).toContain('HTTPS_PROXY');
  expect(asked).toEqual(['http://desk.invalid/tickets', 'desk.invalid:443']);
});

test('with a proxy set, serve and the commands reach their own parts directly, and a desk through it', async () => {
  const lifetime = testLifetime();
  const { asked, variables } = await startProxy();
  const notices = [{ kind: 'slack', url_env: 'BOT' }];
  const environment = throwAwayFolder(
    { settings: { shops: { A: { notices } } }, variables: { ...variables, BOT: 'https://bot.invalid/hook' } },
    lifetime,
  );
  const { url, admin_token: token } = await launchServe(environment, lifetime, ['--port', '0', '--no-demo']);
  await launch(['shop', 'add', 'A', '--tz', 'UTC'], environment, lifetime).prints(/UTC/);
  expect(asked).toEqual([]);
  await createClient(() => ({ url, token }))('testConnection', { shop: 'A', name: 'notice-1' });
  expect(asked).toContain('bot.invalid:443');
});
