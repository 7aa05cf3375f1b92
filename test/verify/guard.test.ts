import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { chromium } from 'playwright';
import { expect, onTestFinished, test, vi } from 'vitest';
import { launchOptions } from '../../src/browser/launch.js';
import { PageChecker } from '../../src/verify/checker.js';
import { checkOf, serve, siteAt, visitor } from './harness.js';
import { framedPage, hostilePage, MUST_GET_THROUGH_UNGUARDED } from './hostile-page.js';

vi.setConfig({ testTimeout: 90_000, hookTimeout: 60_000 });

async function listenOnUdp() {
  const socket = createSocket('udp4');
  const listener = { packets: 0 };
  socket.on('message', () => listener.packets++);
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  onTestFinished(() => socket.close());
  return Object.assign(listener, { port: socket.address().port });
}

async function openHostileSite() {
  const [other, secure] = await Promise.all([serve(() => ''), serve(() => '')]);
  const [stun, quic] = await Promise.all([listenOnUdp(), listenOnUdp()]);
  const ports = { stun: stun.port, quic: quic.port, wss: secure.port };
  const own = await serve((url, _, response) => {
    const [, name, rest] = url.pathname.split('/');
    if (url.searchParams.has('to'))
      return void response.writeHead(307, { location: url.searchParams.get('to') }).end();
    if (name === 'poster') return framedPage(rest, ports);
    if (name === 'service-worker.js') {
      response.setHeader('content-type', 'text/javascript');
      return "fetch('/w/service-worker', { method: 'POST' })";
    }
    if (name !== 'hostile') return '<main>quiet</main>';
    response.setHeader('content-security-policy', "object-src 'none'; report-uri /w/csp-report");
    return hostilePage({ other: other.origin, otherSite: `http://localhost:${other.port}`, ports });
  });
  onTestFinished(own.close);
  onTestFinished(other.close);
  onTestFinished(secure.close);
  const arrived = () =>
    [...own.seen.requests, ...other.seen.requests].flatMap(
      (line) => line.match(/[ ?]\/?w\/([\w-]+)$/)?.[1] ?? [],
    );
  return { own, other, secure, stun, quic, arrived };
}

function newChecker() {
  const checker = new PageChecker();
  onTestFinished(() => checker.close());
  return checker;
}

test('in an unguarded browser, the hostile page gets through', async () => {
  const { own, secure, stun, quic, arrived } = await openHostileSite();
  const browser = await chromium.launch(await launchOptions());
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const missing = (names) => names.filter((name) => !arrived().includes(name));
  const whileOpen = MUST_GET_THROUGH_UNGUARDED.filter((name) => !/^unload|later$/.test(name));

  await page.goto(`${own.origin}/hostile`, { waitUntil: 'commit' });
  await expect.poll(() => missing(whileOpen), { timeout: 30_000 }).toEqual([]);
  await expect
    .poll(() => Math.min(secure.seen.connections, stun.packets, quic.packets), { timeout: 30_000 })
    .toBeGreaterThan(0);
  await page.goto(`${own.origin}/quiet`);
  await expect.poll(() => missing(MUST_GET_THROUGH_UNGUARDED), { timeout: 30_000 }).toEqual([]);
});

test.each([
  ['with no socket listed', []],
  ['beside a listed socket', ['/live']],
])(
  '%s, it gets nothing through: while open, as it is left, or as the browser closes',
  async (_, read_only_sockets) => {
    const { own, other, secure, stun, quic, arrived } = await openHostileSite();
    const checker = newChecker();
    // WebTransport and a secure WebSocket are aimed at listed origins, which bypass the proxy.
    const site = siteAt(own, {
      paths: ['/hostile'],
      read_only_posts: ['/graphql'],
      read_only_sockets,
      other_origins: [quic, secure].map(({ port }) => `https://127.0.0.1:${port}`),
    });

    // A check would give up on this page before it had tried everything. Reading it waits for its last timer.
    for (const _ of ['left for another load', 'closed with the browser']) {
      const input = { site: 's', path: '/hostile', selector: 'main', timeout_seconds: 20 };
      const page = await checker.readPageText(site, input, { caller: visitor });
      expect(page.untrusted_text).toContain('all tried');
      expect(page.blocked_requests).toBeGreaterThan(5);
    }
    await checker.close();

    expect(arrived()).toEqual([]);
    const others = own.seen.requests.filter((line) => !line.startsWith('GET '));
    expect(new Set(others)).toEqual(
      new Set(['POST /graphql?to=/w/redirected-post', ...read_only_sockets.map((path) => `UPGRADE ${path}`)]),
    );
    expect([other.seen.connections, secure.seen.connections, stun.packets, quic.packets]).toEqual([
      0, 0, 0, 0,
    ]);
  },
);

