import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { throwAwayFolder } from '../../src/evaluation/acceptance/instance.js';
import { onPath } from '../../src/runtime/embedded/installs.js';
import { freePort } from '../../src/runtime/embedded/ports.js';
import { Settings } from '../../src/settings/settings.js';
import { testLifetime } from '../support/harness.js';
import { listen } from '../support/listen.js';

const { services, configs } = parse(readFileSync(new URL('../../compose.yaml', import.meta.url), 'utf8'), {
  merge: true,
});

test("Compose's APIs believe its gateway alone, and each image names its release", () => {
  expect(Settings.parse(parse(configs.settings.content)).trusted_proxies).toEqual([
    services.gateway.networks.default.ipv4_address,
  ]);
  for (const { image } of Object.values(services).filter(({ build }) => !build))
    expect(image).toMatch(/:\d+\.\d+/);
});

test("Compose's gateway answers every request while one API is down", async ({ skip }) => {
  skip(!onPath('caddy'), 'NOT RUN: it needs caddy on PATH');
  const lifetime = testLifetime();
  const { cwd } = throwAwayFolder({}, lifetime);
  const startApi = () => listen((_request, _body, response) => response.end('ok'));
  const [apis, port] = [[await startApi(), await startApi()], await freePort()];
  lifetime.onStop(apis[1].close);
  const onLoopback = configs.gateway.content
    .replace(/api-(\d):8400/g, (_, n) => new URL(apis[n - 1].url).host)
    .replace(':8400 {', `:${port} {\nbind 127.0.0.1`);
  writeFileSync(join(cwd, 'Caddyfile'), onLoopback);
  const env = { XDG_CONFIG_HOME: cwd, XDG_DATA_HOME: cwd };
  const caddy = execa('caddy', ['run', '--config', 'Caddyfile'], { cwd, env, reject: false });
  lifetime.onStop(() => caddy.kill('SIGKILL') && caddy);
  const post = () =>
    fetch(`http://127.0.0.1:${port}`, { method: 'POST', body: '{}' }).then((reply) => reply.text(), String);
  await expect.poll(post).toBe('ok');

  await apis[0].close();
  // Until the next health check, a POST that has already gone to that API is not repeated.
  await sleep(3000);
  expect(await Promise.all(Array.from({ length: 20 }, post))).toEqual(Array(20).fill('ok'));
});
