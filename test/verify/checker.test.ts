import { afterAll, describe, expect, test, vi } from 'vitest';
import { PageChecker } from '../../src/verify/checker.js';
import { checkOf, serve, siteAt, visitor } from './harness.js';

vi.setConfig({ testTimeout: 60_000, hookTimeout: 60_000 });

const HIDING = [
  'display:none',
  'visibility:hidden',
  'opacity:0',
  'font-size:0',
  'color:transparent',
  'height:0;overflow:hidden',
  'position:absolute;left:-9999px',
  'position:absolute;width:1px;height:1px;overflow:hidden',
];
const PAGES = {
  hidden: `<main>a${HIDING.map((style) => `<div style="${style}"><i>secret</i></div>`).join('')}<details><summary>b</summary>secret</details></main>`,
  form: `<main><button disabled>Go</button><input type="checkbox" checked><p hidden>Oops</p><b>1</b><b>1</b><input id="name" value="Tea">
    <div id="host"></div></main><script>host.attachShadow({ mode: 'open' }).innerHTML = '<em>in shadow</em>'</script>`,
  table: `<main><table>${Array.from({ length: 100 }, (_, n) => `<tr id="r${n}"><td>订单 ${n}</td><td>已开单</td></tr>`).join('')}</table></main>`,
  busy: '<main aria-busy="true">Loading</main>',
  noData: '<main>To do</main><script>fetch("/status/500")</script>',
  expiredData: '<main>To do</main><script>fetch("/status/401")</script>',
  longPoll: '<main>Live</main><script>fetch("/hang")</script>',
  blockedData: '<main>To do</main><script>fetch("/graphql", { method: "POST" })</script>',
  signIn: '<form><input type="password"></form>',
  elsewhere: '<p>Something went wrong</p>',
  moving: '<script>location.replace("/form")</script>',
};
let version = 0;
const server = await serve((url, request, response) => {
  const [, name, rest] = url.pathname.split('/');
  if (name === 'hang') return undefined;
  if (name === 'status') response.statusCode = Number(rest);
  if (name === 'api')
    return request.headers.authorization === 'Bearer t0ken'
      ? { a: { 'b/c': 'Tea' }, none: null }
      : void response.writeHead(401).end();
  if (name === 'echo')
    return `<main><p data-id="${decodeURIComponent(rest).replaceAll('"', '&quot;')}">here</p></main>`;
  if (name === 'cacheable') {
    response.setHeader('cache-control', 'max-age=3600');
    return `<main>version ${++version}</main>`;
  }
  return PAGES[name] ?? '<main>Other</main>';
});
const checker = new PageChecker({ maxContexts: 2 });
afterAll(() => checker.close().then(server.close));

const site = siteAt(server, { paths: ['/*', '/status/*'] });
const call = { caller: visitor };
const QUICK = { timeout: '100ms' };
const noError = [{ selector: '.error', absent: true }];

async function verify(path, assert, definition = {}, request = {}, options = call) {
  const check = checkOf({ path, assert, ...definition });
  return (await checker.verify({ site, check, business_id: '1', ...request }, options)).verification;
}
const read = (path, input = {}, options = call) =>
  checker.readPageText(site, { site: 'shop', path, ...input }, options);

describe('assertions', () => {
  test('hidden text does not count', async () => {
    expect((await read('/hidden')).untrusted_text).toBe('a\nb');
  });

  test('states, fields and shadow trees are read', async () => {
    const result = await verify('/form', [
      { selector: 'button', state: 'disabled' },
      { selector: '[type=checkbox]', state: 'checked' },
      { selector: 'p', state: 'hidden' },
      { selector: '#name', text: 'Tea' },
      { selector: 'em', text: 'in shadow' },
    ]);
    expect(result.failures).toEqual([]);
  });

  test('several matches where one is meant fail, as do a hidden match and none', async () => {
    const assert = [
      { selector: 'b', text: '1' },
      { selector: 'p', text: 'Oops' },
      { selector: 'nav', state: 'hidden' },
      { selector: 'button', state: 'enabled' },
    ];
    const { failures } = await verify('/form', assert, QUICK);
    expect(failures.map(({ seen }) => seen)).toEqual([
      '2 matches, where one is meant',
      'only a hidden match',
      'no match',
      'visible, disabled',
    ]);
  });

  test('replies stay small for 100 rows, passed or failed', async () => {
    const rows = (text) => Array.from({ length: 100 }, (_, n) => ({ selector: `#r${n} td + td`, text }));
    const passed = await verify('/table', rows('已开单'));
    expect(passed).toMatchObject({ passed: true, page_summary: { url: `${server.origin}/table` } });
    expect(Buffer.byteLength(JSON.stringify(passed))).toBeLessThan(1500);
    expect(await verify('/table', rows('未开单'), QUICK)).toMatchObject({
      failure_count: 100,
      failures: { length: 20 },
    });
  });

  test('an id with marks of URLs and CSS stays one value', async () => {
    const id = '#10/0?1="$&] x';
    const result = await verify(
      '/echo/{id}',
      [{ selector: '[data-id="{id}"]', text: 'here' }],
      {},
      { business_id: id },
    );
    expect(result.passed).toBe(true);
  });

  test('a selector that is not CSS is an error, not an absence', async () => {
    await expect(verify('/form', [{ selector: 'text=Oops', absent: true }])).rejects.toMatchObject({
      code: 'VALIDATION_FAILED',
    });
  });
});