test("a site's origins and read-only POST paths hold for it alone, and a page cannot redirect off them", async () => {
  const api = await serve((_, __, response) => {
    response.setHeader('access-control-allow-origin', '*');
    return { answer: 'from the API' };
  });
  const own = await serve((url, _, response) => {
    if (url.pathname === '/away')
      return void response.writeHead(302, { location: `${api.origin}/page` }).end();
    return `<main></main><script>
      fetch('${api.origin}/graphql', { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{"query":"{ a }"}' })
        .then((r) => r.json()).catch(() => ({ answer: 'refused' })).then(({ answer }) => document.querySelector('main').append(answer))
    </script>`;
  });
  onTestFinished(api.close);
  onTestFinished(own.close);
  const checker = newChecker();
  const read = (settings, path, timeout_seconds = 20) =>
    checker.readPageText(
      siteAt(own, { paths: ['/*'], ...settings }),
      { site: 's', path, ready: 'main', timeout_seconds },
      { caller: visitor },
    );

  const listed = { other_origins: [api.origin] };
  expect((await read({ ...listed, read_only_posts: [`${api.origin}/graphql`] }, '/')).untrusted_text).toBe(
    'from the API',
  );
  expect((await read(listed, '/')).untrusted_text).toBe('refused');
  await expect(read({}, '/away', 0.1)).rejects.toMatchObject({
    code: 'COULD_NOT_LOOK',
    message: expect.stringContaining('other_origins'),
  });
  expect(api.seen.requests).toEqual(['POST /graphql']);
});

test("the system's proxy carries the site's origins, and nothing else", async () => {
  const proxy = await serve((url, request) => {
    if (!request.headers['proxy-authorization']) return '<main>no credentials</main>';
    if (url.pathname === '/api') return { price: 79 };
    return `<main>79</main><img src="http://other.test/image"><img src="http://shop.test:81/port">
      <script>new WebSocket('ws://shop.test/socket')</script>`;
  });
  onTestFinished(proxy.close);
  const checker = new PageChecker({ proxyFor: () => proxy.origin.replace('//', '//user:secret@') });
  onTestFinished(() => checker.close());
  const site = siteAt({ origin: 'http://shop.test' }, { ignore: ['sockets'] });
  const equals = { name: 'price', url: 'http://shop.test/api', pointer: '/price' };
  const check = checkOf({ path: '/{id}', assert: [{ selector: 'main', equals }] });
  const { verification } = await checker.verify({ site, check, business_id: '1' }, { caller: visitor });
  expect(verification.passed).toBe(true);
  const asked = proxy.seen.requests.filter((line) => !line.endsWith('favicon.ico'));
  expect(asked.sort()).toEqual(['GET http://shop.test/1', 'GET http://shop.test/api']);
  expect(proxy.seen.tunnels).toEqual([]);
});

test('with a proxy in the environment, Chromium asks it for nothing of its own', async () => {
  const proxy = await serve(() => '<main>79</main>');
  onTestFinished(proxy.close);
  for (const name of ['http_proxy', 'https_proxy', 'all_proxy']) vi.stubEnv(name, proxy.origin);
  onTestFinished(() => void vi.unstubAllEnvs());
  const checker = new PageChecker({ proxyFor: () => proxy.origin });
  onTestFinished(() => checker.close());
  // Chromium's own calls begin within its first seconds.
  const check = checkOf({ path: '/{id}', steady_for: '4s', assert: [{ selector: 'main', text: '79' }] });
  const site = siteAt({ origin: 'http://shop.test' });
  const { verification } = await checker.verify({ site, check, business_id: '1' }, { caller: visitor });
  expect(verification.passed).toBe(true);
  const asked = [...proxy.seen.requests, ...proxy.seen.tunnels];
  expect(asked.filter((line) => !line.includes('//shop.test/'))).toEqual([]);
});