describe('absence proves nothing on the wrong page', () => {
  test.each([
    ['/signIn', 'session'],
    ['/expiredData', 'session'],
    ['/elsewhere', 'mismatch'],
    ['/status/404', 'mismatch'],
  ])('%s fails as %s', async (path, failureClass) => {
    expect((await verify(path, noError, QUICK)).failure_class).toBe(failureClass);
  });

  test.concurrent.each([
    ['/status/500', 'answered 500'],
    ['/status/204', 'no content'],
    ['/busy', 'did not finish loading'],
    ['/noData', 'failed (500)'],
    ['/blockedData', 'read_only_posts'],
    ['/longPoll', 'long_polls'],
  ])('%s is an error, not a verdict', async (path, reason) => {
    await expect(verify(path, noError, QUICK)).rejects.toMatchObject({
      code: 'COULD_NOT_LOOK',
      message: expect.stringContaining(reason),
    });
  });

  test('a long poll that the site names is not waited for', async () => {
    const result = await verify(
      '/longPoll',
      noError,
      {},
      { site: siteAt(server, { long_polls: ['/hang'] }) },
    );
    expect(result.passed).toBe(true);
  });
});

describe('expected values', () => {
  const name = (equals) => [{ selector: '#name', equals: { name: 'name', ...equals } }];
  const api = (pointer) => name({ url: `${server.origin}/api/{id}`, pointer, token_env: 'API_TOKEN' });

  test('come from a read URL with its token, or from the store', async () => {
    expect((await verify('/form', api('/a/b~1c'), {}, { secret: () => 't0ken' })).passed).toBe(true);
    const readStore = async (key, id) => (key === 'order.status' && id === '1' ? 'Tea' : undefined);
    expect((await verify('/form', name({ store: 'order.status' }), {}, { readStore })).passed).toBe(true);
  });

  test.each([
    ['null', api('/none'), 't0ken', 'COULD_NOT_LOOK'],
    ['a wrong token', api('/none'), 'wrong', 'BAD_CREDENTIALS'],
    ['no token', api('/none'), undefined, 'BAD_SETTINGS'],
    ['no stored value', name({ store: 'ticket.id' }), undefined, 'NOT_FOUND'],
  ])('%s is an error', async (_, assert, token, code) => {
    await expect(verify('/form', assert, {}, { secret: () => token })).rejects.toMatchObject({ code });
  });
});

describe('the page tools', () => {
  test('text is bounded, marked as untrusted, and names the page that was seen', async () => {
    expect(await read('/moving', { selector: 'em', max_chars: 2 })).toMatchObject({
      url: `${server.origin}/form`,
      untrusted_text: 'in…',
      truncated: true,
      notice: expect.stringContaining('untrusted'),
    });
  });

  test("a look never comes from the browser's own cache", async () => {
    const first = await read('/cacheable');
    expect((await read('/cacheable')).untrusted_text).not.toBe(first.untrusted_text);
  });

  test('a sign-in page and an unlisted path are refused', async () => {
    await expect(read('/signIn')).rejects.toMatchObject({
      code: 'FORBIDDEN',
      extra: { failure_class: 'session' },
    });
    await expect(read('/orders/1/delete')).rejects.toMatchObject({ code: 'FORBIDDEN' });
    expect(server.seen.requests.join()).not.toContain('delete');
  });

  test('text and state can be asserted, and absence only with proof of the page', async () => {
    const page = { site: 'shop', path: '/form' };
    const absent = { ...page, selector: '.error', state: 'absent' };
    const results = await Promise.all([
      checker.assertPageContains(site, { ...page, text: 'in shadow' }, call),
      checker.assertPageContains(site, { ...page, text: 'Oops', timeout_seconds: 0.1 }, call),
      checker.assertElementState(site, { ...absent, ready: 'main' }, call),
    ]);
    expect(results.map(({ verification }) => verification.passed)).toEqual([true, false, true]);
    await expect(checker.assertElementState(site, absent, call)).rejects.toMatchObject({
      code: 'VALIDATION_FAILED',
    });
  });
});

test('more callers at once than there are kept contexts are all served', async () => {
  const texts = await Promise.all(
    ['a', 'b', 'c'].map((key) => read('/other', {}, { caller: { key, session: null } })),
  );
  expect(texts.map((text) => text.untrusted_text)).toEqual(['Other', 'Other', 'Other']);
});

test('a check on a server that hangs stops when it is cancelled', async () => {
  const cancel = new AbortController();
  const hanging = verify('/hang/cancelled', noError, {}, {}, { ...call, signal: cancel.signal });
  await expect.poll(() => server.seen.requests).toContain('GET /hang/cancelled');
  cancel.abort(new Error('cancelled'));
  await expect(hanging).rejects.toThrow('cancelled');
  expect((await verify('/form', noError)).passed).toBe(true);
});
